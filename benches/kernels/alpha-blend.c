// Blends two small images that are already walked in storage order.
// Group: control
#ifndef DRIVER
void kernel(int height, int width, int pitch, const float *alpha, const float *top, float *bottom) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      bottom[y * pitch + x] += 0.5f * alpha[y * pitch + x] * (top[y * pitch + x] - bottom[y * pitch + x]);
}
#else
#define SIZE 200
#include "driver.h"
void kernel(int height, int width, int pitch, const float *alpha, const float *top, float *bottom);
static void run(int n) {
  int width = n * 8 / 5, pitch = width + 16;
  float *alpha = floats(n * pitch), *top = floats(n * pitch), *bottom = floats(n * pitch);
  TIMED(REPEAT(7000) kernel(n, width, pitch, alpha, top, bottom));
}
#endif
