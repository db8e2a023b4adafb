/* memory.h: the process's use of memory, in megabytes. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MB (1L << 20)

/* `field` is one of /proc/self/status, such as "VmRSS". */
__attribute__((disable_sanitizer_instrumentation, noinline)) static long megabytes(const char *field) {
  if (getenv("CTXSAN_TEST_CROSS")) /* It would be the emulator's. */
    return 0;
  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  long kilobytes = -1;
  while (fgets(line, sizeof line, status))
    if (!strncmp(line, field, strlen(field)))
      kilobytes = strtol(line + strlen(field) + 1, NULL, 10);
  fclose(status);
  assert(kilobytes >= 0);
  return kilobytes / 1024;
}
