// A gate on gain fails for a new finding that is worth more than the limit, and for no old one.
// RUN: %clang_ctx -O2 %s -lm -o app
// RUN: %run_with(output=old.prof) ./app && %run_with(output=new.prof) ./app again
// RUN: gate() { local got=0; ctxsan diff $2.prof $3.prof --fail-above=gain=$4 || got=$?; [ $got = $1 ]; }
// RUN: gate 1 old new 5%% | grep 'the largest gain of a new finding is [1-9][0-9]*%%, above the limit of 5%%'
// RUN: gate 1 old new 0.05 && gate 0 old new 99.9%%
// RUN: gate 0 new new 0%% && gate 0 new old 0%%
// RUN: for limit in 5 2ms -1%%; do gate 2 old new $limit 2>&1 | grep 'A gain is a share of the run'; done
#include <math.h>

static volatile double base = 1.5, sum;

int main(int argc, char **argv) {
  (void)argv;
  for (int i = 0; i < 200000; i++)
    sum += i;
  for (int i = 0; argc > 1 && i < 200000; i++)
    sum += pow(base, 2.7);
}
