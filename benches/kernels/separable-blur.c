// A separable blur of run-time radius: along the rows into a buffer, then down the columns.
// Group: image
#ifndef DRIVER
void kernel(int h, int w, int radius, const float *tap, const float src[h][w], float mid[h][w], float dst[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = radius; x < w - radius; x++) {
      float acc = 0;
      for (int d = -radius; d <= radius; d++) acc += tap[d + radius] * src[y][x + d];
      mid[y][x] = acc;
    }
  for (int y = radius; y < h - radius; y++)
    for (int x = radius; x < w - radius; x++) {
      float acc = 0;
      for (int d = -radius; d <= radius; d++) acc += tap[d + radius] * mid[y + d][x];
      dst[y][x] = acc;
    }
}
#else
#define SIZE 720
#include "driver.h"
void kernel(int h, int w, int radius, const float *tap, const float src[h][w], float mid[h][w], float dst[h][w]);
static void run(int n) {
  int w = n * 5 / 3, radius = n < 28 ? n / 4 : 7;
  void *tap = floats(2 * radius + 1), *src = floats(n * w), *mid = floats(n * w), *dst = floats(n * w);
  REPEAT(5) TIMED(kernel(n, w, radius, tap, src, mid, dst));
}
#endif
