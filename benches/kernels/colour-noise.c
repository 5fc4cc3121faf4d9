// Correlates white noise in place, Z = L Z, working up from the last row of the triangular factor.
// Group: algebra
#ifndef DRIVER
void kernel(int assets, int paths, const float l[assets][assets], float z[assets][paths]) {
  for (int path = 0; path < paths; path++)
    for (int i = assets - 1; i >= 0; i--) {
      z[i][path] *= l[i][i];
      for (int j = 0; j < i; j++) z[i][path] += l[i][j] * z[j][path];
    }
}
#else
#define SIZE 500
#include "driver.h"
void kernel(int assets, int paths, const float l[assets][assets], float z[assets][paths]);
static void run(int n) {
  int paths = n + n / 10;
  void *l = floats(n * n), *z = floats(n * paths);
  TIMED(kernel(n, paths, l, z));
}
#endif
