// LU factorisation in place without pivoting: each step finishes a row of U, then a column of L.
// Group: algebra
#ifndef DRIVER
void kernel(int n, double a[n][n]) {
  for (int step = 0; step < n; step++) {
    for (int col = step; col < n; col++) {
      double sum = a[step][col];
      for (int p = 0; p < step; p++) sum -= a[step][p] * a[p][col];
      a[step][col] = sum;
    }
    for (int row = step + 1; row < n; row++) {
      double sum = a[row][step];
      for (int p = 0; p < step; p++) sum -= a[row][p] * a[p][step];
      a[row][step] = sum / a[step][step];
    }
  }
}
#else
#define SIZE 580
#include "driver.h"
void kernel(int n, double a[n][n]);
static void run(int n) {
  void *a = dominant_matrix(n, n);
  TIMED(kernel(n, a));
}
#endif
