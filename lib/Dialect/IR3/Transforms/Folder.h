//===- Folder.h - What a folding rule works with ----------------*- C++ -*-===//
//
// A rule looks at one instruction and at those that feed it. If it applies, it
// returns the instruction that now gives the result, which is then tried again.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_IR3_TRANSFORMS_FOLDER_H
#define IR3_LIB_DIALECT_IR3_TRANSFORMS_FOLDER_H

#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/IR3/Transforms/Passes.h"

namespace ir3 {

using adreno::Opcode;
using mlir::Value;

class Folder {
public:
  Folder(mlir::MLIRContext *context, const adreno::GPU &gpu)
      : gpu(gpu), builder(context),
        dialect(*context->getLoadedDialect<IR3Dialect>()) {}

  /// A builder that inserts before `op`, with its location.
  Builder before(mlir::Operation *op);

  /// Gives the uses of `inst` to `value`, and erases what is then dead.
  InstOp replace(InstOp inst, Value value);
  /// Sets a source of `inst`, and erases what is then dead.
  void setSource(InstOp inst, unsigned slot, const Source &source);
  /// Erases the ALU instruction that defines `value` if it is unused, and so on
  /// for its sources. Rules count uses, so dead ones must not linger.
  void eraseIfDead(Value value);

  const adreno::GPU &gpu;
  /// The a0.x of the last indexed instruction that the walk has passed.
  Value latestIndex;

private:
  mlir::OpBuilder builder;
  IR3Dialect &dialect;
};

/// Whether this is a cat1 to cat4 instruction with one result, which depends on
/// its direct sources alone.
bool isPlainAlu(InstOp inst);

/// The plain ALU instruction that defines `value`, or null.
InstOp getPlainProducer(Value value);

/// A source of one value, with its modifiers.
inline Source getWholeSource(InstOp inst, unsigned slot) {
  return {inst.getSource(slot), inst.modifiers(slot)};
}

/// Whether the result of an ALU instruction differs in size from its sources.
inline bool converts(InstOp inst) {
  return getRegister(inst->getResult(0)).half !=
         getRegister(inst.getSource(0u)).half;
}

/// Whether `value` is in a general register, as a middle source must be.
inline bool isInRegister(Value value) {
  return !isFree(value) && getRegister(value).isGeneral();
}

// FoldSources.cpp
InstOp foldModifiers(InstOp inst, Folder &folder);
InstOp foldNarrowedConst(InstOp inst, Folder &folder);
InstOp foldSelectCondition(InstOp inst, Folder &folder);
InstOp commuteMiddleSource(InstOp inst, Folder &folder);
InstOp foldRelativeConst(InstOp inst, Folder &folder);

// FoldResults.cpp
InstOp foldSaturation(InstOp inst, Folder &folder);
InstOp foldNegatedProduct(InstOp inst, Folder &folder);
InstOp foldConversion(InstOp inst, Folder &folder);
InstOp foldZeroTest(InstOp inst, Folder &folder);
void narrowColors(ShaderOp shader, Folder &folder);

// Fuse.cpp
InstOp fuseMultiplyAdd(InstOp inst, Folder &folder);
InstOp fuseShiftAndMask(InstOp inst, Folder &folder);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_TRANSFORMS_FOLDER_H
