extern "C" void waste();

static volatile int cell;

int main() {
  cell = 1;
  cell = 2;
  waste();
}
