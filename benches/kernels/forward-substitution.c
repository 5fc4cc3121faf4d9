// Solves a lower triangular system row by row. Each row needs the result of the one before.
// Group: algebra
#ifndef DRIVER
void kernel(int n, const double *lower, const double *rhs, double *x) {
  for (int row = 0; row < n; row++) {
    double rest = rhs[row];
    for (int col = 0; col < row; col++) rest -= lower[row * n + col] * x[col];
    x[row] = rest / lower[row * n + row];
  }
}
#else
#define SIZE 1200
#include "driver.h"
void kernel(int n, const double *lower, const double *rhs, double *x);
static void run(int n) {
  double *lower = dominant_matrix(n, n), *rhs = doubles(n), *x = doubles(n);
  TIMED(REPEAT(60) kernel(n, lower, rhs, x));
}
#endif
