// Time steps of the linear shallow-water equations on a staggered grid, with the state in a struct.
// Group: stencil
struct basin { int nx, ny; double *u, *v, *eta, *depth; };
#ifndef DRIVER
void kernel(struct basin *b, int steps, double g_dt, double dt) {
  const int nx = b->nx, ny = b->ny;
  double *u = b->u, *v = b->v, *eta = b->eta, *depth = b->depth;
  while (steps--) {
    for (int j = 0; j < ny; j++)
      for (int i = 1; i < nx; i++) u[j * nx + i] -= g_dt * (eta[j * nx + i] - eta[j * nx + i - 1]);
    for (int j = 1; j < ny; j++)
      for (int i = 0; i < nx; i++) v[j * nx + i] -= g_dt * (eta[j * nx + i] - eta[(j - 1) * nx + i]);
    for (int j = 0; j < ny - 1; j++)
      for (int i = 0; i < nx - 1; i++) {
        int at = j * nx + i;
        eta[at] -= dt * depth[at] * (u[at + 1] - u[at] + v[at + nx] - v[at]);
      }
  }
}
#else
#define SIZE 1400
#include "driver.h"
void kernel(struct basin *b, int steps, double g_dt, double dt);
static void run(int n) {
  struct basin b = {n + n / 8, n};
  int cells = b.nx * b.ny;
  b.u = doubles(cells), b.v = doubles(cells), b.eta = doubles(cells), b.depth = doubles(cells);
  TIMED(kernel(&b, n == SIZE ? 10 : 2, 0.1, 0.1));
}
#endif
