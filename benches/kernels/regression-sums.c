// The five weighted sums of a straight-line fit, a loop each, over data that stay in the cache.
// Group: fusion
#ifndef DRIVER
void kernel(long n, const double *x, const double *y, const double *w, double line[2]) {
  double sw = 0, sx = 0, sy = 0, sxx = 0, sxy = 0;
  for (long i = 0; i < n; ++i) sw += w[i];
  for (long i = 0; i < n; ++i) sx += w[i] * x[i];
  for (long i = 0; i < n; ++i) sy += w[i] * y[i];
  for (long i = 0; i < n; ++i) sxx += w[i] * x[i] * x[i];
  for (long i = 0; i < n; ++i) sxy += w[i] * x[i] * y[i];
  if (n < 2) return;
  line[0] = (sw * sxy - sx * sy) / (sw * sxx - sx * sx);
  line[1] = (sy - line[0] * sx) / sw;
}
#else
#define SIZE 40000
#include "driver.h"
void kernel(long n, const double *x, const double *y, const double *w, double line[2]);
static void run(int n) {
  double *x = doubles(n), *y = doubles(n), *w = doubles(n), *line = doubles(2);
  REPEAT(300) TIMED(kernel(n, x, y, w, line));
}
#endif
