// A finite-volume step of Burgers' equation: fluxes in the cells, fluxes at the faces, then the update.
// Group: fusion
#ifndef DRIVER
void kernel(int cells, double ratio, double *u, double *flux, double *face) {
  for (int i = 0; i < cells; i++) flux[i] = 0.5 * u[i] * u[i];
  for (int i = 0; i < cells - 1; i++) face[i] = 0.5 * (flux[i] + flux[i + 1]) - 0.75 * (u[i + 1] - u[i]);
  for (int i = 1; i < cells - 1; i++) u[i] -= ratio * (face[i] - face[i - 1]);
}
#else
#define SIZE 3000000
#include "driver.h"
void kernel(int cells, double ratio, double *u, double *flux, double *face);
static void run(int n) {
  double *u = doubles(n), *flux = doubles(n), *face = doubles(n);
  REPEAT(10) TIMED(kernel(n, 0.3, u, flux, face));
}
#endif
