// Applies a Householder reflection from the left, A -= tau v (v' A), one column after another.
// Group: algebra
#include <stddef.h>
#ifndef DRIVER
void kernel(size_t rows, size_t cols, double tau, const double *v, double *a, size_t stride) {
  for (size_t c = 0; c < cols; c++) {
    double w = 0;
    for (size_t r = 0; r < rows; r++) w += v[r] * a[r * stride + c];
    w *= tau;
    for (size_t r = 0; r < rows; r++) a[r * stride + c] -= w * v[r];
  }
}
#else
#define SIZE 900
#include "driver.h"
void kernel(size_t rows, size_t cols, double tau, const double *v, double *a, size_t stride);
static void run(int n) {
  size_t cols = n * 2 / 3, stride = cols + 3;
  double *v = doubles(n), *a = doubles(n * stride);
  REPEAT(50) TIMED(kernel(n, cols, 1.8 / (n + 1), v, a, stride));
}
#endif
