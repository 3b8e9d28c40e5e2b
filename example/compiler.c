// The back end of a compiler for Rill, in small: it builds a shader in generic instructions, has weir select Rill's,
// and prints them. A real one would go on to allocate registers and encode.
#include <inttypes.h>
#include <stdio.h>
#include <weir/weir.h>

WEIR_DECLARE_TARGET(rill);

// Appends an instruction with one result to the entry block. Its operands start with a place for that result.
static WeirOperand compute(WeirContext *context, const char *opcode, uint32_t bits, WeirOperand *operands,
                           size_t count) {
  operands[0] = weir_value(context, weir_scalar(bits));
  weir_append(context, 0, weir_opcode(context, opcode), 1, operands, count);
  return operands[0];
}

// The calling convention is the compiler's own: it copies arguments from registers, and results to them.
static WeirOperand argument(WeirContext *context, const char *name) {
  return compute(context, "COPY", 32, (WeirOperand[]){{0}, weir_register(context, name)}, 2);
}

static void give_back(WeirContext *context, WeirOperand value) {
  WeirOperand v0 = weir_register(context, "v0");
  weir_append(context, 0, weir_opcode(context, "COPY"), 1, (WeirOperand[]){v0, value}, 2);
  weir_append(context, 0, weir_opcode(context, "RETURN"), 0, (WeirOperand[]){weir_implicit(v0, false)}, 1);
}

// shade(texture, u, row, limit) = min(sample(texture, u, row), limit). Each lane has its own texture and u.
static void build_shader(WeirContext *context) {
  weir_begin(context);
  WeirOperand texture = argument(context, "v0"), u = argument(context, "v1");
  WeirOperand row = argument(context, "s0"), limit = argument(context, "s1");
  WeirOperand texel = compute(context, "@rill.sample", 32, (WeirOperand[]){{0}, texture, u, row}, 4);
  WeirOperand below = weir_number(context, WEIR_ULT);
  WeirOperand fits = compute(context, "G_ICMP", 1, (WeirOperand[]){{0}, below, texel, limit}, 4);
  give_back(context, compute(context, "G_SELECT", 32, (WeirOperand[]){{0}, fits, texel, limit}, 4));
}

static void print_operand(WeirOperandView operand) {
  if (operand.kind == WEIR_VALUE) {
    printf("%%%" PRId64, operand.number);
    if (operand.subregister) printf(".%s", operand.subregister);
    if (operand.is_written) printf(":%s", operand.name);
  } else if (operand.kind == WEIR_LABEL) {
    printf("block%" PRId64, operand.number);
  } else if (operand.kind == WEIR_NUMBER) {
    printf("%" PRId64, operand.number);
  } else {
    printf("%s", operand.name);  // Rill's other operands are registers and sub-registers
  }
}

static void print_instruction(const WeirContext *context, const WeirInstruction *instruction) {
  WeirInstructionView view = weir_view_instruction(context, instruction);
  printf("  %s", view.name);
  const char *separator = " ";
  for (size_t index = 0; index < view.operand_count; index++) {
    WeirOperandView operand = weir_view_operand(context, instruction, index);
    if (operand.is_implicit) continue;
    printf("%s", separator);
    print_operand(operand);
    separator = ", ";
  }
  printf("\n");
}

static void print_function(const WeirContext *context) {
  for (WeirBlock block = WEIR_NO_BLOCK; (block = weir_next_block(context, block)) != WEIR_NO_BLOCK;) {
    printf("block%" PRIu32 ":\n", block);
    for (const WeirInstruction *at = NULL; (at = weir_next_instruction(context, block, at)) != NULL;)
      print_instruction(context, at);
  }
}

int main(void) {
  WeirContext *context = NULL;
  WeirStatus status = weir_open(&context, &weir_target_rill, NULL, NULL, NULL);
  if (status != WEIR_OK) {
    (void)fprintf(stderr, "error: %s\n", weir_status_text(status));
    return 1;
  }

  // A mistake while building is remembered, so this is the only status to look at.
  build_shader(context);
  status = weir_run(context, WEIR_SELECTED);
  if (status == WEIR_OK) {
    print_function(context);
  } else {
    (void)fprintf(stderr, "error: %s\n", weir_diagnostic(context).message);
  }
  weir_close(context);
  return status != WEIR_OK;
}
