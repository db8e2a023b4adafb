/* checksum.c: CRC-32, eight bytes at a time. */
#include "profile/format.h"

#define POLYNOMIAL 0xedb88320u

struct ctx_checksum *ctx_checksum_new(struct ctx_arena *arena) {
  struct ctx_checksum *checksum = CTX_NEW(arena, struct ctx_checksum, 1);
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int table = 0; table < 8; table++) {
      for (int bit = 0; bit < 8; bit++)
        crc = crc >> 1 ^ (crc & 1) * POLYNOMIAL;
      checksum->tables[table][byte] = crc;
    }
  }
  return checksum;
}

void ctx_checksum_add(struct ctx_checksum *checksum, const void *bytes, size_t size) {
  const unsigned char *next = bytes;
  uint32_t crc = ~checksum->value;
  for (; size >= 8; size -= 8, next += 8) {
    uint64_t carried = crc;
    crc = 0;
    for (int i = 0; i < 8; i++)
      crc ^= checksum->tables[7 - i][(next[i] ^ carried >> 8 * i) & 0xff];
  }
  while (size--)
    crc = crc >> 8 ^ checksum->tables[0][(crc ^ *next++) & 0xff];
  checksum->value = ~crc;
}
