/* modules.h: the executable and the shared libraries, by address.
 * With glibc 2.35 or later a lookup takes no lock, hit or miss, and is safe in a signal handler.
 * It uses the loader's own index, so nothing has to be told of dlopen or dlclose. */
#ifndef CTX_PLATFORM_MODULES_H
#define CTX_PLATFORM_MODULES_H

#include "platform/dynamic.h"

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ctx_segment {
  uintptr_t begin, end;
  uintptr_t module_begin, module_end;
  bool writable;
};

bool ctx_segment_at(uintptr_t address, struct ctx_segment *out);

/* A module as the loader mapped it. The pointers last until it is unloaded. */
struct ctx_image {
  const char *path; /* Empty for the executable. */
  uintptr_t bias;
  const Elf64_Phdr *headers;
  size_t header_count;
};

typedef bool ctx_image_finder(uintptr_t address, struct ctx_image *out);
ctx_image_finder ctx_image_at;

/* Before glibc 2.35, only code in a namespace of dlmopen can find that one's modules. This takes
 * the ctx_image_at of another copy of the runtime. Call it under the loader's lock. */
void ctx_add_image_finder(ctx_image_finder *finder);

/* Its first program header of this type, or null. */
const Elf64_Phdr *ctx_image_header(const struct ctx_image *image, uint32_t type);

/* It has no symbols if the module has no dynamic section. */
struct ctx_dynamic ctx_image_dynamic(const struct ctx_image *image);

/* The linker's GNU build ID, which differs between any two builds that do; or null. */
const uint8_t *ctx_image_build_id(const struct ctx_image *image, size_t *size);

#endif
