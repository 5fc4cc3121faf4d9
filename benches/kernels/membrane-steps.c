// Time steps of a vibrating membrane on contiguous assumed-shape arrays, with the first index outermost.
// Group: fortran
#define SIZE 700
#define DISJOINT
#include "driver.h"
void kernel(int steps, int nx, int ny, float *height, float *speed);
static void run(int n) {
  float *height = floats(n * (n + 7)), *speed = floats(n * (n + 7));
  TIMED(kernel(n == SIZE ? 60 : 2, n, n + 7, height, speed));
}
