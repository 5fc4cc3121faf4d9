// A second-order recursive blur: forwards and backwards along each row, then down and up each column.
// Group: image
#ifndef DRIVER
void kernel(int width, int height, const float *in, float *out, float gain, float c1, float c2) {
  for (int y = 0; y < height; y++) {
    float p1 = 0, p2 = 0;
    for (int x = 0; x < width; x++) {
      float p = gain * in[y * width + x] + c1 * p1 + c2 * p2;
      out[y * width + x] = p, p2 = p1, p1 = p;
    }
    p2 = p1;
    for (int x = width - 1; x >= 0; x--) {
      float p = gain * out[y * width + x] + c1 * p1 + c2 * p2;
      out[y * width + x] = p, p2 = p1, p1 = p;
    }
  }
  for (int x = 0; x < width; x++) {
    float p1 = 0, p2 = 0;
    for (int y = 0; y < height; y++) {
      float p = gain * out[y * width + x] + c1 * p1 + c2 * p2;
      out[y * width + x] = p, p2 = p1, p1 = p;
    }
    p2 = p1;
    for (int y = height - 1; y >= 0; y--) {
      float p = gain * out[y * width + x] + c1 * p1 + c2 * p2;
      out[y * width + x] = p, p2 = p1, p1 = p;
    }
  }
}
#else
#define SIZE 1080
#include "driver.h"
void kernel(int width, int height, const float *in, float *out, float gain, float c1, float c2);
static void run(int n) {
  int width = n * 16 / 9;
  float *in = floats(width * n), *out = floats(width * n);
  REPEAT(3) TIMED(kernel(width, n, in, out, 0.25f, 1.0f, -0.25f));
}
#endif
