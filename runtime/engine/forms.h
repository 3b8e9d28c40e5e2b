// The shortcuts for building a target instruction: what its declaration says, and which classes a value can take.
#ifndef WEIR_ENGINE_FORMS_H
#define WEIR_ENGINE_FORMS_H

#include "runtime/engine/shortcuts.h"

void weir_fill_form(const Function *function, uint32_t opcode, Form *form);

static inline Form *form_place(const Rewriter *rewriter, uint32_t opcode) {
  Form *form = &rewriter->shortcuts->forms[opcode % FORM_COUNT];
  __asm__("" : "+r"(form));  // Otherwise gcc works the address out again for each field.
  return form;
}

// It lasts until the next is asked for.
ALWAYS_INLINE const Form *form_of(const Rewriter *rewriter, uint32_t opcode) {
  Form *form = form_place(rewriter, opcode);
  if (UNLIKELY(form->head.opcode != opcode)) weir_fill_form(rewriter->function, opcode, form);
  return form;
}

static inline uint32_t fit_key(const Value *value, uint32_t wanted) {
  return value->shape | (uint32_t)value->register_class << 16 | wanted << 24;
}

static inline Fit *fit_for(const Rewriter *rewriter, uint32_t key) {
  return &rewriter->shortcuts->fits[key * 0x9e3779b1U >> (32 - FIT_BITS)];
}

// Gives the value a class within the wanted one, which is any if 0, where one like it has had that before.
ALWAYS_INLINE bool has_known_class(const Rewriter *rewriter, Value *value, uint32_t wanted) {
  uint32_t key = fit_key(value, wanted);
  const Fit *fit = fit_for(rewriter, key);
  if (UNLIKELY(fit->key != key)) return false;
  value->register_class = fit->register_class;
  return true;
}

bool weir_has_new_class(const Rewriter *rewriter, Value *value, uint32_t wanted);

// The same for any value. Returns false if that takes a copy.
ALWAYS_INLINE bool has_class(const Rewriter *rewriter, Value *value, uint32_t wanted) {
  return has_known_class(rewriter, value, wanted) || weir_has_new_class(rewriter, value, wanted);
}

#endif
