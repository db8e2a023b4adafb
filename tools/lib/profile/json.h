/* json.h: the writer of all JSON. It supplies the quotes, commas and indentation:
 *
 *   ctx_json(json, "{name:%s sizes:[%u %lu] parent:null}", name, width, height);
 *
 * A word or a %s before a colon is a key. %s is a string, or null; %d is true or false; %u, %lu,
 * -%lu, %f, %.4f and %.*f are numbers. A newline starts a line. A call may end after any token. */
#ifndef CTX_LIB_PROFILE_JSON_H
#define CTX_LIB_PROFILE_JSON_H

#include "common/support/out.h"

#include <stdbool.h>

struct ctx_json {
  struct ctx_out *out;
  bool is_in_html;     /* No spaces, and no < that could end the element. */
  const char *opening; /* If set, it comes before the first token. */
  unsigned depth;
  bool needs_comma, needs_line;
};

CTX_PRINTF(2, 3) void ctx_json(struct ctx_json *json, const char *format, ...);

#endif
