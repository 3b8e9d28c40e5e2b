// What a caller pays for each instruction by the cheapest calls. It prints the nanoseconds for building, selecting and
// reading, in the round in which their sum is least.
#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier)
#include <stdio.h>
#include <time.h>
#include <weir/host.h>

WEIR_DECLARE_TARGET(aarch64);

enum { INSTRUCTIONS = 2000, ROUNDS = 1000, KINDS = 7, ROOM = 16 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

// A chain of arithmetic, in which each instruction uses the two before it.
static void build(WeirContext *context, const WeirOpcode *opcodes) {
  WeirOpcode copy = weir_opcode(context, "COPY");
  weir_begin(context);
  WeirOperand chain[] = {weir_value(context, weir_scalar(32)), weir_value(context, weir_scalar(32)), {0}};
  weir_append(context, 0, copy, 1, (WeirOperand[]){chain[0], weir_register(context, "w0")}, 2);
  weir_append(context, 0, copy, 1, (WeirOperand[]){chain[1], weir_register(context, "w1")}, 2);
  for (uint32_t index = 0, state = 1; index < INSTRUCTIONS; index++) {
    state = state * 1103515245 + 12345;
    chain[2] = chain[1];
    chain[1] = chain[0];
    chain[0] = weir_value(context, weir_scalar(32));
    weir_append(context, 0, opcodes[(state >> 16) % KINDS], 1, chain, 3);
  }
  weir_append(context, 0, copy, 1, (WeirOperand[]){weir_register(context, "w0"), chain[0]}, 2);
}

// With the class of each value.
static size_t count_operands(const WeirContext *context) {
  WeirPlainOperand operands[ROOM];
  size_t count = 0;
  for (WeirId value = 0, values = weir_value_count(context); value < values; value++)
    count += weir_view_value(context, value).register_class != 0;
  for (const WeirInstruction *at = NULL; (at = weir_next_instruction(context, 0, at)) != NULL;)
    count += weir_read_instruction(context, at, operands, ROOM).operand_count;
  return count;
}

int main(void) {
  static const char *const names[KINDS] = {"G_ADD", "G_XOR", "G_MUL", "G_SUB", "G_AND", "G_LSHR", "G_OR"};
  WeirOpcode opcodes[KINDS];
  WeirContext *context = NULL;
  double best[4] = {0, 0, 0, 1e18};
  if (weir_open(&context, &weir_target_aarch64, NULL, NULL, NULL) != WEIR_OK) return 1;
  weir_trust_input(context, true);
  for (int index = 0; index < KINDS; index++) opcodes[index] = weir_opcode(context, names[index]);
  for (int round = 0; round < ROUNDS; round++) {
    double times[4] = {now()};
    build(context, opcodes);
    weir_run(context, WEIR_INPUT);
    times[1] = now();
    if (weir_run(context, WEIR_SELECTED) != WEIR_OK) return 1;
    times[2] = now();
    if (count_operands(context) < INSTRUCTIONS) return 1;
    times[3] = now();
    bool is_best = times[3] - times[0] < best[3] - best[0];
    for (int index = 0; index < 4 && is_best; index++) best[index] = times[index];
  }
  weir_close(context);
  for (int index = 0; index < 3; index++) printf("%.1f\n", (best[index + 1] - best[index]) / INSTRUCTIONS);
  return 0;
}
