long twice(long value);
int main(void) { return twice(2) != 4; }
