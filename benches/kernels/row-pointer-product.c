// A matrix product on arrays of row pointers.
// Group: algebra
#ifndef DRIVER
void kernel(int rows, int inner, int cols, double **a, double **b, double **c) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) {
      c[i][j] = 0.0;
      for (int k = 0; k < inner; k++) c[i][j] += a[i][k] * b[k][j];
    }
}
#else
#define SIZE 400
#include "driver.h"
void kernel(int rows, int inner, int cols, double **a, double **b, double **c);
static void run(int n) {
  double *rows[3][SIZE];
  for (int m = 0; m < 3; m++) {
    double *cells = doubles(n * (n + 1));
    for (int i = 0; i < n; i++) rows[m][i] = cells + i * (n + 1);
  }
  TIMED(kernel(n, n, n, rows[0], rows[1], rows[2]));
}
#endif
