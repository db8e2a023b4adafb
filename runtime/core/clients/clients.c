/* clients.c: starts and stops clients, for the whole process. */
#include "core/clients/clients.h"

#include "common/profile/format.h"
#include "core/clients/listeners.h"
#include "core/clients/rows.h"
#include "core/clients/shadow.h"
#include "platform/floats.h"
#include "platform/message.h"

#include <string.h>

struct ctx_clients ctx_clients;
struct ctxsan_generation __ctxsan_generation = {CTX_FIRST_GENERATION};

static uint64_t started;

#define EACH_RUNNING(index)                                                                        \
  for (unsigned index = 0; index < ctx_analysis_count; index++)                                    \
    if (ctx_clients.running >> index & 1)

static void check(const struct ctxsan_client *client) {
  unsigned count = ctx_metric_count(client);
  if (!count || count > CTX_FILE_MAX_KINDS)
    ctx_die("the client '%s' needs from 1 to %d metrics", client->name, CTX_FILE_MAX_KINDS);
  for (unsigned i = 0; i < count; i++) {
    const struct ctxsan_metric *metric = &client->metrics[i];
    bool is_valid = metric->combine <= CTXSAN_UNION && *metric->name;
    if (metric->combine == CTXSAN_RATIO)
      is_valid &= metric->numerator < count && metric->denominator < count &&
                  client->metrics[metric->numerator].combine != CTXSAN_RATIO &&
                  client->metrics[metric->denominator].combine != CTXSAN_RATIO;
    for (unsigned other = 0; other < i; other++)
      is_valid &= strcmp(client->metrics[other].name, metric->name) != 0;
    if (!is_valid)
      ctx_die("the metric '%s' of the client '%s' needs a name of its own; and if it is a ratio, "
              "two metrics that are not",
              metric->name, client->name);
  }
  uint32_t unit = client->shadow_unit;
  if (client->shadow_size && (!unit || unit & (unit - 1) || unit > CTXSAN_SHADOW_SPAN))
    ctx_die("the shadow_unit of the client '%s' must be a power of two, up to %d", client->name,
            CTXSAN_SHADOW_SPAN);
}

static void start(unsigned analysis) {
  struct ctxsan_client *client = ctx_analyses[analysis].client;
  uint32_t floats = ctx_floats_hold();
  if (client->on_start)
    client->on_start(client);
  ctx_floats_restore(floats);
  check(client);
  ctx_client_shadow_init(analysis);
}

static uint32_t events_of(unsigned analysis) {
  uint32_t events = 0;
#define WANT(callback, ...)                                                                        \
  events |= (uint32_t)(ctx_analyses[analysis].client->callback != NULL) << CTX_EVENT_##callback;
  CTX_EACH_EVENT(WANT)
  return events;
}

void ctx_clients_run(uint64_t analyses) {
  ctx_clients.running = analyses & ctx_analyses_of_kind(CTXSAN_KIND_CLIENT);
  ctx_clients.wanted = ctx_clients.only_counting = 0;
  EACH_RUNNING(i) {
    if (!(started >> i & 1))
      start(i);
    started |= UINT64_C(1) << i;
    ctx_clients.wanted |= events_of(i);
    ctx_clients.only_counting |= (uint64_t)!events_of(i) << i;
  }
}

void ctx_clients_watch(uint64_t analyses) {
  static uint64_t have_watched;
  uint32_t events = 0;
  EACH_RUNNING(i) {
    if ((analyses & have_watched & ~ctx_clients.watching) >> i & 1) {
      ctx_client_shadow_clear_all(i);
      ctx_clients.gaps[i]++;
    }
    events |= analyses >> i & 1 ? events_of(i) : 0;
  }
  CTX_STORE(ctx_clients.watching, analyses & ctx_clients.running);
  have_watched |= ctx_clients.watching;
  CTX_STORE(ctx_clients.events, events);
  CTX_STORE(__ctxsan_generation.now, __ctxsan_generation.now + CTX_GENERATION_STEP);
}

bool ctx_clients_have(uint32_t flags) {
  EACH_RUNNING(i) if (ctx_analyses[i].client->flags & flags) return true;
  return false;
}

bool ctx_clients_need_lifetimes(void) {
  EACH_RUNNING(i) {
    const struct ctxsan_client *client = ctx_analyses[i].client;
    if (client->on_allocate || client->on_free || ctx_client_forgets(client))
      return true;
  }
  return false;
}

void ctx_clients_exit(void) {
  if (!ctx_clients.running)
    return;
  ctx_listeners_end_all();
  EACH_RUNNING(i) {
    if (ctx_analyses[i].client->on_exit)
      ctx_analyses[i].client->on_exit();
    ctx_client_shadow_clear_all(i);
  }
}
