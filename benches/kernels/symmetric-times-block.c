// Multiplies a block of vectors by a symmetric matrix of which only the lower triangle is stored.
// Group: algebra
#ifndef DRIVER
void kernel(int n, int vectors, const double *s, const double *x, double *y) {
  for (int v = 0; v < vectors; v++)
    for (int i = 0; i < n; i++) {
      double t = 0;
      for (int j = 0; j <= i; j++) t += s[i * n + j] * x[j * vectors + v];
      for (int j = i + 1; j < n; j++) t += s[j * n + i] * x[j * vectors + v];
      y[i * vectors + v] = t;
    }
}
#else
#define SIZE 440
#include "driver.h"
void kernel(int n, int vectors, const double *s, const double *x, double *y);
static void run(int n) {
  int vectors = n * 3 / 4;
  double *s = doubles(n * n), *x = doubles(n * vectors), *y = doubles(n * vectors);
  TIMED(kernel(n, vectors, s, x, y));
}
#endif
