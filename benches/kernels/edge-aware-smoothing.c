// The vertical half of an edge-preserving recursive filter, in place, on images described by structs.
// Group: image
typedef struct { int width, height, pitch; float *pixel; } Image;
#ifndef DRIVER
void kernel(Image *im, const Image *weight) {
  for (int x = 0; x < im->width; x++) {
    for (int y = 1; y < im->height; y++) {
      float *here = &im->pixel[y * im->pitch + x];
      *here += 0.6f * weight->pixel[y * weight->pitch + x] * (here[-im->pitch] - *here);
    }
    for (int y = im->height - 2; y >= 0; y--) {
      float *here = &im->pixel[y * im->pitch + x];
      *here += 0.6f * weight->pixel[(y + 1) * weight->pitch + x] * (here[im->pitch] - *here);
    }
  }
}
#else
#define SIZE 900
#include "driver.h"
void kernel(Image *im, const Image *weight);
static void run(int n) {
  int width = n * 4 / 3;
  Image im = {width, n, width + 4, floats((width + 4) * n)}, weight = {width, n, width, floats(width * n)};
  REPEAT(8) TIMED(kernel(&im, &weight));
}
#endif
