// The check for gaps and endless rewrites.
#ifndef WEIR_GEN_CHECK_COMPLETENESS_H
#define WEIR_GEN_CHECK_COMPLETENESS_H

#include "gen/probe/survey.h"

// Every case of every domain is selected or declared unsupported, and the rules come to an end on it. Returns the
// number of errors. Unless `unsupported` is NULL, it gets a list of what the description has declared so.
uint32_t check_completeness(Survey *survey, Buffer *unsupported);

#endif
