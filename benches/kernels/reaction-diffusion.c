// Gray-Scott time steps on global arrays: two Laplacians, then the reactions.
// Group: stencil
#define SIDE 1504
extern float food[SIDE][SIDE], cells[SIDE][SIDE];
#ifndef DRIVER
float food[SIDE][SIDE], cells[SIDE][SIDE];
static float food_flow[SIDE][SIDE], cell_flow[SIDE][SIDE];

void kernel(int steps, int n, float feed, float death) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        food_flow[i][j] = food[i - 1][j] + food[i + 1][j] + food[i][j - 1] + food[i][j + 1] - 4 * food[i][j];
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        cell_flow[i][j] = cells[i - 1][j] + cells[i + 1][j] + cells[i][j - 1] + cells[i][j + 1] - 4 * cells[i][j];
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        float eaten = food[i][j] * cells[i][j] * cells[i][j];
        food[i][j] += 0.16f * food_flow[i][j] - eaten + feed * (1 - food[i][j]);
        cells[i][j] += 0.08f * cell_flow[i][j] + eaten - (feed + death) * cells[i][j];
      }
  }
}
#else
#define SIZE 1500
#define DISJOINT
#include "driver.h"
void kernel(int steps, int n, float feed, float death);
static void run(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) food[i][j] = next_random() % 512 / 1031.0f, cells[i][j] = 0.5f - food[i][j];
  TIMED(kernel(n == SIZE ? 30 : 2, n, 0.035f, 0.06f));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) record(food[i][j]), record(cells[i][j]);
}
#endif
