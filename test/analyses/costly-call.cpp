// The calls into libstdc++ that have a cheaper equivalent.
// RUN: %clangxx_ctx -std=c++17 -O2 %s -o %t && %run %t
// RUN: ctxsan report --all --analysis=costly-call %t.prof | FileCheck %s
// CHECK-DAG: costly-call: 21,000 costly calls in {{.*}}characters
// CHECK-DAG: costly-call: 2,000 costly calls in {{.*}}integers
// CHECK-DAG: costly-call: 3,000 costly calls in {{.*}}reals
// CHECK-DAG: costly-call: 4,000 costly calls in {{.*}}parse
// CHECK-DAG: costly-call: 5,000 costly calls in {{.*}}streams
// CHECK-DAG: costly-call: 6,000 costly calls in {{.*}}keywords
// CHECK-DAG: costly-call: 8,000 costly calls in {{.*}}casts
// RUN: ctxsan report --all --analysis=costly-call %t.prof | grep '^#' | count 7
#include "Inputs/access.h"

#include <fstream>
#include <sstream>

struct Shape {
  virtual ~Shape() = default;
};
struct Circle : Shape {};

static volatile long kept;

NOINLINE void characters(std::istream &in, std::ostream &out) {
  for (int i = 0; i < 7000; i++)
    out.put(static_cast<char>(in.get())) << ", ";
}

NOINLINE void integers(std::ostream &out) {
  for (int i = 0; i < 2000; i++)
    out << i;
}

NOINLINE void reals(std::ostream &out) {
  for (int i = 0; i < 3000; i++)
    out << i / 8.0;
}

NOINLINE void parse(std::istream &in) {
  double value;
  for (int i = 0; i < 4000; i++)
    in >> value;
}

NOINLINE void streams() {
  for (int i = 0; i < 5000; i++)
    kept = std::ostringstream().good();
}

NOINLINE void keywords(const std::string &word) {
  for (int i = 0; i < 6000; i++)
    kept = word.compare(OPAQUE("while"));
}

NOINLINE void casts(Shape *volatile shape) {
  for (int i = 0; i < 8000; i++)
    kept = dynamic_cast<Circle *>(shape) != nullptr;
}

int main() {
  std::ifstream in("/dev/zero");
  std::ofstream out("/dev/null");
  Circle circle;
  characters(in, out);
  integers(out);
  reals(out);
  parse(in);
  streams();
  keywords("for");
  casts(&circle);
  return 0;
}
