//===- GeneratedNonAluOps.cpp - TableGen's code for the other ops ---------===//
//
// Slow to compile, so nothing written by hand belongs here.
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

#include "Dialect/NIR/IR/Interfaces.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/NIR/IR/NonAluOps.cpp.inc"

void nir::NirDialect::registerNonAluOps() {
  addOperations<
#define GET_OP_LIST
#include "Dialect/NIR/IR/NonAluOps.cpp.inc"
      >();
}
