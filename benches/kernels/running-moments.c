// Welford's mean and variance of each sensor in a log whose rows are instants.
// Group: statistics
struct log { long instants, sensors; const double *reading; };
#ifndef DRIVER
void kernel(const struct log *log, double *mean, double *variance) {
  for (long s = 0; s < log->sensors; s++) {
    double m = 0, m2 = 0;
    for (long t = 0; t < log->instants; t++) {
      double x = log->reading[t * log->sensors + s], delta = x - m;
      m += delta / (t + 1);
      m2 += delta * (x - m);
    }
    mean[s] = m;
    variance[s] = m2 / log->instants;
  }
}
#else
#define SIZE 3000
#include "driver.h"
void kernel(const struct log *log, double *mean, double *variance);
static void run(int n) {
  struct log log = {n + 1, n / 3, doubles((n + 1) * (n / 3))};
  double *mean = doubles(log.sensors), *variance = doubles(log.sensors);
  REPEAT(4) TIMED(kernel(&log, mean, variance));
}
#endif
