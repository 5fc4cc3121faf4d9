// Sweeps of successive over-relaxation in storage order, where each point waits for its left neighbour.
// Group: stencil
#ifndef DRIVER
void kernel(int sweeps, int rows, int cols, double omega, double p[rows][cols], const double rhs[rows][cols]) {
  for (int sweep = 0; sweep < sweeps; sweep++)
    for (int r = 1; r + 1 < rows; r++)
      for (int c = 1; c + 1 < cols; c++) {
        double target = 0.25 * (p[r - 1][c] + p[r + 1][c] + p[r][c + 1] + p[r][c - 1] - rhs[r][c]);
        p[r][c] += omega * (target - p[r][c]);
      }
}
#else
#define SIZE 700
#include "driver.h"
void kernel(int sweeps, int rows, int cols, double omega, double p[rows][cols], const double rhs[rows][cols]);
static void run(int n) {
  void *p = doubles(n * (n + 9)), *rhs = doubles(n * (n + 9));
  TIMED(kernel(n == SIZE ? 30 : 2, n, n + 9, 1.5, p, rhs));
}
#endif
