// Prints the same when it is interpreted as when it is compiled.
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int32_t four __attribute__((vector_size(16)));
struct fields { unsigned low : 3; int middle : 9; unsigned high : 20; };
struct wide { long a, b, c; double d; };

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void goodbye(void) { puts("goodbye"); }
__attribute__((constructor)) static void hello(void) { puts("hello"); }
__attribute__((noinline)) static long total(struct wide w) { return w.a += w.b + w.c; }

static double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count--) total += va_arg(list, int), total *= va_arg(list, double);
  va_end(list);
  return total;
}

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vfprintf(stdout, format, list);
  va_end(list);
}

static void formats(void) {
  printf("[%5d|%-5d|%05d|%+d|% d|%.3d|%.0d|%*d]\n", 42, 42, -42, 42, 42, 7, 0, -4, 1);
  printf("[%#x|%X|%#o|%lu|%lld|%hhd|%zu|%c|%%]\n", 255, 255, 8, -1ul, -1ll, 300, sizeof(long), 'x');
  printf("[%8.2s|%-4s|%p]\n", "abc", "a", (void *)0);
  double values[] = {0, -0.0, 0.5, 2.5, 1e-5, 123456.5, 1e15, 1.0 / 3, INFINITY, 5e-324};
  for (int i = 0; i < 10; i++)
    printf("%f %.0f %10.2e %G %#.3g %08.1f %a %.2a\n", values[i], values[i], values[i], values[i], values[i],
           values[i], values[i], values[i]);
  char text[6];
  printf("%d %s\n", snprintf(text, sizeof text, "%d", 12345678), text);
  say("%s %d %.1f %ld\n", "list", 1, 2.0, 3l);
}

static void strings(int count) {
  char text[32];
  strcat(strcpy(text, "loop "), "nest");
  memmove(text + 1, text, 10);
  char *copy = realloc(strdup(text), 1000), *end;
  printf("%s %zu %s %s %d\n", copy, strlen(copy), strrchr(copy, 'o'), strstr(copy, "ne"), strcmp(copy, "m") < 0);
  printf("%ld ", strtol(" -0x1fz", &end, 0));
  printf("%s %d\n", end, atoi("12") * count);
  free(copy);
  int numbers[600];
  srand(7);
  for (int i = 0; i < 600; i++) numbers[i] = rand() % 1000;
  memmove(numbers + 3, numbers, 500 * sizeof(int));
  qsort(numbers, 600, sizeof(int), ascending);
  printf("%d %d %d\n", numbers[0], numbers[300], numbers[599]);
}

static void numbers(int one) {
  unsigned __int128 big = (unsigned __int128)(-one * 3ul) * 0x123456789abcdefull / 7;
  long product;
  printf("%lx %lx %d\n", (long)(big >> 64), (long)big, __builtin_mul_overflow(1l << 62, one * 2l, &product));
  printf("%.10Lf %.12f %f %f\n", sqrtl(2.0L * one) / 3, pow(one + 0.5, 2.5), fmod(7.5, one * 2), atan2f(one, 2));
  printf("%d %d %ld %f\n", __builtin_popcount(one * 77), (int)(-2.7f * one), lround(2.5 * one), sum(2, 1, 2.0, 3, 4.0));
  struct fields f;
  f.middle = -5 * one, f.low = 9 * one;
  struct wide w = {one, 2, 3, 4};
  four v = {1, 2, 3, one}, u = __builtin_shufflevector(v * v, v, 7, 2, 1, 0) << (v > 1 & 1);
  printf("%d %u %ld ", f.middle, f.low, total(w));
  printf("%ld %d %d\n", w.a, u[one], u[3]);
  int row[one + 3], tickets = 0;
  for (int i = 0; i < one + 3; i++) row[i] = __atomic_fetch_add(&tickets, i, __ATOMIC_SEQ_CST);
  static void *const labels[] = {&&even, &&odd};
  goto *labels[row[3] % 2];
even:
  puts("even");
odd:
  puts("odd");
}

int main(int argc, char **argv) {
  atexit(goodbye);
  formats();
  strings(argc);
  numbers(argc);
  return argv[argc] ? 1 : 7;
}
