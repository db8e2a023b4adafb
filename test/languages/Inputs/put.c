// Stores that Fortran's optimiser cannot see.
void put(int *values, int count, int first) {
  for (int i = 0; i < count; i++)
    values[i] = first + i;
}

void put_text(char *text, const char *from, int count) {
  for (int i = 0; i < count; i++)
    text[i] = from[i];
}
