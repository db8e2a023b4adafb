// One generated function, whose 100 cases each have a local array, some accesses and a call.
// With -DTENFOLD it has ten times as many. It is only compiled.
void emit(const unsigned char *bytes, int count);

__attribute__((always_inline)) static inline void translate(int *state, int code) {
  unsigned char bytes[3] = {code & 255, code >> 8, *state & 255};
  emit(bytes, 2 + code % 2);
  state[code % 7] += code;
}

// clang-format off
#define CASE(n) case n: translate(state, (n) * 31 + 5); break;
#define CASES_5(n) CASE(n) CASE((n) + 1) CASE((n) + 2) CASE((n) + 3) CASE((n) + 4)
#define CASES_20(n) CASES_5(n) CASES_5((n) + 5) CASES_5((n) + 10) CASES_5((n) + 15)
#define CASES_100(n) CASES_20(n) CASES_20((n) + 20) CASES_20((n) + 40) CASES_20((n) + 60) CASES_20((n) + 80)
#define CASES_200(n) CASES_100(n) CASES_100((n) + 100)
#define CASES_1000(n) CASES_200(n) CASES_200((n) + 200) CASES_200((n) + 400) CASES_200((n) + 600) CASES_200((n) + 800)

void translate_all(int *state, const int *codes, long count) {
  for (long i = 0; i < count; i++)
    switch (codes[i]) {
#ifdef TENFOLD
      CASES_1000(0)
#else
      CASES_100(0)
#endif
    default: return;
    }
}
