#include "lifecycle/options/registry.h"

#include "core/clients/clients.h"
#include "interceptors/loader.h"
#include "lifecycle/options/syntax.h"
#include "platform/message.h"

#include <limits.h>
#include <string.h>

static const struct ctx_known_analysis built_in[] = {
#define CTXSAN_ANALYSIS(identifier, name, needs, uses, kind, ...)                                  \
  {name, CTXSAN_HOOKS_##needs, CTXSAN_KIND_##kind, NULL, false},
#include "ctxsan/analyses.def"
};

static bool is_closed;
static unsigned registrations;

static uint32_t hooks_of(const struct ctxsan_client *client) {
  uint32_t hooks = CTXSAN_HOOKS_TREE;
#define ADD(callback, parameter, set) hooks |= client->callback ? CTXSAN_HOOKS_##set : 0;
  CTX_EACH_EVENT(ADD)
  return hooks | (client->flags & CTXSAN_NEEDS_OBJECTS ? CTXSAN_HOOKS_ACCESSES : 0);
}

static bool is_a_name(const char *name) {
  return name && *name &&
         !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")];
}

void ctxsan_register(struct ctxsan_client *client) {
  /* Not in ctx_analyses_init: a client's constructor may run before it. */
  for (; ctx_analysis_count < CTX_BUILT_IN_COUNT; ctx_analysis_count++)
    ctx_analyses[ctx_analysis_count] = built_in[ctx_analysis_count];
  if (client->abi != CTXSAN_CLIENT_ABI)
    ctx_die("a client has abi = %u, but this runtime has CTXSAN_CLIENT_ABI %u; set that field, and "
            "rebuild the client",
            client->abi, CTXSAN_CLIENT_ABI);
  if (!is_a_name(client->name))
    ctx_die("a client's name must be letters, digits, '-' and '_', not '%s'",
            client->name ? client->name : "");
  registrations++;
  unsigned index = 0;
  while (index < ctx_analysis_count && strcmp(ctx_analyses[index].name, client->name) != 0)
    index++;
  if (index < ctx_analysis_count && ctx_analyses[index].client == client)
    return;
  if (is_closed) {
    ctx_warn("the client '%s' was loaded after start-up, and is off; load it with client=PATH",
             client->name);
    return;
  }
  if (index == CTX_MOST_ANALYSES)
    ctx_die("the client '%s' is one too many", client->name);
  if (index == ctx_analysis_count)
    ctx_analyses[ctx_analysis_count++] = (struct ctx_known_analysis){
        client->name, hooks_of(client), CTXSAN_KIND_CLIENT, client, true};
  else if (ctx_analyses[index].kind & CTXSAN_KIND_CLIENT && !ctx_analyses[index].client)
    ctx_analyses[index].client = client;
  else
    ctx_die("two analyses are named '%s'; rename the client", client->name);
}

static void load(const char *list) {
  static const char separators[] = ", \t";
  while (*(list += strspn(list, separators))) {
    size_t length = strcspn(list, ",");
    static char path[PATH_MAX];
    if (length >= sizeof path)
      ctx_die("client: a path is too long");
    *(char *)mempcpy(path, list, length) = '\0';
    list += length;
    unsigned before = registrations;
    bool was_loaded;
    const char *error = ctx_load_library(path, &was_loaded);
    if (error)
      ctx_die("client=%s: %s", path, error);
    if (registrations == before && !was_loaded)
      ctx_die("client=%s: the library registers no client; it needs CTXSAN_REGISTER", path);
  }
}

void ctx_analyses_init(void) {
  /* The built-in ones; and in an executable its own, whose constructors are yet to run. */
  extern CTX_HIDDEN struct ctxsan_client *__start_ctxsan_clients[], *__stop_ctxsan_clients[];
  for (struct ctxsan_client **at = __start_ctxsan_clients; at < __stop_ctxsan_clients; at++)
    ctxsan_register(*at);
  load(ctx_options.client);
  is_closed = true;
}

const char *const *ctx_analysis_names(void) {
  static const char *names[CTX_MOST_ANALYSES + 1];
  for (unsigned i = 0; i < ctx_analysis_count; i++)
    names[i] = ctx_analyses[i].name;
  return names;
}

uint64_t ctx_parse_analyses(const char *origin, const char *list) {
  struct ctx_arena messages = {0};
  if (_setjmp(messages.exhausted))
    ctx_die("%s%s: unknown analysis", origin, list);
  uint64_t mask;
  const char *error =
      ctx_names_mask(&messages, "analysis", list, ctx_analysis_names(), ctx_analysis_count, &mask);
  if (error)
    ctx_die("%s%s: %s", origin, list, error);
  return mask;
}
