// Driver for one kernel, in C or C++. Compiled with -DDRIVER, a kernel's file defines SIZE and run(n).
//   PROGRAM check   prints a digest for each small size, with and without overlapping arrays
//   PROGRAM time    prints the digest at SIZE, then the kernel's best time in seconds
// A kernel whose arrays may not overlap (restrict, mixed types, Fortran, Rust) defines DISJOINT.
// Results on separate arrays must be finite, since a digest of NaNs would hide a wrong result.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void run(int n);

enum { ARENA_BYTES = 1 << 30, GAP_BYTES = 320, MOST_ARRAYS = 32, PATIENCE_SECONDS = 300 };
enum { APART, SAME_START, ONE_AFTER, THREE_AFTER, ON_LAST_ELEMENT, LAYOUTS };
static unsigned char *arena;
static size_t next_byte, used_bytes;
static int layout;
static uint64_t random_state, digest;
static double seconds;

// The floating-point arrays of this run.
static struct { void *start; size_t count, width; } reals[MOST_ARRAYS];
static int real_count;

static inline void fail(const char *reason) {
  fprintf(stderr, "%s\n", reason);
  exit(1);
}

static inline uint32_t next_random(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return random_state >> 33;
}

static inline void *reserve(size_t count, size_t width) {
  size_t start = (next_byte + width - 1) / width * width, end = start + count * width;
  if (end + GAP_BYTES > ARENA_BYTES) fail("the arrays outgrow the arena");
  size_t next[LAYOUTS] = {(end + GAP_BYTES) / 64 * 64, start, start + width, start + 3 * width,
                          count ? end - width : end};
  next_byte = next[layout];
  if (end + GAP_BYTES > used_bytes) used_bytes = end + GAP_BYTES;
  return arena + start;
}

static inline void watch(void *start, size_t count, size_t width) {
  if (real_count == MOST_ARRAYS) fail("too many arrays");
  reals[real_count].start = start, reals[real_count].count = count, reals[real_count++].width = width;
}

// Real numbers lie between 0.5 and 1.5.
#define ARRAY_OF(name, type, is_real, value)             \
  static inline type *name(size_t count) {               \
    type *array = (type *)reserve(count, sizeof(type));  \
    for (size_t i = 0; i < count; i++) array[i] = value; \
    if (is_real) watch(array, count, sizeof(type));      \
    return array;                                        \
  }
ARRAY_OF(doubles, double, 1, 0.5 + next_random() % 1024 / 1031.0)
ARRAY_OF(floats, float, 1, 0.5f + next_random() % 1024 / 1031.0f)
ARRAY_OF(ints, int32_t, 0, next_random() % 1000)
ARRAY_OF(bytes, uint8_t, 0, next_random())

// A symmetric, diagonally dominant matrix: safe to factorise and to solve with.
static inline double *dominant_matrix(size_t n, size_t stride) {
  double *a = doubles(n * stride);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < i; j++) a[j * stride + i] = a[i * stride + j];
    a[i * stride + i] += 2 * n;
  }
  return a;
}

static inline void add_to_digest(const void *data, size_t size) {
  for (size_t i = 0; i < size; i += 8) {
    uint64_t word = 0;
    memcpy(&word, (const unsigned char *)data + i, size - i < 8 ? size - i : 8);
    digest = (digest ^ word) * 1099511628211u;
    digest ^= digest >> 29;
  }
}

// Overlapping arrays may well overflow. The sign and payload of a NaN are the compiler's to choose.
static inline double settled(double value) {
  if (layout == APART && !isfinite(value)) fail("a result is not finite");
  return isnan(value) ? NAN : value;
}

// Adds a result that lives outside the arena to the digest.
static inline void record(double value) {
  value = settled(value);
  add_to_digest(&value, sizeof value);
}

// Processor time, which leaves out the turns of other programs.
static inline double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}
#define TIMED(...) do { double timed_from = now(); __VA_ARGS__; seconds += now() - timed_from; } while (0)
#define REPEAT(times) for (int repeat = 0; repeat < (n == SIZE ? (times) : 1); repeat++)

static void run_once(int n) {
  memset(arena, 0, used_bytes);
  next_byte = used_bytes = digest = real_count = 0, seconds = 0, random_state = 1;
  run(n);
  for (int r = 0; r < real_count; r++) {
    double *wide = (double *)reals[r].start;
    float *narrow = (float *)reals[r].start;
    for (size_t i = 0; i < reals[r].count; i++)
      if (reals[r].width == sizeof *wide) wide[i] = settled(wide[i]);
      else narrow[i] = settled(narrow[i]);
  }
  add_to_digest(arena, used_bytes);
}

static void time_full_size(void) {
  double best = INFINITY, start = now();
  for (int round = 0; round < 2 || (round < 5 && now() - start < 0.2); round++) {
    run_once(SIZE);
    if (seconds < best) best = seconds;
  }
  printf("%016llx\n%.6f\n", (unsigned long long)digest, best);
}

static void check_small_sizes(void) {
  static const int sizes[] = {0, 1, 2, 3, 4, 5, 8, 13, 33, 70, 131};
  for (size_t s = 0; s < sizeof sizes / sizeof *sizes && sizes[s] < SIZE; s++)
    for (layout = APART; layout < LAYOUTS; layout++) {
#ifdef DISJOINT
      if (layout != APART) continue;
#endif
      run_once(sizes[s]);
      printf("n=%d layout=%d %016llx\n", sizes[s], layout, (unsigned long long)digest);
    }
}

int main(int argc, char **argv) {
  alarm(PATIENCE_SECONDS); // a miscompiled loop may never end
  arena = (unsigned char *)(((uintptr_t)calloc(ARENA_BYTES + 64, 1) + 63) / 64 * 64);
  if (argc == 2 && !strcmp(argv[1], "time")) time_full_size();
  else if (argc == 2 && !strcmp(argv[1], "check")) check_small_sizes();
  else fail("give one argument: check or time");
}
