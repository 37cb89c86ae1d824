// Precompiled for the files that work on bifrost.
#include "MLIR.h"

#include "Dialect/Bifrost/IR/Ops.h"
