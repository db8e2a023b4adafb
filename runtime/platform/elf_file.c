/* elf_file.c: bounds-checked reading of a mapped ELF file. */
#include "platform/elf_file.h"

#include "common/support/out.h"

#include <string.h>

static struct ctx_mapped_file slice(struct ctx_mapped_file file, uint64_t offset, uint64_t size) {
  if (!file.bytes || offset > file.size || size > file.size - offset)
    return (struct ctx_mapped_file){0};
  return (struct ctx_mapped_file){file.bytes + offset, size};
}

static const Elf64_Ehdr *file_header(struct ctx_mapped_file file) {
  const Elf64_Ehdr *header = (const void *)slice(file, 0, sizeof *header).bytes;
  return header && !memcmp(header->e_ident, ELFMAG, SELFMAG) ? header : NULL;
}

struct ctx_mapped_file ctx_elf_section(struct ctx_mapped_file file, const char *name) {
  const struct ctx_mapped_file none = {0};
  const Elf64_Ehdr *header = file_header(file);
  if (!header || header->e_shstrndx >= header->e_shnum)
    return none;
  const Elf64_Shdr *sections =
      (const void *)slice(file, header->e_shoff, header->e_shnum * sizeof *sections).bytes;
  if (!sections)
    return none;
  const Elf64_Shdr *names = &sections[header->e_shstrndx];
  size_t size = strlen(name) + 1;
  for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
    const char *own = slice(file, names->sh_offset + section->sh_name, size).bytes;
    if (own && section->sh_type != SHT_NOBITS && !memcmp(own, name, size))
      return slice(file, section->sh_offset, section->sh_size);
  }
  return none;
}

bool ctx_elf_is_image(struct ctx_mapped_file file, const struct ctx_image *image) {
  const Elf64_Ehdr *header = file_header(file);
  size_t size = image->header_count * sizeof *image->headers;
  const char *headers = header ? slice(file, header->e_phoff, size).bytes : NULL;
  return headers && !memcmp(headers, image->headers, size);
}

struct ctx_mapped_file ctx_elf_map_debug_file(struct ctx_mapped_file file) {
  enum { ID_OFFSET = sizeof(Elf64_Nhdr) + sizeof "GNU", LONGEST_ID = 32 };
  struct ctx_mapped_file note = ctx_elf_section(file, ".note.gnu.build-id");
  if (note.size <= ID_OFFSET || note.size > ID_OFFSET + LONGEST_ID)
    return (struct ctx_mapped_file){0};
  char path[128];
  struct ctx_out out = ctx_out_to(-1, path, sizeof path);
  ctx_out_string(&out, "/usr/lib/debug/.build-id/");
  for (size_t i = ID_OFFSET; i < note.size; i++)
    ctx_out_format(&out, "%02x%s", (unsigned char)note.bytes[i], i == ID_OFFSET ? "/" : "");
  ctx_out_bytes(&out, ".debug", sizeof ".debug");
  return ctx_map_file(path);
}
