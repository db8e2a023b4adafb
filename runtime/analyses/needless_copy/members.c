#include "analyses/needless_copy/members.h"

#include "analyses/shared/blocks.h"
#include "common/support/starts.h"

/* So many frames outside a copy tell it from others. */
enum { NAMING_FRAMES = 4 };

static bool ends_with(const char *begin, const char *end, const char *word) {
  size_t length = strlen(word);
  return (size_t)(end - begin) >= length && !memcmp(end - length, word, length);
}

/* Its one parameter is a const reference to a type that the symbol has named: RKS_, RKS4_. */
static bool is_copy_symbol(const char *symbol) {
  const char *end = symbol + strlen(symbol);
  if (!ctx_starts_with(symbol, "_Z") || *--end != '_')
    return false;
  for (int digits = 0; digits <= 2 && end > symbol; digits++, end--)
    if (ends_with(symbol, end, "C1ERKS") || ends_with(symbol, end, "C2ERKS") ||
        ends_with(symbol, end, "aSERKS"))
      return true;
  return false;
}

static bool is_destructor_symbol(const char *symbol) {
  const char *end = symbol + strlen(symbol);
  return ctx_starts_with(symbol, "_Z") &&
         (ends_with(symbol, end, "D0Ev") || ends_with(symbol, end, "D1Ev") ||
          ends_with(symbol, end, "D2Ev"));
}

/* T::T(T const&) or T::operator=(T const&), where T may have a scope and arguments. */
static bool is_copy(const char *name) {
  const char *open = ctx_parameters_of(name), *end = open + strlen(open);
  if (!ends_with(open, end, " const&)"))
    return false;
  size_t length = end - open - strlen("( const&)");
  if (strncmp(name, open + 1, length) != 0 || !ctx_starts_with(name + length, "::"))
    return false;
  const char *member = name + length + strlen("::");
  size_t size = strcspn(member, "[(");
  for (const char *at = name; at + size <= name + length; at++)
    if ((at == name || at[-1] == ':') && !strncmp(at, member, size) && strchr("<[:", at[size]))
      return true;
  return ctx_starts_with(member, "operator=(") || ctx_starts_with(member, "operator=[");
}

static bool is_destructor(const char *name) {
  return strstr(name, "::~") && !strcmp(ctx_parameters_of(name), "()");
}

struct ctx_members ctx_members_at(ctxsan_context context, struct ctx_member_frames *frames) {
  size_t capacity = sizeof frames->list / sizeof *frames->list;
  size_t count = ctxsan_path(context, frames->list, capacity);
  count = count < capacity ? count : capacity;
  const char *callee = ctxsan_site_of(context).callee;
  struct ctx_members members = {.is_linking =
                                    ctx_starts_with(callee, "_ZSt") && strstr(callee, "_Rb_tree_"),
                                .is_container = count && strstr(frames->list[0].file, "/c++/")};
  for (size_t depth = 0; depth < count; depth++) {
    const char *inside = depth ? frames->list[depth - 1].function : NULL;
    if (inside ? is_copy(inside) : is_copy_symbol(callee)) {
      members.copy = ctx_path_hash(&frames->list[depth],
                                   count - depth < NAMING_FRAMES ? count - depth : NAMING_FRAMES);
      members.depth = depth;
    } else if (inside ? is_destructor(inside) : is_destructor_symbol(callee)) {
      members.destroys = true;
      members.depth = members.copy ? members.depth : depth;
    }
  }
  return members;
}
