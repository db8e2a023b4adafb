// A format with a conversion that the program has taken over is a call with no model, whoever
// registered it and when. Other formats keep their model.
// RUN: %clang -O1 -DLIBRARY -shared -fPIC -w %s -o libown.so
// RUN: %build_both -O1 -w %s ./libown.so && %run_both
// RUN: %dead_stores | FileCheck %s --implicit-check-not=@kept
// RUN: %clang_ctx -O1 -w -shared -fPIC -Dmain=run %s -o plugin.so
// RUN: %clang -O1 -w -DHOST %s -Wl,--no-as-needed ./libown.so -o host && %run ./host > late
// RUN: ./native | diff - late
// RUN: %dead_stores | FileCheck %s --implicit-check-not=@kept
// CHECK: wasted=8 {{.*}}@again{{.*}} | {{.*}}@dead
#include <dlfcn.h>
#include <printf.h>
#include <stdarg.h>
#include <stdio.h>

#if defined(LIBRARY)
static int print_number(FILE *out, const struct printf_info *info, const void *const *arguments) {
  return fprintf(out, "#%d", *(const int *)arguments[0]);
}
static int takes_number(const struct printf_info *info, size_t count, int *types, int *sizes) {
  *types = PA_INT;
  return 1;
}
static int print_cell(FILE *out, const struct printf_info *info, const void *const *arguments) {
  return fprintf(out, "[%ld]", **(const long *const *)arguments[0]);
}
static int takes_pointer(const struct printf_info *info, size_t count, int *types) {
  *types = PA_POINTER;
  return 1;
}
__attribute__((constructor)) static void customize(void) {
  register_printf_specifier('S', print_number, takes_number);
  register_printf_specifier('n', print_number, takes_number);
  register_printf_function('X', print_cell, takes_pointer);
}
#elif defined(HOST)
int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "run"))(); }
#else
static volatile long handed, listed, shown;

__attribute__((noinline)) static void print_list(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}

int main(void) {
  printf("%S %n %s\n", 1, 2, "text");
  print_list("%2$s %1$S\n", 3, "text");
  handed = 4; // @kept
  printf("%X\n", &handed);
  handed = 0;
  listed = 5; // @kept
  print_list("%f %X\n", 0.5, &listed);
  listed = 0;
  shown = 6; // @dead
  printf("%.0s%d\n", (const char *)&shown, 7);
  shown = 0; // @again
  register_printf_modifier(L"s");
  printf("%sd\n", 8);
  return 0;
}
#endif
