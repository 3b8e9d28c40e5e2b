// Remarks that say why each waterfall loop exists.
#ifndef WEIR_CLI_REMARKS_H
#define WEIR_CLI_REMARKS_H

#include "mir/mir.h"

typedef struct Remarks {
  const MirFunction *function;
  Buffer *out;
} Remarks;

Observer remark_observer(Remarks *remarks);

#endif
