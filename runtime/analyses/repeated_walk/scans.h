/* scans.h: the functions of libc and std::string that walk along a string or a buffer. */
#ifndef CTX_ANALYSES_REPEATED_WALK_SCANS_H
#define CTX_ANALYSES_REPEATED_WALK_SCANS_H

#include <string.h>

enum ctx_scan { CTX_NO_SCAN, CTX_MEASURES, CTX_APPENDS, CTX_SEARCHES, CTX_PARSES };

/* By a part of the symbol, which may be that of __strcat_chk or __isoc23_sscanf. */
static inline enum ctx_scan ctx_scan_of(const char *symbol) {
  static const struct {
    char part[12];
    enum ctx_scan scan;
  } scans[] = {{"strlen", CTX_MEASURES},      {"strnlen", CTX_MEASURES}, {"wcslen", CTX_MEASURES},
               {"wcsnlen", CTX_MEASURES},     {"strcat", CTX_APPENDS},   {"strncat", CTX_APPENDS},
               {"strlcat", CTX_APPENDS},      {"wcscat", CTX_APPENDS},   {"wcsncat", CTX_APPENDS},
               {"strchr", CTX_SEARCHES},      {"strrchr", CTX_SEARCHES}, {"memchr", CTX_SEARCHES},
               {"memrchr", CTX_SEARCHES},     {"wcschr", CTX_SEARCHES},  {"strstr", CTX_SEARCHES},
               {"casestr", CTX_SEARCHES},     {"wcsstr", CTX_SEARCHES},  {"memmem", CTX_SEARCHES},
               {"SaIcEE4find", CTX_SEARCHES}, {"sscanf", CTX_PARSES},    {"swscanf", CTX_PARSES}};
  for (size_t i = 0; *symbol && i < sizeof scans / sizeof *scans; i++)
    if (strstr(symbol, scans[i].part))
      return scans[i].scan;
  return CTX_NO_SCAN;
}

#endif
