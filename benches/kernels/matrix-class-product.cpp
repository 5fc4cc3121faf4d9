// A matrix product through a small class that wraps a std::vector.
// Group: c++
#include <vector>
struct Matrix {
  std::size_t rows, cols;
  std::vector<double> cells;
  double &operator()(std::size_t r, std::size_t c) { return cells[r * cols + c]; }
  double operator()(std::size_t r, std::size_t c) const { return cells[r * cols + c]; }
};
#ifndef DRIVER
void kernel(const Matrix &a, const Matrix &b, Matrix &c) {
  for (std::size_t i = 0; i < a.rows; ++i)
    for (std::size_t j = 0; j < b.cols; ++j)
      for (std::size_t k = 0; k < a.cols; ++k) c(i, j) += a(i, k) * b(k, j);
}
#else
#define SIZE 420
#define DISJOINT
#include "driver.h"
void kernel(const Matrix &a, const Matrix &b, Matrix &c);
static void run(int n) {
  auto random = [](std::size_t rows, std::size_t cols) {
    const double *values = doubles(rows * cols);
    return Matrix{rows, cols, {values, values + rows * cols}};
  };
  Matrix a = random(n, n + 3), b = random(n + 3, n + 1), c = random(n, n + 1);
  TIMED(kernel(a, b, c));
  for (double cell : c.cells) record(cell);
}
#endif
