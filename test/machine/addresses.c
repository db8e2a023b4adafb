// Each function has the place in its page that GNU ld gives it in the plain build, after the stubs,
// the cold code and the start files.
// REQUIRES: x86_64
// RUN: %clang -shared -fPIC -DCLIENT -I%prefix/include %s -o client.so
// RUN: %clang -O2 -fuse-ld=bfd %s -o plain && ./plain > expected
// RUN: %clang_ctx -O2 -fsanitize-ctx-analyses=icache %s -o %t
// RUN: %run_with(client=./client.so:analyses=places) %t 2>&1 > /dev/null | sort -u > fetched
// RUN: test "$(grep -cxFf expected fetched)" = 3
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef CLIENT
#include <ctxsan/client.h>

static void on_fetch(struct ctxsan_self *self, const struct ctxsan_fetch *fetch) {
  (void)self;
  fprintf(stderr, "%u\n", (unsigned)(fetch->address % 4096));
}

static const struct ctxsan_metric metrics[] = {{"none", "fetches", .help = "Unused."}, {0}};
static struct ctxsan_client client = {.metrics = metrics, .abi = CTXSAN_CLIENT_ABI, .name = "places", .help = "Prints where code lies.", .on_fetch = on_fetch};
CTXSAN_REGISTER(client);
#else
__attribute__((noinline)) static void show(uintptr_t code) { printf("%u\n", (unsigned)(code % 4096)); }

__attribute__((noinline, cold, aligned(16))) void rare(void) { show((uintptr_t)rare); }

void (*volatile addressed)(void *);

int main(void) {
  free(getenv("UNSET"));
  addressed = free;
  rare();
  show((uintptr_t)show);
  show((uintptr_t)main);
}
#endif
