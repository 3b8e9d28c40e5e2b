#include "runtime/banks/waterfall.h"

#include "runtime/ir/artifacts.h"
#include "runtime/ir/crossing.h"
#include "runtime/support/map.h"
#include "weir/weir.h"

// How far apart two instructions may be and still share a loop. It keeps the pass linear.
enum { MAX_DISTANCE = 64 };
static const uint32_t half_probability = 0x40000000, full_probability = 0x80000000;

// A word that may differ between lanes, and the scalar that stands for it inside the loop.
typedef struct Word {
  Operand divergent, scalar;
} Word;

typedef struct Waterfall {
  Function *function;
  Instruction *first, *last;     // what goes inside, with nothing between them that stays outside
  ARRAY(Instruction *) markers;  // the G_WATERFALLs of its first instruction
  ARRAY(Word) words;
  Map *stamps;  // by value: that of the loop inside which it is defined
  uint32_t stamp;
  uint32_t mask_bank;
  uint32_t head;  // its header block, once it is laid out
  Operand saved;  // and the mask from before it
} Waterfall;

static Instruction *marker_of(const Function *function, Operand operand) {
  Instruction *definition = is_value_use(operand) ? value_of(function, operand)->definition : NULL;
  return definition && definition->opcode == G_WATERFALL ? definition : NULL;
}

static uint32_t count_markers(const Function *function, const Instruction *instruction) {
  uint32_t count = 0;
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    count += marker_of(function, instruction->operands[index]) != NULL;
  }
  return count;
}

static Instruction *equal_marker(const Waterfall *loop, const Instruction *marker) {
  for (uint32_t index = 0; index < loop->markers.count; index++) {
    if (loop->markers.items[index]->operands[1] == marker->operands[1]) return loop->markers.items[index];
  }
  return NULL;
}

// Makes the instruction use the loop's markers, adding those that the loop lacks.
static void adopt_markers(Waterfall *loop, Instruction *instruction) {
  Function *function = loop->function;
  const Observer *observer = &function->context->observer;
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    Instruction *marker = marker_of(function, instruction->operands[index]);
    if (!marker) continue;
    const Instruction *shared = equal_marker(loop, marker);
    if (shared) {
      weir_set_use(function, instruction, &instruction->operands[index], as_use(shared->operands[0]));
      if (marker != shared) weir_erase(function, marker);
      continue;
    }
    if (observer->loop_built) observer->loop_built(observer->user, function, instruction, index);
    PUSH(function->arena, loop->markers, marker);
  }
}

// ---- What goes inside

static void note_results(const Waterfall *loop, const Instruction *instruction) {
  for (uint32_t index = 0; index < instruction->result_count; index++) {
    if (is_value(instruction->operands[index]))
      map_set(loop->function->arena, loop->stamps, operand_index(instruction->operands[index]), loop->stamp);
  }
}

static bool uses_results(const Waterfall *loop, const Instruction *instruction) {
  for (uint32_t index = instruction->result_count; index < instruction->operand_count; index++) {
    Operand input = instruction->operands[index];
    if (is_value(input) && map_get(loop->stamps, operand_index(input)) == loop->stamp) return true;
  }
  return false;
}

// Whether it may run earlier or later than an instruction that only reads memory, and under another mask.
static bool is_movable(const Function *function, const Instruction *instruction) {
  if (instruction->state & STATE_PINNED || has_property(function, instruction, WEIR_IS_CONVERGENT)) return false;
  if (instruction->opcode == COPY) return is_value(instruction->operands[1]);
  return has_property(function, instruction, WEIR_IS_GENERIC);
}

// Writes stay in a loop of their own: another lane may read or overwrite what one lane wrote.
static bool only_reads(const Instruction *instruction) { return !(instruction->state & STATE_PINNED); }

static bool has_same_markers(const Waterfall *loop, const Instruction *instruction) {
  for (uint32_t index = 0; index < instruction->operand_count; index++) {
    const Instruction *marker = marker_of(loop->function, instruction->operands[index]);
    if (marker && !equal_marker(loop, marker)) return false;
  }
  return count_markers(loop->function, instruction) >= loop->markers.count;
}

// The next instruction that can share the loop, or NULL. Whatever depends on the loop's results is noted on the way.
static Instruction *find_neighbour(const Waterfall *loop) {
  const Function *function = loop->function;
  Instruction *at = loop->last->next;
  for (uint32_t distance = 0; distance < MAX_DISTANCE && at->opcode != SENTINEL; distance++, at = at->next) {
    if (count_markers(function, at))
      return only_reads(at) && has_same_markers(loop, at) && !uses_results(loop, at) ? at : NULL;
    if (!is_movable(function, at)) return NULL;
    if (uses_results(loop, at)) note_results(loop, at);
  }
  return NULL;
}

// What lies between goes before the loop, unless it needs the loop's results; then it stays after.
static void take_in_neighbours(Waterfall *loop) {
  note_results(loop, loop->first);
  for (Instruction *neighbour; only_reads(loop->last) && (neighbour = find_neighbour(loop)) != NULL;) {
    adopt_markers(loop, neighbour);
    for (Instruction *at = loop->last->next, *next; at != neighbour; at = next) {
      next = at->next;
      if (!uses_results(loop, at)) weir_move_before(at, loop->first);
    }
    if (loop->last->next != neighbour) weir_move_before(neighbour, loop->last->next);
    note_results(loop, neighbour);
    loop->last = neighbour;
  }
}

static bool copies_physical_register(const Instruction *instruction) {
  return instruction->opcode == COPY && !is_value(instruction->operands[1]);
}

// A call takes its whole sequence along, since each callee needs its arguments afresh. Values that the sequence merely
// computes move out, as other code may use them after the loop.
static void take_in_call_sequence(Waterfall *loop) {
  Function *function = loop->function;
  Instruction *call = loop->first;
  while (loop->first->opcode != SENTINEL && !has_property(function, loop->first, WEIR_IS_OPENS_CALL)) {
    loop->first = loop->first->previous;
  }
  while (loop->last->opcode != SENTINEL && !has_property(function, loop->last, WEIR_IS_CLOSES_CALL)) {
    loop->last = loop->last->next;
  }
  if (loop->first->opcode == SENTINEL || loop->last->opcode == SENTINEL) {
    weir_fail(function, call, "lanes may disagree about the callee, and this call has no sequence to repeat");
  }
  while (copies_physical_register(loop->last->next)) loop->last = loop->last->next;
  for (Instruction *at = loop->first, *next; at != call; at = next) {
    next = at->next;
    if (is_movable(function, at) && !uses_results(loop, at) && !has_property(function, at, WEIR_IS_LOADS)) {
      weir_move_before(at, loop->first);
    } else {
      note_results(loop, at);
    }
  }
}

// ---- The header

typedef struct Header {
  Builder outside, inside;
  Operand condition;
  Operand pair;  // the comparisons of up to two neighbouring words, which a target may make at once
} Header;

static Operand both(const Waterfall *loop, const Header *header, Operand first, Operand second) {
  if (!first || !second) return first ? first : second;
  return weir_emit_value(&header->inside, G_AND, weir_scalar(1), loop->mask_bank, first, second);
}

static Operand scalar_word(Waterfall *loop, Header *header, Operand word, uint32_t bank) {
  Function *function = loop->function;
  if (function->target->banks[bank_of(function, word)].is_uniform) return weir_cross(&header->outside, word, bank);
  for (uint32_t index = 0; index < loop->words.count; index++) {
    if (loop->words.items[index].divergent == word) return loop->words.items[index].scalar;
  }
  Operand scalar = weir_emit_value(&header->inside, G_FIRST_LANE, type_of(function, word), bank, word, 0);
  Operand equal = value_operand(weir_value_new(function, weir_scalar(1), loop->mask_bank));
  weir_emit(&header->inside, G_ICMP, 1, (Operand[]){equal, small_immediate(WEIR_EQ), scalar, word}, 4);
  header->pair = both(loop, header, header->pair, equal);
  PUSH(function->arena, loop->words, (Word){word, scalar});
  return scalar;
}

// Only the words that can differ are read and compared.
static void replace_marker(Waterfall *loop, Header *header, Instruction *marker) {
  Function *function = loop->function;
  WeirType type = type_of(function, marker->operands[0]), word = weir_scalar(function->target->word_bits);
  uint32_t bank = bank_of(function, marker->operands[0]),
           count = (weir_bits(type) + weir_bits(word) - 1) / weir_bits(word);
  Operand *words = arena_allocate(function->arena, count * sizeof(Operand));
  weir_split(&header->outside, marker->operands[1], word, words, count, false);
  for (uint32_t index = 0; index < count; index++) {
    words[index] = scalar_word(loop, header, words[index], bank);
    if (index % 2 == 0 && index + 1 < count) continue;
    header->condition = both(loop, header, header->condition, header->pair);
    header->pair = 0;
  }
  Operand whole = weir_join(&header->inside, type, bank, words, count);
  weir_value_forward(function, operand_index(marker->operands[0]), operand_index(whole));
  weir_erase(function, marker);
}

static Builder builder_at_end(const Waterfall *loop, uint32_t block) {
  return builder_before(loop->function, block_at(loop->function, block)->sentinel, loop->first);
}

// Makes the loop's blocks, and saves and restores the mask around them.
static void lay_out_loop(Waterfall *loop) {
  Function *function = loop->function;
  uint32_t before = loop->first->block;
  uint32_t rest = weir_block_split(function, loop->last->next), body = weir_block_split(function, loop->first);
  uint32_t head = weir_block_new(function, before), restore = weir_block_new(function, body);
  weir_add_successor(function, before, head, full_probability);
  weir_add_successor(function, head, body, full_probability);
  weir_add_successor(function, body, restore, half_probability);
  weir_add_successor(function, body, head, half_probability);
  weir_add_successor(function, restore, rest, full_probability);

  Builder ahead = builder_at_end(loop, before), behind = builder_at_end(loop, restore);
  loop->saved = weir_emit_value(&ahead, G_MASK_SAVE, weir_scalar(1), loop->mask_bank, 0, 0);
  weir_emit(&behind, G_MASK_RESTORE, 0, &loop->saved, 1);
  loop->head = head;
}

static void fill_loop(Waterfall *loop) {
  Function *function = loop->function;
  Header header = {.outside = builder_before(function, value_of(function, loop->saved)->definition, loop->first),
                   .inside = builder_at_end(loop, loop->head)};
  for (uint32_t index = 0; index < loop->markers.count; index++)
    replace_marker(loop, &header, loop->markers.items[index]);
  if (!header.condition) header.condition = weir_emit_constant(&header.inside, weir_scalar(1), loop->mask_bank, 1);
  Operand old = weir_emit_value(&header.inside, G_MASK_NARROW, weir_scalar(1), loop->mask_bank, header.condition, 0);
  Builder body = builder_at_end(loop, loop->first->block);
  weir_emit(&body, G_MASK_RETIRE, 0, (Operand[]){old, make_operand(OPERAND_BLOCK, loop->head)}, 2);
}

// ---- The pass

static Waterfall gather_loop(Function *function, Instruction *instruction, Map *stamps, uint32_t stamp) {
  Waterfall loop = {.function = function, .first = instruction, .last = instruction, .stamps = stamps, .stamp = stamp};
  loop.mask_bank = weir_bank_holding(function->target, WEIR_HOLDS_LANE_MASK);
  if (!loop.mask_bank || has_property(function, instruction, WEIR_IS_TERMINATOR)) {
    weir_fail(function, instruction, "lanes may disagree about a scalar operand, and no loop can be built around this");
  }
  adopt_markers(&loop, instruction);
  if (has_property(function, instruction, WEIR_IS_CALL)) {
    take_in_call_sequence(&loop);
  } else {
    take_in_neighbours(&loop);
  }
  return loop;
}

// Loops are laid out last first, so that each split moves only the instructions up to the next loop. They are filled
// first to last, so that later walks meet their instructions in the order of memory; see prefetch_earlier.
COLD void weir_build_waterfalls(Function *function) {
  ARRAY(Waterfall) loops = {0};
  Map stamps = {0};
  for (uint32_t block = 0, count = function->blocks.count; block < count; block++) {
    FOR_EACH_INSTRUCTION (instruction, block_at(function, block)) {
      if (!count_markers(function, instruction)) continue;
      Waterfall loop = gather_loop(function, instruction, &stamps, loops.count + 1);
      PUSH(function->arena, loops, loop);
      instruction = loop.last;
    }
  }
  Stage stage = function->stage;
  function->stage = STAGE_BANKED;  // What is built from here on is not legalized again.
  for (uint32_t index = loops.count; index--;) lay_out_loop(&loops.items[index]);
  for (uint32_t index = 0; index < loops.count; index++) fill_loop(&loops.items[index]);
  function->stage = stage;
}
