#include "tools/weir/dot.h"

// Labels are in Graphviz's HTML.
static void put_escaped(Buffer *out, Text text) {
  for (size_t index = 0; index < text.length; index++) {
    unsigned char character = (unsigned char)text.start[index];
    bool is_plain = character >= ' ' && character <= '~' && !strchr("<>&\"\\[]", character);
    if (is_plain) put_character(out, (char)character);
    if (!is_plain) weir_put_format(out, "&#%u;", character < ' ' ? ' ' : character);
  }
}

// Of a branch its inputs count, and of anything else its results.
static bool is_divergent(const Function *function, const Instruction *instruction) {
  bool is_branch = has_property(function, instruction, WEIR_IS_TERMINATOR);
  for (uint32_t index = 0; index < (is_branch ? instruction->operand_count : instruction->result_count); index++) {
    Operand operand = instruction->operands[index];
    if (is_value(operand) && value_of(function, resolve(function, operand))->flags & VALUE_DIVERGENT) return true;
  }
  return false;
}

static void put_block(Buffer *out, const MirFunction *mir, const Block *block) {
  const Function *function = mir->function;
  Buffer text = {.arena = function->arena};
  bool lanes_part = false;
  weir_put_format(out, "  bb%u [%slabel=<<b>bb.%u</b><br align=\"left\"/>\n", block->number,
                  block->is_divergent_join ? "color=red, " : "", block->number);
  FOR_EACH_INSTRUCTION (instruction, block) {
    bool is_red = is_divergent(function, instruction);
    lanes_part |= is_red && has_property(function, instruction, WEIR_IS_TERMINATOR);
    text.length = 0;
    weir_mir_print_instruction(mir, instruction, &text);
    put(out, is_red ? "    <font color=\"red\">" : "    <font>");
    put_escaped(out, buffer_text(&text));
    put(out, "</font><br align=\"left\"/>\n");
  }
  put(out, "  >];\n");
  for (uint32_t index = 0; index < block->successors.count; index++) {
    weir_put_format(out, "  bb%u -> bb%u%s;\n", block->number,
                    block_at(function, block->successors.items[index].block)->number,
                    lanes_part ? " [color=red, style=dashed]" : "");
  }
}

void put_graph(Buffer *out, const MirFunction *mir) {
  put(out, "digraph {\n  labelloc=t;\n  label=<function ");
  put_escaped(out, mir->function->name);
  put(out, ">;\n  node [shape=box, fontname=monospace];\n");
  for (uint32_t block = 0; block < mir->function->blocks.count; block++)
    put_block(out, mir, block_at(mir->function, block));
  put(out, "}\n");
}
