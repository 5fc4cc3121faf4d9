// A matrix product in the order of its formula, on assumed-shape arrays whose strides are unknown.
// Group: fortran
#define SIZE 420
#define DISJOINT
#include "driver.h"
void kernel(int m, int n, double *a, double *b, double *c);
static void run(int n) {
  int m = n + n / 20;
  double *a = doubles(m * n), *b = doubles(m * n), *c = doubles(m * m);
  TIMED(kernel(m, n, a, b, c));
}
