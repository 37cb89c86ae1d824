//===- NIRToLLVM.h - What a target that goes through LLVM builds on -------===//
//
// nir's data types are LLVM's, so no type changes and the two dialects can be
// mixed: a target's patterns compute with `nir::Builder`, call intrinsics with
// the results, and leave the arithmetic to be converted afterwards.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_CONVERSION_NIRTOLLVM_NIRTOLLVM_H
#define IR3_CONVERSION_NIRTOLLVM_NIRTOLLVM_H

#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Lowering/Expansion.h"
#include "Dialect/NIR/Lowering/Patterns.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace nir {

/// Builds the LLVM pointer to the first byte of an access. Returns null, having
/// built nothing, for a space that the target cannot reach.
using PointerBuilder = std::function<mlir::Value(Builder &, AccessOpInterface)>;

struct LLVMTarget {
  /// Adds the patterns for the ops that only a target can give a meaning. They
  /// see scalars, and accesses as `nir-lower=accesses` leaves them.
  std::function<void(mlir::RewritePatternSet &)> populatePatterns;
  /// For the accesses that those patterns leave.
  PointerBuilder buildPointer;
  /// What to lower where the target has no pattern.
  LoweringOptions lowering;
  /// LLVM's name for the scope of atomics.
  llvm::StringRef deviceScope;
  /// A convergent intrinsic that does nothing, if lanes run together.
  llvm::StringRef joinIntrinsic;
};

/// Leaves only the LLVM dialect, or reports the first op that it cannot
/// convert.
mlir::LogicalResult convertToLLVM(mlir::ModuleOp module,
                                  const LLVMTarget &target);

/// The numbers of LLVM's address spaces.
struct AddressSpaces {
  unsigned privateMemory = 0, workgroup = 0, constant = 0, global = 0;
};

/// Reaches private memory in an alloca, workgroup and constant memory in
/// globals, and global memory by its address.
PointerBuilder getPlainMemory(AddressSpaces spaces);

/// `(offset << shift) + base`, in 64 bits for the global space, otherwise
/// in 32.
mlir::Value buildByteOffset(Builder &b, AccessOpInterface access);
mlir::Value
addBytes(Builder &b, mlir::Value pointer, mlir::Value bytes,
         mlir::LLVM::GEPNoWrapFlags flags = mlir::LLVM::GEPNoWrapFlags::none);

/// Calls "llvm.NAME", overloaded for these types. `result` may be null.
mlir::Value callIntrinsic(Builder &b, const llvm::Twine &name,
                          mlir::Type result, mlir::ValueRange arguments);

/// Adds one of LLVM's string attributes.
void addFunctionAttribute(mlir::LLVM::LLVMFuncOp function, llvm::StringRef key,
                          const llvm::Twine &value);

} // namespace nir

#endif // IR3_CONVERSION_NIRTOLLVM_NIRTOLLVM_H
