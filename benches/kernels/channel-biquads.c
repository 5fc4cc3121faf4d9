// Runs a biquad filter over each channel of interleaved audio, keeping the channels' state in arrays.
// Group: image
#ifndef DRIVER
void kernel(int channels, int frames, const float *in, float *out, float *z1, float *z2, const float k[5]) {
  const float b0 = k[0], b1 = k[1], b2 = k[2], a1 = k[3], a2 = k[4];
  for (int ch = 0; ch < channels; ch++)
    for (int f = 0; f < frames; f++) {
      float x = in[f * channels + ch], y = b0 * x + z1[ch];
      z1[ch] = b1 * x - a1 * y + z2[ch];
      z2[ch] = b2 * x - a2 * y;
      out[f * channels + ch] = y;
    }
}
#else
#define SIZE 4800
#include "driver.h"
void kernel(int channels, int frames, const float *in, float *out, float *z1, float *z2, const float k[5]);
static void run(int n) {
  static const float k[5] = {0.07f, 0.14f, 0.07f, -1.14f, 0.41f};
  int channels = n < 48 ? n : 48;
  float *in = floats(n * channels), *out = floats(n * channels), *z1 = floats(channels), *z2 = floats(channels);
  REPEAT(50) TIMED(kernel(channels, n, in, out, z1, z2, k));
}
#endif
