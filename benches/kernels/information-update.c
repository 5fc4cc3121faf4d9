// Forgets, then adds a batch of observations to the upper triangle of an information matrix: a rank-k update.
// Group: algebra
#ifndef DRIVER
void kernel(long params, long batch, double forget, const double *h, long ldh, double *info, long ldi) {
  for (long p = 0; p < params; p++)
    for (long q = p; q < params; q++) {
      info[p * ldi + q] *= forget;
      for (long obs = 0; obs < batch; obs++) info[p * ldi + q] += h[obs * ldh + p] * h[obs * ldh + q];
    }
}
#else
#define SIZE 480
#include "driver.h"
void kernel(long params, long batch, double forget, const double *h, long ldh, double *info, long ldi);
static void run(int n) {
  long batch = n + n / 8, ldh = n + 3, ldi = n + 1;
  double *h = doubles(batch * ldh), *info = doubles(n * ldi);
  TIMED(kernel(n, batch, 0.9, h, ldh, info, ldi));
}
#endif
