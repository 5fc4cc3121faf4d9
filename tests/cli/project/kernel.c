#include "kernel.h"

long scale_and_sum(int n, const int *in, int *scaled) {
  for (int i = 0; i < n; i++) scaled[i] = 3 * in[i];
  long sum = 0;
  for (int i = 0; i < n; i++) sum += scaled[i];
  return sum;
}
