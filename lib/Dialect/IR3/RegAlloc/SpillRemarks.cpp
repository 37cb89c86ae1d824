//===- SpillRemarks.cpp - Tell a shader's author what was spilled ---------===//

#include "SpillRemarks.h"

#include "Dialect/IR3/IR/Builder.h"
#include "Support/Remarks.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace ir3;

static auto getPrivateStores(Region &region) {
  return llvm::make_filter_range(region.getOps<InstOp>(), [](InstOp inst) {
    return inst.getOpcode() == adreno::Opcode::Stp;
  });
}

static Location dropColumn(Location location) {
  auto place = location->findInstanceOf<FileLineColRange>();
  if (!place)
    return UnknownLoc::get(location.getContext());
  return FileLineColLoc::get(place.getFilename(), place.getStartLine(), 0);
}

SpillRemarks::SpillRemarks(Region &region)
    : region(region), isWanted(wantsRemarks(region.getParentOp())) {
  if (isWanted)
    for (InstOp store : getPrivateStores(region))
      earlierStores.insert(store);
}

void SpillRemarks::emit(unsigned pressure, unsigned limit) const {
  if (!isWanted)
    return;
  llvm::MapVector<Location, unsigned> spillsOfLine;
  for (InstOp store : getPrivateStores(region))
    if (!earlierStores.contains(store))
      ++spillsOfLine[dropColumn(store->getOperands().back().getLoc())];
  for (auto [line, count] : spillsOfLine)
    emitRemark(line) << "values from here are spilled to private memory ("
                     << count << (count == 1 ? " store" : " stores")
                     << "), because up to " << llvm::divideCeil(pressure, 2)
                     << " registers are live at once and the shader may have "
                     << limit / 2;
}
