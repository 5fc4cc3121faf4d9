// Condenses excess vapour and warms the air, in whole-array statements on assumed-shape arrays.
// Group: fusion
#define SIZE 1400
#define DISJOINT
#include "driver.h"
void kernel(int nx, int ny, double *temp, double *vapour, double *cloud, double *excess);
static void run(int n) {
  int nx = n + n / 4;
  double *temp = doubles(nx * n), *vapour = doubles(nx * n), *cloud = doubles(nx * n), *excess = doubles(nx * n);
  REPEAT(7) TIMED(kernel(nx, n, temp, vapour, cloud, excess));
}
