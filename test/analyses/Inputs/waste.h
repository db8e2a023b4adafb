static inline void in_header(volatile long *cell) { *cell = 1; }
