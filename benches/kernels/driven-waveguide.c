// Time steps of Maxwell's equations on a staggered plane, with a source along the first row.
// Group: stencil
#ifndef DRIVER
void kernel(int steps, int n, const double *source, double ex[n][n], double ey[n][n], double hz[n][n]) {
  for (int step = 0; step < steps; step++) {
    for (int x = 0; x < n; x++) ey[0][x] = source[step];
    for (int y = 1; y < n; y++)
      for (int x = 0; x < n; x++) ey[y][x] -= 0.5 * (hz[y][x] - hz[y - 1][x]);
    for (int y = 0; y < n; y++)
      for (int x = 1; x < n; x++) ex[y][x] -= 0.5 * (hz[y][x] - hz[y][x - 1]);
    for (int y = 0; y < n - 1; y++)
      for (int x = 0; x < n - 1; x++) hz[y][x] -= 0.7 * (ex[y][x + 1] - ex[y][x] + ey[y + 1][x] - ey[y][x]);
  }
}
#else
#define SIZE 1100
#include "driver.h"
void kernel(int steps, int n, const double *source, double ex[n][n], double ey[n][n], double hz[n][n]);
static void run(int n) {
  double *source = doubles(27), *ex = doubles(n * n), *ey = doubles(n * n), *hz = doubles(n * n);
  TIMED(kernel(n == SIZE ? 27 : 11, n, source, (void *)ex, (void *)ey, (void *)hz));
}
#endif
