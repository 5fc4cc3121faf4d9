// The trailing update of a blocked tridiagonal reduction, A -= V W' + W V', on the lower triangle.
// Group: algebra
#ifndef DRIVER
void kernel(int n, int block, double a[restrict n][n], const double v[restrict n][block],
            const double w[restrict n][block]) {
  for (int row = 0; row < n; row++)
    for (int col = 0; col <= row; col++)
      for (int b = 0; b < block; b++) a[row][col] -= v[row][b] * w[col][b] + w[row][b] * v[col][b];
}
#else
#define SIZE 700
#define DISJOINT
#include "driver.h"
void kernel(int n, int block, double a[restrict n][n], const double v[restrict n][block],
            const double w[restrict n][block]);
static void run(int n) {
  int block = n / 8 + 1;
  void *a = doubles(n * n), *v = doubles(n * block), *w = doubles(n * block);
  REPEAT(4) TIMED(kernel(n, block, a, v, w));
}
#endif
