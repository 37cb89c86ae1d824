//===- PatternSet.cpp - The order of selection patterns -------------------===//

#include "Conversion/Selection/PatternSet.h"

using namespace ir3;

void PatternSetBase::indexFor(mlir::TypeID op) {
  llvm::SmallVector<unsigned, 4> &order = byOp[op];
  auto comesFirst = [&](unsigned index) {
    return entries[index].benefit > entries.back().benefit;
  };
  order.insert(llvm::partition_point(order, comesFirst), entries.size() - 1);
}

void PatternSetBase::indexForAlu() {
  auto indexAll = [&]<typename... Ops>() { (index<Ops>(), ...); };
  indexAll.operator()<
#define GET_OP_LIST
#include "Dialect/NIR/IR/AluOps.cpp.inc"
      >();
}

void PatternSetBase::requireAllBut(llvm::ArrayRef<llvm::StringRef> names) {
  for (Entry &entry : entries)
    entry.isOptional = llvm::is_contained(names, entry.name.str());
}
