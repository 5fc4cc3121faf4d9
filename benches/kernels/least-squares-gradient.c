// The gradient A' (A x - b) and the loss of a least-squares fit, in one pass over the samples.
// Group: algebra
#ifndef DRIVER
float kernel(unsigned samples, unsigned features, const float *a, const float *x, const float *b, float *gradient) {
  float loss = 0;
  for (unsigned f = 0; f < features; f++) gradient[f] = 0;
  for (unsigned s = 0; s < samples; s++) {
    float residual = -b[s];
    for (unsigned f = 0; f < features; f++) residual += a[s * features + f] * x[f];
    for (unsigned f = 0; f < features; f++) gradient[f] += residual * a[s * features + f];
    loss += residual * residual;
  }
  return loss;
}
#else
#define SIZE 1500
#include "driver.h"
float kernel(unsigned samples, unsigned features, const float *a, const float *x, const float *b, float *gradient);
static void run(int n) {
  int features = n / 2;
  float *a = floats(n * features), *x = floats(features), *b = floats(n), *gradient = floats(features);
  REPEAT(50) TIMED(record(kernel(n, features, a, x, b, gradient)));
}
#endif
