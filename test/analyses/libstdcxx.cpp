// What libstdc++'s compiled code reads is not dead. What lies beside it, and is not read, still is.
// RUN: for level in 0 2; do %clangxx_ctx -O$level %s -o %t && %run %t && %expect --labelled || exit; done
// RUN: ctxsan report --format=json %t.prof | FileCheck %s
// CHECK: "uninstrumented":
// CHECK: std::_Rb_tree_increment
#include <iostream>
#include <list>
#include <map>
#include <sstream>
#include <string>

// The first store is dead unless the statement may read it.
#define AROUND(place, statement) (overwrite(place), keep(statement), overwrite(place), read(place))
template <class T>
__attribute__((noinline)) void overwrite(T &place) { *(volatile T *)&place = 'x'; } // @store
template <class T>
__attribute__((noinline)) T read(T &place) { return *(volatile T *)&place; }
template <class T>
__attribute__((noinline)) void keep(const T &result) { __asm__ volatile("" : : "r"(&result)); }

struct Record {
  std::string name;
  long *unrelated;
  long count;
};

int main() {
  static long far;
  Record *record = new Record{std::string(40, 'a'), &far, 0};
  std::string other(40, 'b'), brief = "b";
  record->name.reserve(200);
  char *text = &record->name[1], *source = &other[1], *local = &brief[0], buffer[8] = "abc";
  read(*text), read(*source), read(*local), read(*buffer), read(record->count);

  AROUND(*text, record->name.find("yz", 0, 2));
  AROUND(*text, record->name.rfind('y'));
  AROUND(*source, record->name.assign(other));
  AROUND(*local, record->name.compare(brief));
  AROUND(*source, other.substr(1));
  AROUND(*source, std::string(other));
  AROUND(*buffer, record->name.append(buffer, 3));
  AROUND(*source, std::hash<std::string>()(other));
  AROUND(*source, std::ostringstream() << other);
  AROUND(*buffer, std::cout << buffer);

  AROUND(record->count, record->name.rfind('y')); // @beside
  AROUND(far, record->name.rfind('y')); // @far
  // dead-store: wasted=8 void overwrite<long>@store < main@beside | void overwrite<long>@store < main@beside
  // dead-store: wasted=8 void overwrite<long>@store < main@far | void overwrite<long>@store < main@far

  std::map<int, long> map{{1, 0}, {2, 0}, {3, 0}};
  long &value = map[2];
  read(value);
  AROUND(value, map.erase(std::next(map.begin(), 2))); // @map
  // dead-store: wasted=8 void overwrite<long>@store < main@map | void overwrite<long>@store < main@map

  std::list<long> list{1, 2};
  long &front = list.front();
  read(front);
  AROUND(front, (list.reverse(), 0)); // @list
  // dead-store: wasted=8 void overwrite<long>@store < main@list | void overwrite<long>@store < main@list
}
