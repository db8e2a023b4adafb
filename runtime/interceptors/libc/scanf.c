/* scanf.c: what a scanf format stores. The result says how many conversions were assigned. */
#include <float.h>

#include "interceptors/libc/format.h"

/* An x87 store leaves the type's padding alone. */
enum { LONG_DOUBLE_SIZE = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double) };

struct target {
  void *to;
  size_t size;    /* Of the value, or of a string's unit. */
  bool string;    /* It ends with a terminator. */
  bool allocated; /* `to` gets a pointer to it. */
  bool counted;   /* In the result, as all but %n are. */
  bool doubtful;  /* Since the last counted target, something could have failed to match. */
};

struct parser {
  struct ctx_text format;
  struct ctx_arguments arguments;
  size_t sequence;
  bool doubtful;
};

static void begin(struct parser *parser, const struct ctx_effect *effect,
                  const struct ctx_call *call) {
  *parser = (struct parser){.format = ctx_text_of(effect, call),
                            .arguments = {.effect = effect, .call = call}};
  ctx_arguments_rewind(&parser->arguments);
}

static void *fetch(struct parser *parser, size_t position) {
  size_t index = position ? position - 1 : parser->sequence++;
  if (index < parser->arguments.next)
    ctx_arguments_rewind(&parser->arguments);
  while (parser->arguments.next < index)
    ctx_arguments_next(&parser->arguments, CTX_ARGUMENT_WORD);
  return (void *)ctx_arguments_next(&parser->arguments, CTX_ARGUMENT_WORD);
}

static bool skip_allocation_flag(struct parser *parser) {
  struct ctx_text *format = &parser->format;
  if (parser->arguments.effect->flags & CTX_GNU_ALLOCATION && ctx_text_peek(format) == 'a' &&
      ctx_is_one_of(ctx_text_at(*format, 1), (struct ctx_text){"sS[", 1}))
    return ctx_text_next(format);
  return ctx_text_skip(format, 'm');
}

static bool skip_set(struct ctx_text *format) {
  ctx_text_skip(format, '^');
  ctx_text_skip(format, ']');
  while (ctx_text_peek(format) && ctx_text_peek(format) != ']')
    ctx_text_next(format);
  return ctx_text_skip(format, ']');
}

/* Parses a length modifier and a conversion. Returns false if they are not valid. */
static bool parse_conversion(struct ctx_text *format, struct target *target) {
  struct ctx_length_modifier length = ctx_format_length(format);
  uint32_t conversion = ctx_text_next(format);
  target->counted = conversion != 'n';
  if (ctx_is_one_of(conversion, (struct ctx_text){"diouxXbn", 1})) {
    target->size = length.integer_size;
  } else if (ctx_is_one_of(conversion, (struct ctx_text){"feEFgGaA", 1})) {
    target->size = length.is_long_double ? LONG_DOUBLE_SIZE
                   : length.is_long      ? sizeof(double)
                                         : sizeof(float);
  } else if (conversion == 'p') {
    target->size = sizeof(void *);
  } else if (ctx_is_one_of(conversion, (struct ctx_text){"sS[cC", 1})) {
    /* %5c succeeds even if input ends after one character, so only that one is certain. */
    bool wide = length.is_long || length.is_long_double || conversion == 'S' || conversion == 'C';
    target->size = wide ? sizeof(wchar_t) : 1;
    target->string = conversion != 'c' && conversion != 'C';
    return conversion != '[' || skip_set(format);
  }
  target->allocated = false;
  return target->size;
}

static bool next_target(struct parser *parser, struct target *target) {
  struct ctx_text *format = &parser->format;
  for (uint32_t character; (character = ctx_text_next(format));) {
    if (character != '%' || ctx_text_skip(format, '%')) {
      parser->doubtful |= !ctx_is_one_of(character, (struct ctx_text){" \t\n\v\f\r", 1});
      continue;
    }
    size_t position = ctx_format_position(format);
    bool suppressed = false;
    for (uint32_t flag; flag = ctx_text_peek(format), ctx_text_skip_any(format, "*'I");)
      suppressed |= flag == '*';
    ctx_format_number(format);
    *target = (struct target){.allocated = skip_allocation_flag(parser)};
    if (!parse_conversion(format, target))
      return false;
    if (suppressed) {
      parser->doubtful = true;
      continue;
    }
    target->to = fetch(parser, position);
    target->doubtful = parser->doubtful;
    parser->doubtful &= !target->counted;
    return target->to;
  }
  return false;
}

bool ctx_libc_scan(const struct ctx_effect *effect, struct ctx_call *call) {
  const void *format = ctx_pointer(call, effect->at);
  if (!format)
    return false;
  ctx_load_string(call, format, effect->size);
  ctx_arguments_remember(effect, call);
  struct parser parser;
  begin(&parser, effect, call);
  for (struct target target; next_target(&parser, &target);)
    ctx_call_may_store(call, target.to,
                       target.allocated ? sizeof(void *)
                       : target.string  ? SIZE_MAX
                                        : target.size);
  return true;
}

void ctx_libc_scan_after(const struct ctx_effect *effect, struct ctx_call *call) {
  int64_t left = ctx_result(call);
  if (left < 0)
    return;
  struct parser parser;
  begin(&parser, effect, call);
  for (struct target target; next_target(&parser, &target); left -= target.counted) {
    if (!left && (target.counted || target.doubtful))
      break;
    if (target.allocated) {
      ctx_call_stored(call, target.to, sizeof(void *));
      target.to = *(void **)target.to;
    }
    ctx_call_stored(call, target.to,
                    target.string ? ctx_string_size(target.to, target.size, SIZE_MAX)
                                  : target.size);
  }
}
