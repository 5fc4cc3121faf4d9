// The assignment step of k-means: the index of the closest centre for each point.
// Group: statistics
#ifndef DRIVER
#include <float.h>
void kernel(int points, int centres, int dims, const float *x, const float *centre, int *label) {
  for (int p = 0; p < points; p++) {
    float closest = FLT_MAX;
    for (int c = 0; c < centres; c++) {
      float distance = 0;
      for (int d = 0; d < dims; d++) {
        float gap = x[p * dims + d] - centre[c * dims + d];
        distance += gap * gap;
      }
      if (distance < closest) closest = distance, label[p] = c;
    }
  }
}
#else
#define SIZE 20000
#define DISJOINT
#include "driver.h"
void kernel(int points, int centres, int dims, const float *x, const float *centre, int *label);
static void run(int n) {
  int centres = n < 50 ? n : 50, dims = n < 100 ? n : 100;
  float *x = floats(n * dims), *centre = floats(centres * dims);
  int *label = ints(n);
  TIMED(kernel(n, centres, dims, x, centre, label));
}
#endif
