#include "interceptors/loader.h"

#include "common/support/out.h"
#include "platform/modules.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *ctx_load_library(const char *path, bool *was_loaded) {
#ifdef CTX_STATIC_LINK
  (void)path;
  *was_loaded = false;
  return "a static executable cannot load a client; link it in";
#else
  /* A host such as Python keeps the runtime's symbols local, where no client could find them. */
  struct ctx_image own;
  if (ctx_image_at((uintptr_t)ctx_load_library, &own) && *own.path)
    dlopen(own.path, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  static char local[PATH_MAX + 2];
  if (!strchr(path, '/') && access(path, F_OK) == 0) {
    ctx_format(local, sizeof local, "./%s", path);
    path = local;
  }
  *was_loaded = dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL;
  return dlopen(path, RTLD_NOW | RTLD_NODELETE) ? NULL : dlerror();
#endif
}
