/* log.h: where the report and our messages go.
 *
 * A path is spelt as for the other sanitizers, but sanitizer_common's ReportFile is not used: it
 * ends the program if the file cannot be opened, truncates what was written before an exec, and
 * trusts a descriptor that the program may have closed and reused. */
#ifndef CTX_PLATFORM_LOG_H
#define CTX_PLATFORM_LOG_H

/* Notes which file the standard stream is now. `path` is "stderr", "stdout", or a prefix to which
 * the pid is added; if relative, it is taken from `directory`. Both strings must last. */
void ctx_log_init(const char *directory, const char *path);

/* A descriptor to write to, or a negative number if there is no safe one. */
int ctx_log_open(void);
void ctx_log_close(int fd);

/* The program is about to close `fd`. If that is our stream, a copy is kept for a second: many
 * tools close it just before they exit, but a daemon's reader is waiting for the end of the file.
 */
void ctx_log_closing(int fd);

/* The process is ending, so keep that copy for good. */
void ctx_log_hold(void);

void ctx_log_forked(void);

#endif
