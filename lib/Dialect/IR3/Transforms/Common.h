//===- Common.h - Names that every file of peepholes uses -------*- C++ -*-===//

#ifndef IR3_LIB_DIALECT_IR3_TRANSFORMS_COMMON_H
#define IR3_LIB_DIALECT_IR3_TRANSFORMS_COMMON_H

#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/IR3/Transforms/Passes.h"
#include "Dialect/IR3/Transforms/Patterns.h"

namespace ir3 {

using adreno::Opcode;
using mlir::LogicalResult;
using mlir::PatternRewriter;
using mlir::RewritePatternSet;
using mlir::success;
using mlir::Value;

inline constexpr const char *notPlain = "it is not a plain ALU instruction";

// FoldSources.cpp
void populateSourcePatterns(RewritePatternSet &patterns);
/// These would hide an instruction from the others, and so run afterwards.
void populateOperandPatterns(RewritePatternSet &patterns,
                             const adreno::GPU &gpu);

// FoldResults.cpp
void populateResultPatterns(RewritePatternSet &patterns,
                            const adreno::GPU &gpu);
/// This needs the conversions that the others fold away, and so runs before.
void populateColorPatterns(RewritePatternSet &patterns, const adreno::GPU &gpu);

// Fuse.cpp
void populateFusionPatterns(RewritePatternSet &patterns,
                            const adreno::GPU &gpu);

} // namespace ir3

#endif // IR3_LIB_DIALECT_IR3_TRANSFORMS_COMMON_H
