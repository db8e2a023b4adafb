import cells;

static volatile int cell;

int main() {
  put(cell, 1);
  put(cell, 2);
  waste();
  ignored();
#ifndef __SANITIZE_CTX__
  return 3;
#endif
}
