// The sample covariance of daily returns, centring inside the sum and mirroring each entry.
// Group: statistics
#ifndef DRIVER
void kernel(int days, int assets, const double *returns, double *mean, double *cov) {
  for (int a = 0; a < assets; a++) {
    double total = 0;
    for (int d = 0; d < days; d++) total += returns[d * assets + a];
    mean[a] = total / days;
  }
  for (int a = 0; a < assets; a++)
    for (int b = 0; b <= a; b++) {
      double total = 0;
      for (int d = 0; d < days; d++) total += (returns[d * assets + a] - mean[a]) * (returns[d * assets + b] - mean[b]);
      cov[a * assets + b] = cov[b * assets + a] = total / (days - 1);
    }
}
#else
#define SIZE 350
#include "driver.h"
void kernel(int days, int assets, const double *returns, double *mean, double *cov);
static void run(int n) {
  int days = 3 * n + 2;
  double *returns = doubles(days * n), *mean = doubles(n), *cov = doubles(n * n);
  TIMED(kernel(days, n, returns, mean, cov));
}
#endif
