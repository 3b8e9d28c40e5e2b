// The IR, its control-flow facts and its verifier.
#include "runtime/api/pipeline.h"
#include "runtime/ir/dominators.h"
#include "runtime/ir/loops.h"
#include "runtime/ir/verify.h"
#include "test/unit/suite.h"

extern const WeirTarget weir_target_amdgpu;

typedef struct Fixture {
  Subtarget subtarget;
  Context context;
} Fixture;

static Function *start(Fixture *fixture, uint32_t blocks) {
  *fixture = (Fixture){0};
  ck_assert(weir_subtarget_open(&fixture->subtarget, &weir_target_amdgpu, weir_text("gfx1030"), weir_text("")));
  Function *function = weir_function_new(&fixture->context, &fixture->subtarget);
  while (blocks--) weir_block_new(function, NO_BLOCK);
  return function;
}

START_TEST(uses_follow_a_forwarded_value) {
  Fixture fixture;
  Function *function = start(&fixture, 1);
  Builder builder = {function, block_at(function, 0)->sentinel, 0, 0};
  Operand one = weir_emit_constant(&builder, 32, 0, 1), two = weir_emit_constant(&builder, 32, 0, 2);
  Operand sum = weir_emit_value(&builder, G_ADD, 32, 0, one, two);
  weir_value_forward(function, operand_index(one), operand_index(two));
  ck_assert_uint_eq(value_of(function, two)->uses, 2);
  ck_assert(is_dead(function, value_of(function, one)->definition));
  ck_assert(weir_verify(function));
  value_of(function, two)->uses++;
  ck_assert(!weir_verify(function));
  weir_erase(function, value_of(function, sum)->definition);
  ck_assert_uint_eq(value_of(function, two)->uses, 1);
  weir_arena_free(function->arena);
}
END_TEST

START_TEST(immediates_keep_every_bit) {
  Fixture fixture;
  Function *function = start(&fixture, 0);
  const int64_t numbers[] = {0, -1, INT64_MAX, INT64_MIN, INT64_C(1) << 59, -(INT64_C(1) << 59)};
  for (size_t index = 0; index < COUNT_OF(numbers); index++) {
    Operand operand = weir_immediate(function, numbers[index]);
    ck_assert_int_eq(integer_of(function, operand), numbers[index]);
    ck_assert_int_eq((int64_t)weir_immediate_bits(function, operand, 40), numbers[index] >> 40);
  }
  weir_arena_free(function->arena);
}
END_TEST

// 0 -> 1 -> 2 -> 3 -> 4, with 2 -> 2 inside 3 -> 1, a short cut 1 -> 3, and an unreachable 5 -> 4.
START_TEST(loops_nest_and_dominators_skip_branches) {
  Fixture fixture;
  Function *function = start(&fixture, 6);
  const uint32_t edges[][2] = {{0, 1}, {1, 2}, {1, 3}, {2, 2}, {2, 3}, {3, 1}, {3, 4}, {5, 4}};
  for (size_t index = 0; index < COUNT_OF(edges); index++)
    weir_add_successor(function, edges[index][0], edges[index][1], 0);
  weir_order_blocks(function);
  Predecessors predecessors = weir_find_predecessors(function);
  const uint32_t *dominators = weir_find_dominators(function, &predecessors);
  Loops loops = weir_find_loops(function);
  ck_assert(!block_at(function, 5)->is_reachable && !loops.is_irreducible);
  ck_assert_uint_eq(dominators[3], 1);
  ck_assert_uint_eq(dominators[4], 3);
  ck_assert_uint_eq(outer_loop(&loops, 2), 1);
  ck_assert(loop_contains(&loops, 1, 2) && !loop_contains(&loops, 2, 3) && !loop_contains(&loops, 1, 4));
  weir_add_successor(function, 0, 3, 0);
  weir_order_blocks(function);
  ck_assert(weir_find_loops(function).is_irreducible);
  weir_arena_free(function->arena);
}
END_TEST

START_TEST(features_decide_lanes_and_classes) {
  const WeirTarget *target = &weir_target_amdgpu;
  Subtarget wide;
  ck_assert(weir_subtarget_open(&wide, target, weir_text("gfx1030"), weir_text("+unknown,+wavefrontsize64")));
  ck_assert_uint_eq(wide.lanes, 64);
  ck_assert_int_eq(wide.classes[FIND_RECORD(target, classes, weir_text("wave_mask"))],
                   FIND_RECORD(target, classes, weir_text("sreg_64_xexec")));
  int32_t no_m0 = FIND_RECORD(target, classes, weir_text("sreg_32_xm0")),
          no_exec = FIND_RECORD(target, classes, weir_text("sreg_32_xexec"));
  ck_assert_int_eq(target->common_classes[no_m0 * target->count.classes + no_exec],
                   FIND_RECORD(target, classes, weir_text("sreg_32_xm0_xexec")));
  ck_assert(!weir_subtarget_open(&wide, target, weir_text("gfx1"), weir_text("")));
}
END_TEST

RUN_TESTS(uses_follow_a_forwarded_value, immediates_keep_every_bit, loops_nest_and_dominators_skip_branches,
          features_decide_lanes_and_classes)
