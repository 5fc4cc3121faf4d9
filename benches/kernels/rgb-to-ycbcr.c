// Converts planar 8-bit RGB to luma and two colour differences, a plane at a time.
// Group: fusion
#include <stdint.h>
#ifndef DRIVER
void kernel(unsigned pixels, const uint8_t *r, const uint8_t *g, const uint8_t *b, uint8_t *y, uint8_t *cb,
            uint8_t *cr) {
  for (unsigned p = 0; p < pixels; p++) y[p] = (77 * r[p] + 150 * g[p] + 29 * b[p]) >> 8;
  for (unsigned p = 0; p < pixels; p++) cb[p] = 128 + ((b[p] - y[p]) * 72 >> 7);
  for (unsigned p = 0; p < pixels; p++) cr[p] = 128 + ((r[p] - y[p]) * 91 >> 7);
}
#else
#define SIZE 12000000
#include "driver.h"
void kernel(unsigned pixels, const uint8_t *r, const uint8_t *g, const uint8_t *b, uint8_t *y, uint8_t *cb,
            uint8_t *cr);
static void run(int n) {
  uint8_t *r = bytes(n), *g = bytes(n), *b = bytes(n), *y = bytes(n), *cb = bytes(n), *cr = bytes(n);
  REPEAT(14) TIMED(kernel(n, r, g, b, y, cb, cr));
}
#endif
