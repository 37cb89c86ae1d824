//===- NirLevelOps.cpp - Verify the ops that stand among nir --------------===//

#include "Dialect/IR3/IR/NirLevelOps.h"

using namespace mlir;
using namespace ir3;
using adreno::Semantic;

static constexpr uint32_t numGenericLocations = 32, numDistanceLocations = 2;

static LogicalResult verifyCopy(Operation *op, uint64_t first, uint64_t bytes) {
  if (!bytes || first % uniformBlockBytes || bytes % uniformBlockBytes)
    return op->emitOpError("must copy whole blocks of ")
           << uniformBlockBytes << " bytes";
  if (first + bytes > maxUniformBytes)
    return op->emitOpError("must stay within the first ")
           << maxUniformBytes << " bytes";
  return success();
}

LogicalResult CopyUniformsOp::verify() {
  return verifyCopy(*this, getFirstByte(), getBytes());
}

LogicalResult CopyTablesOp::verify() {
  return verifyCopy(*this, getFirstByte(), getBytes());
}

std::optional<adreno::MemoryOutput> ir3::getMappedOutput(uint32_t index) {
  constexpr std::pair<Semantic, uint32_t> kinds[] = {
      {Semantic::Generic, numGenericLocations},
      {Semantic::Position, 1},
      {Semantic::PointSize, 1},
      {Semantic::ClipCullDistance, numDistanceLocations},
      {Semantic::Layer, 1},
      {Semantic::ViewportIndex, 1}};
  for (auto [semantic, locations] : kinds)
    for (uint32_t location = 0; location < locations; ++location)
      if (adreno::getPrimitiveMapIndex(semantic, location) == index)
        return adreno::MemoryOutput{semantic, location};
  return std::nullopt;
}

LogicalResult IOBeginOp::verify() {
  if (getOutputs().size() != getOffsets().size())
    return emitOpError("must have one offset for each output");
  for (int32_t index : getOutputs())
    if (!getMappedOutput(index))
      return emitOpError("names output ")
             << index << ", which the primitive map lacks";
  if (getMapSize() && !getMappedOutput(getMapSize() - 1))
    return emitOpError("must read the primitive map up to one of its slots");
  return success();
}

static LogicalResult verifyAccess(Operation *op, size_t words, IOMemory memory,
                                  uint32_t offset) {
  // What the instructions for memory on the chip can add to an address.
  constexpr uint32_t offsetLimit = 4096;
  if (words < 1 || words > 4)
    return op->emitOpError("must move from one to four words");
  if (memory == IOMemory::Vertices && offset >= offsetLimit)
    return op->emitOpError("offset must be less than ") << offsetLimit;
  return success();
}

LogicalResult IOLoadOp::verify() {
  return verifyAccess(*this, getWords().size(), getMemory(), getOffset());
}

LogicalResult IOStoreOp::verify() {
  return verifyAccess(*this, getWords().size(), getMemory(), getOffset());
}
