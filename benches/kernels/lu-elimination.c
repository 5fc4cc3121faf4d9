// Gaussian elimination by rows, as in a textbook, on a matrix stored by columns for Fortran's sake.
// Group: algebra
#ifndef DRIVER
void kernel(int n, double *a, int lda) {
  for (int k = 0; k < n - 1; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i + k * lda] / a[k + k * lda];
      a[i + k * lda] = factor;
      for (int j = k + 1; j < n; j++) a[i + j * lda] -= factor * a[k + j * lda];
    }
}
#else
#define SIZE 620
#include "driver.h"
void kernel(int n, double *a, int lda);
static void run(int n) {
  double *a = dominant_matrix(n, n + 1);
  TIMED(kernel(n, a, n + 1));
}
#endif
