// Precompiled for the files that work on ir3.
#include "MLIR.h"

#include "Dialect/IR3/IR/Ops.h"
