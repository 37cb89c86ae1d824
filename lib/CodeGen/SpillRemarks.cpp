//===- SpillRemarks.cpp - Tell a shader's author what was spilled ---------===//

#include "CodeGen/Spill.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

static Location dropColumn(Location location) {
  auto place = location->findInstanceOf<FileLineColRange>();
  if (!place)
    return UnknownLoc::get(location.getContext());
  return FileLineColLoc::get(place.getFilename(), place.getStartLine(), 0);
}

void ir3::codegen::remarkOnSpills(ArrayRef<Operation *> stores, unsigned demand,
                                  unsigned limit) {
  llvm::MapVector<Location, unsigned> spillsOfLine;
  for (Operation *store : stores)
    ++spillsOfLine[dropColumn(store->getOperands().back().getLoc())];
  if (stores.empty())
    return;
  emitRemark(llvm::max_element(spillsOfLine, llvm::less_second())->first)
      << (spillsOfLine.size() > 1 ? "values from here and elsewhere"
                                  : "values from here")
      << " are spilled to private memory (" << stores.size()
      << (stores.size() == 1 ? " store" : " stores") << "), because up to "
      << demand << " registers are live at once and the shader may have "
      << limit;
}
