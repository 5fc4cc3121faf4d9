// Solves U X = B from the last row up, with a macro for subscripts and leading dimensions.
// Group: algebra
#ifndef DRIVER
#define AT(m, r, c) m[(r) * ld##m + (c)]
void kernel(int n, int sides, const double *u, int ldu, const double *b, int ldb, double *x, int ldx) {
  for (int r = n - 1; r >= 0; r--)
    for (int s = 0; s < sides; s++) {
      double rest = AT(b, r, s);
      for (int c = r + 1; c < n; c++) rest -= AT(u, r, c) * AT(x, c, s);
      AT(x, r, s) = rest / AT(u, r, r);
    }
}
#else
#define SIZE 520
#include "driver.h"
void kernel(int n, int sides, const double *u, int ldu, const double *b, int ldb, double *x, int ldx);
static void run(int n) {
  int sides = n - n / 7, ld = sides + 1;
  double *u = dominant_matrix(n, n + 2), *b = doubles(n * ld), *x = doubles(n * ld);
  TIMED(kernel(n, sides, u, n + 2, b, ld, x, ld));
}
#endif
