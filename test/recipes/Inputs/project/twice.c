static volatile long cell;
__attribute__((noinline)) static void put(long value) { cell = value; }
long twice(long value) {
  put(value);
  put(2 * value);
  return cell;
}
