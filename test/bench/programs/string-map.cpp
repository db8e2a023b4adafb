// Counts 400,000 different words, in nodes that hold pointers, characters and a short.
#include <cstdio>
#include <map>
#include <string>

int main() {
  constexpr long Words = 400000;
  std::map<std::string, short> Counts;
  for (long I = 0; I < Words; I++)
    Counts["w" + std::to_string(I * 7919 % Words)]++;
  long Sum = 0;
  for (const auto &[Word, Count] : Counts)
    Sum += Count + Word.back();
  std::printf("%ld\n", Sum);
}
