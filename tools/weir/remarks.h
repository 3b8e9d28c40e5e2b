// Remarks that say why each waterfall loop exists.
#ifndef WEIR_TOOLS_WEIR_REMARKS_H
#define WEIR_TOOLS_WEIR_REMARKS_H

#include "hosts/mir/mir.h"

typedef struct Remarks {
  const MirFunction *function;
  Buffer *out;
} Remarks;

Observer remark_observer(Remarks *remarks);

#endif
