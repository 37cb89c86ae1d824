// Precompiled for the files that work on nir.
#include "MLIR.h"

#include "Dialect/NIR/IR/Ops.h"
