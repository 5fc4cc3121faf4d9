// The two products of a two-sided Lanczos step, A v and A' w, in one nest, less the previous vectors.
// Group: algebra
#ifndef DRIVER
void kernel(int n, const double *a, const double *v, const double *w, double beta, double gamma,
            double *next_v, double *next_w) {
  for (int i = 0; i < n; i++) {
    double right = 0, left = 0;
    for (int j = 0; j < n; j++) {
      right += a[i * n + j] * v[j];
      left += a[j * n + i] * w[j];
    }
    next_v[i] = right - beta * next_v[i];
    next_w[i] = left - gamma * next_w[i];
  }
}
#else
#define SIZE 1100
#include "driver.h"
void kernel(int n, const double *a, const double *v, const double *w, double beta, double gamma,
            double *next_v, double *next_w);
static void run(int n) {
  double *a = doubles(n * n), *v = doubles(n), *w = doubles(n), *next_v = doubles(n), *next_w = doubles(n);
  REPEAT(40) TIMED(kernel(n, a, v, w, 0.3, 0.4, next_v, next_w));
}
#endif
