/* conversions.c: these are interceptors and not models, since an uninstrumented library may
 * register a conversion, as libquadmath does. A new type matters only through a conversion. */
#include "interceptors/conversions.h"

#include "interceptors/interpose.h"
#include "interceptors/libc/printf.h"

#include <printf.h>

CTX_BOUND_INTERCEPTOR(int, register_printf_specifier, int letter, void *print, void *describe) {
  ctx_printf_customize((uint32_t)letter);
  return CTX_REAL(register_printf_specifier)(letter, print, describe);
}

CTX_BOUND_INTERCEPTOR(int, register_printf_function, int letter, void *print, void *describe) {
  ctx_printf_customize((uint32_t)letter);
  return CTX_REAL(register_printf_function)(letter, print, describe);
}

CTX_BOUND_INTERCEPTOR(int, register_printf_modifier, const wchar_t *modifier) {
  ctx_printf_customize((uint32_t)*modifier);
  return CTX_REAL(register_printf_modifier)(modifier);
}

static void check_argument(const char *letters, int standard_type) {
  for (; *letters; letters++) {
    int type = PA_LAST;
    if (parse_printf_format((char[]){'%', *letters, '\0'}, 1, &type) != 1 || type != standard_type)
      ctx_printf_customize((uint32_t)*letters);
  }
}

void ctx_conversions_init(void) {
  if (CTX_IN_EFFECT(register_printf_specifier))
    return;
  check_argument("diouxXbB", PA_INT);
  check_argument("feEFgGaA", PA_DOUBLE);
  check_argument("c", PA_CHAR);
  check_argument("C", PA_WCHAR);
  check_argument("s", PA_STRING);
  check_argument("S", PA_WSTRING);
  check_argument("p", PA_POINTER);
  check_argument("n", PA_INT | PA_FLAG_PTR);
}
