/* profile.c: lets a client that keeps a file of its own tie it to each profile. */
#include "core/clients/rows.h"
#include "core/clients/seats.h"

static struct ctx_paths *current;

void ctx_clients_profile(struct ctx_paths *paths, unsigned analysis) {
  const struct ctxsan_client *client = ctx_analyses[analysis].client;
  current = paths;
  if (client->on_profile)
    client->on_profile(ctx_seat_if_idle(analysis));
  current = NULL;
}

uint32_t ctxsan_profile_context(ctxsan_context context) {
  return current && context ? ctx_paths_site(current, context) : 0;
}

uint32_t ctxsan_profile_object(ctxsan_object object) {
  return current ? ctx_paths_object(current, object, 0) : 0;
}
