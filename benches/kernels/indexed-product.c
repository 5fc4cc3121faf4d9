// A matrix product on flat slices, with a bounds check at each subscript.
// Group: rust
#define SIZE 420
#define DISJOINT
#include "driver.h"
void kernel(size_t n, size_t len, const double *a, const double *b, double *c);
static void run(int n) {
  double *a = doubles(n * n), *b = doubles(n * n), *c = doubles(n * n);
  TIMED(kernel(n, n * n, a, b, c));
}
