// The autocovariance of a centred series at each lag, where longer lags have fewer terms.
// Group: statistics
#ifndef DRIVER
void kernel(const double *x, int length, double *acov, int lags) {
  for (int lag = 0; lag < lags; lag++) {
    double s = 0;
    for (int t = lag; t < length; t++) s += x[t] * x[t - lag];
    acov[lag] = s / length;
  }
}
#else
#define SIZE 60000
#include "driver.h"
void kernel(const double *x, int length, double *acov, int lags);
static void run(int n) {
  int lags = n < 1000 ? n / 2 : 1000;
  double *x = doubles(n), *acov = doubles(lags);
  TIMED(kernel(x, n, acov, lags));
}
#endif
