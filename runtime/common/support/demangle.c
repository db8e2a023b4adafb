#include "common/support/demangler.h"

/* ---- Flang: capitals say what each lower-case name is, as in _QMmoduleFhostPprocedure ---- */

static void fortran(struct parser *p) {
  if (eat(p, "Qmain"))
    return put(p, "MAIN");
  while (*p->at && *p->at != '.' && !p->failed) {
    char kind = next(p);
    p->failed |= !strchr("MSFBPECN", kind); /* The others are the compiler's own. */
    size_t length = 0;
    while (is_in(p->at[length], 'a', 'z') || is_in(p->at[length], '0', '9') || p->at[length] == '_')
      length++;
    if (length && kind != 'B') { /* A BLOCK has only a number. */
      put(p, p->length ? "::" : "");
      put_some(p, p->at, length);
    }
    p->at += length;
  }
}

/* ---- Rust's legacy scheme: a C++ nested name that ends with a hash ---- */

static void legacy_escape(struct parser *p) {
  static const char escapes[][7] = {"@$SP$",  "*$BP$",  "&$RF$",  "<$LT$",  ">$GT$",  "($LP$",
                                    ")$RP$",  ",$C$",   " $u20$", "'$u27$", "+$u2b$", ";$u3b$",
                                    "=$u3d$", "[$u5b$", "]$u5d$", "{$u7b$", "}$u7d$", "!$u21$"};
  for (size_t i = 0; i < sizeof escapes / sizeof *escapes; i++)
    if (eat(p, escapes[i] + 1))
      return put_some(p, escapes[i], 1);
  put_some(p, p->at++, 1);
}

static void legacy(struct parser *p) {
  enum { HASH = 17 };
  while (!p->failed) {
    size_t length = length_of(p, "");
    const char *end = p->at + length;
    if (length == HASH && *p->at == 'h' && *end == 'E' && (!end[1] || end[1] == '.') &&
        strspn(p->at + 1, "0123456789abcdef") == HASH - 1)
      return;
    put(p, p->length ? "::" : "");
    p->at += length > 1 && !strncmp(p->at, "_$", 2);
    while (p->at < end && !p->failed)
      if (eat(p, ".."))
        put(p, "::");
      else
        legacy_escape(p);
  }
}

/* ---- Rust's v0 scheme ---- */

static void item(struct parser *p);

static size_t base62(struct parser *p) {
  static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (eat(p, "_"))
    return 0;
  size_t value = 0;
  while (!p->failed && !eat(p, "_")) {
    const char *digit = strchr(digits, next(p));
    p->failed |= !digit;
    value = 62 * value + (digit ? (size_t)(digit - digits) : 0);
  }
  return value + 1;
}

static void skip_number(struct parser *p, const char *tag) {
  if (eat(p, tag))
    base62(p);
}

static void identifier(struct parser *p, const char *before) {
  skip_number(p, "s");
  eat(p, "u");
  size_t length = length_of(p, "_");
  put(p, length ? before : "");
  put_some(p, p->at, length);
  p->at += length;
}

static void constant(struct parser *p) {
  if (eat(p, "B"))
    base62(p);
  else if (next(p) != 'p')
    while (!p->failed && next(p) != '_')
      continue;
}

static void list(struct parser *p) {
  for (const char *separator = ""; !p->failed && !eat(p, "E"); separator = ", ") {
    put(p, separator);
    if (eat(p, "K"))
      constant(p);
    else if (eat(p, "L"))
      base62(p);
    else
      item(p);
  }
}

static void wrapped(struct parser *p, const char *before, void (*what)(struct parser *),
                    const char *after) {
  put(p, before);
  what(p);
  put(p, after);
}

static void back_reference(struct parser *p) {
  size_t offset = base62(p);
  const char *resume = p->at;
  p->failed |= offset >= (size_t)(resume - p->start);
  if (p->failed || p->muted)
    return;
  p->at = p->start + offset;
  item(p);
  p->at = resume;
}

static void nested(struct parser *p) {
  char space = next(p);
  item(p);
  if (!is_in(space, 'A', 'Z'))
    return identifier(p, "::");
  put(p, space == 'C' ? "::{{closure}}" : "::{{shim}}");
  p->muted++;
  identifier(p, "");
  p->muted--;
}

static void implementation(struct parser *p, char tag) {
  if (tag != 'Y') {
    skip_number(p, "s");
    skip(p, item);
  }
  if (tag == 'M')
    return item(p);
  wrapped(p, "<", item, " as ");
  wrapped(p, "", item, ">");
}

static void signature(struct parser *p) {
  skip_number(p, "G");
  eat(p, "U");
  if (eat(p, "K") && !eat(p, "C"))
    identifier(p, "");
  list(p);
  item(p);
}

static void traits(struct parser *p) {
  skip_number(p, "G");
  for (const char *before = "dyn "; !p->failed && !eat(p, "E"); before = " + ") {
    wrapped(p, before, item, "");
    p->muted++;
    while (eat(p, "p")) {
      identifier(p, "");
      item(p);
    }
    p->muted--;
  }
  skip_number(p, "L");
}

static void primitive(struct parser *p, char tag) {
  static const char *const names[] = {"i8",   "bool",  "char",  "f64", "str", "f32", NULL,
                                      "u8",   "isize", "usize", NULL,  "i32", "u32", "i128",
                                      "u128", "_",     NULL,    NULL,  "i16", "u16", "()",
                                      "...",  NULL,    "i64",   "u64", "!"};
  size_t index = (size_t)tag - 'a';
  const char *name = index < sizeof names / sizeof *names ? names[index] : NULL;
  if (name)
    put(p, name);
  else
    p->failed = true;
}

/* A path or a type. */
static void item(struct parser *p) {
  p->failed |= ++p->depth > MOST_DEPTH || ++p->steps > MOST_STEPS;
  char tag = next(p);
  switch (tag) {
  case 'C':
    identifier(p, "");
    break;
  case 'N':
    nested(p);
    break;
  case 'M':
  case 'X':
  case 'Y':
    implementation(p, tag);
    break;
  case 'I':
    item(p);
    skip(p, list);
    break;
  case 'B':
    back_reference(p);
    break;
  case 'A':
    wrapped(p, "[", item, "; _]");
    constant(p);
    break;
  case 'S':
    wrapped(p, "[", item, "]");
    break;
  case 'T':
    wrapped(p, "(", list, ")");
    break;
  case 'R':
  case 'Q':
    skip_number(p, "L");
    wrapped(p, tag == 'R' ? "&" : "&mut ", item, "");
    break;
  case 'P':
  case 'O':
    wrapped(p, tag == 'P' ? "*const " : "*mut ", item, "");
    break;
  case 'F':
    put(p, "fn");
    skip(p, signature);
    break;
  case 'D':
    traits(p);
    break;
  default:
    primitive(p, tag);
  }
  p->depth--;
}

/* ---- Zig: the source's own name, with a number for each instance of a generic function ---- */

static void zig(struct parser *p) {
  static const char instance[] = "__anon_";
  if (!strchr(p->at, '.') || !strstr(p->at + 1, instance) || eat(p, instance))
    return;
  while (*p->at && !p->failed)
    if (ctx_starts_with(p->at, instance) && is_in(p->at[strlen(instance)], '0', '9'))
      p->at += strlen(instance) + strspn(p->at + strlen(instance), "0123456789");
    else
      put_some(p, p->at++, 1);
}

bool ctx_demangle_unless_cxx(const char *symbol, char *name) {
  struct parser p = {.at = symbol, .name = name};
  if (eat(&p, "_Q")) {
    fortran(&p);
  } else if (eat(&p, "_ZN")) {
    legacy(&p);
  } else if (eat(&p, "_R")) {
    p.start = p.at;
    item(&p);
  } else if (eat(&p, "_D")) {
    p.start = symbol;
    ctx_demangle_d(&p);
  } else if (!eat(&p, "_Z")) {
    zig(&p);
  }
  name[p.length] = '\0';
  return p.length && !p.failed;
}
