/* stack_limit.c: the main stack's extra room follows the limit that the program sets. */
#include "core/base/process.h"
#include "interceptors/interpose.h"
#include "platform/limits.h"

#include <sys/resource.h>
#include <sys/types.h>

static int after_setting(int resource, const void *limit, int result) {
  if (ctx_running && resource == RLIMIT_STACK && limit && !result)
    ctx_enlarge_main_stack();
  return result;
}

#define INTERCEPT_SETTERS(suffix)                                                                  \
  CTX_BOUND_INTERCEPTOR(int, setrlimit##suffix, int resource, const void *limit) {                 \
    return after_setting(resource, limit, CTX_REAL(setrlimit##suffix)(resource, limit));           \
  }                                                                                                \
  CTX_BOUND_INTERCEPTOR(int, prlimit##suffix, pid_t process, int resource, const void *limit,      \
                        void *old) {                                                               \
    return after_setting(resource, limit,                                                          \
                         CTX_REAL(prlimit##suffix)(process, resource, limit, old));                \
  }
INTERCEPT_SETTERS()
INTERCEPT_SETTERS(64)
