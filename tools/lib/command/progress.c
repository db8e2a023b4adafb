#include "lib/command/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { FIRST_DELAY_MS = 400, INTERVAL_MS = 100 };

static bool is_shown;

uint64_t ctx_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

/* A job in the background must not write over the shell's prompt. */
bool ctx_has_terminal(void) {
  const char *terminal = getenv("TERM");
  return tcgetpgrp(STDERR_FILENO) == getpgrp() && !(terminal && !strcmp(terminal, "dumb"));
}

void ctx_progress(const char *doing, uint64_t done, uint64_t total) {
  static uint64_t due;
  uint64_t now = ctx_milliseconds();
  if (!due)
    due = now + FIRST_DELAY_MS;
  if (now < due)
    return;
  due = now + INTERVAL_MS;
  if (!ctx_has_terminal())
    return;
  is_shown = true;
  if (total)
    fprintf(stderr, ERASE_LINE "%s: %lu of %lu", doing, done, total);
  else
    fprintf(stderr, ERASE_LINE "%s...", doing);
}

void ctx_progress_end(void) {
  if (is_shown)
    fputs(ERASE_LINE, stderr);
  is_shown = false;
}
