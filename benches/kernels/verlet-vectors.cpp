// A velocity Verlet step of independent springs, held in a struct of std::vectors.
// Group: fusion
#include <vector>
struct Springs { std::vector<double> position, velocity, force, stiffness; };
#ifndef DRIVER
void kernel(Springs &s, double dt) {
  for (std::size_t i = 0; i < s.velocity.size(); ++i) s.velocity[i] += 0.5 * dt * s.force[i];
  for (std::size_t i = 0; i < s.position.size(); ++i) s.position[i] += dt * s.velocity[i];
  for (std::size_t i = 0; i < s.force.size(); ++i) s.force[i] = -s.stiffness[i] * s.position[i];
  for (std::size_t i = 0; i < s.velocity.size(); ++i) s.velocity[i] += 0.5 * dt * s.force[i];
}
#else
#define SIZE 2500000
#define DISJOINT
#include "driver.h"
void kernel(Springs &s, double dt);
static void run(int n) {
  const double *values = doubles(n + 3);
  auto from = [&](int first) { return std::vector(values + first, values + first + n); };
  Springs s{from(0), from(1), from(2), from(3)};
  REPEAT(8) TIMED(kernel(s, 0.01));
  for (int i = 0; i < n; i++) record(s.position[i]), record(s.velocity[i]), record(s.force[i]);
}
#endif
