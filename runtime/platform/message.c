/* message.c: warnings and fatal errors. */
#include "platform/message.h"

#include "common/support/escape.h"
#include "common/support/syscall.h"
#include "platform/log.h"
#include "platform/system.h"

static void say(const char *format, va_list arguments) {
  char text_buffer[1024], line_buffer[1024];
  struct ctx_out text = ctx_out_to(-1, text_buffer, sizeof text_buffer);
  ctx_out_vformat(&text, format, arguments);

  struct ctx_signal_shield shield = ctx_shield_begin();
  struct ctx_out line = ctx_out_to(ctx_log_open(), line_buffer, sizeof line_buffer);
  ctx_out_string(&line, "ctxsan: ");
  ctx_out_printable(&line, text.buffer, text.used);
  ctx_out_char(&line, '\n');
  ctx_out_flush(&line);
  ctx_log_close(line.fd);
  ctx_shield_end(shield);
}

void ctx_warn(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

void ctx_die(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
  for (;;)
    ctx_syscall(SYS_exit_group, 2);
}
