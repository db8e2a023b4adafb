/* demangle_d.c: a D symbol is a qualified name and then a type. Only the name is written, but types
 * and values must be parsed to get past a template's arguments and a function's parameters. */
#include "common/support/demangler.h"

static void type(struct parser *p);
static void qualified_name(struct parser *p);

static bool is_digit(char c) { return is_in(c, '0', '9'); }

static bool eat_one_of(struct parser *p, const char *letters) {
  bool found = !p->failed && *p->at && strchr(letters, *p->at);
  p->at += found;
  return found;
}

/* Values can be larger than any count, and for those only the digits need be passed. */
static size_t number(struct parser *p) {
  size_t value = 0;
  p->failed |= !is_digit(*p->at);
  while (is_digit(*p->at))
    value = 10 * value + (size_t)(*p->at++ - '0');
  return value;
}

/* A "Q" is followed by a distance back from it, in letters of which the last is lower-case. Returns
 * where it leads, or null. */
static const char *back_reference(const struct parser *p, const char **end) {
  size_t distance = 0, most = (size_t)(p->at - p->start);
  const char *at = p->at + 1;
  while (is_in(*at, 'A', 'Z') && distance <= most)
    distance = 26 * distance + (size_t)(*at++ - 'A');
  if (!is_in(*at, 'a', 'z'))
    return NULL;
  distance = 26 * distance + (size_t)(*at - 'a');
  *end = at + 1;
  return distance <= most ? p->at - distance : NULL;
}

struct identifier {
  const char *text;
  size_t length;
};

static struct identifier identifier(struct parser *p) {
  const char *resume = NULL, *target = *p->at == 'Q' ? back_reference(p, &resume) : p->at;
  p->failed |= !target;
  p->at = target ? target : p->at;
  size_t length = length_of(p, "");
  struct identifier found = {p->at, length};
  p->at = resume ? resume : p->at + length;
  return found;
}

static void modifiers(struct parser *p) {
  while (eat_one_of(p, "xyO") || eat(p, "Ng"))
    continue;
}

static void parameters(struct parser *p) {
  while (!p->failed && !eat_one_of(p, "XYZ"))
    if (!eat_one_of(p, "IJKLM") && !eat(p, "Nk"))
      type(p);
}

/* All of a function's type but what it returns. */
static bool eat_signature(struct parser *p) {
  if (!eat_one_of(p, "FUWR"))
    return false;
  while (p->at[0] == 'N' && p->at[1] && strchr("abcdefijlm", p->at[1]))
    p->at += 2;
  parameters(p);
  return true;
}

static void nest(struct parser *p, void (*what)(struct parser *)) {
  p->failed |= ++p->depth > MOST_DEPTH;
  if (!p->failed)
    skip(p, what);
  p->depth--;
}

static void bare_type(struct parser *p) {
  modifiers(p);
  if (*p->at == 'Q') {
    p->failed |= !back_reference(p, &p->at);
  } else if (eat_signature(p) || eat_one_of(p, "APDM") || eat(p, "Nh")) {
    type(p);
  } else if (eat(p, "G")) {
    number(p);
    type(p);
  } else if (eat(p, "H")) {
    type(p);
    type(p);
  } else if (eat_one_of(p, "CSET")) {
    qualified_name(p);
  } else if (eat(p, "B")) {
    parameters(p);
  } else if (!eat(p, "Nn") && !eat(p, "zi") && !eat(p, "zk")) {
    p->failed |= !is_in(next(p), 'a', 'w');
  }
}

static void type(struct parser *p) { nest(p, bare_type); }

static void symbol(struct parser *p) {
  bool has_type = eat(p, "_D");
  qualified_name(p);
  if (has_type && !eat(p, "Z"))
    type(p);
}

static void real(struct parser *p) {
  if (eat(p, "NAN") || eat(p, "INF") || eat(p, "NINF"))
    return;
  while (!p->failed && next(p) != 'P')
    continue;
  eat(p, "N");
  number(p);
}

static bool starts_value(const struct parser *p) { return *p->at && strchr("niNecawdASf", *p->at); }

static void value(struct parser *p) {
  if (eat_one_of(p, "iN")) {
    number(p);
  } else if (eat(p, "e")) {
    real(p);
  } else if (eat(p, "c")) {
    real(p);
    p->failed |= !eat(p, "c");
    real(p);
  } else if (eat_one_of(p, "awd")) {
    size_t digits = 2 * length_of(p, "_");
    p->failed |= strnlen(p->at, digits) < digits;
    p->at += p->failed ? 0 : digits;
  } else if (eat_one_of(p, "AS")) {
    for (size_t count = number(p); count && !p->failed; count--)
      nest(p, value);
  } else if (eat(p, "f")) {
    nest(p, symbol);
  } else {
    p->failed |= !eat_one_of(p, "nv");
  }
}

static void template_arguments(struct parser *p) {
  while (!p->failed && !eat(p, "Z")) {
    eat(p, "H");
    if (eat(p, "T")) {
      type(p);
    } else if (eat(p, "V")) {
      type(p);
      do /* An associative array has twice as many as it says. */
        value(p);
      while (!p->failed && *p->at != 'S' && starts_value(p));
    } else if (eat(p, "S")) {
      symbol(p);
    } else {
      p->failed |= !eat(p, "X");
      identifier(p);
    }
  }
}

static bool starts_name(const struct parser *p) {
  const char *end, *at = *p->at == 'Q' ? back_reference(p, &end) : p->at;
  return at && (is_digit(*at) || ctx_starts_with(p->at, "__T") || ctx_starts_with(p->at, "__U"));
}

static void qualified_name(struct parser *p) {
  struct identifier template = {"", 0};
  do {
    bool is_template = eat(p, "__T") || eat(p, "__U");
    struct identifier part = identifier(p);
    /* A template's one member has its name, and __S1 only tells two scopes apart. */
    bool repeats = part.length == template.length && !memcmp(part.text, template.text, part.length);
    if (part.length && !repeats && !(ctx_starts_with(part.text, "__S") && is_digit(part.text[3]))) {
      put(p, p->length ? "." : "");
      put_some(p, part.text, part.length);
    }
    template = is_template ? part : (struct identifier){"", 0};
    if (is_template)
      nest(p, template_arguments);

    const char *end = p->at;
    if (eat(p, "M"))
      modifiers(p);
    if (!eat_signature(p))
      p->at = end;
  } while (!p->failed && starts_name(p));
}

void ctx_demangle_d(struct parser *p) {
  if (!strcmp(p->at, "main"))
    return put(p, "D main");
  if (eat(p, "Thn")) { /* A thunk goes by its method. */
    number(p);
    eat(p, "_");
  }
  qualified_name(p);
  p->failed |= *p->at == 'Q' && !back_reference(p, &p->at);
}
