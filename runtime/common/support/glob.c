#include "common/support/glob.h"

#include <stddef.h>

bool ctx_glob(const char *pattern, const char *text, char stop) {
  const char *after_star = NULL, *retry = NULL;
  for (;;) {
    if (!*pattern && (!*text || *text == stop))
      return true;
    if (*pattern == '*') {
      after_star = ++pattern;
      retry = text;
    } else if (*text && (*pattern == *text || *pattern == '?')) {
      pattern++;
      text++;
    } else if (after_star && *retry) {
      pattern = after_star;
      text = ++retry;
    } else {
      return false;
    }
  }
}
