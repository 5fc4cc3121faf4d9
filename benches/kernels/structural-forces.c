// The residual force f - M a - C v - K x of a structure: three matrix-vector products in one nest.
// Group: algebra
#define DOFS 520
#ifndef DRIVER
void kernel(int dofs, double mass[][DOFS], double damping[][DOFS], double stiffness[][DOFS], double acc[],
            double vel[], double disp[], double inertial[], double viscous[], double elastic[], double force[]) {
  for (int i = 0; i < dofs; i++) {
    inertial[i] = viscous[i] = elastic[i] = 0;
    for (int j = 0; j < dofs; j++) {
      inertial[i] += mass[i][j] * acc[j];
      viscous[i] += damping[i][j] * vel[j];
      elastic[i] += stiffness[i][j] * disp[j];
    }
    force[i] -= inertial[i] + viscous[i] + elastic[i];
  }
}
#else
#define SIZE 500
#include "driver.h"
void kernel(int dofs, double mass[][DOFS], double damping[][DOFS], double stiffness[][DOFS], double acc[],
            double vel[], double disp[], double inertial[], double viscous[], double elastic[], double force[]);
static void run(int n) {
  void *mass = doubles(n * DOFS), *damping = doubles(n * DOFS), *stiffness = doubles(n * DOFS);
  double *v[7];
  for (int i = 0; i < 7; i++) v[i] = doubles(n);
  REPEAT(80) TIMED(kernel(n, mass, damping, stiffness, v[0], v[1], v[2], v[3], v[4], v[5], v[6]));
}
#endif
