// The command that ends the report at exit can be pasted into a shell, whatever the profile's name.
// RUN: %clang_ctx -O1 %s -o %t
// RUN: CTXSAN_OPTIONS="top=1:output=\"Ann's run.prof\"" %t 2>&1 | sed -n 's/^more: //p' > quoted.sh
// RUN: bash quoted.sh | grep '^#2 dead-store'
// RUN: CTXSAN_OPTIONS=top=1:output=plain.prof %t 2>&1 | grep 'more: ctxsan report --top=10 .*plain.prof$'
long first, second;
__attribute__((noinline)) void set_first(long value) { first = value; }
__attribute__((noinline)) void set_second(long value) { second = value; }
int main(void) {
  for (long i = 0; i < 100000; i++) {
    set_first(i);
    set_second(i);
  }
}
