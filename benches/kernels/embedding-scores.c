// The dot product of a query with each row of a table, through chunks_exact, zip and sum.
// Group: rust
#define SIZE 3000
#define DISJOINT
#include "driver.h"
void kernel(size_t rows, size_t width, const float *table, const float *query, float *scores);
static void run(int n) {
  int width = n < 384 ? n + 1 : 384;
  float *table = floats(n * width), *query = floats(width), *scores = floats(n);
  REPEAT(90) TIMED(kernel(n, width, table, query, scores));
}
