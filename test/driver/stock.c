// Without the flag, the compilers are the stock ones.
// RUN: diff <(%compilers/clang -### -O2 -g0 %s -o app 2>&1 | sed 's/stock-[0-9a-f]*//g') \
// RUN:      <(%clang -### -O2 -g0 %s -o app 2>&1 | sed 's/stock-[0-9a-f]*//g')
// RUN: diff <(%compilers/clang++ -### a.o 2>&1) <(%clangxx -### a.o 2>&1)
// RUN: diff <(%compilers/clang-%llvm_major --version) <(%clang --version)
// RUN: diff <(%compilers/clang++-%llvm_major -v 2>&1) <(%clangxx -v 2>&1)
// RUN: %compilers/clang %s -o app && ./app

// With it, asking for the version links nothing.
// RUN: diff <(%clang_ctx -v 2>&1) <(%clang -v 2>&1)
// RUN: diff <(%clang_ctx --version) <(%clang --version)
// RUN: not %clang_ctx 2>&1 | FileCheck %s
// CHECK: error: no input files

int main(void) {
#ifdef __SANITIZE_CTX__
  return 1;
#endif
}
