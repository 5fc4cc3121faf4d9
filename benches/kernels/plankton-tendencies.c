// Growth, grazing and recycling in a plankton model, with the size, the step and the pointers in globals.
// Group: fusion
extern int boxes;
extern double dt, *nutrient, *algae, *grazers, *uptake, *grazing;
#ifndef DRIVER
int boxes;
double dt, *nutrient, *algae, *grazers, *uptake, *grazing;

void kernel(void) {
  int i;
  for (i = 0; i < boxes; i++) uptake[i] = algae[i] * nutrient[i] / (0.5 + nutrient[i]);
  for (i = 0; i < boxes; i++) grazing[i] = 0.4 * algae[i] * grazers[i];
  for (i = 0; i < boxes; i++) algae[i] += dt * (uptake[i] - grazing[i]);
  for (i = 0; i < boxes; i++) nutrient[i] += dt * (0.3 * grazing[i] + 0.1 * grazers[i] - uptake[i]);
  for (i = 0; i < boxes; i++) grazers[i] += dt * (0.7 * grazing[i] - 0.1 * grazers[i]);
}
#else
#define SIZE 2000000
#include "driver.h"
void kernel(void);
static void run(int n) {
  boxes = n, dt = 0.01;
  nutrient = doubles(n), algae = doubles(n), grazers = doubles(n), uptake = doubles(n), grazing = doubles(n);
  REPEAT(7) TIMED(kernel());
}
#endif
