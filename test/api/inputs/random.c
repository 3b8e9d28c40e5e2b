// random TARGET SEED STAGE: builds a seeded function through the public interface, and prints it at that stage.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weir/host.h>
#include <weir/print.h>

WEIR_DECLARE_TARGET(amdgpu);
WEIR_DECLARE_TARGET(aarch64);

enum { STEPS = 40, POOL = 6 };

#define OPERANDS(...) \
  (const WeirOperand[]){__VA_ARGS__}, sizeof((const WeirOperand[]){__VA_ARGS__}) / sizeof(WeirOperand)
#define APPEND(name, results, ...) \
  weir_append(maker->context, maker->block, weir_opcode(maker->context, name), results, OPERANDS(__VA_ARGS__))

typedef struct Maker {
  WeirContext *context;
  WeirBlock block;
  bool is_gpu;
  uint32_t state;
  WeirOperand words[POOL], uniform, pointer;
} Maker;

static uint32_t below(Maker *maker, uint32_t limit) {
  maker->state = maker->state * 1103515245 + 12345;
  return (maker->state >> 16) % limit;
}

static WeirOperand any_word(Maker *maker) { return maker->words[below(maker, POOL)]; }

static WeirOperand unary(Maker *maker, const char *name, WeirType type, WeirOperand input) {
  WeirOperand result = weir_value(maker->context, type);
  APPEND(name, 1, result, input);
  return result;
}

static WeirOperand arithmetic(Maker *maker) {
  static const char *const names[] = {"G_ADD", "G_SUB", "G_MUL", "G_XOR", "G_UMIN", "G_SADDSAT", "G_UMULH"};
  WeirType type = weir_scalar(48 + 16 * below(maker, 2));
  WeirOperand first = unary(maker, "G_SEXT", type, any_word(maker)), result = weir_value(maker->context, type);
  WeirOperand second = below(maker, 2)
                           ? unary(maker, "G_ZEXT", type, any_word(maker))
                           : unary(maker, "G_CONSTANT", type, weir_number(maker->context, below(maker, 5000)));
  APPEND(names[below(maker, sizeof names / sizeof *names)], 1, result, first, second);
  return unary(maker, "G_TRUNC", weir_scalar(32), result);
}

static WeirOperand load_from_global(Maker *maker) {
  uint32_t space = maker->is_gpu;
  WeirSymbol global = {"a \"table\"", 64, 4, below(maker, 2) ? WEIR_SYMBOL_LOCAL : WEIR_SYMBOL_DECLARED, 0};
  WeirOperand address = unary(maker, "G_GLOBAL_VALUE", weir_pointer(space, 64), weir_symbol(maker->context, &global));
  WeirOperand result = weir_value(maker->context, weir_scalar(32));
  WeirAccess access = {weir_scalar(32), space, 4, WEIR_MEMORY_LOAD, below(maker, 2) ? 4 : 0};
  weir_set_accesses(maker->context, APPEND("G_LOAD", 1, result, address), &access, 1);
  return result;
}

static WeirOperand branch_around(Maker *maker) {
  WeirBlock first = maker->block, taken = weir_add_block(maker->context), join = weir_add_block(maker->context);
  WeirOperand is_small = weir_value(maker->context, weir_scalar(1)),
              result = weir_value(maker->context, weir_scalar(32));
  WeirOperand limit = unary(maker, "G_CONSTANT", weir_scalar(32), weir_number(maker->context, 1 << 30));
  APPEND("G_ICMP", 1, is_small, weir_number(maker->context, WEIR_SLT), maker->uniform, limit);
  APPEND("G_BRCOND", 0, is_small, weir_label(join));
  APPEND("G_BR", 0, weir_label(taken));
  maker->block = taken;
  WeirOperand other = arithmetic(maker), kept = any_word(maker);
  maker->block = join;
  APPEND("G_PHI", 1, result, kept, weir_label(first), other, weir_label(taken));
  return result;
}

static void build(Maker *maker) {
  const char *lane = maker->is_gpu ? "vgpr0" : "w0", *uniform = maker->is_gpu ? "sgpr0" : "w1";
  weir_begin(maker->context);
  weir_set_fact(maker->context, maker->is_gpu ? "is_hsa" : "is_position_independent", 1);
  maker->uniform = unary(maker, "COPY", weir_scalar(32), weir_register(maker->context, uniform));
  for (int index = 0; index < POOL; index++)
    maker->words[index] =
        index % 2 ? maker->uniform : unary(maker, "COPY", weir_scalar(32), weir_register(maker->context, lane));
  WeirOperand last = maker->uniform;
  for (int step = 0; step < STEPS; step++) {
    uint32_t kind = below(maker, 8);
    WeirOperand made = kind == 0 ? load_from_global(maker) : kind == 1 ? branch_around(maker) : arithmetic(maker);
    WeirOperand sum = weir_value(maker->context, weir_scalar(32));
    APPEND("G_ADD", 1, sum, last, made);
    maker->words[below(maker, POOL)] = made;
    last = sum;
  }
  APPEND("COPY", 1, weir_register(maker->context, lane), last);
  APPEND(maker->is_gpu ? "SI_RETURN" : "RET_ReallyLR", 0, weir_implicit(weir_register(maker->context, lane), false));
}

static void write_out(void *file, const char *text, size_t length) { (void)fwrite(text, 1, length, file); }

int main(int count, char **arguments) {
  if (count != 4) return 2;
  Maker maker = {.is_gpu = !strcmp(arguments[1], "amdgcn"), .state = (uint32_t)strtoul(arguments[2], NULL, 10)};
  if (weir_open(&maker.context, maker.is_gpu ? &weir_target_amdgpu : &weir_target_aarch64, NULL, NULL, NULL) != WEIR_OK)
    return 1;
  build(&maker);
  weir_run(maker.context, (WeirStage)strtoul(arguments[3], NULL, 10));
  WeirStatus status = weir_print(maker.context, "random", write_out, stdout);
  (void)fputs(weir_diagnostic(maker.context).message, stderr);
  weir_close(maker.context);
  return status != WEIR_OK;
}
