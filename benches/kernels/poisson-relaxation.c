// Pairs of Jacobi sweeps for Poisson's equation in a box, in a static function on fixed-size arrays.
// Group: stencil
#define EDGE 134
typedef double Plane[EDGE][EDGE];
#ifndef DRIVER
static void relax(int sweeps, int n, Plane *phi, Plane *next, Plane *charge) {
  for (int sweep = 0; sweep < sweeps; sweep += 2) {
    for (int z = 1; z <= n; z++)
      for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
          next[z][y][x] = (phi[z - 1][y][x] + phi[z + 1][y][x] + phi[z][y - 1][x] + phi[z][y + 1][x] +
                           phi[z][y][x - 1] + phi[z][y][x + 1] + charge[z][y][x]) * (1.0 / 6);
    for (int z = 1; z <= n; z++)
      for (int y = 1; y <= n; y++)
        for (int x = 1; x <= n; x++)
          phi[z][y][x] = (next[z - 1][y][x] + next[z + 1][y][x] + next[z][y - 1][x] + next[z][y + 1][x] +
                          next[z][y][x - 1] + next[z][y][x + 1] + charge[z][y][x]) * (1.0 / 6);
  }
}

void kernel(int sweeps, int n, void *phi, void *next, void *charge) {
  relax(sweeps, n, phi, next, charge);
}
#else
#define SIZE 130
#include "driver.h"
void kernel(int sweeps, int n, void *phi, void *next, void *charge);
static void run(int n) {
  size_t cells = (n + 2) * EDGE * EDGE;
  double *phi = doubles(cells), *next = doubles(cells), *charge = doubles(cells);
  TIMED(kernel(n == SIZE ? 24 : 2, n, phi, next, charge));
}
#endif
