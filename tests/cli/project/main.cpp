#include <stdio.h>

#include "kernel.h"

template <int N> struct Table {
  int values[N];
};

long sum_of_squares(Table<100> &table) {
  for (int i = 0; i < 100; i++) table.values[i] = i;
  long sum = 0;
  for (int value : table.values) sum += value * value;
  return sum;
}

int main() {
  Table<100> table;
  int scaled[45];
  long squares = sum_of_squares(table);
  printf("c %ld\nc++ %ld\n", scale_and_sum(45, table.values, scaled), squares);
}
