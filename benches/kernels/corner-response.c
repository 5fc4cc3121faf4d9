// Gradients of an image, their products, then a corner score from sums over two by two pixels.
// Group: fusion
#ifndef DRIVER
void kernel(int h, int w, const float im[h][w], float gx[h][w], float gy[h][w], float xx[h][w], float xy[h][w],
            float yy[h][w], float score[h][w]) {
  for (int y = 0; y < h - 1; y++)
    for (int x = 0; x < w - 1; x++) {
      gx[y][x] = im[y][x + 1] - im[y][x];
      gy[y][x] = im[y + 1][x] - im[y][x];
    }
  for (int y = 0; y < h - 1; y++)
    for (int x = 0; x < w - 1; x++) {
      xx[y][x] = gx[y][x] * gx[y][x];
      xy[y][x] = gx[y][x] * gy[y][x];
      yy[y][x] = gy[y][x] * gy[y][x];
    }
  for (int y = 0; y < h - 2; y++)
    for (int x = 0; x < w - 2; x++) {
      float a = xx[y][x] + xx[y][x + 1] + xx[y + 1][x] + xx[y + 1][x + 1];
      float b = xy[y][x] + xy[y][x + 1] + xy[y + 1][x] + xy[y + 1][x + 1];
      float c = yy[y][x] + yy[y][x + 1] + yy[y + 1][x] + yy[y + 1][x + 1];
      score[y][x] = a * c - b * b - 0.04f * (a + c) * (a + c);
    }
}
#else
#define SIZE 1500
#include "driver.h"
void kernel(int h, int w, const float im[h][w], float gx[h][w], float gy[h][w], float xx[h][w], float xy[h][w],
            float yy[h][w], float score[h][w]);
static void run(int n) {
  int w = n * 4 / 3;
  void *plane[7];
  for (int i = 0; i < 7; i++) plane[i] = floats(n * w);
  REPEAT(8) TIMED(kernel(n, w, plane[0], plane[1], plane[2], plane[3], plane[4], plane[5], plane[6]));
}
#endif
