// The runtime's two caches. Each wraps a function whose result follows from its key and the subtarget, so a context
// that forgoes them gives the same code.
//
// A plan is what a pass can tell about an instruction from its shape: the opcode, and the types and banks of the first
// operands. Real code has few shapes, so most instructions cost one look-up in place of a walk through several trees.
// A verdict is what an operand's alternative says to a constant.
#ifndef WEIR_ENGINE_CACHE_H
#define WEIR_ENGINE_CACHE_H

#include "runtime/engine/rewriter.h"

enum { SHAPE_OPERANDS = WEIR_LEAST_ROOM };
// A module has a few hundred shapes. The tables are large enough that common ones seldom want the same place.
enum { PLAN_BITS = 11, VERDICT_BITS = 10 };

typedef struct PlanKey {
  uint64_t shape;
  uint64_t detail;  // whatever else the pass's function reads
} PlanKey;

// What the fields after the key mean is up to the pass.
typedef struct Plan {
  PlanKey key;
  uint16_t mark;  // 1 + the opcode, so that an empty place fits nothing
  uint16_t kind;
  uint32_t node;
  uint64_t bits;
} Plan;

typedef struct CachedVerdict {
  int64_t number;
  uint32_t function;
  bool accepts;
} CachedVerdict;

typedef struct Caches {
  Plan legalizing[1 << PLAN_BITS], assigning[1 << PLAN_BITS];
  CachedVerdict verdicts[1 << VERDICT_BITS];
} Caches;

// ---- Shapes

// The values of the first operands. Every instruction takes the same steps here, since a wrong guess at a branch costs
// more than a look at an operand that is not there.
typedef struct Firsts {
  Value *values[SHAPE_OPERANDS];
} Firsts;

ALWAYS_INLINE Firsts first_values(Value *values, const Instruction *instruction) {
  return (Firsts){{value_at(values, instruction, 0), value_at(values, instruction, 1), value_at(values, instruction, 2),
                   value_at(values, instruction, 3)}};
}

// The same, once all the operands have followed their forwarding addresses.
ALWAYS_INLINE Firsts resolved_firsts(const Function *function, Instruction *instruction, Firsts firsts) {
  if (!function->has_forwards) return firsts;
  if (LIKELY(!(firsts.values[0]->forward | firsts.values[1]->forward | firsts.values[2]->forward |
               firsts.values[3]->forward) &&
             instruction->operand_count <= SHAPE_OPERANDS))
    return firsts;
  resolve_operands(function, instruction);
  return first_values(function->values.items, instruction);
}

enum { SHAPE_BITS = 16 };

ALWAYS_INLINE uint64_t shape_of(Firsts firsts) {
  return firsts.values[0]->shape | (uint64_t)firsts.values[1]->shape << SHAPE_BITS |
         (uint64_t)firsts.values[2]->shape << 2 * SHAPE_BITS | (uint64_t)firsts.values[3]->shape << 3 * SHAPE_BITS;
}

// The first node from `offset` on that the instruction's shape does not decide; 0 if no rule fits.
uint32_t weir_skip_by_shape(const Rewriter *rewriter, uint32_t offset, const Instruction *root);

// ---- Plans

// Fills in all of a plan but its key. It must read nothing of the instruction that the key does not tell, and change
// nothing.
typedef void Planner(void *pass, Instruction *instruction, Plan *plan);

const Plan *weir_make_plan(const Function *function, Plan *table, Plan *place, Instruction *instruction, PlanKey key,
                           Planner *planner, void *pass);

// The plan lasts until the next is asked for.
ALWAYS_INLINE const Plan *plan_for(const Function *function, Plan *table, Instruction *instruction, PlanKey key,
                                   Planner *planner, void *pass) {
  uint32_t mark = instruction->opcode + 1U;
  Plan *plan =
      &table[(key.shape ^ (key.detail + (mark << 11)) * 0x2f0a4d1) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - PLAN_BITS)];
  if (LIKELY(plan->key.shape == key.shape && plan->key.detail == key.detail && plan->mark == mark)) return plan;
  return weir_make_plan(function, table, plan, instruction, key, planner, pass);
}

// ---- Verdicts

bool weir_make_verdict(Rewriter *rewriter, const WeirAlternative *alternative, int64_t number, CachedVerdict *place);

// Whether an alternative for constants takes this one.
static inline bool accepts_number(Rewriter *rewriter, const WeirAlternative *alternative, int64_t number) {
  uint32_t function = alternative->function;
  if (!function) return true;
  CachedVerdict *verdict =
      &rewriter->dispatch->caches
           ->verdicts[((uint64_t)number + 83 * function) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - VERDICT_BITS)];
  if (LIKELY(verdict->number == number && verdict->function == function)) return verdict->accepts;
  return weir_make_verdict(rewriter, alternative, number, verdict);
}

#endif
