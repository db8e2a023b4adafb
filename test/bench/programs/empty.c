// Costs only what starting and exiting do.
int main(void) { return 0; }
