// Rotates points through a routine for any dimension, called with three: the inner loops are too short for
// any new order.
// Group: control
#ifndef DRIVER
void kernel(int points, int dim, const double *rotation, const double *in, double *out) {
  for (int p = 0; p < points; p++)
    for (int r = 0; r < dim; r++) {
      double s = 0;
      for (int c = 0; c < dim; c++) s += rotation[r * dim + c] * in[p * dim + c];
      out[p * dim + r] = s;
    }
}
#else
#define SIZE 2000
#include "driver.h"
void kernel(int points, int dim, const double *rotation, const double *in, double *out);
static void run(int n) {
  double *rotation = doubles(9), *in = doubles(3 * n), *out = doubles(3 * n);
  TIMED(REPEAT(5000) kernel(n, 3, rotation, in, out));
}
#endif
