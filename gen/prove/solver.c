// Z3, through SMT-LIB text. The library is loaded when it is needed, so that nothing else depends on it.
#include <dlfcn.h>

#include "gen/prove/terms.h"

// Z3 counts its work in units of its own, so that an answer does not depend on the machine's speed or load.
static const char settings[] = "(set-option :produce-models true)(set-option :rlimit 400000)";
static const char quick_question[] = "(check-sat-using simplify)";
static const char question[] =
    "(check-sat-using (then simplify solve-eqs ackermannize_bv fpa2bv simplify bit-blast (or-else sat smt)))";

// ISO C has no cast from an object's address to a function's.
static bool find_function(void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  memcpy(function, &address, sizeof address);
  return address != NULL;
}

const char *open_solver(Solver *solver) {
  static const char *const names[] = {"libz3.so.4", "libz3.so", "libz3.dylib"};
  void *(*make_context)(void *configuration) = NULL;
  void (*set_handler)(void *context, void *handler) = NULL;
  *solver = (Solver){0};
  for (size_t index = 0; index < COUNT_OF(names) && !solver->library; index++)
    solver->library = dlopen(names[index], RTLD_NOW | RTLD_NODELETE);
  if (!solver->library) return "cannot load libz3; on Debian it is in the package libz3-4";
  if (!find_function(solver->library, "Z3_mk_context", &make_context) ||
      !find_function(solver->library, "Z3_set_error_handler", &set_handler) ||
      !find_function(solver->library, "Z3_eval_smtlib2_string", &solver->evaluate)) {
    return "this libz3 is too old; 4.8 or later is needed";
  }
  solver->context = make_context(NULL);
  set_handler(solver->context, NULL);
  solver->evaluate(solver->context, settings);
  return NULL;
}

void close_solver(Solver *solver) {
  void (*delete_context)(void *context) = NULL;
  if (solver->context && find_function(solver->library, "Z3_del_context", &delete_context))
    delete_context(solver->context);
  if (solver->library) dlclose(solver->library);
}

// A value is printed last, as #x and hexadecimal digits or #b and binary ones.
static void read_value(const char *reply, uint64_t *words, uint32_t width) {
  const char *start = strrchr(reply, '#');
  uint32_t step = start && start[1] == 'x' ? 4 : 1, count = start ? (uint32_t)strspn(start + 2, "0123456789abcdef") : 0;
  for (uint32_t index = 0; index < count && index * step < width; index++) {
    char digit = start[2 + count - 1 - index];
    words[index * step / 64] |= (uint64_t)(digit > '9' ? digit - 'a' + 10 : digit - '0') << index * step % 64;
  }
}

Answer solve(Solver *solver, Arena *arena, const Claim *claim, uint64_t **values) {
  Buffer commands = {.arena = arena};
  weir_put_format(&commands, "(push)\n%.*s%s", TEXT_ARGUMENTS(claim->text), quick_question);
  const char *reply = solver->evaluate(solver->context, weir_buffer_string(&commands));
  if (!strcmp(reply, "unknown\n") || !strcmp(reply, "sat\n")) reply = solver->evaluate(solver->context, question);
  Answer answer = !strcmp(reply, "unsat\n") ? ANSWER_NEVER
                  : !strcmp(reply, "sat\n") ? ANSWER_SOMETIMES
                                            : ANSWER_UNKNOWN;
  for (uint32_t index = 0; answer == ANSWER_SOMETIMES && index < claim->inputs.count; index++) {
    const Symbolic *input = &claim->inputs.items[index];
    values[index] = NEW_ARRAY(arena, uint64_t, input->width / 64 + 1);
    commands.length = 0;
    if (input->width) weir_put_format(&commands, "(eval %s :completion true)", input->bits);
    read_value(solver->evaluate(solver->context, weir_buffer_string(&commands)), values[index], input->width);
  }
  solver->evaluate(solver->context, "(pop)");
  return answer;
}
