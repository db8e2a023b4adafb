/* sort.h: qsort_r without malloc or deep recursion. It is not stable. */
#ifndef CTX_COMMON_SUPPORT_SORT_H
#define CTX_COMMON_SUPPORT_SORT_H

#include <stddef.h>

typedef int ctx_compare(const void *a, const void *b, void *context);

void ctx_sort(void *array, size_t count, size_t size, ctx_compare *compare, void *context);

/* Puts only the `first` smallest in order at the front, in about linear time if they are few. */
void ctx_sort_first(void *array, size_t count, size_t first, size_t size, ctx_compare *compare,
                    void *context);

/* Negative, zero or positive as a is less than, equal to or greater than b. */
#define CTX_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
