#include "core/clients/notes.h"

#include "core/base/common.h"
#include "ctxsan/client.h"

#include <string.h>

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
