// Lays out frames, expands copies and calls, and writes an ELF file. Each instruction's bits come from weir_encode.
//
// From the stack pointer up, a frame has the slots of spilled values, the saved registers, and the arrays.
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "pebble.h"

enum { MOST_INSTRUCTIONS = 1 << 16, MOST_NUMBERS = 4, MOST_BYTES = 32, STACK_ALIGN = 16, LOAD_ADDRESS = 0x10000 };
enum { LOW_BITS = 12, BRANCH_REACH = 1 << 12 };

// The start of a block. That of block 0 is before the function's prologue.
typedef struct Label {
  uint32_t function;
  WeirBlock block;
} Label;

// An instruction, or with no opcode the place of a label.
typedef struct Entry {
  WeirOpcode opcode;
  int64_t numbers[MOST_NUMBERS];
  int64_t *distance;  // the one of those that leads to the label, or NULL
  Label label;
  uint32_t address;
} Entry;

struct Program {
  const WeirContext *context;
  Entry entries[MOST_INSTRUCTIONS];
  uint32_t count, size;
};

typedef struct Frame {
  Program *program;
  const Allocation *allocation;
  uint32_t function;
  int64_t arrays, size;  // the offset of the first array, and of the frame's end
} Frame;

Program *new_program(const WeirContext *context) {
  Program *program = zeroed(1, sizeof(Program));
  program->context = context;
  return program;
}

// ---- Instructions

static Entry *add_entry(Program *program, const Entry *entry) {
  if (program->count == MOST_INSTRUCTIONS) fail("the program is too long");
  uint32_t size = entry->opcode ? weir_view_opcode(program->context, entry->opcode).size : 0;
  if (entry->opcode && !size) fail("cannot encode %s", weir_name(TARGET, WEIR_OPCODES, entry->opcode));
  Entry *added = &program->entries[program->count++];
  *added = *entry;
  added->address = program->size;
  program->size += size;
  return added;
}

static Entry *put(const Frame *frame, const char *name, int64_t a, int64_t b, int64_t c) {
  return add_entry(frame->program,
                   &(Entry){.opcode = weir_opcode(frame->program->context, name), .numbers = {a, b, c}});
}

static int64_t encoding(const Frame *frame, WeirId physical) {
  return weir_view_register(frame->program->context, physical).encoding;
}

// Returns a base register for this offset from the stack pointer, and leaves an offset that fits in an immediate.
static int64_t stack_base(const Frame *frame, int64_t *offset) {
  int64_t high = (*offset + (1 << (LOW_BITS - 1))) >> LOW_BITS;
  int64_t stack = encoding(frame, stack_pointer()), base = encoding(frame, scratch(SCRATCH_COUNT - 1));
  if (!high) return stack;
  *offset -= high * (1 << LOW_BITS);
  put(frame, "LUI", base, high, 0);
  put(frame, "ADD", base, base, stack);
  return base;
}

// A load, a store or an addition, with a register and a place on the stack.
static void put_on_stack(const Frame *frame, const char *name, WeirId physical, int64_t offset) {
  int64_t base = stack_base(frame, &offset);
  put(frame, name, encoding(frame, physical), base, offset);
}

// ---- The frame

static bool must_be_saved(const Frame *frame, WeirId physical) {
  if (weir_clobbers(frame->program->context, weir_find(TARGET, WEIR_MASKS, CALL_MASK), (WeirTuple){physical, 1}))
    return false;
  for (uint32_t index = 0; index < frame->allocation->place_count; index++) {
    if (frame->allocation->places[index].physical == physical) return true;
  }
  return physical == return_address();
}

// With no instruction's name this only counts. Returns the offset after the last.
static int64_t move_saved(const Frame *frame, const char *name) {
  int64_t offset = (int64_t)frame->allocation->slot_count * WORD;
  for (WeirId physical = 1; physical < weir_count(TARGET, WEIR_REGISTERS); physical++) {
    if (!must_be_saved(frame, physical)) continue;
    if (name) put_on_stack(frame, name, physical, offset);
    offset += WORD;
  }
  return offset;
}

// Arrays lie in the order of their symbols. Those of functions have no size.
static int64_t array_offset(const Frame *frame, WeirId symbol) {
  int64_t offset = frame->arrays;
  while (symbol--) offset += (int64_t)weir_view_symbol(frame->program->context, symbol).symbol.size;
  return offset;
}

static void lay_out(Frame *frame) {
  const Allocation *allocation = frame->allocation;
  WeirId symbol_count = 0;
  for (const Step *step = allocation->steps; step < allocation->steps + allocation->step_count; step++) {
    for (const WeirPlainOperand *operand = step->operands; operand < step->operands + step->operand_count; operand++) {
      if (operand->kind == WEIR_SYMBOL && operand->id >= symbol_count) symbol_count = operand->id + 1;
    }
  }
  frame->arrays = move_saved(frame, NULL);
  frame->size = (array_offset(frame, symbol_count) + STACK_ALIGN - 1) / STACK_ALIGN * STACK_ALIGN;
}

// ---- Steps

static const Place *spilled(const Frame *frame, const WeirPlainOperand *operand) {
  const Place *place = operand->kind == WEIR_VALUE ? &frame->allocation->places[operand->id] : NULL;
  return place && !place->physical ? place : NULL;
}

// A spilled input is loaded into the next scratch register. A spilled result goes to the first.
static WeirId register_for(const Frame *frame, const WeirPlainOperand *operand, size_t *loaded) {
  const Place *place = spilled(frame, operand);
  if (!place) return operand->kind == WEIR_VALUE ? frame->allocation->places[operand->id].physical : operand->id;
  if (operand->flags & WEIR_OPERAND_WRITTEN) return scratch(0);
  put_on_stack(frame, "LD", scratch(*loaded), (int64_t)place->slot * WORD);
  return scratch((*loaded)++);
}

// An array is the base of an address, and the next operand is the offset from it.
static void put_instruction(const Frame *frame, const Step *step) {
  Entry entry = {.opcode = step->opcode};
  size_t loaded = 0, label_index = MOST_NUMBERS;
  for (size_t index = 0; index < step->operand_count && index < MOST_NUMBERS; index++) {
    const WeirPlainOperand *operand = &step->operands[index];
    if (operand->kind == WEIR_VALUE || operand->kind == WEIR_REGISTER) {
      entry.numbers[index] = encoding(frame, register_for(frame, operand, &loaded));
    } else if (operand->kind == WEIR_SYMBOL && index + 1 < MOST_NUMBERS) {
      entry.numbers[index + 1] = array_offset(frame, operand->id) + operand->number + operand[1].number;
      entry.numbers[index] = stack_base(frame, &entry.numbers[index + 1]);
      break;
    } else if (operand->kind == WEIR_LABEL) {
      entry.label = (Label){frame->function, operand->id};
      label_index = index;
    } else {
      entry.numbers[index] = operand->number;
    }
  }
  Entry *added = add_entry(frame->program, &entry);
  if (label_index < MOST_NUMBERS) added->distance = &added->numbers[label_index];
}

static void put_copy(const Frame *frame, const Step *step) {
  size_t loaded = 0;
  WeirId from = register_for(frame, &step->operands[1], &loaded), to = register_for(frame, &step->operands[0], &loaded);
  if (to != from) put(frame, "ADDI", encoding(frame, to), encoding(frame, from), 0);
}

static void put_call(const Frame *frame, const Step *step) {
  Entry *call = put(frame, "JAL", encoding(frame, return_address()), 0, 0);
  call->label.function = weir_view_symbol(frame->program->context, step->operands[0].id).identity;
  call->distance = &call->numbers[1];
}

static void put_step(const Frame *frame, const Step *step) {
  const WeirContext *context = frame->program->context;
  uint32_t properties = weir_view_opcode(context, step->opcode).properties;
  if (properties & WEIR_IS_RETURN) {
    move_saved(frame, "LD");
    put_on_stack(frame, "ADDI", stack_pointer(), frame->size);
  }
  if (step->opcode == weir_opcode(context, "COPY")) {
    put_copy(frame, step);
  } else if (properties & WEIR_IS_CALL) {
    put_call(frame, step);
  } else {
    put_instruction(frame, step);
  }
  const Place *place = step->operands[0].flags & WEIR_OPERAND_WRITTEN ? spilled(frame, &step->operands[0]) : NULL;
  if (place) put_on_stack(frame, "SD", scratch(0), (int64_t)place->slot * WORD);
}

void emit_function(Program *program, uint32_t function, const Allocation *allocation) {
  Frame frame = {.program = program, .allocation = allocation, .function = function};
  lay_out(&frame);
  for (const Step *step = allocation->steps; step < allocation->steps + allocation->step_count; step++) {
    if (step->opcode) {
      put_step(&frame, step);
      continue;
    }
    add_entry(program, &(Entry){.label = {function, step->block}});
    if (step->block) continue;
    put_on_stack(&frame, "ADDI", stack_pointer(), -frame.size);
    move_saved(&frame, "SD");
  }
}

// ---- The file

static uint32_t address_of(const Program *program, Label label) {
  const Entry *entry = program->entries;
  while (entry->opcode || entry->label.function != label.function || entry->label.block != label.block) entry++;
  return entry->address;
}

static void link_entry(const Program *program, const Entry *entry) {
  uint32_t properties = weir_view_opcode(program->context, entry->opcode).properties;
  bool is_conditional = properties & WEIR_IS_TERMINATOR && !(properties & WEIR_IS_BARRIER);
  *entry->distance = (int64_t)address_of(program, entry->label) - entry->address;
  if (is_conditional && llabs(*entry->distance) >= BRANCH_REACH) fail("a branch is out of reach; split the function");
}

// One segment holds the whole file.
static void write_headers(const Program *program, FILE *file) {
  size_t start = sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr), size = start + program->size;
  Elf64_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                       .e_type = ET_EXEC,
                       .e_machine = EM_RISCV,
                       .e_version = EV_CURRENT,
                       .e_entry = LOAD_ADDRESS + start + address_of(program, (Label){0, 0}),
                       .e_phoff = sizeof(Elf64_Ehdr),
                       .e_ehsize = sizeof(Elf64_Ehdr),
                       .e_phentsize = sizeof(Elf64_Phdr),
                       .e_phnum = 1};
  Elf64_Phdr segment = {
      .p_type = PT_LOAD, .p_flags = PF_R | PF_X, .p_vaddr = LOAD_ADDRESS, .p_filesz = size, .p_memsz = size};
  (void)fwrite(&header, sizeof header, 1, file);
  (void)fwrite(&segment, sizeof segment, 1, file);
}

void finish_program(Program *program, const char *path) {
  const Entry *end = program->entries + program->count;
  for (const Entry *entry = program->entries; entry < end; entry++) {
    if (entry->distance) link_entry(program, entry);
  }
  FILE *file = fopen(path, "wb");
  if (!file) fail("cannot create %s", path);
  write_headers(program, file);
  for (const Entry *entry = program->entries; entry < end; entry++) {
    uint8_t bytes[MOST_BYTES];
    if (entry->opcode)
      (void)fwrite(bytes, 1, weir_encode(program->context, entry->opcode, entry->numbers, bytes), file);
  }
  if (ferror(file) | fclose(file) || chmod(path, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH))
    fail("cannot write %s", path);
  free(program);
}
