// The drafts on which one rule is proved. The first are its root in each shape, with free inputs. Each question that
// the rule's code asks about one of those adds the finer drafts that answer it differently.
#ifndef WEIR_GEN_PROVE_REFINE_H
#define WEIR_GEN_PROVE_REFINE_H

#include "gen/prove/catalog.h"
#include "gen/prove/executor.h"

typedef struct Draft {
  const Instruction *root;  // in the refiner's `kept`
  uint64_t argument;        // of an action
} Draft;

typedef struct Refiner {
  const Catalog *catalog;
  const Survey *survey;
  const Rule *rule;
  Context keeping, changing, ordering;
  Function *kept;
  ARRAY(Draft) drafts;  // in the order in which they were found
  HashSet seen;
  const char *gap;  // why some draft was left out, or NULL
} Refiner;

// Starts anew, for the survey's configuration.
void add_first_drafts(Refiner *refiner, const Rule *rule);
void add_finer_drafts(Refiner *refiner, Draft draft, Inquiry inquiry);
// Into an empty function. The values of each copy have the same numbers.
Instruction *copy_draft(const Refiner *refiner, Function *to, Draft draft);

#endif
