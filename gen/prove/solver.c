// Z3, through SMT-LIB text.
//
// Z3 counts its work in units of its own, so an answer does not depend on the machine's speed or load. It could depend
// on what the context was asked before. So a question that is not settled at once gets a context of its own.
#include "gen/prove/solver.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "sim/internal.h"

// Z3 does not count all its work, so a question is not asked if it has more characters than this, or if its products
// and divisions take more gates.
enum { LONGEST_SCRIPT = 100000, MOST_GATES = 30000 };
enum { LITTLE_EFFORT = 60000, FULL_EFFORT = 1500000, THOROUGH_EFFORT = 8000000 };

// A question costs one more for so many characters, and so many times as much if it is hard, without and with patience.
enum { CHARACTERS_PER_COST = 6000, HARD_FACTOR = 3, PATIENT_FACTOR = 30 };

static const char quick_tactic[] = "(then simplify ackermannize_bv bit-blast sat)";
static const char full_tactic[] =
    "(then simplify solve-eqs ackermannize_bv fpa2bv simplify bit-blast (or-else sat smt))";

// ---- The library

// ISO C has no cast from an object's address to a function's.
static bool find_function(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

const char *load_solver(SolverLibrary *library) {
  static const char *const names[] = {"libz3.so.4", "libz3.so", "libz3.dylib"};
  *library = (SolverLibrary){0};
  for (size_t index = 0; index < COUNT_OF(names) && !library->handle; index++)
    library->handle = dlopen(names[index], RTLD_NOW | RTLD_NODELETE);
  if (!library->handle) return "cannot load libz3; on Debian it is in the package libz3-4";
  bool is_complete = find_function(library->handle, "Z3_mk_context", &library->make_context) &&
                     find_function(library->handle, "Z3_set_error_handler", &library->set_handler) &&
                     find_function(library->handle, "Z3_eval_smtlib2_string", &library->evaluate) &&
                     find_function(library->handle, "Z3_del_context", &library->delete_context);
  return is_complete ? NULL : "this libz3 is too old; 4.8 or later is needed";
}

void unload_solver(SolverLibrary *library) {
  if (library->handle) dlclose(library->handle);
}

static void *new_context(const SolverLibrary *library) {
  void *context = library->make_context(NULL);
  library->set_handler(context, NULL);
  return context;
}

void close_solver(Solver *solver) {
  if (solver->context) solver->library->delete_context(solver->context);
  solver->context = NULL;
}

// ---- Writing a question

// The terms are bound in one nested assertion, which Z3 reads far faster than a definition for each.
typedef struct Script {
  Terms *terms;
  bool is_exact;
  Buffer declarations, bindings;
  HashSet functions;
  uint32_t count, gates;
} Script;

static void put_name(Buffer *out, Term term) {
  if (!is_number_term(term)) {
    put_character(out, 't');
    weir_put_integer(out, term->label);
    return;
  }
  if (term->width > 64)
    weir_put_format(out, "(concat (_ bv%llu %u) ", (unsigned long long)(term->number >> 64), term->width - 64);
  weir_put_format(out, "(_ bv%llu %u)%s", (unsigned long long)term->number, smaller(term->width, 64),
                  term->width > 64 ? ")" : "");
}

// In the form, 0 to 2 after a % stand for the operands, and w for the term's own width. `r` and a digit stand for an
// operand as a float, and f for the format of the result.
static void put_form(Buffer *out, const char *form, Term term) {
  for (; *form; form++) {
    if (*form != '%') {
      put_character(out, *form);
    } else if (*++form == 'w') {
      weir_put_integer(out, term->width);
    } else if (*form == 'f' || *form == 'r') {
      uint32_t width = *form == 'f' ? term->width : term->operands[form[1] - '0']->width;
      weir_put_format(out, "%s%u %u", *form == 'r' ? "((_ to_fp " : "", width - 1 - fraction_bits(width),
                      fraction_bits(width) + 1);
      if (*form == 'f') continue;
      put(out, ") ");
      put_name(out, term->operands[*++form - '0']);
      put(out, ")");
    } else {
      put_name(out, term->operands[*form - '0']);
    }
  }
}

// NULL where the solver has no such operation, or would not finish with it.
static const char *float_form(Term term) {
  switch ((Primitive)(uint8_t)term->number) {
    case DO_FADD: return "(fp.to_ieee_bv (fp.add RNE %r0 %r1))";
    case DO_FMUL: return "(fp.to_ieee_bv (fp.mul RNE %r0 %r1))";
    case DO_FCEIL: return "(fp.to_ieee_bv (fp.roundToIntegral RTP %r0))";
    case DO_FFLOOR: return "(fp.to_ieee_bv (fp.roundToIntegral RTN %r0))";
    case DO_INTRINSIC_TRUNC: return "(fp.to_ieee_bv (fp.roundToIntegral RTZ %r0))";
    case DO_INTRINSIC_ROUND: return "(fp.to_ieee_bv (fp.roundToIntegral RNA %r0))";
    case DO_INTRINSIC_ROUNDEVEN: return "(fp.to_ieee_bv (fp.roundToIntegral RNE %r0))";
    case DO_FPEXT:
    case DO_FPTRUNC: return "(fp.to_ieee_bv ((_ to_fp %f) RNE %r0))";
    case DO_SITOFP: return "(fp.to_ieee_bv ((_ to_fp %f) RNE ((_ sign_extend 1) %0)))";
    case DO_UITOFP: return "(fp.to_ieee_bv ((_ to_fp_unsigned %f) RNE %0))";
    case DO_FPTOSI: return "((_ fp.to_sbv %w) RTZ %r0)";
    case DO_FPTOUI: return "((_ fp.to_ubv %w) RTZ %r0)";
    default: return NULL;
  }
}

static const char *form_of(const Script *script, Term term) {
  static const char *const forms[] = {[BASIC_ADD] = "(bvadd %0 %1)",
                                      [BASIC_SUB] = "(bvsub %0 %1)",
                                      [BASIC_MUL] = "(bvmul %0 %1)",
                                      [BASIC_AND] = "(bvand %0 %1)",
                                      [BASIC_OR] = "(bvor %0 %1)",
                                      [BASIC_XOR] = "(bvxor %0 %1)",
                                      [BASIC_SHL] = "(bvshl %0 %1)",
                                      [BASIC_LSHR] = "(bvlshr %0 %1)",
                                      [BASIC_ASHR] = "(bvashr %0 %1)",
                                      [BASIC_UDIV] = "(bvudiv %0 %1)",
                                      [BASIC_UREM] = "(bvurem %0 %1)",
                                      [BASIC_EQUAL] = "(ite (= %0 %1) #b1 #b0)",
                                      [BASIC_BELOW] = "(ite (bvult %0 %1) #b1 #b0)",
                                      [BASIC_LESS] = "(ite (bvslt %0 %1) #b1 #b0)",
                                      [TERM_PAIR] = "(concat %1 %0)",
                                      [TERM_CHOICE] = "(ite (= %0 #b1) %1 %2)",
                                      [TERM_BALLOT] = NULL};
  if (term->kind == TERM_FLOAT) return script->is_exact ? float_form(term) : NULL;
  bool is_hard = term->kind == BASIC_UDIV || term->kind == BASIC_UREM ||
                 (term->kind == BASIC_MUL && !is_number_term(term->operands[1]));
  return !script->is_exact && is_hard ? NULL : forms[term->kind];
}

// As some function, which is the same for the same operation and widths.
static void put_application(Script *script, Term term, Buffer *out) {
  uint64_t key = hash_more(hash_more((uint64_t)term->width << 8 | term->kind, (uint64_t)term->number),
                           (uint64_t)(term->number >> 64));
  for (uint32_t index = 0; index < term->count; index++) key = hash_more(key, term->operands[index]->width);
  uint32_t *number = key_count(script->terms->arena, &script->functions, key);
  if (!*number) {
    weir_put_format(&script->declarations, "(declare-fun f%u (", *number = script->functions.count);
    for (uint32_t index = 0; index < term->count; index++)
      weir_put_format(&script->declarations, "(_ BitVec %u)", term->operands[index]->width);
    weir_put_format(&script->declarations, ") (_ BitVec %u))\n", term->width);
  }
  weir_put_format(out, "(f%u", *number);
  if (term->kind == BASIC_MUL) put_form(out, " (ite (bvult %0 %1) %0 %1) (ite (bvult %0 %1) %1 %0)", term);
  for (uint32_t index = 0; index < term->count && term->kind != BASIC_MUL; index++) {
    put(out, " ");
    put_name(out, term->operands[index]);
  }
  put(out, ")");
}

// Roughly, and only where that grows with the square of the width.
static uint32_t gates_of(Term term) {
  if (term->kind == BASIC_MUL) return term->width * term->width / (is_number_term(term->operands[1]) ? 4 : 2);
  return term->kind == BASIC_UDIV || term->kind == BASIC_UREM ? 2 * term->width * term->width : 0;
}

static void put_term(Script *script, Term term) {  // NOLINT(misc-no-recursion)
  Buffer *out = &script->bindings;
  if (is_number_term(term) || term->stamp == script->terms->stamp) return;
  bool is_leaf = term->kind == TERM_UNKNOWN || term->kind == TERM_BALLOT;
  for (uint32_t index = 0; index < term->count && !is_leaf; index++) put_term(script, term->operands[index]);
  ((TermNode *)term)->stamp = script->terms->stamp;
  ((TermNode *)term)->label = ++script->count;
  if (is_leaf) {
    weir_put_format(&script->declarations, "(declare-const t%u (_ BitVec %u))\n", term->label, term->width);
    return;
  }
  put(out, "(let ((");
  put_name(out, term);
  put(out, " ");
  if (term->kind == TERM_PART) {
    weir_put_format(out, "((_ extract %u %u) ", (uint32_t)term->number + term->width - 1, (uint32_t)term->number);
    put_form(out, "%0)", term);
  } else if (term->kind == TERM_SIGNED) {
    weir_put_format(out, "((_ sign_extend %u) ", term->width - term->operands[0]->width);
    put_form(out, "%0)", term);
  } else if (form_of(script, term)) {
    put_form(out, form_of(script, term), term);
    script->gates += gates_of(term);
  } else {
    put_application(script, term, out);
  }
  put(out, "))\n");
}

// NULL if the question is too large.
static const char *script_for(Terms *terms, const Question *question) {
  Script script = {terms, question->is_exact, {.arena = terms->arena}, {.arena = terms->arena}, {0}, 0, 0};
  Buffer *out = &script.declarations;
  start_walk_of_terms(terms);
  put_term(&script, question->claim);
  for (uint32_t index = 0; index < question->wanted.count; index++) {
    put_term(&script, question->wanted.items[index].term);
    weir_put_format(out, "(declare-const w%u (_ BitVec %u))\n", index, question->wanted.items[index].term->width);
  }
  weir_put_format(out, "(assert %s(and (= #b1 ", weir_buffer_string(&script.bindings));
  put_name(out, question->claim);
  put(out, ")");
  for (uint32_t index = 0; index < question->wanted.count; index++) {
    weir_put_format(out, " (= w%u ", index);
    put_name(out, question->wanted.items[index].term);
    put(out, ")");
  }
  put(out, "))");
  for (const char *at = weir_buffer_string(&script.bindings); (at = strchr(at, '\n')) != NULL; at++) put(out, ")");
  return strlen(weir_buffer_string(out)) < LONGEST_SCRIPT && script.gates < MOST_GATES ? weir_buffer_string(out) : NULL;
}

// ---- Asking

// Each value is printed as #x and hexadecimal digits, or as #b and binary ones.
static Witness read_witness(Solver *solver, void *context, Arena *scratch, const WantedList *wanted) {
  Witness witness = {0};
  Buffer request = {.arena = scratch};
  if (!wanted->count) return witness;
  put(&request, "(get-value (");
  for (uint32_t index = 0; index < wanted->count; index++) weir_put_format(&request, " w%u", index);
  put(&request, "))");
  const char *at = solver->library->evaluate(context, weir_buffer_string(&request));
  for (uint32_t index = 0; index < wanted->count && (at = strchr(at, '#')) != NULL; index++, at++)
    PUSH(solver->arena, witness,
         (Assignment){wanted->items[index].name, strtoull(at + 2, NULL, at[1] == 'x' ? 16 : 2)});
  return witness;
}

static Reply ask(Solver *solver, void *context, Terms *terms, const Question *question, const char *script,
                 uint32_t effort) {
  Buffer commands = {.arena = terms->arena};
  weir_put_format(&commands, "(push)\n%s\n(set-option :rlimit %u)(check-sat-using %s)", script, effort,
                  effort == LITTLE_EFFORT ? quick_tactic : full_tactic);
  const char *text = solver->library->evaluate(context, weir_buffer_string(&commands));
  Reply reply = {!strcmp(text, "unsat\n") ? ANSWER_NEVER
                 : !strcmp(text, "sat\n") ? ANSWER_SOMETIMES
                                          : ANSWER_UNKNOWN,
                 .is_final = true};
  solver->library->evaluate(context, "(set-option :rlimit 0)");
  if (reply.answer == ANSWER_SOMETIMES) reply.witness = read_witness(solver, context, terms->arena, &question->wanted);
  solver->library->evaluate(context, "(pop)");
  return reply;
}

static Reply *first_try(Solver *solver, Terms *terms, const Question *question) {
  uint64_t key = hash_more(question->claim->hash, 2U * solver->is_thorough + question->is_exact);
  FOR_EACH_ITEM (const Wanted, wanted, question->wanted) key = hash_more(key, wanted->term->hash);
  if (counted(&solver->known, key)) return &solver->replies.items[counted(&solver->known, key) - 1];
  const char *script = script_for(terms, question);
  if (!solver->context) solver->context = new_context(solver->library);
  Reply reply = {.answer = ANSWER_UNKNOWN};
  if (script) reply = ask(solver, solver->context, terms, question, script, LITTLE_EFFORT);
  reply.is_hard = reply.answer == ANSWER_UNKNOWN;
  reply.is_final = !reply.is_hard || !script;
  reply.cost = 1 + (uint32_t)((script ? strlen(script) : LONGEST_SCRIPT) / CHARACTERS_PER_COST);
  PUSH(solver->arena, solver->replies, reply);
  *key_count(solver->arena, &solver->known, key) = solver->replies.count;
  return &solver->replies.items[solver->replies.count - 1];
}

Reply solve(Solver *solver, Terms *terms, const Question *question) {
  if (is_zero_term(question->claim)) return (Reply){.answer = ANSWER_NEVER};
  Reply *reply = first_try(solver, terms, question);
  bool goes_on = reply->is_hard && question->is_patient;
  if (reply->charged < 2 * solver->trial + goes_on)
    solver->work += reply->cost * (goes_on ? PATIENT_FACTOR : reply->is_hard ? HARD_FACTOR : 1);
  reply->charged = larger(reply->charged, 2 * solver->trial + goes_on);
  if (goes_on && !reply->is_final) {
    void *context = new_context(solver->library);
    Reply last = ask(solver, context, terms, question, script_for(terms, question),
                     solver->is_thorough ? THOROUGH_EFFORT : FULL_EFFORT);
    solver->library->delete_context(context);
    reply->answer = last.answer;
    reply->witness = last.witness;
    reply->is_final = true;
  }
  return reply->is_hard && !goes_on ? (Reply){.answer = ANSWER_UNKNOWN} : *reply;
}

uint64_t value_in(const Witness *witness, uint64_t name) {
  for (uint32_t index = witness->count; index--;) {
    if (witness->items[index].name == name) return witness->items[index].value;
  }
  return 0;
}
