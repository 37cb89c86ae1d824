//===- Rules.h - Put a user's algebraic rules in force ----------*- C++ -*-===//

#ifndef IR3_COMPILER_RULES_H
#define IR3_COMPILER_RULES_H

#include "Compiler/Options.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace ir3 {

/// Makes `nir-optimize` try the rules of `options` before its own, in each
/// context that is made from `registry`.
llvm::Error registerRules(const CompilerOptions &options,
                          mlir::DialectRegistry &registry);

} // namespace ir3

#endif // IR3_COMPILER_RULES_H
