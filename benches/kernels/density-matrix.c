// A density matrix from occupied orbitals, with SUM over row sections: a weighted rank-k update.
// Group: fortran
#define SIZE 560
#define DISJOINT
#include "driver.h"
void kernel(int nbasis, int nocc, double *coeff, double *occupation, double *density);
static void run(int n) {
  int nocc = n / 2;
  double *coeff = doubles(n * nocc), *occupation = doubles(nocc), *density = doubles(n * n);
  REPEAT(2) TIMED(kernel(n, nocc, coeff, occupation, density));
}
