// A million small heap objects, each with fields of every size.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { ORDERS = 1000000 };

struct order {
  struct order *older;
  double price;
  int32_t quantity;
  int16_t shop;
  int8_t state;
};

// Not inlined, and given each value apart, so that no two stores are merged.
__attribute__((noinline)) static struct order *place(struct order *older, int32_t quantity,
                                                     int16_t shop, int8_t state) {
  struct order *order = malloc(sizeof *order);
  if (!order)
    abort();
  *order = (struct order){older, 0.25 * quantity, quantity, shop, state};
  return order;
}

struct order *newest;

int main(void) {
  for (int32_t i = 0; i < ORDERS; i++)
    newest = place(newest, i % 1000, (int16_t)(i % 300), (int8_t)(i % 5));
  double sum = 0;
  for (const struct order *order = newest; order; order = order->older)
    sum += order->price * order->quantity + order->shop - order->state;
  printf("%.0f\n", sum);
}
