// The cases that are tried of each generic opcode.
#ifndef WEIR_GEN_PROBE_DOMAIN_H
#define WEIR_GEN_PROBE_DOMAIN_H

#include "gen/probe/survey.h"

// Reads the library's domain after a description, whose types it adds to its own.
void expand_domain(Generator *generator);
void read_domains(Survey *survey);
void learn_case(Survey *survey, const Function *probe, const Instruction *instruction);

#endif
