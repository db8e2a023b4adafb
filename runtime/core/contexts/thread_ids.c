#include "core/contexts/thread_ids.h"

#include "core/base/lock.h"
#include "core/base/table.h"

static struct ctx_table numbers;

/* A creator may be so late that a newer thread has the id. */
void ctx_thread_id_add(pthread_t id, uint32_t number) {
  ctx_lock();
  struct ctx_entry *entry = id ? ctx_table_at(&numbers, id) : NULL;
  if (entry && entry->value < number)
    entry->value = number;
  ctx_unlock();
}

uint32_t ctx_thread_id_number(pthread_t id) {
  ctx_lock();
  uint32_t number = id ? ctx_table_get(&numbers, id) : 0;
  ctx_unlock();
  return number;
}

void ctx_thread_ids_forked(void) {
  uint32_t own = ctx_thread_id_number(pthread_self());
  ctx_table_clear(&numbers);
  ctx_thread_id_add(pthread_self(), own);
}
