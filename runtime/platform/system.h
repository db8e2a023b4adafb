/* system.h: small uses of the kernel that several files share.
 * All are safe in a signal handler and keep errno. A failure is a negated error number. */
#ifndef CTX_PLATFORM_SYSTEM_H
#define CTX_PLATFORM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* Opens for our own use: closed on exec, and never as one of the three standard descriptors. */
int ctx_open(const char *path, int flags);
long ctx_stat(const char *path, struct stat *status);
long ctx_stat_open_file(int fd, struct stat *status);
void ctx_close(int fd);
void ctx_close_from(unsigned first);

/* Moves a new descriptor off the three standard ones, which the program may have closed. */
int ctx_move_above_standard(int fd);

/* Reads up to `size` bytes from the start of a file. */
long ctx_read_file(const char *path, char *buffer, size_t size);

/* Where a symbolic link points, as a string. */
bool ctx_read_link(const char *path, char *buffer, size_t size);

struct ctx_mapped_file {
  const char *bytes; /* Null unless it is a regular file that is not empty. */
  size_t size;
};
struct ctx_mapped_file ctx_map_file(const char *path);
void ctx_unmap_file(struct ctx_mapped_file file);

static inline bool ctx_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* As getpid and gettid. They are 0 in a sandbox that gives no way to tell. */
long ctx_process_id(void);
long ctx_task_id(void);

/* As getenv, which a program such as a shell may have replaced with instrumented code. */
const char *ctx_environment(const char *name);

/* Between these two no signal reaches the thread, and a SIGPIPE or SIGXFSZ that our own writing
 * raised is dropped. */
struct ctx_signal_shield {
  uint64_t mask, pending;
  unsigned failed_writes;
};
struct ctx_signal_shield ctx_shield_begin(void);
void ctx_shield_end(struct ctx_signal_shield shield);

/* In a set-uid or set-gid program, gives this thread only the file access of whoever started it,
 * since they chose the directory that we write to and the links in it. */
struct ctx_file_rights {
  long user, group;
};
struct ctx_file_rights ctx_use_callers_rights(void);
void ctx_restore_rights(struct ctx_file_rights rights);

/* Calls `function` with the stack pointer at `top`, which is aligned to 16 bytes. */
void ctx_call_on_stack(void (*function)(void *), void *argument, void *top);

#endif
