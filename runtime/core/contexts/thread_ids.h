/* thread_ids.h: the pthread_t values that threads have had, each with its latest thread's number.
 */
#ifndef CTX_CORE_CONTEXTS_THREAD_IDS_H
#define CTX_CORE_CONTEXTS_THREAD_IDS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* The creator and the new thread both add it, since either may hand it on first. A thread whose
 * creation was not seen gives the number 0. */
void ctx_thread_id_add(pthread_t id, uint32_t number);

/* An id is used again as soon as its thread is joined, so a joiner asks first. 0 if unknown. */
uint32_t ctx_thread_id_number(pthread_t id);

/* With the lock held, in a child: it numbers its threads afresh, and only this one is left. */
void ctx_thread_ids_forked(void);

#endif
