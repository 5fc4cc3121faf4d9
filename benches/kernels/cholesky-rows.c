// The Cholesky factor in place, one row at a time.
// Group: algebra
#ifndef DRIVER
#include <math.h>
void kernel(int n, double a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (int k = 0; k < i; k++) a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(a[i][i]);
  }
}
#else
#define SIZE 700
#include "driver.h"
void kernel(int n, double a[n][n]);
static void run(int n) {
  double *a = dominant_matrix(n, n);
  TIMED(kernel(n, (void *)a));
}
#endif
