// Orthonormalises the columns of a matrix in place by modified Gram-Schmidt.
// Group: algebra
#ifndef DRIVER
#include <math.h>
void kernel(int points, int modes, double v[points][modes]) {
  for (int m = 0; m < modes; m++) {
    double square = 0;
    for (int p = 0; p < points; p++) square += v[p][m] * v[p][m];
    double scale = 1 / sqrt(square);
    for (int p = 0; p < points; p++) v[p][m] *= scale;
    for (int later = m + 1; later < modes; later++) {
      double overlap = 0;
      for (int p = 0; p < points; p++) overlap += v[p][m] * v[p][later];
      for (int p = 0; p < points; p++) v[p][later] -= overlap * v[p][m];
    }
  }
}
#else
#define SIZE 380
#include "driver.h"
void kernel(int points, int modes, double v[points][modes]);
static void run(int n) {
  int points = n + n / 3 + 1;
  void *v = doubles(points * n);
  TIMED(kernel(points, n, v));
}
#endif
