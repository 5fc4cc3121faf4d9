// Pearson correlations between genes from raw moments, with the bounds and the pointers in globals.
// Group: statistics
extern int genes, samples;
extern float *level, *sum, *spread, *pearson;
#ifndef DRIVER
#include <math.h>
int genes, samples;
float *level, *sum, *spread, *pearson;

void kernel(void) {
  for (int g = 0; g < genes; g++) {
    float squares = 0;
    sum[g] = 0;
    for (int s = 0; s < samples; s++) {
      sum[g] += level[g * samples + s];
      squares += level[g * samples + s] * level[g * samples + s];
    }
    spread[g] = sqrtf(samples * squares - sum[g] * sum[g]);
  }
  for (int g = 0; g < genes; g++)
    for (int h = g + 1; h < genes; h++) {
      float cross = 0;
      for (int s = 0; s < samples; s++) cross += level[g * samples + s] * level[h * samples + s];
      pearson[g * genes + h] = (samples * cross - sum[g] * sum[h]) / (spread[g] * spread[h]);
    }
}
#else
#define SIZE 600
#include "driver.h"
void kernel(void);
static void run(int n) {
  genes = n, samples = n * 2 / 3 + 5;
  level = floats(n * samples), sum = floats(n), spread = floats(n), pearson = floats(n * n);
  TIMED(kernel());
}
#endif
