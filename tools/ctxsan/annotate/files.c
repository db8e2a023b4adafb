#include "ctxsan/annotate/annotate.h"

#include <string.h>

struct ctx_file_list ctx_profile_files(struct ctx_arena *arena, const struct ctx_profile *p) {
  struct ctx_file_list list = {0};
  bool *seen = CTX_NEW(arena, bool, p->string_count);
  seen[0] = true;
  for (uint32_t i = 1; i < p->context_count; i++) {
    uint32_t file = p->contexts[i].file;
    if (!seen[file])
      *CTX_PUSH(arena, list.files, list.count) = file;
    seen[file] = true;
  }
  return list;
}

/* How many whole parts two paths share at their ends. */
static unsigned common_parts(const char *a, const char *b) {
  const char *x = a + strlen(a), *y = b + strlen(b);
  unsigned parts = 0;
  for (; x > a && y > b && x[-1] == y[-1]; x--, y--)
    parts += x[-1] == '/';
  return parts + ((x == a || x[-1] == '/') && (y == b || y[-1] == '/'));
}

struct ctx_file_list ctx_match_files(struct ctx_arena *arena, const struct ctx_profile *p,
                                     struct ctx_file_list files, const char *path) {
  struct ctx_file_list best = {0};
  unsigned most = 1;
  for (uint32_t i = 0; i < files.count; i++) {
    unsigned parts = common_parts(path, p->strings[files.files[i]]);
    if (parts < most)
      continue;
    best.count = parts > most ? 0 : best.count;
    most = parts;
    *CTX_PUSH(arena, best.files, best.count) = files.files[i];
  }
  return best;
}
