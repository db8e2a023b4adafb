/* printf.c: what a printf format reads and, with %n, stores. */
#include "interceptors/libc/printf.h"

#include <limits.h>

#include "common/support/map.h"
#include "core/calls/pure_calls.h"
#include "core/clients/clients.h"
#include "interceptors/libc/format.h"

#define NONE SIZE_MAX
#define HAS_STORES CTX_ARGUMENTS_SPARE_BIT

struct directive {
  size_t width_index, precision_index, value_index; /* Of arguments, or NONE. */
  uint32_t width;                                   /* If it is an argument. */
  size_t precision;                                 /* Or NONE. */
  struct ctx_length_modifier length;
  enum ctx_argument_class class;
  uint32_t conversion;
  bool known;
};

struct parser {
  struct ctx_text format;
  size_t sequence;
};

static bool customized[UCHAR_MAX + 1], is_any_customized;

void ctx_printf_customize(uint32_t letter) {
  if (letter <= UCHAR_MAX) {
    CTX_STORE(customized[letter], true);
    CTX_STORE(is_any_customized, true);
  }
}

static bool is_customized(uint32_t letter) {
  return letter <= UCHAR_MAX && CTX_LOAD(customized[letter]);
}

static size_t index_for(struct parser *parser, size_t position) {
  return position ? position - 1 : parser->sequence++;
}

static void classify(struct directive *directive) {
  if (ctx_is_one_of(directive->conversion, (struct ctx_text){"feEFgGaA", 1}))
    directive->class =
        directive->length.is_long_double ? CTX_ARGUMENT_LONG_DOUBLE : CTX_ARGUMENT_DOUBLE;
  else
    directive->known =
        ctx_is_one_of(directive->conversion, (struct ctx_text){"sduxciXop%nmSCbB", 1});
}

static bool next_directive(struct parser *parser, struct directive *directive) {
  struct ctx_text *format = &parser->format;
  while (!ctx_text_skip(format, '%')) {
    if (!ctx_text_peek(format))
      return false;
    ctx_text_next(format);
  }
  *directive = (struct directive){NONE, NONE, NONE, .precision = NONE, .known = true};
  size_t position = ctx_format_position(format);
  while (ctx_text_skip_any(format, "0-+ #'I"))
    continue;
  if (ctx_text_skip(format, '*'))
    directive->width_index = index_for(parser, ctx_format_position(format));
  else
    ctx_format_number(format);
  if (ctx_text_skip(format, '.')) {
    if (ctx_text_skip(format, '*'))
      directive->precision_index = index_for(parser, ctx_format_position(format));
    else
      directive->precision = ctx_format_number(format);
  }
  uint32_t modifier = ctx_text_peek(format);
  directive->length = ctx_format_length(format);
  if (!ctx_text_peek(format))
    return false;
  directive->conversion = ctx_text_next(format);
  classify(directive);
  if (is_customized(modifier) || is_customized(directive->conversion))
    directive->known = false;
  if (directive->conversion != '%' && directive->conversion != 'm')
    directive->value_index = index_for(parser, position);
  return true;
}

static struct parser parser_for(const struct ctx_effect *effect, const struct ctx_call *call) {
  return (struct parser){.format = ctx_text_of(effect, call)};
}

static enum ctx_argument_class class_of(const struct ctx_arguments *arguments, size_t index) {
  struct parser parser = parser_for(arguments->effect, arguments->call);
  for (struct directive directive; next_directive(&parser, &directive);)
    if (directive.value_index == index)
      return directive.class;
  return CTX_ARGUMENT_WORD;
}

/* Only a format with positions has to go back, or to look up the arguments that it passes over. */
static uint64_t fetch(struct ctx_arguments *arguments, size_t index,
                      enum ctx_argument_class class) {
  if (index == NONE)
    return 0;
  if (index < arguments->next)
    ctx_arguments_rewind(arguments);
  while (arguments->next < index)
    ctx_arguments_next(arguments, class_of(arguments, arguments->next));
  return ctx_arguments_next(arguments, class);
}

/* Returns the directive's value, and fills in a width and a precision that are arguments. */
static void *fetch_operands(struct ctx_arguments *arguments, struct directive *directive) {
  directive->width = fetch(arguments, directive->width_index, CTX_ARGUMENT_WORD);
  int precision = (int)fetch(arguments, directive->precision_index, CTX_ARGUMENT_WORD);
  if (directive->precision_index != NONE && precision >= 0)
    directive->precision = (size_t)precision;
  return (void *)fetch(arguments, directive->value_index, directive->class);
}

static void read_string(const struct ctx_effect *effect, const struct ctx_call *call,
                        const struct directive *directive, const void *string) {
  size_t unit = directive->conversion == 'S' || directive->length.is_long ? sizeof(wchar_t) : 1;
  size_t limit = directive->precision;
  if (limit == NONE || unit == effect->size)
    ctx_call_load(call, string, ctx_string_size(string, unit, limit));
  else /* The precision counts output, so how much input that is depends on the encoding. */
    ctx_try_take_string(string, unit, unit == 1 ? limit * MB_LEN_MAX : limit);
}

static bool is_all_known(struct parser parser) {
  for (struct directive directive; next_directive(&parser, &directive);)
    if (!directive.known)
      return false;
  return true;
}

/* A conversion of the program's own runs code with no model, and may take any arguments. */
static void hand_over(struct ctx_arguments *arguments, struct ctx_text format) {
  ctx_arguments_rewind(arguments);
  for (uint32_t character; arguments->effect->with && (character = ctx_text_next(&format));)
    if (character == '%' || character == '*')
      ctx_lend((void *)ctx_arguments_next(arguments, CTX_ARGUMENT_WORD));
  ctx_call_unknown(arguments->call);
}

/* Returns false if the directive has an input or an effect that a digest cannot stand for. */
static bool add_input(uint64_t *digest, const struct directive *directive, const void *value) {
  bool is_string = directive->conversion == 's';
  if (directive->class == CTX_ARGUMENT_LONG_DOUBLE || (is_string && directive->length.is_long) ||
      ctx_is_one_of(directive->conversion, (struct ctx_text){"mnS", 1}))
    return false;
  /* In a va_list, the rest of an int's word may hold anything. */
  bool is_int = directive->class == CTX_ARGUMENT_WORD && !is_string &&
                directive->conversion != 'p' && directive->length.integer_size <= sizeof(int);
  *digest = ctx_hash(*digest, ctx_pair(directive->width, directive->precision));
  *digest = is_string && value
                ? __ctxsan_digest(*digest, (uintptr_t)value, directive->precision, true)
                : ctx_hash(*digest, is_int ? (uint32_t)(uintptr_t)value : (uintptr_t)value);
  return true;
}

bool ctx_libc_print(const struct ctx_effect *effect, struct ctx_call *call) {
  struct parser parser = parser_for(effect, call);
  struct ctx_text format = parser.format;
  if (!format.at)
    return false;
  ctx_load_string(call, format.at, format.unit);
  ctx_arguments_remember(effect, call);
  struct ctx_arguments arguments = {.effect = effect, .call = call};
  ctx_arguments_rewind(&arguments);
  /* With positions, such a conversion can move the arguments of those before it. */
  if (CTX_LOAD(is_any_customized) && !is_all_known(parser)) {
    hand_over(&arguments, format);
    return false;
  }
  bool is_pure = effect->flags & CTX_ONLY_FORMATS && CTX_WANTS(on_pure_call);
  uint64_t inputs = is_pure ? __ctxsan_digest(0, (uintptr_t)format.at, UINT64_MAX, true) : 0;
  for (struct directive directive; next_directive(&parser, &directive);) {
    if (!directive.known) {
      hand_over(&arguments, format);
      return call->note & HAS_STORES;
    }
    void *value = fetch_operands(&arguments, &directive);
    is_pure = is_pure && add_input(&inputs, &directive, value);
    if (directive.conversion == 'm') {
      ctx_libc_error_number(effect, call);
    } else if (value && (directive.conversion == 's' || directive.conversion == 'S')) {
      read_string(effect, call, &directive, value);
    } else if (value && directive.conversion == 'n') {
      ctx_call_may_store(call, value, directive.length.integer_size);
      call->note |= HAS_STORES;
    }
  }
  if (is_pure)
    ctx_pure_library_call(call->handle, (uintptr_t)effect, inputs, false);
  return call->note & HAS_STORES;
}

void ctx_libc_print_after(const struct ctx_effect *effect, struct ctx_call *call) {
  if (!(call->note & HAS_STORES) || ctx_result(call) < 0)
    return;
  struct parser parser = parser_for(effect, call);
  struct ctx_arguments arguments = {.effect = effect, .call = call};
  ctx_arguments_rewind(&arguments);
  for (struct directive directive; next_directive(&parser, &directive) && directive.known;) {
    void *value = fetch_operands(&arguments, &directive);
    if (value && directive.conversion == 'n')
      ctx_call_stored(call, value, directive.length.integer_size);
  }
}

void ctx_libc_printed_string_after(const struct ctx_effect *effect, struct ctx_call *call) {
  char **string = ctx_pointer(call, effect->at);
  if (ctx_result(call) < 0)
    return;
  ctx_call_stored(call, string, sizeof *string);
  ctx_call_stored(call, *string, call->result + 1);
}
