// One step of the Adam optimiser, a loop for each line of the formula, with the state in a struct.
// Group: fusion
#include <stddef.h>
struct adam { size_t count; float *weight, *gradient, *first, *second; };
#ifndef DRIVER
#include <math.h>
void kernel(struct adam *s, float rate, float decay) {
  for (size_t i = 0; i < s->count; i++) s->gradient[i] += decay * s->weight[i];
  for (size_t i = 0; i < s->count; i++) s->first[i] = 0.9f * s->first[i] + 0.1f * s->gradient[i];
  for (size_t i = 0; i < s->count; i++) s->second[i] = 0.999f * s->second[i] + 0.001f * s->gradient[i] * s->gradient[i];
  for (size_t i = 0; i < s->count; i++) s->weight[i] -= rate * s->first[i] / (sqrtf(s->second[i]) + 1e-8f);
}
#else
#define SIZE 5000000
#include "driver.h"
void kernel(struct adam *s, float rate, float decay);
static void run(int n) {
  struct adam s = {n};
  s.weight = floats(n), s.gradient = floats(n), s.first = floats(n), s.second = floats(n);
  REPEAT(4) TIMED(kernel(&s, 0.001f, 0.01f));
}
#endif
