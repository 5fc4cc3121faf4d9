// Multiplies two polynomials, adding each product of terms to its power.
// Group: algebra
#ifndef DRIVER
void kernel(int terms, const double *left, const double *right, double *product) {
  for (int i = 0; i < terms; i++)
    for (int j = 0; j < terms; j++) product[i + j] += left[i] * right[j];
}
#else
#define SIZE 6000
#include "driver.h"
void kernel(int terms, const double *left, const double *right, double *product);
static void run(int n) {
  double *left = doubles(n), *right = doubles(n), *product = doubles(2 * n);
  TIMED(REPEAT(10) kernel(n, left, right, product));
}
#endif
