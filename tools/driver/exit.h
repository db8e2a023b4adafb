/* exit.h: how the driver ends: with an error, or as another program. */
#ifndef CTX_DRIVER_EXIT_H
#define CTX_DRIVER_EXIT_H

/* Prints an error as a compiler would, and exits with 1. */
__attribute__((format(printf, 1, 2))) _Noreturn void ctx_driver_fail(const char *format, ...);

_Noreturn void ctx_become(char *const *command);

#endif
