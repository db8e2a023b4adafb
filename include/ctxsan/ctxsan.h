/* ctxsan.h: annotations for programs built with -fsanitize=ctx.
 * Without that flag each one compiles to nothing, and its arguments are not evaluated. */
#ifndef CTXSAN_CTXSAN_H
#define CTXSAN_CTXSAN_H

#include <stddef.h>

/* The type of an array's elements, for ctxsan_check_values. */
enum ctxsan_element {
  CTXSAN_INT8,
  CTXSAN_INT16,
  CTXSAN_INT32,
  CTXSAN_INT64,
  CTXSAN_UINT8,
  CTXSAN_UINT16,
  CTXSAN_UINT32,
  CTXSAN_UINT64,
  CTXSAN_FLOAT,
  CTXSAN_DOUBLE
};

#ifdef __SANITIZE_CTX__

#ifdef __cplusplus
extern "C" {
#endif

/* Starts watching the whole process, with no history. Pairs with start=0 or ctxsan_stop. */
void ctxsan_start(void);

/* Stops watching. Call paths are still followed, so watching can start again anywhere. */
void ctxsan_stop(void);

/* Writes the counts so far to a numbered profile of their own. The label may be null. */
void ctxsan_dump(const char *label);

/* Begins an object inside memory that the program manages itself: it has no history. */
void ctxsan_object_begin(const volatile void *begin, size_t size, const char *name);

/* Ends the object that begins at this address, as free would. */
void ctxsan_object_end(const volatile void *begin);

/* Shows an array to the spatial-value analysis. The stride is in bytes, and 0 means packed. Values
 * whose relative difference is under the tolerance count as one. */
void ctxsan_check_values(const volatile void *first, size_t count, size_t stride,
                         enum ctxsan_element type, double tolerance);

#ifdef __cplusplus
}
#endif

#else

#define ctxsan_start() ((void)0)
#define ctxsan_stop() ((void)0)
/* The arguments still count as used, whatever their types. */
#define ctxsan_dump(label) (0 ? (void)(label) : (void)0)
#define ctxsan_object_begin(begin, size, name)                                                     \
  (0 ? (void)(begin), (void)(size), (void)(name) : (void)0)
#define ctxsan_object_end(begin) (0 ? (void)(begin) : (void)0)
#define ctxsan_check_values(first, count, stride, type, tolerance)                                 \
  (0 ? (void)(first), (void)(count), (void)(stride), (void)(type), (void)(tolerance) : (void)0)

#endif
#endif
