// Implicit vertical mixing in an ocean model: a tridiagonal solve down each water column.
// Group: fortran
#define SIZE 150
#define DISJOINT
#include "driver.h"
void kernel(int nx, int ny, int nz, double *kappa, double *gam, double *tracer);
static void run(int n) {
  int ny = n * 2 / 3, nz = n / 3 + 1, cells = n * ny * nz;
  double *kappa = doubles(cells), *gam = doubles(cells), *tracer = doubles(cells);
  REPEAT(12) TIMED(kernel(n, ny, nz, kappa, gam, tracer));
}
