//===- GeneratedAluOps.cpp - TableGen's code for the ALU ops --------------===//
//
// Slow to compile, so nothing written by hand belongs here.
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

#define GET_OP_CLASSES
#include "Dialect/NIR/IR/AluOps.cpp.inc"

void nir::NirDialect::registerAluOps() {
  addOperations<
#define GET_OP_LIST
#include "Dialect/NIR/IR/AluOps.cpp.inc"
      >();
}
