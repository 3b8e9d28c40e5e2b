// The public interface, with no other header: building, running, walking, failures, lack of memory, and threads.
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "test/unit/suite.h"
#include "weir/weir.h"

WEIR_DECLARE_TARGET(amdgpu);
WEIR_DECLARE_TARGET(aarch64);
WEIR_DECLARE_TARGET(spirv);

enum { LISTING_SIZE = 1 << 16, LOAD_MARK = 14 };

#define OPERANDS(...) \
  (const WeirOperand[]){__VA_ARGS__}, sizeof((const WeirOperand[]){__VA_ARGS__}) / sizeof(WeirOperand)
#define APPEND(block, name, results, ...) \
  weir_append(context, block, weir_opcode(context, name), results, OPERANDS(__VA_ARGS__))

static WeirOperand copy_in(WeirContext *context, const char *physical, WeirType type) {
  WeirOperand value = weir_value(context, type);
  APPEND(0, "COPY", 1, value, weir_register(context, physical));
  return value;
}

static WeirOperand constant(WeirContext *context, WeirType type, int64_t number) {
  WeirOperand value = weir_value(context, type);
  APPEND(0, "G_CONSTANT", 1, value, weir_number(context, number));
  return value;
}

// A load whose scalar offset lanes disagree about, and then so many divisions.
static void build_shader(WeirContext *context, int divisions) {
  const WeirType word = weir_scalar(32);
  weir_begin(context);
  WeirOperand descriptor = copy_in(context, "sgpr0_sgpr1_sgpr2_sgpr3", weir_vector(4, word)),
              offset = copy_in(context, "vgpr0", word);
  WeirOperand sixteen = constant(context, word, 16), result = weir_value(context, word);
  weir_set_mark(context, LOAD_MARK);
  WeirInstruction *load =
      APPEND(0, "@llvm.amdgcn.raw.buffer.load", 1, result, descriptor, sixteen, offset, weir_number(context, 0));
  weir_set_accesses(context, load, &(WeirAccess){word, 8, 4, WEIR_MEMORY_LOAD, 0}, 1);
  weir_set_mark(context, 0);
  for (int count = 0; count < divisions; count++) {
    WeirOperand quotient = weir_value(context, word);
    APPEND(0, "G_UDIV", 1, quotient, result, offset);
    result = quotient;
  }
  APPEND(0, "COPY", 1, weir_register(context, "vgpr0"), result);
  APPEND(0, "SI_RETURN_TO_EPILOG", 0, weir_implicit(weir_register(context, "vgpr0"), false));
}

__attribute__((format(printf, 2, 3))) static void add(char *listing, const char *format, ...) {
  size_t length = strlen(listing);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(listing + length, LISTING_SIZE - length, format, arguments);
  va_end(arguments);
}

// Values are shown by their class or bank alone.
static void list_instruction(char *listing, const WeirContext *context, const WeirInstruction *instruction) {
  WeirInstructionView view = weir_view_instruction(context, instruction);
  add(listing, "%s", view.name);
  for (size_t index = 0; index < view.operand_count; index++) {
    WeirOperandView operand = weir_view_operand(context, instruction, index);
    const char *name = operand.kind == WEIR_SYMBOL ? operand.symbol.name : operand.name ? operand.name : operand.bank;
    if (name) add(listing, " %s%s", operand.is_written ? "=" : "", name);
    if (!name) add(listing, " %s%lld", operand.kind == WEIR_LABEL ? "bb" : "", (long long)operand.number);
    for (size_t word = 0; word < operand.word_count; word++)
      add(listing, ":%llu", (unsigned long long)operand.words[word]);
  }
  if (view.access_count) add(listing, " [align %u]", weir_view_access(context, instruction, 0).align);
  add(listing, view.mark ? " #%u\n" : "\n", view.mark);
}

static const char *list_function(char *listing, const WeirContext *context) {
  *listing = '\0';
  for (WeirBlock block = WEIR_NO_BLOCK; (block = weir_next_block(context, block)) != WEIR_NO_BLOCK;) {
    add(listing, "bb%u:", block);
    for (size_t index = 0; weir_successor(context, block, index) != WEIR_NO_BLOCK; index++)
      add(listing, " bb%u", weir_successor(context, block, index));
    add(listing, "\n");
    for (const WeirInstruction *at = NULL; (at = weir_next_instruction(context, block, at)) != NULL;)
      list_instruction(listing, context, at);
  }
  return listing;
}

static void assert_lists(const WeirContext *context, const char *wanted) {
  char listing[LISTING_SIZE];
  ck_assert_msg(strstr(list_function(listing, context), wanted), "no '%s' in:\n%.1500s%s", wanted, listing,
                weir_diagnostic(context).message);
}

static WeirContext *open_context(const WeirTarget *target, const char *processor) {
  WeirContext *context = NULL;
  ck_assert_int_eq(weir_open(&context, target, processor, NULL, NULL), WEIR_OK);
  return context;
}

START_TEST(stages_run_one_at_a_time) {
  WeirContext *context = open_context(&weir_target_amdgpu, "gfx1030");
  build_shader(context, 0);
  ck_assert_int_eq(weir_run(context, WEIR_BANKED), WEIR_OK);
  assert_lists(context, "G_FIRST_LANE =sgpr vgpr #14\n");
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), WEIR_OK);
  ck_assert_int_eq(weir_check(context), WEIR_OK);
  assert_lists(context, "BUFFER_LOAD_DWORD_OFFSET =vgpr_32 sgpr_128 ");
  assert_lists(context, "exec [align 4] #14\n");
  assert_lists(context, "SI_WATERFALL_LOOP bb");
  weir_close(context);
}
END_TEST

START_TEST(branches_symbols_and_wide_constants) {
  WeirContext *context = open_context(&weir_target_aarch64, NULL);
  const WeirType wide = weir_scalar(128), pointer = weir_pointer(0, 64);
  weir_begin(context);
  WeirBlock skipped = weir_add_block(context), end = weir_add_block(context);
  WeirOperand is_full = weir_value(context, weir_scalar(1)), number = weir_value(context, wide),
              address = weir_value(context, pointer);
  WeirOperand all_ones = constant(context, weir_scalar(32), UINT32_MAX);
  APPEND(0, "G_ICMP", 1, is_full, weir_number(context, WEIR_EQ), copy_in(context, "w0", weir_scalar(32)), all_ones);
  APPEND(0, "G_BRCOND", 0, is_full, weir_label(end));
  APPEND(skipped, "G_CONSTANT", 1, number, weir_long_number(context, (const uint64_t[]){77, 88}, 2));
  APPEND(skipped, "G_GLOBAL_VALUE", 1, address,
         weir_symbol(context, &(WeirSymbol){"total", 16, 16, WEIR_SYMBOL_LOCAL, 0}));
  weir_set_accesses(context, APPEND(skipped, "G_STORE", 0, number, address),
                    &(WeirAccess){wide, 0, 16, WEIR_MEMORY_STORE, 0}, 1);
  weir_append(context, end, weir_opcode(context, "RET_ReallyLR"), 0, NULL, 0);
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), WEIR_OK);
  assert_lists(context, "bb0: bb2 bb1\n");
  assert_lists(context, "ADDSWri =gpr32 gpr32sp 1 0");
  assert_lists(context, " total");
  assert_lists(context, "%const.0:77:88");
  weir_close(context);
}
END_TEST

START_TEST(target_instructions_get_their_classes) {
  WeirContext *context = open_context(&weir_target_spirv, NULL);
  weir_begin(context);
  WeirOperand type = weir_value(context, weir_scalar(64)), parameter = weir_value(context, weir_scalar(32)),
              sum = weir_value(context, weir_scalar(32));
  APPEND(0, "OpTypeInt", 1, type, weir_number(context, 32), weir_number(context, 0));
  APPEND(0, "OpFunctionParameter", 1, parameter, type);
  APPEND(0, "G_ADD", 1, sum, parameter, parameter);
  APPEND(0, "OpReturnValue", 0, sum);
  ck_assert_int_eq(weir_run(context, WEIR_LEGALIZED), WEIR_OK);
  assert_lists(context, "OpFunctionParameter =id type\n");
  weir_close(context);
}
END_TEST

static void assert_fails(WeirContext *context, WeirStatus status, const char *message) {
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), status);
  ck_assert_msg(strstr(weir_diagnostic(context).message, message), "%s", weir_diagnostic(context).message);
  ck_assert_uint_eq(weir_next_block(context, WEIR_NO_BLOCK), WEIR_NO_BLOCK);
  weir_begin(context);
}

START_TEST(ill_formed_functions_are_refused) {
  WeirContext *context = open_context(&weir_target_amdgpu, NULL);
  const WeirType word = weir_scalar(32);
  assert_fails(context, WEIR_ILL_FORMED, "weir_begin starts one");
  weir_set_mark(context, 7);
  APPEND(0, "G_FREEZE", 1, weir_value(context, word), weir_value(context, word));
  ck_assert_int_eq(weir_run(context, WEIR_INPUT), WEIR_ILL_FORMED);
  ck_assert_uint_eq(weir_diagnostic(context).mark, 7);
  ck_assert_str_eq(weir_diagnostic(context).opcode, "G_FREEZE");
  assert_fails(context, WEIR_ILL_FORMED, "operand 1 has no definition");
  WeirOperand one = constant(context, word, 1), two = constant(context, word, 2);
  APPEND(0, "G_FREEZE", 1, one, two);
  assert_fails(context, WEIR_ILL_FORMED, "defined twice");
  APPEND(0, "G_FREEZE", 1, weir_value(context, word), two);
  assert_fails(context, WEIR_ILL_FORMED, "not from this function");
  APPEND(0, "G_FREEZE", 1, weir_value(context, weir_scalar(8)), constant(context, word, 1));
  assert_fails(context, WEIR_ILL_FORMED, "type of operand 1 differs");
  APPEND(0, "G_BR", 0, weir_label(9));
  assert_fails(context, WEIR_ILL_FORMED, "there is no block 9");
  APPEND(0, "G_NONSENSE", 0, weir_label(0));
  assert_fails(context, WEIR_UNKNOWN_NAME, "no such opcode");
  weir_register(context, "r9");
  assert_fails(context, WEIR_UNKNOWN_NAME, "there is no register r9");
  weir_value(context, weir_pointer(1, 7));
  assert_fails(context, WEIR_ILL_FORMED, "a pointer that the target does not declare");
  ck_assert_int_eq(weir_run(context, WEIR_SELECTED), WEIR_OK);
  weir_add_block(context);
  assert_fails(context, WEIR_ILL_FORMED, "once it has been run");
  weir_close(context);
}
END_TEST

START_TEST(refusals_and_unknown_names) {
  WeirContext *context = open_context(&weir_target_aarch64, NULL), *other = context;
  ck_assert_int_eq(weir_open(&other, &weir_target_amdgpu, "gfx1", NULL, NULL), WEIR_UNKNOWN_NAME);
  ck_assert_ptr_null(other);
  ck_assert_int_eq(weir_open(&other, &weir_target_amdgpu, NULL, "+wavefrontsize46", NULL), WEIR_UNKNOWN_NAME);
  ck_assert_int_eq(weir_open(&other, (const WeirTarget *)(const uint64_t[]){UINT64_MAX}, NULL, NULL, NULL),
                   WEIR_WRONG_FORMAT);
  weir_begin(context);
  weir_set_fact(context, "is_other_format", 1);
  ck_assert_uint_eq(weir_fact(context, "is_other_format"), 1);
  assert_fails(context, WEIR_UNSUPPORTED, "only ELF");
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

// Each allocation fails in its turn. The context then still works, and a second function needs no more memory.
START_TEST(every_allocation_may_fail) {
  enum { DIVISIONS = 400 };
  size_t failures = 0;
  for (WeirStatus status = WEIR_NO_MEMORY; status != WEIR_OK; failures++) {
    Ration ration = {failures, 0, 0};
    WeirContext *context = NULL;
    status = weir_open(&context, &weir_target_amdgpu, "gfx1030", NULL, &(WeirAllocator){take, give_back, &ration});
    if (context) build_shader(context, DIVISIONS);
    if (context) status = weir_run(context, WEIR_SELECTED);
    ck_assert(status == WEIR_OK || status == WEIR_NO_MEMORY);
    size_t given = ration.given;
    ration.left = SIZE_MAX;
    if (context) build_shader(context, DIVISIONS);
    if (context) ck_assert_int_eq(weir_run(context, WEIR_SELECTED), WEIR_OK);
    if (status == WEIR_OK) ck_assert_uint_eq(ration.given, given);
    weir_close(context);
    ck_assert_uint_eq(ration.live, 0);
  }
  ck_assert_uint_gt(failures, 10);
}
END_TEST

// ---- Threads

static void *select_shaders(void *listing) {
  WeirContext *context = NULL;
  if (weir_open(&context, &weir_target_amdgpu, "gfx1101", NULL, NULL) != WEIR_OK) return NULL;
  for (int round = 0; round < 200; round++) {
    build_shader(context, 3);
    weir_run(context, WEIR_SELECTED);
  }
  list_function(listing, context);
  weir_close(context);
  return NULL;
}

START_TEST(threads_share_a_target) {
  enum { THREADS = 4 };
  pthread_t threads[THREADS];
  char(*listings)[LISTING_SIZE] = calloc(THREADS, LISTING_SIZE);
  for (int index = 0; index < THREADS; index++)
    ck_assert_int_eq(pthread_create(&threads[index], NULL, select_shaders, listings[index]), 0);
  for (int index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);
  ck_assert_ptr_nonnull(strstr(listings[0], "V_MUL_HI_U32"));
  for (int index = 1; index < THREADS; index++) ck_assert_int_eq(strcmp(listings[0], listings[index]), 0);
  free(listings);
}
END_TEST

RUN_TESTS(stages_run_one_at_a_time, branches_symbols_and_wide_constants, target_instructions_get_their_classes,
          ill_formed_functions_are_refused, refusals_and_unknown_names, every_allocation_may_fail,
          threads_share_a_target)
