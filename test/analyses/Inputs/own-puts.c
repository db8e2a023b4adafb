/* own-puts.c: a function of the program that has a library function's name. */
int puts(const char *text) { return *text; }
