/* abi_walks.h: the part of abi.h for walks that do more than look, or may. */
#ifndef CTXSAN_ABI_WALKS_H
#define CTXSAN_ABI_WALKS_H

#include "abi.h"

/* On a call that tests an element: the loop is a walk only if the call turns out to store nothing.
 */
#define CTXSAN_UNSEEN_TEST CTXSAN_SITE_SPECULATIVE

/* Each of the rest is all the flags of a site of the kind CTXSAN_SITE_LOOP. */

/* It begins a walk that moves elements to their neighbours' places. */
#define CTXSAN_SHIFTING_WALK ((uint16_t)(CTXSAN_SITE_BEGINS_WALK | CTXSAN_SITE_UPDATES))
/* It begins a search, if its tests turn out to store nothing. */
#define CTXSAN_TESTING_SEARCH ((uint16_t)(CTXSAN_SITE_BEGINS_WALK | CTXSAN_UNSEEN_TEST))
/* A memmove, or a change inside a std::string. Its counter counts the moves by a short distance,
 * and the next one their bytes. */
#define CTXSAN_SHIFTING_MOVE ((uint16_t)(CTXSAN_SITE_STEP | CTXSAN_SITE_UPDATES))
/* Its counter counts the elements that a filter found and worked on. */
#define CTXSAN_MATCH ((uint16_t)(CTXSAN_SITE_STEP | CTXSAN_SITE_COMPUTED))

#endif
