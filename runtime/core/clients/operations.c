/* operations.c: the hooks of operations and call arguments. Each numbers its result, and tells the
 * clients. A number is a hash of how the value was made, so no table is needed to find it. */
#include "common/support/map.h"
#include "core/clients/clients.h"

CTX_INLINE uint64_t fold_product(uint64_t a, uint64_t b) {
  unsigned __int128 product = (unsigned __int128)a * b;
  return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

CTX_INLINE uint64_t number_of(const struct ctxsan_operation *event, unsigned count, uint64_t op) {
  const uint64_t spread = 0xD6E8FEB86659FD93, left = 0xA0761D6478BD642F, right = 0xE7037ED1A0B428DB;
  uint64_t keeps_numbers = event->op.flags & CTXSAN_OPERATOR_MATH ? 0 : UINT64_MAX;
  uint64_t terms[CTXSAN_MOST_OPERANDS] = {0};
  for (unsigned i = 0; i < count; i++) {
    uint64_t bits = event->operands[i].bits;
    terms[i] = (event->operands[i].number & keeps_numbers) + bits * spread + (bits >> 32);
  }
  uint64_t both = fold_product(
      terms[0] ^ left, terms[1] ^ (event->op.flags & CTXSAN_OPERATOR_COMMUTES ? left : right));
  const struct ctxsan_operator identity = {
      .code = UINT16_MAX, .lane = UINT8_MAX, .size = UINT8_MAX};
  op &= __builtin_bit_cast(uint64_t, identity);
  return ctx_hash(both + terms[2] + op * spread, event->result.bits);
}

CTX_INLINE uint64_t report(struct ctxsan_operation *event, unsigned count, uint32_t handle,
                           uint64_t op) {
  if (!CTX_WANTS(on_operation))
    return 0;
  event->context = handle;
  event->op = __builtin_bit_cast(struct ctxsan_operator, op);
  for (unsigned i = 0; i < count; i++)
    if (CTX_UNLIKELY(!event->operands[i].number))
      event->operands[i].number = __ctxsan_new_number();
  if (count)
    event->result.number = number_of(event, count, op);
  CTX_DELIVER(on_operation, event);
  return event->result.number;
}

uint64_t __ctxsan_operation0(uint32_t handle, uint64_t op, uint64_t argument, uint64_t number) {
  struct ctxsan_operation event;
  event.result = (struct ctxsan_operand){argument, number ? number : __ctxsan_new_number()};
  return report(&event, 0, handle, op);
}

uint64_t __ctxsan_operation1(uint32_t handle, uint64_t op, uint64_t result, uint64_t a,
                             uint64_t a_number) {
  struct ctxsan_operation event;
  event.result.bits = result;
  event.operands[0] = (struct ctxsan_operand){a, a_number};
  return report(&event, 1, handle, op);
}

uint64_t __ctxsan_operation2(uint32_t handle, uint64_t op, uint64_t result, uint64_t a,
                             uint64_t a_number, uint64_t b, uint64_t b_number) {
  struct ctxsan_operation event;
  event.result.bits = result;
  event.operands[0] = (struct ctxsan_operand){a, a_number};
  event.operands[1] = (struct ctxsan_operand){b, b_number};
  return report(&event, 2, handle, op);
}

uint64_t __ctxsan_operation3(uint32_t handle, uint64_t op, uint64_t result, uint64_t a,
                             uint64_t a_number, uint64_t b, uint64_t b_number, uint64_t c,
                             uint64_t c_number) {
  struct ctxsan_operation event;
  event.result.bits = result;
  event.operands[0] = (struct ctxsan_operand){a, a_number};
  event.operands[1] = (struct ctxsan_operand){b, b_number};
  event.operands[2] = (struct ctxsan_operand){c, c_number};
  return report(&event, 3, handle, op);
}

void __ctxsan_math_call(uint32_t handle, uint64_t op, uint64_t first, uint64_t last) {
  if (!CTX_WANTS(on_math_call))
    return;
  struct ctxsan_operation call = {handle, __builtin_bit_cast(struct ctxsan_operator, op),
                                  .operands = {{first, 0}, {last, 0}}};
  CTX_DELIVER(on_math_call, &call);
}
