// Calibrates a detector's counts with a chain of standard algorithms over std::span, and totals them.
// Group: fusion
#include <span>
#ifndef DRIVER
#include <algorithm>
#include <functional>
#include <numeric>
double kernel(std::span<const double> raw, std::span<const double> dark, std::span<const double> gain,
              std::span<double> out) {
  std::transform(raw.begin(), raw.end(), dark.begin(), out.begin(), std::minus{});
  std::transform(out.begin(), out.end(), gain.begin(), out.begin(), std::multiplies{});
  for (double &count : out) count = std::max(count, 0.0);
  return std::accumulate(out.begin(), out.end(), 0.0);
}
#else
#define SIZE 4000000
#include "driver.h"
double kernel(std::span<const double> raw, std::span<const double> dark, std::span<const double> gain,
              std::span<double> out);
static void run(int n) {
  std::span raw(doubles(n), n), dark(doubles(n), n), gain(doubles(n), n), out(doubles(n), n);
  REPEAT(6) TIMED(record(kernel(raw, dark, gain, out)));
}
#endif
