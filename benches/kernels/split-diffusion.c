// Implicit diffusion by alternating directions: tridiagonal solves along the rows, then down the columns.
// Group: stencil
#ifndef DRIVER
void kernel(int steps, int n, double r, double u[n][n], const double k[n][n], double upper[n][n]) {
  for (int step = 0; step < steps; step++) {
    for (int y = 1; y < n - 1; y++) {
      upper[y][0] = 0;
      for (int x = 1; x < n - 1; x++) {
        double off = r * k[y][x], pivot = 1 + off * (2 - upper[y][x - 1]);
        upper[y][x] = off / pivot;
        u[y][x] = (u[y][x] + off * u[y][x - 1]) / pivot;
      }
      for (int x = n - 2; x > 0; x--) u[y][x] += upper[y][x] * u[y][x + 1];
    }
    for (int x = 1; x < n - 1; x++) {
      upper[0][x] = 0;
      for (int y = 1; y < n - 1; y++) {
        double off = r * k[y][x], pivot = 1 + off * (2 - upper[y - 1][x]);
        upper[y][x] = off / pivot;
        u[y][x] = (u[y][x] + off * u[y - 1][x]) / pivot;
      }
      for (int y = n - 2; y > 0; y--) u[y][x] += upper[y][x] * u[y + 1][x];
    }
  }
}
#else
#define SIZE 600
#include "driver.h"
void kernel(int steps, int n, double r, double u[n][n], const double k[n][n], double upper[n][n]);
static void run(int n) {
  void *u = doubles(n * n), *k = doubles(n * n), *upper = doubles(n * n);
  TIMED(kernel(n == SIZE ? 10 : 2, n, 0.4, u, k, upper));
}
#endif
