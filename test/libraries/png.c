// libpng keeps the array of rows, and reads each row in a later call.
// REQUIRES: libpng
// RUN: %clang_ctx -O2 %s -lpng -o %t && %run %t && %expect
#include "../analyses/Inputs/access.h"
#include <png.h>

enum { SIDE = 300 };

int main(void) {
  png_bytep *rows = calloc(SIDE, sizeof *rows);
  char *own = OPAQUE((char *)malloc(1));
  for (int y = 0; y < SIDE; y++)
    rows[y] = malloc(SIDE);
  for (int picture = 0; picture < 3; picture++) {
    FILE *file = fopen("/dev/null", "w");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, SIDE, SIDE, 8, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_set_rows(png, info, rows);
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++)
        rows[y][x] = x * y + picture;
    STORE(char, own, 1); // @own
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
  }
  for (int y = 0; y < SIDE; y++)
    free(rows[y]);
  // dead-store: wasted=2 main@own | main@own
}
