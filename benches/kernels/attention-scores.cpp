// Scaled dot products of queries with the keys that precede them, over sub-spans.
// Group: c++
#include <span>
#ifndef DRIVER
#include <numeric>
void kernel(std::span<const float> queries, std::span<const float> keys, std::size_t tokens, std::size_t width,
            float scale, std::span<float> scores) {
  for (std::size_t q = 0; q < tokens; ++q) {
    auto query = queries.subspan(q * width, width);
    for (std::size_t k = 0; k <= q; ++k) {
      auto key = keys.subspan(k * width, width);
      scores[q * tokens + k] = scale * std::inner_product(query.begin(), query.end(), key.begin(), 0.0f);
    }
  }
}
#else
#define SIZE 500
#include "driver.h"
void kernel(std::span<const float> queries, std::span<const float> keys, std::size_t tokens, std::size_t width,
            float scale, std::span<float> scores);
static void run(int n) {
  std::size_t width = n / 3, cells = n * width;
  std::span queries(floats(cells), cells), keys(floats(cells), cells), scores(floats(n * n), n * n);
  REPEAT(4) TIMED(kernel(queries, keys, n, width, 0.08f, scores));
}
#endif
