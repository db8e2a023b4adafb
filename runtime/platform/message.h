/* message.h: one-line messages. They go where the report goes, after "ctxsan: ".
 * Both are safe in a signal handler and keep errno. The format needs no newline. */
#ifndef CTX_PLATFORM_MESSAGE_H
#define CTX_PLATFORM_MESSAGE_H

__attribute__((format(printf, 1, 2))) void ctx_warn(const char *format, ...);

/* Exits with status 2, and writes no profile. */
__attribute__((format(printf, 1, 2))) _Noreturn void ctx_die(const char *format, ...);

#endif
