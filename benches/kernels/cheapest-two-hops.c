// The min-plus square of a table of fares: the cheapest trip between two cities with one change.
// Group: algebra
#ifndef DRIVER
#include <limits.h>
void kernel(int cities, const int *fare, int *cheapest) {
  for (int from = 0; from < cities; from++)
    for (int to = 0; to < cities; to++) {
      int best = INT_MAX;
      for (int via = 0; via < cities; via++) {
        int cost = fare[from * cities + via] + fare[via * cities + to];
        if (cost < best) best = cost;
      }
      cheapest[from * cities + to] = best;
    }
}
#else
#define SIZE 450
#include "driver.h"
void kernel(int cities, const int *fare, int *cheapest);
static void run(int n) {
  int *fare = ints(n * n), *cheapest = ints(n * n);
  TIMED(kernel(n, fare, cheapest));
}
#endif
