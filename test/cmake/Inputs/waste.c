static volatile long cell;

void waste(void) {
  cell = 1;
  cell = 2;
}
