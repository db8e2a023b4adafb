/* vectors.h: chooses among copies of code that were built for different vector widths. */
#ifndef CTX_PLATFORM_VECTORS_H
#define CTX_PLATFORM_VECTORS_H

#ifdef __x86_64__

/* The widest vectors, in bytes, that both the processor and the kernel support. */
unsigned ctx_vector_bytes(void);

/* The address of name_avx512, name_avx2 or name_portable, of at most `most` bytes. */
#define CTX_WIDEST(name, most)                                                                     \
  ((most) >= 64 && ctx_vector_bytes() >= 64   ? &name##_avx512                                     \
   : (most) >= 32 && ctx_vector_bytes() >= 32 ? &name##_avx2                                       \
                                              : &name##_portable)

#else
#define CTX_WIDEST(name, most) (&name##_portable)
#endif

#endif
