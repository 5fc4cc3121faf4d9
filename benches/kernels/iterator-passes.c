// Momentum descent with weight decay as three passes of zipped iterators.
// Group: fusion
#define SIZE 6000000
#define DISJOINT
#include "driver.h"
void kernel(size_t n, float *weights, float *velocity, const float *gradient, float rate);
static void run(int n) {
  float *weights = floats(n), *velocity = floats(n), *gradient = floats(n);
  REPEAT(12) TIMED(kernel(n, weights, velocity, gradient, 0.01f));
}
