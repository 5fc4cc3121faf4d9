// Expresses an operator in another basis, B = P' A P, on variable-length arrays.
// Group: algebra
#ifndef DRIVER
void kernel(int n, int m, double a[n][n], double p[n][m], double ap[n][m], double b[m][m]) {
  for (int r = 0; r < n; r++)
    for (int c = 0; c < m; c++) {
      ap[r][c] = 0;
      for (int s = 0; s < n; s++) ap[r][c] += a[r][s] * p[s][c];
    }
  for (int r = 0; r < m; r++)
    for (int c = 0; c < m; c++) {
      b[r][c] = 0;
      for (int s = 0; s < n; s++) b[r][c] += p[s][r] * ap[s][c];
    }
}
#else
#define SIZE 330
#include "driver.h"
void kernel(int n, int m, double a[n][n], double p[n][m], double ap[n][m], double b[m][m]);
static void run(int n) {
  int m = n - n / 10;
  void *a = doubles(n * n), *p = doubles(n * m), *ap = doubles(n * m), *b = doubles(m * m);
  TIMED(kernel(n, m, a, p, ap, b));
}
#endif
