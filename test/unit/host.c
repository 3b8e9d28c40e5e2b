// The host's interface, with no other header: what goes in, what comes out, lack of memory, and threads.
#include "weir/host.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test/unit/suite.h"
#include "weir/print.h"

WEIR_DECLARE_TARGET(amdgpu);
WEIR_DECLARE_TARGET(aarch64);

#define GPU (&weir_target_amdgpu)
#define CPU (&weir_target_aarch64)
#define OPERANDS(...) \
  (const WeirOperand[]){__VA_ARGS__}, sizeof((const WeirOperand[]){__VA_ARGS__}) / sizeof(WeirOperand)
#define APPEND(block, name, results, ...) \
  weir_append(context, block, weir_opcode(context, name), results, OPERANDS(__VA_ARGS__))

enum {
  TEXT_SIZE = 1 << 14,
  MOST_OPERANDS = 16,
  FOREIGN_OPCODE = 71,
  FOREIGN_OPERAND = 72,
  ACCESS = 73,
  GLOBAL = 74,
  SCOPE = 3
};

static WeirContext *open_context(const WeirTarget *target, const char *processor) {
  WeirContext *context = NULL;
  ck_assert_int_eq(weir_open(&context, target, processor, NULL, NULL), WEIR_OK);
  return context;
}

static WeirOperand copy_in(WeirContext *context, const char *physical, WeirType type) {
  WeirOperand value = weir_value(context, type);
  APPEND(0, "COPY", 1, value, weir_register(context, physical));
  return value;
}

static void keep_text(void *kept, const char *text, size_t length) {
  (void)snprintf(kept, TEXT_SIZE, "%.*s", (int)length, text);
}

// The first instruction of a block with this name; "" finds a foreign one.
static const WeirInstruction *find(const WeirContext *context, WeirBlock block, const char *name) {
  const WeirInstruction *at = weir_next_instruction(context, block, NULL);
  while (at && weir_read_instruction(context, at, NULL, 0).opcode != weir_opcode(context, name))
    at = weir_next_instruction(context, block, at);
  ck_assert_msg(at, "no %s", name);
  return at;
}

// ---- The target

START_TEST(names_and_ids_lead_to_each_other) {
  for (WeirTable table = WEIR_PROCESSORS; table <= WEIR_MODIFIERS; table++) {
    WeirId last = weir_count(GPU, table) - 1;
    ck_assert_uint_eq(weir_find(GPU, table, weir_name(GPU, table, last)), last);
    ck_assert_ptr_null(weir_name(GPU, table, last + 1));
    ck_assert_uint_eq(weir_find(GPU, table, "nothing of the kind"), WEIR_NO_ID);
  }
  size_t length = 0;
  ck_assert_str_eq(weir_unknown_setting(GPU, "gfx1030", "+wavefrontsize64,+turbo", &length), "+turbo");
  ck_assert_str_eq(weir_unknown_setting(GPU, "gfx1", "", &length), "gfx1");
  ck_assert_ptr_null(weir_unknown_setting(CPU, NULL, "+fuse-aes", &length));
  WeirContext *context = open_context(CPU, NULL);
  weir_begin(context);
  APPEND(0, "G_NONSENSE", 0, weir_label(0));
  ck_assert_ptr_nonnull(strstr(weir_diagnostic(context).message, "G_NONSENSE"));
  weir_close(context);
}
END_TEST

START_TEST(an_allocator_learns_of_ties_and_registers) {
  WeirContext *context = open_context(GPU, "gfx1030");
  WeirOpcode accumulate = weir_opcode(context, "V_FMAC_F32_e64");
  WeirDeclaredOperand result = weir_view_declared_operand(context, accumulate, 0);
  ck_assert_int_gt(result.tied_to, 0);
  ck_assert_int_eq(weir_view_declared_operand(context, accumulate, result.tied_to).tied_to, 0);
  ck_assert_int_eq(weir_view_declared_operand(context, accumulate, 1).tied_to, -1);
  ck_assert_str_eq(weir_name(GPU, WEIR_CLASSES, result.register_class), "vgpr_32");
  ck_assert(weir_view_opcode(context, weir_opcode(context, "S_BRANCH")).properties & WEIR_IS_TERMINATOR);
  WeirId pairs = weir_find(GPU, WEIR_CLASSES, "vreg_64");
  WeirTuple second = weir_class_member(context, pairs, 1);
  ck_assert_uint_eq(weir_view_class(context, pairs).bits, 64);
  ck_assert_str_eq(weir_name(GPU, WEIR_REGISTERS, second.first), "vgpr1");
  ck_assert(second.count == 2 && weir_overlap(context, second, weir_find_tuple(GPU, "vgpr2_vgpr3")));
  ck_assert(!weir_overlap(context, second, weir_find_tuple(GPU, "vgpr3")));
  ck_assert_uint_eq(weir_view_subregister(context, weir_find(GPU, WEIR_SUBREGISTERS, "sub1")).offset, 32);
  weir_close(context);
}
END_TEST

START_TEST(a_call_clobbers_what_its_mask_lacks) {
  WeirContext *context = open_context(CPU, NULL);
  WeirId mask = weir_find(CPU, WEIR_MASKS, "csr_aarch64_aapcs");
  static const char *const kept[] = {"x19", "w19", "d8", "s8", "xzr"}, *const lost[] = {"x0", "q8", "d16"};
  for (size_t index = 0; index < 5; index++)
    ck_assert(!weir_clobbers(context, mask, weir_find_tuple(CPU, kept[index])));
  for (size_t index = 0; index < 3; index++) ck_assert(weir_clobbers(context, mask, weir_find_tuple(CPU, lost[index])));
  WeirRegisterView zero = weir_view_register(context, weir_find(CPU, WEIR_REGISTERS, "xzr"));
  ck_assert(zero.is_constant && !zero.constant && zero.bits == 64);
  weir_close(context);
}
END_TEST

// ---- Functions

// Loads 256 bits from a global so many times, and hands a sum to a foreign instruction.
static void build_loads(WeirContext *context, int count) {
  const WeirType wide = weir_vector(4, weir_scalar(64)), word = weir_scalar(64);
  weir_begin(context);
  WeirBlock next = weir_add_block(context);
  weir_set_successors(context, 0, &(WeirEdge){next, 1U << 31}, 1);
  weir_add_live_in(context, 0, weir_find_tuple(CPU, "x0"));
  WeirOperand global = weir_new_symbol(context, &(WeirSymbol){"table", 64, 32, WEIR_SYMBOL_LOCAL, 0}, 0, GLOBAL);
  WeirOperand out = copy_in(context, "x0", weir_pointer(0, 64)), sum = weir_value(context, word),
              given = copy_in(context, "x1", word);
  for (int index = 0; index < count; index++) {
    WeirOperand address = weir_value(context, weir_pointer(0, 64)), loaded = weir_value(context, wide);
    APPEND(0, "G_GLOBAL_VALUE", 1, address, weir_relocate(context, global, 32, 0));
    weir_set_placed_accesses(context, APPEND(0, "G_LOAD", 1, loaded, address),
                             &(WeirPlacedAccess){{wide, 0, 32, WEIR_MEMORY_LOAD, 0}, SCOPE, ACCESS, 32}, 1);
    weir_set_accesses(context, APPEND(0, "G_STORE", 0, loaded, out), &(WeirAccess){wide, 0, 32, WEIR_MEMORY_STORE, 0},
                      1);
  }
  APPEND(next, "G_ADD", 1, sum, given, given);
  WeirOperand own = weir_foreign_value(context, WEIR_NO_TYPE, (WeirForeign){"special", 0});
  weir_append_foreign(
      context, next, (WeirForeign){"MINE", FOREIGN_OPCODE}, false, 1,
      OPERANDS(own, weir_with_flags(sum, WEIR_OPERAND_KILLED, 0),
               weir_foreign_operand(context, (WeirForeign){"mine(1)", FOREIGN_OPERAND}, false), weir_mask(0)));
  weir_append_exactly(context, next, weir_opcode(context, "RET_ReallyLR"), 0, NULL, 0);
}

START_TEST(what_only_the_host_understands_comes_back) {
  WeirContext *context = open_context(CPU, NULL);
  WeirPlainOperand operands[MOST_OPERANDS];
  build_loads(context, 1);
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), WEIR_OK);
  WeirPlainInstruction foreign = weir_read_instruction(context, find(context, 1, ""), operands, MOST_OPERANDS);
  ck_assert(foreign.identity == FOREIGN_OPCODE && foreign.is_unchanged && foreign.operand_count == 4);
  ck_assert(operands[1].kind == WEIR_VALUE && operands[1].flags == WEIR_OPERAND_KILLED);
  ck_assert_str_eq(weir_name(CPU, WEIR_CLASSES, weir_view_value(context, operands[1].id).register_class), "gpr64");
  ck_assert(operands[2].kind == WEIR_FOREIGN && operands[2].id == FOREIGN_OPERAND && operands[3].kind == WEIR_MASK);
  ck_assert(!weir_read_instruction(context, find(context, 1, "ADDXrr"), NULL, 0).is_original);
  ck_assert_uint_eq(weir_view_edge(context, 0, 0).probability, 1U << 31);
  ck_assert_uint_eq(weir_view_live_in(context, 0, 0).first, weir_find(CPU, WEIR_REGISTERS, "x0"));
  const WeirInstruction *load = find(context, 0, "LDRQui");
  WeirPlacedAccess part = weir_read_access(context, weir_next_instruction(context, 0, load), 0);
  ck_assert(part.identity == ACCESS && part.scope == SCOPE && part.offset == 48 && weir_bits(part.access.type) == 128);
  ck_assert_uint_eq(weir_view_symbol(context, 0).identity, GLOBAL);
  weir_close(context);
}
END_TEST

// What the phi takes from the first block must be made before the call that may throw.
START_TEST(a_landing_pad_gets_its_values_in_time) {
  WeirContext *context = open_context(CPU, NULL);
  char text[TEXT_SIZE];
  weir_begin(context);
  WeirBlock pad = weir_add_block(context);
  WeirOperand seven = weir_value(context, weir_scalar(32)), joined = weir_value(context, weir_scalar(32));
  APPEND(0, "G_CONSTANT", 1, seven, weir_number(context, 7));
  WeirBlock caller = pad;
  pad = weir_add_block(context);
  weir_mark_landing_pad(context, pad);
  weir_append(context, caller, weir_opcode(context, "G_INVOKE_REGION_START"), 0, NULL, 0);
  weir_append_foreign(context, caller, (WeirForeign){"THROW", 0}, false, 0, NULL, 0);
  APPEND(pad, "G_PHI", 1, joined, seven, weir_label(caller));
  APPEND(pad, "COPY", 1, weir_register(context, "w0"), joined);
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), WEIR_OK);
  ck_assert_int_eq(weir_print(context, "f", keep_text, text), WEIR_OK);
  ck_assert_msg(strstr(text, "MOVi32imm 7\n    THROW"), "%s", text);
  weir_close(context);
}
END_TEST

static void assert_refused(WeirContext *context, WeirStatus status, const char *message) {
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), status);
  ck_assert_msg(strstr(weir_diagnostic(context).message, message), "%s", weir_diagnostic(context).message);
  weir_begin(context);
}

START_TEST(what_a_host_leaves_out_is_an_error) {
  WeirContext *context = open_context(GPU, "gfx1030");
  weir_begin(context);
  WeirOperand item = weir_value(context, weir_scalar(32));
  APPEND(0, "@llvm.amdgcn.workitem.id.x", 1, item);
  APPEND(0, "COPY", 1, weir_register(context, "vgpr0"), item);
  assert_refused(context, WEIR_ILL_FORMED, "the fact item_X_");
  WeirOperand lane = copy_in(context, "vgpr0", weir_scalar(32)), differs = weir_value(context, weir_scalar(1));
  WeirBlock skipped = weir_add_block(context), end = weir_add_block(context);
  APPEND(0, "G_ICMP", 1, differs, weir_number(context, WEIR_NE), lane, copy_in(context, "vgpr1", weir_scalar(32)));
  APPEND(0, "G_BRCOND", 0, differs, weir_label(end));
  APPEND(skipped, "COPY", 1, weir_register(context, "vgpr1"), lane);
  assert_refused(context, WEIR_UNSUPPORTED, "lanes may disagree about this branch");
  weir_close(context);
  context = open_context(CPU, NULL);
  weir_begin(context);
  weir_set_fact(context, "stacked_arguments", weir_register(context, "x0").opaque);
  assert_refused(context, WEIR_ILL_FORMED, "the fact stacked_arguments is a stack object");
  weir_close(context);
}
END_TEST

START_TEST(a_changed_fact_says_so) {
  WeirContext *context = open_context(GPU, "gfx1030");
  WeirId size = weir_find(GPU, WEIR_FACTS, "lds_size");
  weir_begin(context);
  weir_set_fact(context, "is_entry", 1);
  weir_set_fact_by_id(context, size, 8);
  WeirOperand address = weir_value(context, weir_pointer(3, 32));
  APPEND(0, "G_GLOBAL_VALUE", 1, address, weir_symbol(context, &(WeirSymbol){"tile", 64, 16, WEIR_SYMBOL_LOCAL, 0}));
  APPEND(0, "COPY", 1, weir_register(context, "vgpr0"), address);
  ck_assert(!weir_view_fact(context, size).is_changed);
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), WEIR_OK);
  ck_assert(weir_view_fact(context, size).is_changed);
  ck_assert_uint_eq(weir_view_fact(context, size).number, 80);
  weir_close(context);
}
END_TEST

// ---- Memory

typedef struct Ration {
  size_t left, live, given;
} Ration;

static void *take(void *user, size_t size) {
  Ration *ration = user;
  if (!ration->left--) return NULL;
  ration->live++;
  ration->given++;
  return malloc(size);
}

static void give_back(void *user, void *memory) {
  ((Ration *)user)->live--;
  free(memory);
}

static WeirStatus select_and_print(WeirContext *context, int loads, char *text) {
  build_loads(context, loads);
  weir_run(context, WEIR_SELECTED);
  return weir_print(context, "loads", keep_text, text);
}

// Each allocation fails in its turn. The context then still works, and once it is warm it allocates nothing.
START_TEST(every_allocation_may_fail) {
  enum { LOADS = 2000 };
  char text[TEXT_SIZE];
  size_t failures = 0;
  for (WeirStatus status = WEIR_NO_MEMORY; status != WEIR_OK; failures++) {
    Ration ration = {failures, 0, 0};
    WeirContext *context = NULL;
    status = weir_open(&context, CPU, NULL, NULL, &(WeirAllocator){take, give_back, &ration});
    if (context) status = select_and_print(context, LOADS, text);
    ck_assert(status == WEIR_OK || status == WEIR_NO_MEMORY);
    ration.left = SIZE_MAX;
    if (context) ck_assert_int_eq(select_and_print(context, LOADS, text), WEIR_OK);
    size_t given = ration.given;
    if (status == WEIR_OK) select_and_print(context, LOADS, text);
    ck_assert_uint_eq(ration.given, given);
    weir_close(context);
    ck_assert_uint_eq(ration.live, 0);
  }
  ck_assert_uint_gt(failures, 10);
}
END_TEST

// ---- Threads

static void count_rule(void *count, uint32_t rule) { *(size_t *)count += weir_view_rule(CPU, rule).file != NULL; }

static void *select_loads(void *text) {
  WeirContext *context = NULL;
  size_t rules = 0;
  if (weir_open(&context, CPU, NULL, NULL, NULL) != WEIR_OK) return NULL;
  weir_listen(context, (WeirListener){count_rule, NULL, &rules});
  for (int round = 0; round < 100; round++) {
    weir_trust_input(context, round % 2);
    select_and_print(context, 3, text);
  }
  weir_close(context);
  return rules ? text : NULL;
}

START_TEST(threads_share_a_target) {
  enum { THREADS = 4 };
  pthread_t threads[THREADS];
  char texts[THREADS][TEXT_SIZE];
  for (int index = 0; index < THREADS; index++)
    ck_assert_int_eq(pthread_create(&threads[index], NULL, select_loads, texts[index]), 0);
  for (int index = 0; index < THREADS; index++) {
    void *result = NULL;
    pthread_join(threads[index], &result);
    ck_assert_ptr_nonnull(result);
    ck_assert_str_eq(texts[0], texts[index]);
  }
  ck_assert_ptr_nonnull(strstr(texts[0], "= MINE killed %"));
}
END_TEST

RUN_TESTS(names_and_ids_lead_to_each_other, an_allocator_learns_of_ties_and_registers,
          a_call_clobbers_what_its_mask_lacks, what_only_the_host_understands_comes_back,
          a_landing_pad_gets_its_values_in_time, what_a_host_leaves_out_is_an_error, a_changed_fact_says_so,
          every_allocation_may_fail, threads_share_a_target)
