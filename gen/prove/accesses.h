// Memory, without a model of all of it. Each access of the candidate is matched with one of the reference's, and is
// then held to be a fixed number of bytes from it. What they load is some function of the reference's address.
#ifndef WEIR_GEN_PROVE_ACCESSES_H
#define WEIR_GEN_PROVE_ACCESSES_H

#include "gen/prove/encode.h"

// The address so many bytes on, which wraps around at the width of its pointer.
Term advanced(Terms *terms, const TracedAccess *access, int32_t bytes);
// Adds the access to the trace of a side. Returns what it loads, or for a store anything but NULL; or else NULL.
Term trace_access(Encoding *encoding, uint32_t side, TracedAccess access);

#endif
