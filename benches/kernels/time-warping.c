// The table of dynamic time warping: each cell takes the least of three earlier neighbours.
// Group: statistics
#ifndef DRIVER
#include <math.h>
void kernel(int n, const double *x, const double *y, double *cost) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      double before = fmin(cost[(i - 1) * n + j], cost[(i - 1) * n + j - 1]);
      cost[i * n + j] = fabs(x[i] - y[j]) + fmin(before, cost[i * n + j - 1]);
    }
}
#else
#define SIZE 1500
#include "driver.h"
void kernel(int n, const double *x, const double *y, double *cost);
static void run(int n) {
  double *x = doubles(n), *y = doubles(n), *cost = doubles(n * n);
  TIMED(REPEAT(12) kernel(n, x, y, cost));
}
#endif
