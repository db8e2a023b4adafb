/* Channels that each start on a page, so the samples that are mixed together share one set.
 * With -DHEALTHY, each starts a line later than the one before. */
#include <stdio.h>
#include <stdlib.h>

#ifndef ROUNDS
#define ROUNDS 10
#endif
#ifdef HEALTHY
enum { STAGGER = 16 };
#else
enum { STAGGER = 0 };
#endif
enum { CHANNELS = 24, SAMPLES = 1024, PAGE = 4096 };

__attribute__((noinline)) static long mix(int *const *channels, int count) {
  long sum = 0;
  for (int sample = 0; sample < SAMPLES; sample++)
    for (int channel = 0; channel < count; channel++)
      sum += channels[channel][sample];
  return sum;
}

int main(void) {
  int *blocks[CHANNELS], *channels[CHANNELS];
  for (int channel = 0; channel < CHANNELS; channel++) {
    blocks[channel] = aligned_alloc(PAGE, 2 * PAGE);
    channels[channel] = blocks[channel] + channel * STAGGER;
    for (int sample = 0; sample < SAMPLES; sample++)
      channels[channel][sample] = sample ^ channel;
  }
  long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    channels[0][0] = round;
    sum += mix(channels, CHANNELS);
  }
  printf("%ld\n", sum);
  for (int channel = 0; channel < CHANNELS; channel++)
    free(blocks[channel]);
}
