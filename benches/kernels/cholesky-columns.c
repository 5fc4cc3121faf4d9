// Cholesky factorisation into a separate matrix, a column at a time; gives up on a pivot that is not positive.
// Group: algebra
#ifndef DRIVER
#include <math.h>
int kernel(int n, const double *a, double *l) {
  for (int j = 0; j < n; j++) {
    double pivot = a[j * n + j];
    for (int k = 0; k < j; k++) pivot -= l[j * n + k] * l[j * n + k];
    if (pivot <= 0) return j + 1;
    l[j * n + j] = sqrt(pivot);
    for (int i = j + 1; i < n; i++) {
      double s = a[i * n + j];
      for (int k = 0; k < j; k++) s -= l[i * n + k] * l[j * n + k];
      l[i * n + j] = s / l[j * n + j];
    }
  }
  return 0;
}
#else
#define SIZE 800
#include "driver.h"
int kernel(int n, const double *a, double *l);
static void run(int n) {
  double *a = dominant_matrix(n, n), *l = doubles(n * n);
  TIMED(record(kernel(n, a, l)));
}
#endif
