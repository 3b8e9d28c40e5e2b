// The mappings of an instruction's operands to banks: what each costs, and bringing the operands to one.
#ifndef WEIR_BANKS_MAPPINGS_H
#define WEIR_BANKS_MAPPINGS_H

#include "runtime/legalize/legalize.h"

// An input of a phi, which is brought into its bank once all values have theirs.
typedef struct Deferred {
  Instruction *phi;
  const WeirMappingEntry *entry;
} Deferred;

typedef struct Open {
  Instruction *instruction;
  const WeirMapping *mappings;
} Open;

// An input that was open when its user was assigned.
typedef struct Late {
  Instruction *user;
  const WeirMappingEntry *entry;
  uint32_t index;
} Late;

typedef struct Assigner {
  Rewriter *rewriter;
  Function *function;
  const WeirTarget *target;
  Legalizer legalizer;  // for what `adapt` rules emit
  Map crossings;        // for a value, the last copy of it in another bank
  ARRAY(Deferred) phis;
  ARRAY(Open) open;
  ARRAY(Late) late;
  bool has_lanes, has_waterfall, has_mask_phi;
  bool has_bankless;  // a value has no bank, and is not open either: its class is foreign, or it has none
  bool has_routed;    // a cost has depended on more than the banks of the operands
  bool is_closing;    // the walk is over, so a crossing that it made may come after the instruction in hand
} Assigner;

// NULL leaves the instruction open.
const WeirMapping *weir_choose_mapping(Assigner *assigner, const Instruction *instruction, const WeirMapping *mappings);
void weir_apply_mapping(Assigner *assigner, Instruction *instruction, const WeirMapping *mapping);
// Whether applying the mapping would do no more than give banks to the first operands. If so, `banks` holds those.
bool weir_only_sets_banks(const Assigner *assigner, const Instruction *instruction, const WeirMapping *mapping,
                          uint8_t banks[WEIR_LEAST_ROOM]);
void weir_assign_copy(Assigner *assigner, Instruction *copy);
void weir_assign_target_instruction(Assigner *assigner, Instruction *instruction);
// Brings an input into one of the entry's banks, with what that takes before `place`.
void weir_bring_input(Assigner *assigner, Instruction *user, uint32_t index, const WeirMappingEntry *entry,
                      Instruction *place);
// Passes the banks of the phis from `first` on to their open inputs. Returns how many phis there are.
uint32_t weir_ask_for_phi_inputs(const Assigner *assigner, uint32_t first);
void weir_finish_phi(Assigner *assigner, const Deferred *deferred);

#endif
