// The weighted mean of each column of a table held as a vector of vectors.
// Group: c++
#include <vector>
using Row = std::vector<double>;
#ifndef DRIVER
void kernel(const std::vector<Row> &table, const Row &weight, Row &mean) {
  for (std::size_t col = 0; col < mean.size(); ++col) {
    double sum = 0;
    for (std::size_t row = 0; row < table.size(); ++row) sum += weight[row] * table[row][col];
    mean[col] = sum / table.size();
  }
}
#else
#define SIZE 2000
#define DISJOINT
#include "driver.h"
void kernel(const std::vector<Row> &table, const Row &weight, Row &mean);
static void run(int n) {
  const double *values = doubles(2 * n);
  std::vector<Row> table;
  for (int row = 0; row < n; row++) table.emplace_back(values + row, values + row + n / 2);
  Row weight(values, values + n), mean(n / 2);
  REPEAT(25) TIMED(kernel(table, weight, mean));
  for (double value : mean) record(value);
}
#endif
