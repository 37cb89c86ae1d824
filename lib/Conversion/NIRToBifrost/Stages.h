//===- Stages.h - What the patterns of stages and textures share *- C++ -*-===//

#ifndef IR3_LIB_CONVERSION_NIRTOBIFROST_STAGES_H
#define IR3_LIB_CONVERSION_NIRTOBIFROST_STAGES_H

#include "Common.h"

namespace ir3::bifrost {

//===----------------------------------------------------------------------===//
// Components.cpp

/// The elements of a nir value, each widened to 32 bits; none for a null one.
Values getWords(Selector &s, Value value, bool isSigned = true);
/// Gives `op` the first of these 32-bit numbers, narrowed to its type.
LogicalResult defineFromWords(Selector &s, Operation *op,
                              ArrayRef<Value> words);
/// Gives `op` the first of these registers, and undefined ones if they are few.
LogicalResult defineFromRun(Selector &s, Operation *op, ValueRange registers);

/// The elements of `value` up to the last that is read, and at least one.
unsigned countUsedElements(Value value);
/// What a message calls the elements of a nir type of 16 or 32 bits.
RegisterFormat getRegisterFormat(mlir::Type type, bool isSigned);
inline bool hasRegisterFormat(mlir::Type type) {
  return nir::getBitWidth(type) == 16 || nir::getBitWidth(type) == 32;
}

/// The index of a varying in the record, which gains it if need be. Reports a
/// location that is out of range.
unsigned declareVarying(Selector &s, const VaryingSlot &slot);

//===----------------------------------------------------------------------===//
// Fragment.cpp

/// The fragment's column and row, as integers.
Builder::Pair getPixel(Selector &s);

//===----------------------------------------------------------------------===//
// Varyings.cpp

/// The hardware's `sample` for a load that is not flat.
Sample getSampling(Selector &s, nir::LoadInputOp load);
/// The slot of a load of a location or of clip distances.
VaryingSlot describeVarying(nir::LoadInputOp load);
/// Calls `visit` for each texture op whose coordinate is made of parts of
/// `load`, and says whether that is all that reads it.
bool forEachSampleAt(nir::LoadInputOp load,
                     llvm::function_ref<void(nir::TexOp)> visit);

//===----------------------------------------------------------------------===//
// EarlyMessages.cpp

/// What is decided about a fragment shader's messages before any is selected.
struct EarlyMessages {
  /// The registers in which a load or a sample lies at launch.
  llvm::SmallDenseMap<Operation *, Values, 2> preloaded;
  /// The varying of each sample that is to be a VAR_TEX.
  llvm::SmallDenseMap<Operation *, unsigned, 4> varyingOf;
};

/// Takes all the loads that interpolate and all texture ops, in program order.
void planEarlyMessages(Selector &s, ArrayRef<nir::LoadInputOp> loads,
                       ArrayRef<nir::TexOp> samples);

//===----------------------------------------------------------------------===//
// TextureTables.cpp

/// The index that the texture and the sampler of `op` share in their tables.
/// There is none if either is chosen at run time, or the small ones are taken.
std::optional<unsigned> getPairIndex(Selector &s, nir::TexOp op);
/// Gives out those indices, before anything else takes them.
void placeTexturePairs(Selector &s);

//===----------------------------------------------------------------------===//
// Textures.cpp

/// Whether `op` needs nothing but its coordinates, gives floats, and takes its
/// level from the quad or is at level 0.
bool isPlainSample(nir::TexOp op, nir::Dim dim);

//===----------------------------------------------------------------------===//
// Queries.cpp

Value getImageSamples(Selector &s, const Descriptor &image);

} // namespace ir3::bifrost

#endif // IR3_LIB_CONVERSION_NIRTOBIFROST_STAGES_H
