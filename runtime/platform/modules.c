/* modules.c: finds the module that holds an address, and reads its program headers. */
#include "platform/modules.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

const Elf64_Phdr *ctx_image_header(const struct ctx_image *image, uint32_t type) {
  for (size_t i = 0; i < image->header_count; i++)
    if (image->headers[i].p_type == type)
      return &image->headers[i];
  return NULL;
}

struct ctx_dynamic ctx_image_dynamic(const struct ctx_image *image) {
  const Elf64_Phdr *header = ctx_image_header(image, PT_DYNAMIC);
  return ctx_dynamic_read(image->bias,
                          header ? (const Elf64_Dyn *)(image->bias + header->p_vaddr) : NULL);
}

enum { NOTE_ALIGNMENT = 4 };

static size_t padded(size_t size) { return (size + NOTE_ALIGNMENT - 1) & -(size_t)NOTE_ALIGNMENT; }

const uint8_t *ctx_image_build_id(const struct ctx_image *image, size_t *size) {
  for (size_t i = 0; i < image->header_count; i++) {
    const Elf64_Phdr *header = &image->headers[i];
    if (header->p_type != PT_NOTE || header->p_align != NOTE_ALIGNMENT)
      continue;
    const uint8_t *at = (const uint8_t *)(image->bias + header->p_vaddr),
                  *end = at + header->p_memsz;
    while (at + sizeof(Elf64_Nhdr) <= end) {
      const Elf64_Nhdr *note = (const Elf64_Nhdr *)at;
      const uint8_t *name = at + sizeof *note, *id = name + padded(note->n_namesz);
      at = id + padded(note->n_descsz);
      *size = note->n_descsz;
      if (at <= end && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
          !memcmp(name, "GNU", sizeof "GNU"))
        return id;
    }
  }
  return NULL;
}

static bool find_segment(const struct ctx_image *image, uintptr_t address,
                         struct ctx_segment *out) {
  struct ctx_segment segment = {.module_begin = UINTPTR_MAX};
  for (size_t i = 0; i < image->header_count; i++) {
    const Elf64_Phdr *header = &image->headers[i];
    if (header->p_type != PT_LOAD)
      continue;
    uintptr_t begin = image->bias + header->p_vaddr, end = begin + header->p_memsz;
    if (begin < segment.module_begin)
      segment.module_begin = begin;
    if (end > segment.module_end)
      segment.module_end = end;
    if (begin <= address && address < end) {
      segment.begin = begin;
      segment.end = end;
      segment.writable = header->p_flags & PF_W;
    }
  }
  if (segment.end)
    *out = segment;
  return segment.end;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE

static bool starts_with_header(const struct dl_find_object *object) {
  return object->dlfo_link_map->l_addr == (uintptr_t)object->dlfo_map_start;
}

bool ctx_image_at(uintptr_t address, struct ctx_image *out) {
  struct dl_find_object object;
  if (_dl_find_object((void *)address, &object))
    return false;
  const struct link_map *map = object.dlfo_link_map;
  *out = (struct ctx_image){.path = map->l_name, .bias = map->l_addr};

  /* For an executable with gaps, or a static one, the range is only one segment. */
  if (!map->l_prev && !*map->l_name && !starts_with_header(&object)) {
    out->headers = (const Elf64_Phdr *)getauxval(AT_PHDR);
    out->header_count = getauxval(AT_PHNUM);
    return true;
  }
  const Elf64_Ehdr *file = object.dlfo_map_start;
  if (__builtin_memcmp(file->e_ident, ELFMAG, SELFMAG))
    return false;
  out->headers = (const Elf64_Phdr *)((const char *)file + file->e_phoff);
  out->header_count = file->e_phnum;
  return true;
}

void ctx_add_image_finder(ctx_image_finder *finder) { (void)finder; }

#else

enum { MOST_NAMESPACES = 16 };
static ctx_image_finder *_Atomic finders[MOST_NAMESPACES];

void ctx_add_image_finder(ctx_image_finder *finder) {
  size_t i = 0;
  while (i < MOST_NAMESPACES && finders[i] && finders[i] != finder)
    i++;
  if (i < MOST_NAMESPACES && finder != ctx_image_at)
    finders[i] = finder;
}

struct search {
  uintptr_t address;
  struct ctx_image *image;
};

static int holds_address(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  *search->image =
      (struct ctx_image){info->dlpi_name, info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum};
  return find_segment(search->image, search->address, &(struct ctx_segment){0});
}

bool ctx_image_at(uintptr_t address, struct ctx_image *out) {
  bool found = dl_iterate_phdr(holds_address, &(struct search){address, out});
  for (size_t i = 0; !found && i < MOST_NAMESPACES && finders[i]; i++)
    found = finders[i](address, out);
  return found;
}

#endif

bool ctx_segment_at(uintptr_t address, struct ctx_segment *out) {
  struct ctx_image image;
  return ctx_image_at(address, &image) && find_segment(&image, address, out);
}
