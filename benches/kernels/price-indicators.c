// Two moving averages of a price, their difference and its signal line, and the worst drawdown.
// Group: fusion
#ifndef DRIVER
double kernel(int ticks, const double *price, double *fast, double *slow, double *gap, double *signal) {
  if (ticks < 1) return 0;
  fast[0] = price[0];
  for (int t = 1; t < ticks; t++) fast[t] = fast[t - 1] + 2.0 / 13 * (price[t] - fast[t - 1]);
  slow[0] = price[0];
  for (int t = 1; t < ticks; t++) slow[t] = slow[t - 1] + 2.0 / 27 * (price[t] - slow[t - 1]);
  for (int t = 0; t < ticks; t++) gap[t] = fast[t] - slow[t];
  signal[0] = gap[0];
  for (int t = 1; t < ticks; t++) signal[t] = signal[t - 1] + 0.2 * (gap[t] - signal[t - 1]);
  double peak = price[0], worst = 0;
  for (int t = 1; t < ticks; t++) {
    if (price[t] > peak) peak = price[t];
    if (peak - price[t] > worst) worst = peak - price[t];
  }
  return worst;
}
#else
#define SIZE 500000
#include "driver.h"
double kernel(int ticks, const double *price, double *fast, double *slow, double *gap, double *signal);
static void run(int n) {
  double *price = doubles(n), *fast = doubles(n), *slow = doubles(n), *gap = doubles(n), *signal = doubles(n);
  REPEAT(16) TIMED(record(kernel(n, price, fast, slow, gap, signal)));
}
#endif
