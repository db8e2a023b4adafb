// The command that ends the report at exit can be pasted into a shell, whatever the profile's name.
// RUN: %clang_ctx -O1 %s -o %t
// RUN: CTXSAN_OPTIONS="top=1:output=\"Ann's run.prof\"" %t 2>&1 | sed -n 's/^more: //p' > quoted.sh
// RUN: bash quoted.sh | grep '^#2 dead-store'
// RUN: CTXSAN_OPTIONS=top=1:output=plain.prof %t 2>&1 | grep 'more: ctxsan report --top=10 .*plain.prof$'
volatile long first, second;
int main(void) {
  first = 1;
  first = 2;
  second = 1;
  second = 2;
}
