// Propagates a Kalman filter's covariance, P = F P F' + Q, with the size and the arrays in a struct.
// Group: algebra
struct filter { int states; double *f, *p, *q, *work; };
#ifndef DRIVER
void kernel(struct filter *kf) {
  for (int i = 0; i < kf->states; i++)
    for (int j = 0; j < kf->states; j++) {
      double sum = 0;
      for (int k = 0; k < kf->states; k++) sum += kf->f[i * kf->states + k] * kf->p[k * kf->states + j];
      kf->work[i * kf->states + j] = sum;
    }
  for (int i = 0; i < kf->states; i++)
    for (int j = 0; j < kf->states; j++) {
      double sum = kf->q[i * kf->states + j];
      for (int k = 0; k < kf->states; k++) sum += kf->work[i * kf->states + k] * kf->f[j * kf->states + k];
      kf->p[i * kf->states + j] = sum;
    }
}
#else
#define SIZE 340
#include "driver.h"
void kernel(struct filter *kf);
static void run(int n) {
  struct filter kf = {n};
  kf.f = doubles(n * n), kf.p = doubles(n * n), kf.q = doubles(n * n), kf.work = doubles(n * n);
  TIMED(kernel(&kf));
}
#endif
