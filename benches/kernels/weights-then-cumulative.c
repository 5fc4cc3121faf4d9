// Polynomial weights, which vectorise, then their running total, which does not, on data in the first-level
// cache.
// Group: control
#ifndef DRIVER
void kernel(int n, const float *restrict x, float *restrict weight, float *restrict total) {
  for (int i = 0; i < n; i++) {
    float t = x[i] * x[i];
    weight[i] = 1 / (1 + t * (0.5f + t * (0.125f + t * (0.0208f + t * 0.0026f)))) / (1 + t);
  }
  float running = 0;
  for (int i = 0; i < n; i++) total[i] = running += weight[i];
}
#else
#define SIZE 500
#define DISJOINT
#include "driver.h"
void kernel(int n, const float *restrict x, float *restrict weight, float *restrict total);
static void run(int n) {
  float *x = floats(n), *weight = floats(n), *total = floats(n);
  TIMED(REPEAT(150000) kernel(n, x, weight, total));
}
#endif
