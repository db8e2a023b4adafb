/* services.c: memory, locks, options and notes for clients. */
#include "core/accesses/near.h"
#include "core/clients/rows.h"
#include "core/lock.h"
#include "core/options/options.h"
#include "core/pool.h"
#include "core/thread.h"
#include "core/watch.h"
#include "platform/message.h"
#include "support/out.h"
#include "support/pages.h"
#include "support/syscall.h"

#include <stdarg.h>
#include <string.h>
#include <time.h>

void *ctxsan_map(size_t size) { return ctx_pages_map_apart(size); }

void ctxsan_unmap(void *pages, size_t size) {
  if (pages)
    ctx_pages_unmap(pages, size);
}

void *ctxsan_take(size_t size) {
  static struct ctx_pool pool;
  return ctx_pool_take(ctx_own_thread ? &ctx_own_thread->pool : &pool, size);
}

/* A signal handler passes a lock that its own thread holds. One whose holder never came back, since
 * a handler jumped away or waits for us, is taken over once it has stood still for a while. */
CTX_NOINLINE static void wait_for(struct ctxsan_lock *lock, unsigned patience) {
  enum { SPINS = 200 };
  const void *self = &__ctxsan_tls;
  uint64_t turn = 0;
  for (unsigned tries = 0;; tries++) {
    const void *owner = CTX_LOAD(lock->owner);
    if (owner == self ||
        ((!owner || tries > SPINS + patience) && CTX_SWAP_IF(lock->owner, &owner, self)))
      return;
    if (tries < SPINS)
      continue;
    ctx_syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 50000});
    if (turn != CTX_LOAD(lock->turns))
      tries = 0;
    turn = CTX_LOAD(lock->turns);
  }
}

void ctx_spin_lock(struct ctxsan_lock *lock, unsigned milliseconds) {
  enum { SLEEPS_IN_A_MILLISECOND = 10 };
  const void *none = NULL;
  if (ctx_is_only_thread())
    lock->owner = &__ctxsan_tls;
  else if (!CTX_SWAP_IF(lock->owner, &none, &__ctxsan_tls))
    wait_for(lock, milliseconds * SLEEPS_IN_A_MILLISECOND);
  lock->turns++;
}

/* Taking over from a holder that is only slow would spoil a client's data, so this waits longer. */
void ctxsan_lock(struct ctxsan_lock *lock) { ctx_spin_lock(lock, 3000); }

void ctxsan_unlock(struct ctxsan_lock *lock) {
  if (CTX_LOAD(lock->owner) == &__ctxsan_tls)
    CTX_STORE(lock->owner, NULL);
}

bool ctxsan_near(uint64_t a, uint64_t b, unsigned size, enum ctxsan_lane lane) {
  unsigned width = ctx_float_size(lane);
  return width && width <= size && size <= 8 && ctx_near(a, b, size, lane, ctx_watch.tolerance);
}

const char *ctxsan_option(const char *name) { return ctx_option_text(name); }
bool ctxsan_flag(const char *name) { return ctx_option_is_on(name); }

void ctxsan_refuse(const char *format, ...) {
  char buffer[1024] = {0};
  struct ctx_out out = ctx_out_to(-1, buffer, sizeof buffer - 1);
  va_list arguments;
  va_start(arguments, format);
  ctx_out_vformat(&out, format, arguments);
  va_end(arguments);
  ctx_die("%s", buffer);
}

/* ---- Losses and properties ----------------------------------------------------------------- */

enum { MOST_NOTES = 128 };

static struct note {
  const char *name, *text;
  uint64_t count;
} losses[MOST_NOTES], properties[MOST_NOTES];

/* Past the limit, names share the last note. */
static struct note *note_of(struct note *notes, const char *name) {
  for (struct note *note = notes;; note++) {
    const char *found = CTX_LOAD(note->name);
    if ((!found && CTX_SWAP_IF(note->name, &found, name)) || found == name ||
        !strcmp(found, name) || note == notes + MOST_NOTES - 1)
      return note;
  }
}

void ctxsan_lose(const char *name, const char *advice, uint64_t count) {
  struct note *note = note_of(losses, name);
  CTX_STORE(note->text, advice);
  CTX_ADD(note->count, count);
}

void ctxsan_property(const char *name, const char *value) {
  CTX_STORE(note_of(properties, name)->text, value);
}

void ctx_notes_collect(struct ctx_builder *builder) {
  for (unsigned i = 0; i < MOST_NOTES; i++) {
    if (CTX_LOAD(losses[i].text))
      ctx_builder_loss(builder, losses[i].name, losses[i].text, losses[i].count);
    if (CTX_LOAD(properties[i].text))
      ctx_builder_property(builder, properties[i].name, properties[i].text);
  }
}

void ctx_notes_reset(void) {
  for (unsigned i = 0; i < MOST_NOTES && losses[i].name; i++)
    losses[i].count = 0;
}
