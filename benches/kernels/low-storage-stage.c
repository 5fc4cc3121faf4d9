// A stage of a low-storage Runge-Kutta method, written with moving pointers.
// Group: fusion
#include <stddef.h>
#ifndef DRIVER
void kernel(size_t n, double a, double b, double dt, const double *slope, double *change, double *state) {
  double *c, *s, *const end = change + n;
  for (c = change; c != end; c++) *c *= a;
  for (c = change; c != end;) *c++ += dt * *slope++;
  for (c = change, s = state; n > 0; n--) *s++ += b * *c++;
}
#else
#define SIZE 3000000
#include "driver.h"
void kernel(size_t n, double a, double b, double dt, const double *slope, double *change, double *state);
static void run(int n) {
  double *slope = doubles(n), *change = doubles(n), *state = doubles(n);
  REPEAT(12) TIMED(kernel(n, -0.55, 0.93, 0.01, slope, change, state));
}
#endif
