/* seccomp.h: keeps the runtime within the seccomp filters that the program installs.
 *
 * A filter may kill the process for a call that the program itself never makes. So each of our
 * system calls is first run through a copy of every filter, and fails with ENOSYS unless all would
 * let it pass. A filter that binds one thread is taken to bind them all. */
#ifndef CTX_PLATFORM_SECCOMP_H
#define CTX_PLATFORM_SECCOMP_H

struct ctx_seccomp_filter;
struct sock_fprog;

/* Call these before the kernel is asked. They return null if the pointers are bad. */
struct ctx_seccomp_filter *ctx_seccomp_add(const struct sock_fprog *program);
struct ctx_seccomp_filter *ctx_seccomp_add_strict(void);

/* The kernel has turned it down. */
void ctx_seccomp_remove(struct ctx_seccomp_filter *filter);

#endif
