// What MIR text cannot carry: exceptions with values that live across them, variadic calls, and a protected frame.
#include <cstdarg>
#include <cstdio>
#include <cstring>

struct Guard {
  int *count;
  ~Guard() { ++*count; }
};

__attribute__((noinline)) static long halve(long number) {
  if (number % 2) throw number;
  return number / 2;
}

__attribute__((noinline)) static double total(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  double sum = 0;
  for (int index = 0; index < count; index++) sum += index % 2 ? va_arg(arguments, double) : va_arg(arguments, int);
  va_end(arguments);
  return sum;
}

__attribute__((noinline)) static int steps(long number, bool is_odd, __int128 wide) {
  int stage = 0, unwound = 0;
  try {
    Guard guard = {&unwound};
    stage = 1;
    number = halve(number);
    stage = 2;
    wide *= number;
    is_odd = !is_odd;
    number = halve(number);
    stage = 3;
  } catch (long odd) {
    return static_cast<int>(1000 * stage + 100 * unwound + 10 * is_odd + odd + (wide >> 70));
  }
  return stage;
}

int main(int count, char **) {
  char line[64];
  __int128 wide = static_cast<__int128>(count) << 70;
  std::snprintf(line, sizeof line, "%d %d %d", steps(count + 2, true, wide), steps(count + 5, true, wide),
                steps(count + 7, true, wide));
  std::printf(
      "%s %zu %.1f\n", line, std::strlen(line),
      total(12, 1, 0.5, 2, 0.5, 3, 0.5, 4, 0.5, 5, 0.5, 6, 0.5) + total(10, 1, 1.0, 1, 1.0, 1, 1.0, 1, 1.0, 1, 1.0));
}
