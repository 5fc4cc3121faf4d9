// The energy in each band of a spectrogram held as a slice of fixed-size frames.
// Group: rust
#define SIZE 5000
#define DISJOINT
#include "driver.h"
void kernel(size_t count, const float *frames, float *energy);
static void run(int n) {
  float *frames = floats(n * 257), *energy = floats(257);
  REPEAT(70) TIMED(kernel(n, frames, energy));
}
