// The forms in which instructions come to each kind of rule: their opcodes, types and banks. They are learnt by running
// the checks' probes, and are "the types in question" of every proof.
#ifndef WEIR_GEN_PROVE_CATALOG_H
#define WEIR_GEN_PROVE_CATALOG_H

#include "gen/probe/survey.h"

typedef struct Shape {
  const Instruction *example;  // whose inputs are all free, and all different
  uint64_t argument;           // of an action
  uint32_t *banks;             // for each operand, a bit for each bank that it has been seen in
  uint64_t divergent;          // a bit for each of the first operands that has been seen to differ between lanes
  uint64_t configurations;     // a bit for each in which it has been seen
  bool is_legal;               // on some processor
  bool is_seen_uniform;        // its first result
} Shape;

typedef ARRAY(Shape) Shapes;

typedef struct Catalog {
  Survey *survey;
  Context keeping;
  Function *examples;
  Shapes *shapes;  // by set and opcode
  HashSet known;   // 1 + the index among those
  uint8_t *no_opcodes;
} Catalog;

void fill_catalog(Catalog *catalog, Survey *survey);
void free_catalog(Catalog *catalog);
const Shapes *shapes_for(const Catalog *catalog, uint32_t set, uint32_t opcode);
// The one that an instruction of a draft has, or NULL.
const Shape *find_shape(const Catalog *catalog, uint32_t set, const Function *function, const Instruction *instruction);

typedef enum Openness {
  AS_SEEN,      // the values that the catalog has are all that can come
  OPEN,         // any number from the lowest to the highest can come
  OPEN_OR_SEEN  // only rules make it, and no more is known of it than what they were seen to make
} Openness;

// Which numbers an operand of a generic instruction that is an immediate can be.
Openness immediate_bounds(const Survey *survey, const Function *function, const Instruction *instruction,
                          uint32_t index, int64_t *lowest, int64_t *highest);
static inline uint64_t configuration_bit(const Survey *survey) {
  return UINT64_C(1) << (survey->configuration - survey->configurations.items) % 64;
}

static inline bool has_banks(uint32_t set) { return set == WEIR_SET_SELECT || set == WEIR_SET_ADAPT; }

#endif
