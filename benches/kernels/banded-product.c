// A band matrix times a vector. The inner bounds are clamped to the matrix.
// Group: algebra
#ifndef DRIVER
void kernel(int n, int half, const double *band, const double *x, double *y) {
  for (int row = 0; row < n; row++) {
    int first = row - half > 0 ? row - half : 0, end = row + half + 1 < n ? row + half + 1 : n;
    double sum = 0;
    for (int col = first; col < end; col++) sum += band[row * (2 * half + 1) + col - row + half] * x[col];
    y[row] = sum;
  }
}
#else
#define SIZE 20000
#include "driver.h"
void kernel(int n, int half, const double *band, const double *x, double *y);
static void run(int n) {
  double *band = doubles(65 * n), *x = doubles(n), *y = doubles(n);
  TIMED(REPEAT(50) kernel(n, 32, band, x, y));
}
#endif
