// Precompiled for the files that build the LLVM dialect.
#include "NIR.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
