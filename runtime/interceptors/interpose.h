/* interpose.h: defines an interceptor once for the three builds of the runtime.
 *
 *   CTX_INTERCEPTOR(void *, malloc, size_t size) { return CTX_REAL(malloc)(size); }
 *
 * In a dynamic link it is a weak definition of the symbol, so a program's own wins. With -static
 * (CTX_STATIC_LINK) it is the target of the linker's --wrap. The build finds the names in the
 * objects. An interceptor may run before any constructor, and must check ctx_running. */
#ifndef CTX_INTERCEPTORS_INTERPOSE_H
#define CTX_INTERCEPTORS_INTERPOSE_H

#include <stdbool.h>
#include <stdint.h>

/* Binds the loaded modules' calls to each CTX_BOUND_INTERCEPTOR, if the loader did not because
 * libc came first, as in a host that loads us with dlopen. Call it when a module registers, once
 * ctx_running is set. */
void ctx_interpose_modules(void);

/* If another copy of the runtime comes first in the process, this binds the unit's module to that
 * one, registers the unit there, and returns true. */
struct ctxsan_registration;
bool ctx_interpose_hand_over(const struct ctxsan_registration *unit);

#define CTX_EXPORT_AS(symbol, name)                                                                \
  __asm__(".weak " symbol "\n.type " symbol ", %function\n.set " symbol ", ctx_intercept_" #name)

#ifdef CTX_STATIC_LINK

#define CTX_DEFINE_INTERCEPTOR(bound, type, name, ...)                                             \
  __attribute__((used)) static type ctx_intercept_##name(__VA_ARGS__);                             \
  __attribute__((visibility("default"))) type __real_##name(__VA_ARGS__);                          \
  CTX_EXPORT_AS("__wrap_" #name, name);                                                            \
  static type ctx_intercept_##name(__VA_ARGS__)
#define CTX_REAL(name) __real_##name
/* Only calls from the object file that defines the function escape --wrap. */
#define CTX_IN_EFFECT(name) true

#else

struct ctx_interceptor {
  const char *symbol;
  void *ours;
  void *_Atomic real;
  bool is_bound;
};

/* These read the modules' hash tables, and never call dlsym: that can allocate, and clears the
 * program's dlerror. */
void *ctx_interceptor_resolve(struct ctx_interceptor *interceptor);
bool ctx_interceptor_in_effect(const struct ctx_interceptor *interceptor);

static inline void *ctx_interceptor_real(struct ctx_interceptor *interceptor) {
  void *real = interceptor->real;
  return __builtin_expect(real != 0, 1) ? real : ctx_interceptor_resolve(interceptor);
}

#define CTX_DEFINE_INTERCEPTOR(bound, type, name, ...)                                             \
  static type ctx_intercept_##name(__VA_ARGS__);                                                   \
  __attribute__((used, retain, section("ctxsan_interceptors"))) static struct ctx_interceptor      \
      ctx_interceptor_##name = {#name, (void *)ctx_intercept_##name, 0, bound};                    \
  CTX_EXPORT_AS(#name, name);                                                                      \
  static type ctx_intercept_##name(__VA_ARGS__)
/* The function that the process would call without us. */
#define CTX_REAL(name)                                                                             \
  ((__typeof__(&ctx_intercept_##name))ctx_interceptor_real(&ctx_interceptor_##name))
/* Whether the symbol resolves to this interceptor. It searches, so keep the answer. */
#define CTX_IN_EFFECT(name) ctx_interceptor_in_effect(&ctx_interceptor_##name)

#endif

#define CTX_INTERCEPTOR(...) CTX_DEFINE_INTERCEPTOR(false, __VA_ARGS__)
/* One that is of use even if it sees only some of the calls. */
#define CTX_BOUND_INTERCEPTOR(...) CTX_DEFINE_INTERCEPTOR(true, __VA_ARGS__)

#endif
