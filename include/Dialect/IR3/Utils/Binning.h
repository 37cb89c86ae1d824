//===- Binning.h - The preamble that a binning variant borrows --*- C++ -*-===//
//
// A variant has the consts and the inputs of its full shader, and so can run
// the same preamble. That is scheduled and allocated only once, and the variant
// goes without until ir3-linearize gives it a copy.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_UTILS_BINNING_H
#define IR3_DIALECT_IR3_UTILS_BINNING_H

#include "llvm/ADT/StringRef.h"

namespace ir3 {

/// A unit attribute of a variant that is still to get its copy.
inline constexpr llvm::StringLiteral borrowsPreambleAttrName =
    "ir3.borrows_preamble";

} // namespace ir3

#endif // IR3_DIALECT_IR3_UTILS_BINNING_H
