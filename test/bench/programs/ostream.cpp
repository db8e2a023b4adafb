// Formatting, which is compiled into the C++ library.
#include <iostream>
#include <sstream>

int main() {
  std::ostringstream text;
  for (long i = 0; i < 10000000; i++)
    text << i << ' ';
  std::cout << text.str().size() << '\n';
}
