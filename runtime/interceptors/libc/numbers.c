/* numbers.c: how far strtol and strtod read: through the first character that cannot go on with
 * the number. The end pointer does not tell, since it is optional and backs up over "1e+". */
#include <langinfo.h>
#include <locale.h>
#include <wctype.h>

#include "interceptors/libc/memory.h"

enum { MAX_BASE = 36, ASCII_END = 128 };

static uint32_t digit_value(uint32_t character) {
  if (character - '0' < 10)
    return character - '0';
  return (character | ' ') - 'a' < 26 ? (character | ' ') - 'a' + 10 : MAX_BASE;
}

static bool skip_digits(struct ctx_text *text, uint32_t base) {
  const char *begin = text->at;
  while (digit_value(ctx_text_peek(text)) < base)
    ctx_text_next(text);
  return text->at != begin;
}

static void skip_space_and_sign(struct ctx_text *text) {
  do {
    while (text->unit > 1 && iswspace(ctx_text_peek(text)))
      ctx_text_next(text);
  } while (ctx_text_skip_any(text, " \t\n\v\f\r"));
  ctx_text_skip_any(text, "+-");
}

static void load_through(const struct ctx_effect *effect, const struct ctx_call *call,
                         struct ctx_text last) {
  const char *begin = ctx_pointer(call, effect->at);
  ctx_call_load(call, begin, (size_t)(last.at - begin) + last.unit);
}

bool ctx_libc_parse_integer(const struct ctx_effect *effect, struct ctx_call *call) {
  uint32_t base = (uint32_t)ctx_operand(call, effect->extra, 10);
  if (base == 1 || base > MAX_BASE)
    return false;
  struct ctx_text text = ctx_text_of(effect, call);
  skip_space_and_sign(&text);
  if (ctx_text_skip(&text, '0')) {
    if ((!base || base == 16) && ctx_text_skip_any(&text, "xX"))
      base = 16;
    else if ((!base || base == 2) && ctx_text_skip_any(&text, "bB")) /* C23 */
      base = 2;
    else if (!base)
      base = 8;
  }
  skip_digits(&text, base ? base : 10);
  load_through(effect, call, text);
  char **end = ctx_pointer(call, effect->with);
  if (end)
    ctx_call_may_store(call, end, sizeof *end);
  return end;
}

void ctx_libc_parse_integer_after(const struct ctx_effect *effect, struct ctx_call *call) {
  char **end = ctx_pointer(call, effect->with);
  ctx_call_stored(call, end, sizeof *end);
}

/* Skips as much of a lower-case word as is there, in either case. */
static bool skip_word(struct ctx_text *text, const char *word) {
  for (; *word && (ctx_text_peek(text) | ' ') == (uint32_t)*word; word++)
    ctx_text_next(text);
  return !*word;
}

static void skip_radix(struct ctx_text *text, locale_t locale) {
  const char *radix = locale && locale != LC_GLOBAL_LOCALE ? nl_langinfo_l(RADIXCHAR, locale)
                                                           : nl_langinfo(RADIXCHAR);
  if (text->unit > 1 && (unsigned char)*radix >= ASCII_END && ctx_text_peek(text) >= ASCII_END)
    ctx_text_next(text);
  else
    while (*radix && ctx_text_skip(text, (unsigned char)*radix))
      radix++;
}

static void skip_finite(struct ctx_text *text, locale_t locale) {
  bool digits = ctx_text_skip(text, '0');
  uint32_t base = digits && ctx_text_skip_any(text, "xX") ? 16 : 10;
  digits |= skip_digits(text, base);
  skip_radix(text, locale);
  digits |= skip_digits(text, base);
  if (digits && ctx_text_skip_any(text, base == 16 ? "pP" : "eE")) {
    ctx_text_skip_any(text, "+-");
    skip_digits(text, 10);
  }
}

void ctx_libc_parse_real(const struct ctx_effect *effect, struct ctx_call *call) {
  struct ctx_text text = ctx_text_of(effect, call);
  skip_space_and_sign(&text);
  uint32_t first = ctx_text_peek(&text) | ' ';
  if (first == 'i') {
    if (skip_word(&text, "infinity"))
      text.at -= text.unit; /* Nothing can follow it. */
  } else if (first != 'n') {
    skip_finite(&text, ctx_pointer(call, effect->extra));
  } else if (skip_word(&text, "nan") && ctx_text_skip(&text, '(')) {
    while (skip_digits(&text, MAX_BASE) || ctx_text_skip(&text, '_'))
      continue;
  }
  load_through(effect, call, text);
}
