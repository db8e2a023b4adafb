/* tokens.c: strtok and its relatives, which read on from where they last stopped and store a
 * terminator. */
#include <stdatomic.h>

#include "core/objects/escape.h"
#include "interceptors/libc/memory.h"

struct token {
  const char *begin; /* Null if only delimiters were left. */
  const char *end;   /* The last character read: a delimiter or the terminator. */
  bool cut;          /* It is a delimiter, and will be overwritten. */
};

/* Loads the delimiters, and the text through its next token. With a probe, the text may be bad. */
static struct token load_token(const struct ctx_call *call, struct ctx_text text,
                               const void *delimiters, bool may_be_empty, struct ctx_probe *probe) {
  struct token token = {.begin = may_be_empty ? text.at : NULL, .end = text.at};
  for (;; token.end += text.unit) {
    if (probe && !ctx_probe_range(probe, token.end, 1))
      return (struct token){0};
    uint32_t character = ctx_text_at((struct ctx_text){token.end, text.unit}, 0);
    bool delimits = ctx_is_one_of(character, (struct ctx_text){delimiters, text.unit});
    token.cut = delimits && token.begin;
    if (!character || token.cut)
      break;
    if (!delimits && !token.begin)
      token.begin = token.end;
  }
  ctx_call_load(call, text.at, (size_t)(token.end - text.at) + text.unit);
  if (token.cut || token.end != text.at) /* At the end of the text, glibc looks no further. */
    ctx_load_string(call, delimiters, text.unit);
  return token;
}

/* Follows strtok's hidden pointer. Calls that were not watched leave it stale, so it is probed,
 * and a prediction made from it is checked against the result. */
static const char *_Atomic resume;

bool ctx_libc_next_token(const struct ctx_effect *effect, struct ctx_call *call) {
  const char *given = ctx_pointer(call, effect->at);
  struct ctx_text text = {given ? given : resume, 1};
  struct ctx_probe probe = {0};
  if (!given && ctx_is_surely_readable((uintptr_t)text.at))
    probe.block_end = ((uintptr_t)text.at | (CTX_BLOCK - 1)) + 1;
  struct token token =
      load_token(call, text, ctx_pointer(call, effect->with), false, given ? NULL : &probe);
  if (token.cut)
    ctx_call_may_store(call, (void *)token.end, 1);
  resume = token.cut ? token.end + 1 : token.end;
  call->note = (uintptr_t)token.begin << 1 | token.cut;
  return true;
}

void ctx_libc_next_token_after(const struct ctx_effect *effect, struct ctx_call *call) {
  char *token = (char *)call->result, *end = token ? token + strlen(token) : NULL;
  if (call->result != call->note >> 1) {
    ctx_take_object_as_read(token);
    ctx_take_object_as_read(ctx_pointer(call, effect->with));
    resume = end ? end + 1 : NULL;
  } else if (call->note & 1) {
    ctx_call_stored(call, end, 1);
  }
}

/* The saved pointer is libc's own business, so its stores are left out. */
void ctx_libc_next_token_at(const struct ctx_effect *effect, struct ctx_call *call) {
  const char *const *saved = ctx_pointer(call, effect->extra);
  struct ctx_text text = ctx_text_of(effect, call);
  if (!text.at) {
    ctx_call_load(call, saved, sizeof *saved);
    text.at = *saved;
  }
  if (!text.at)
    return;
  ctx_stored_unseen(saved, sizeof *saved);
  struct token token = load_token(call, text, ctx_pointer(call, effect->with), false, NULL);
  if (token.cut)
    ctx_call_fill(call, (void *)token.end, 0, text.unit);
}

void ctx_libc_next_field(const struct ctx_effect *effect, struct ctx_call *call) {
  const char **cursor = ctx_pointer(call, effect->at);
  ctx_call_load(call, cursor, sizeof *cursor);
  if (!*cursor || !ctx_pointer(call, effect->with))
    return;
  struct token field =
      load_token(call, (struct ctx_text){*cursor, 1}, ctx_pointer(call, effect->with), true, NULL);
  const char *rest = field.cut ? field.end + 1 : NULL;
  if (field.cut)
    ctx_call_fill(call, (void *)field.end, 0, 1);
  ctx_call_store(call, cursor, &rest, sizeof rest);
}
