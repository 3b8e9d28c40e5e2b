// The wave simulator: runs a function at any stage, and compares two forms of it.
//
// It knows no target. A target's `means` rules rewrite each instruction into generic primitives, and those are run.
#ifndef WEIR_SIM_SIM_H
#define WEIR_SIM_SIM_H

#include "runtime/ir/ir.h"
#include "text/buffer.h"

// Gives the function whose symbol is this ("@name"), each time a fresh one in a context of its own; or NULL.
typedef Function *FunctionLoader(void *user, Text symbol);

// Applies the `means` rule that fits, as apply_rules does.
typedef int64_t MeaningFinder(void *user, struct Rewriter *rewriter, Instruction *root);

typedef struct Lifted Lifted;

// One form of a program.
typedef struct Module {
  const WeirMeanings *meanings;
  FunctionLoader *load;
  void *user;
  Arena *arena;
  ARRAY(Lifted *) functions;
  MeaningFinder *find_meaning;  // NULL for the interpreter; the prover runs the rules on terms
  void *finder;                 // the user of that
} Module;

typedef enum Verdict { VERDICT_SAME, VERDICT_DIFFERENT, VERDICT_NOT_RUN } Verdict;

// Why something could not be run. The function and the instruction may be NULL.
typedef struct Obstacle {
  const Function *function;
  const Instruction *instruction;
  const char *reason;
} Obstacle;

typedef struct Comparison {
  uint64_t first_seed;
  uint32_t wanted_runs;
  bool heeds_flags;  // `nsw` and its like make poison in every run, and not only to excuse a difference
  uint32_t runs;     // that counted
  bool is_observed;  // one of them has returned a value, stored or had an effect
  Obstacle obstacle;
  Buffer *report;  // where a difference is described
  // Where two effects differ, the words of each, with their undefined bits in the high half. In the report's arena.
  ARRAY(uint64_t) words[2];
} Comparison;

// Runs the function in both modules on the same seeded inputs. The reference may leave bits undefined; the candidate
// must match it in all the others.
Verdict weir_sim_compare(Module *reference, Module *candidate, Text symbol, Comparison *comparison);

// Memory that a plain run starts with, and that holds what the run left there afterwards.
typedef struct Region {
  uint64_t address;
  uint8_t *bytes;
  size_t size;
} Region;

typedef struct RegisterSetting {
  Operand physical;
  ARRAY(uint64_t) lanes;  // repeated over the wave
} RegisterSetting;

enum { SIM_ARGUMENTS_ADDRESS = 0x7000000 };

// Called before each instruction of the input with the active lanes, and after it for each register that it wrote.
typedef struct Tracer {
  void (*instruction)(void *user, const Function *function, uint32_t origin, uint32_t wave, uint64_t active);
  void (*result)(void *user, const Function *function, Operand destination, Text lanes);
  void *user;
} Tracer;

typedef struct Launch {
  uint32_t groups, waves;  // the waves of each group
  uint64_t step_limit;
  uint64_t seed;  // decides what a function with no model gives
  ARRAY(Region) regions;
  ARRAY(RegisterSetting) registers;
  Tracer tracer;
  Buffer *report;  // gets each lane's returned values and other effects
  Obstacle obstacle;
} Launch;

// Runs the function once. Memory and registers that the launch does not set are zero.
bool weir_sim_run(Module *module, Text symbol, Launch *launch);

#endif
