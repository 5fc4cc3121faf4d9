// Advances a distribution through a Markov chain, p' = p T, with int counters over std::span.
// Group: c++
#include <span>
#ifndef DRIVER
void kernel(std::span<const double> transition, std::span<const double> now, std::span<double> next) {
  const int states = static_cast<int>(now.size());
  for (int to = 0; to < states; ++to) {
    next[to] = 0;
    for (int from = 0; from < states; ++from) next[to] += now[from] * transition[from * states + to];
  }
}
#else
#define SIZE 1000
#include "driver.h"
void kernel(std::span<const double> transition, std::span<const double> now, std::span<double> next);
static void run(int n) {
  std::span transition(doubles(n * n), n * n), present(doubles(n), n), next(doubles(n), n);
  REPEAT(50) TIMED(kernel(transition, present, next));
}
#endif
