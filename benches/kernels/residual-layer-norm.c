// Adds a residual to each token's activations and normalises them, through pointers to the rows.
// Group: fusion
#ifndef DRIVER
#include <math.h>
void kernel(int tokens, int width, float *restrict x, const float *restrict residual, const float *restrict gain,
            float *restrict out) {
  for (int t = 0; t < tokens; t++) {
    float *row = x + t * width, *result = out + t * width, sum = 0, squares = 0;
    for (int c = 0; c < width; c++) row[c] += residual[t * width + c];
    for (int c = 0; c < width; c++) sum += row[c];
    for (int c = 0; c < width; c++) squares += row[c] * row[c];
    float mean = sum / width, scale = 1 / sqrtf(squares / width - mean * mean + 1e-3f);
    for (int c = 0; c < width; c++) result[c] = (row[c] - mean) * scale;
    for (int c = 0; c < width; c++) result[c] *= gain[c];
  }
}
#else
#define SIZE 2000
#define DISJOINT
#include "driver.h"
void kernel(int tokens, int width, float *restrict x, const float *restrict residual, const float *restrict gain,
            float *restrict out);
static void run(int n) {
  int width = n < 768 ? n : 768;
  float *x = floats(n * width), *residual = floats(n * width), *gain = floats(width), *out = floats(n * width);
  REPEAT(20) TIMED(kernel(n, width, x, residual, gain, out));
}
#endif
