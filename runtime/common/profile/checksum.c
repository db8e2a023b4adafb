/* checksum.c: CRC-32, eight bytes at a time. */
#include "common/profile/format.h"

#define POLYNOMIAL 0xedb88320u

struct ctx_checksum *ctx_checksum_init(struct ctx_checksum *checksum) {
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

struct ctx_checksum *ctx_checksum_new(struct ctx_arena *arena) {
  return ctx_checksum_init(CTX_NEW(arena, struct ctx_checksum, 1));
}

uint32_t ctx_checksum_extend(const struct ctx_checksum *checksum, uint32_t value, const void *bytes,
                             size_t size) {
  const unsigned char *next = bytes;
  uint32_t crc = ~value;
  for (; size >= 8; size -= 8, next += 8) {
    uint64_t carried = crc;
    crc = 0;
    for (int i = 0; i < 8; i++)
      crc ^= checksum->tables[7 - i][(next[i] ^ carried >> 8 * i) & 0xff];
  }
  while (size--)
    crc = crc >> 8 ^ checksum->tables[0][(crc ^ *next++) & 0xff];
  return ~crc;
}

void ctx_checksum_add(struct ctx_checksum *checksum, const void *bytes, size_t size) {
  checksum->value = ctx_checksum_extend(checksum, checksum->value, bytes, size);
}
