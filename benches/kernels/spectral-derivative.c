// Applies a small differentiation matrix along the second axis of each element of a spectral-element mesh.
// Group: fortran
#define SIZE 12
#define DISJOINT
#include "driver.h"
void kernel(int p, int elements, double *d, double *u, double *du);
static void run(int n) {
  int elements = 10 * n, nodes = n * n * n * elements;
  double *d = doubles(n * n), *u = doubles(nodes), *du = doubles(nodes);
  REPEAT(60) TIMED(kernel(n, elements, d, u, du));
}
