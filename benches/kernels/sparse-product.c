// A sparse matrix in compressed rows times a vector.
// Group: control
#ifndef DRIVER
void kernel(int rows, const int *start, const int *column, const double *value, const double *x, double *y) {
  for (int r = 0; r < rows; r++) {
    double sum = 0;
    for (int e = start[r]; e < start[r + 1]; e++) sum += value[e] * x[column[e]];
    y[r] = sum;
  }
}
#else
#define SIZE 100000
#define DISJOINT
#include "driver.h"
void kernel(int rows, const int *start, const int *column, const double *value, const double *x, double *y);
static void run(int n) {
  int *start = ints(n + 1), *column = ints(9 * n);
  start[0] = 0;
  for (int r = 0; r < n; r++) start[r + 1] = start[r] + 5 + r % 5;
  for (int e = 0; e < start[n]; e++) column[e] = (e / 7 + column[e]) % n;
  double *value = doubles(9 * n), *x = doubles(n), *y = doubles(n);
  REPEAT(120) TIMED(kernel(n, start, column, value, x, y));
}
#endif
