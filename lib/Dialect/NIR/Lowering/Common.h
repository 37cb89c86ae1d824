//===- Common.h - Names that every lowering uses --------------------------===//
//
// MLIR has a Builder too, so its namespace cannot be opened whole.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_LOWERING_COMMON_H
#define IR3_LIB_DIALECT_NIR_LOWERING_COMMON_H

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Lowering/Expansion.h"
#include "Dialect/NIR/Lowering/Patterns.h"

namespace nir {

namespace func = mlir::func;
using llvm::ArrayRef;
using llvm::cast;
using llvm::DenseMap;
using llvm::dyn_cast;
using llvm::failed;
using llvm::failure;
using llvm::function_ref;
using llvm::isa;
using llvm::LogicalResult;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::succeeded;
using llvm::success;
using mlir::Block;
using mlir::MLIRContext;
using mlir::ModuleOp;
using mlir::Operation;
using mlir::OpOperand;
using mlir::PatternRewriter;
using mlir::RewritePatternSet;
using mlir::Type;
using mlir::TypeRange;
using mlir::Value;
using mlir::ValueRange;

inline unsigned getWidth(Value value) { return getBitWidth(value.getType()); }

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_LOWERING_COMMON_H
