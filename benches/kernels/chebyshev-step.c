// A Chebyshev smoothing step for a tridiagonal system, in array sections of explicit-shape arrays.
// Group: fusion
#define SIZE 2500000
#define DISJOINT
#include "driver.h"
void kernel(int n, double alpha, double beta, double *diag, double *b, double *x, double *r, double *d);
static void run(int n) {
  double *diag = doubles(n), *b = doubles(n), *x = doubles(n + 2), *r = doubles(n), *d = doubles(n);
  REPEAT(8) TIMED(kernel(n, 0.1, 0.2, diag, b, x, r, d));
}
