/* Builds each pixel a byte at a time, and then reads it whole. -DFIXED builds it in a register. */
#include <stdint.h>
#include <stdio.h>

union pixel {
  uint8_t channels[4];
  uint32_t word;
};

__attribute__((noinline)) void shade(union pixel *pixel, uint32_t light) {
#ifdef FIXED
  pixel->word = (light & 255) | (light / 3 & 255) << 8 | (light / 7 & 255) << 16 | 255u << 24;
#else
  pixel->channels[0] = light;
  pixel->channels[1] = light / 3;
  pixel->channels[2] = light / 7;
  pixel->channels[3] = 255;
#endif
}

int main(void) {
  uint32_t sum = 0;
  for (uint32_t i = 0; i < 100000; i++) {
    union pixel pixel;
    shade(&pixel, i + sum);
    sum += pixel.word;
  }
  printf("%u\n", sum);
}
