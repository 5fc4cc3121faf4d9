// Chains four transfer matrices from the left, in a static function on fixed-size arrays that may all overlap.
// Group: algebra
#define PORTS 310
typedef double Matrix[PORTS][PORTS];
#ifndef DRIVER
static void chain(int ports, Matrix t1, Matrix t2, Matrix t3, Matrix t4, Matrix two, Matrix three, Matrix all) {
  int in, out, via;
  for (out = 0; out < ports; out++)
    for (in = 0; in < ports; in++)
      for (two[out][in] = 0, via = 0; via < ports; via++) two[out][in] += t2[out][via] * t1[via][in];
  for (out = 0; out < ports; out++)
    for (in = 0; in < ports; in++)
      for (three[out][in] = 0, via = 0; via < ports; via++) three[out][in] += t3[out][via] * two[via][in];
  for (out = 0; out < ports; out++)
    for (in = 0; in < ports; in++)
      for (all[out][in] = 0, via = 0; via < ports; via++) all[out][in] += t4[out][via] * three[via][in];
}

void kernel(int ports, void *m[7]) {
  chain(ports, m[0], m[1], m[2], m[3], m[4], m[5], m[6]);
}
#else
#define SIZE 300
#include "driver.h"
void kernel(int ports, void *m[7]);
static void run(int n) {
  void *m[7];
  for (int i = 0; i < 7; i++) m[i] = doubles(n * PORTS);
  TIMED(kernel(n, m));
}
#endif
