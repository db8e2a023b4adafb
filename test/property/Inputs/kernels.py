"""Random plain loops and struct code, for the optimiser to unroll, vectorise and rearrange."""

import random

LENGTH = 1400
TYPES = ["uint8_t", "uint16_t", "uint32_t", "uint64_t", "float", "double"]

PROLOGUE = """\
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
static unsigned long checksum;
NOINLINE void absorb(const void *from, size_t size) {
  for (size_t i = 0; i < size; i += 7)
    checksum = checksum * 31 + ((const unsigned char *)from)[i];
}
"""

# x, y and z are arrays of numbers, and s and t of structs. The same array may be passed twice.
STATEMENTS = [
    "x[i] = {k};",
    "x[i] = y[i];",
    "x[i + {d}] = y[i] + {k};",
    "x[i] = x[i] * {f};",
    "x[i] += y[{d}];",
    "x[{d}] += y[i];",
    "x[{d}] = {k};",
    "x[2 * i] = y[i]; x[2 * i + 1] = z[i];",
    "x[i] = y[3 * i + {d}];",
    "x[n - i] = z[i];",
    "x[i + 1] = x[i] + z[i + {d}];",
    "x[i] = (y[i] + y[i + 1] + y[i + 2]) / 3;",
    "x[i] = y[(i * 5) & 31];",
    "x[(i * 3) & 15] = z[i];",
    "if (y[i] > {k}) x[i] = z[i];",
    "if (i & {d}) y[i] = {k}; else z[i] = x[i];",
    "sum += x[i] + z[i];",
    "if (x[i] == 2 && i > 40) break;",
    "s[i] = t[i + {d}];",
    "s[i] = t[{d}];",
    "s[i] = (struct record){{0}};",
    "s[i].{m} = {k}; s[i].{n} = t[i].{n};",
    "s[i].{m} += t[i].{n}; sum += s[i].{n};",
    "s->{m} = t[i].{m};",
    "{{ struct record kept = s[i]; s[i] = t[i]; t[i] = kept; }}",
    "{{ number row[4] = {{0}}; row[i & 3] = x[i]; y[i] = row[n & 3]; }}",
    "memmove(&x[i], &y[i], {d} * sizeof *x);",
    "for (long j = 0; j < (n & 7); j++) x[i + j] = y[j] * z[i];",
    "s[i] = changed(t[i]);",
]


def generate(seed):
    choose = random.Random(seed)
    fields = "pqrst"[: choose.randint(2, 5)]
    members = " ".join(f"{choose.choice(TYPES)} {name};" for name in fields)
    packed = "__attribute__((packed))" if choose.random() < 0.25 else ""
    lines = [PROLOGUE, f"struct {packed} record {{ {members} }};"]
    lines += ["NOINLINE struct record changed(struct record r) { r.p = 1; return r; }"]
    main = [f"  struct record *records = calloc({2 * LENGTH}, sizeof *records);"]
    for type in TYPES:
        lines += [f"{type} static_{type}[{LENGTH}];"]
        main += [f"  {type} *heap_{type} = calloc({LENGTH}, sizeof({type}));"]
        main += [f"  {type} stack_{type}[{LENGTH}];"]
        main += [f"  for (int i = 0; i < {LENGTH}; i++) stack_{type}[i] = i / 5 % 3;"]

    calls = []
    for number in range(12):
        type, name = choose.choice(TYPES), f"kernel{number}"
        restrict = "restrict " if choose.random() < 0.5 else ""
        arrays = [f"number *{restrict}{array}" for array in "xyz"]
        arrays += [f"struct record *{restrict}{array}" for array in "st"]
        lines += [f"#define number {type}"]
        lines += [f"NOINLINE void {name}({', '.join(arrays)}, long n) {{", "  number sum = 0;"]
        lines += ["  for (long i = 0; i < n; i++) {"]
        for template in choose.choices(STATEMENTS, k=choose.choice([1, 1, 2, 3])):
            m, n = choose.sample(fields, 2)
            factor = 1.001 if type in ("float", "double") else 1
            values = {"k": choose.randrange(3), "d": choose.randrange(5), "f": factor}
            lines += ["    " + template.format(m=m, n=n, **values)]
        lines += ["  }", "  z[0] = sum != 0;", "}", "#undef number"]
        for _ in range(4):
            kinds = ["static", "heap", "stack"]
            kinds = choose.sample(kinds, 3) if restrict else choose.choices(kinds, k=3)
            arguments = [f"{kind}_{type} + {choose.choice([0, 0, 1, 4])}" for kind in kinds]
            second = LENGTH if restrict else choose.choice([0, 1, LENGTH])
            trips = choose.choice([0, 1, 3, 7, 16, 33, 100, 450])
            calls += [f"  {name}({', '.join(arguments)}, records, records + {second}, {trips});"]

    choose.shuffle(calls)
    lines += ["int main(void) {", *main, *calls]
    for type in TYPES:
        lines += [f"  absorb(heap_{type}, {LENGTH});", f"  free(heap_{type});"]
    lines += ["  free(records);", '  printf("%lu\\n", checksum);', "}"]
    return "\n".join(lines) + "\n"
