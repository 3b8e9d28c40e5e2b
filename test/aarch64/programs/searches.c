// RUN: python3 -B %root/test/tools/program.py %s -O3 "-O3 -mcpu=neoverse-n1"
/* Loops that the vectoriser gives intrinsics: searches that stop early, and dot products. */
#include <stdio.h>

signed char bytes[256];
int words[256];

__attribute__((noinline)) static int find_byte(signed char wanted) {
  for (int i = 0; i < 256; i++)
    if (bytes[i] == wanted) return i;
  return -1;
}

__attribute__((noinline)) static int find_above(int limit) {
  for (int i = 0; i < 256; i++)
    if (words[i] > limit) return i;
  return -1;
}

__attribute__((noinline)) static int squares(int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += bytes[i] * bytes[i];
  return sum;
}

int main(void) {
  for (int i = 0; i < 256; i++) bytes[i] = (signed char)(i * 38), words[i] = i * i;
  for (int i = 0; i < 256; i += 7) printf("%d %d %d\n", find_byte((signed char)i), find_above(300 * i), squares(i));
}
