// Many Jacobi sweeps over plates that fit in the first cache, and whose rows are too short to share a loop.
// Group: control
#ifndef DRIVER
void kernel(int sweeps, int n, double a[n][n], double b[n][n]) {
  for (int sweep = 0; sweep < sweeps; sweep += 2) {
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++) b[y][x] = 0.25 * (a[y][x - 1] + a[y][x + 1] + a[y - 1][x] + a[y + 1][x]);
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++) a[y][x] = 0.25 * (b[y][x - 1] + b[y][x + 1] + b[y - 1][x] + b[y + 1][x]);
  }
}
#else
#define SIZE 48
#include "driver.h"
void kernel(int sweeps, int n, double a[n][n], double b[n][n]);
static void run(int n) {
  double *a = doubles(n * n), *b = doubles(n * n);
  // Every side from 8 up, since at one length of row the placement of code alone moves the time by a fifth.
  for (int side = n == SIZE ? 8 : n; side <= n; side++)
    TIMED(kernel(n == SIZE ? 4000000 / (side * side) : 6, side, (void *)a, (void *)b));
}
#endif
