//===- Syntax.h - The custom parts of nir's assembly formats --------------===//
//
// Called by the generated parsers and printers.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_DIALECT_NIR_IR_SYNTAX_H
#define IR3_LIB_DIALECT_NIR_IR_SYNTAX_H

#include "Dialect/NIR/IR/Ops.h"

namespace nir {

namespace detail {
/// Reads any of `keywords`, of which the i-th stands for bit i.
unsigned parseFlagBits(mlir::AsmParser &parser,
                       llvm::ArrayRef<llvm::StringRef> keywords);
void printFlags(mlir::AsmPrinter &printer, unsigned bits,
                llvm::ArrayRef<llvm::StringRef> keywords);

/// Returns whether there was any flag to read.
template <typename Flags>
bool parseFlags(mlir::AsmParser &parser, Flags &flags,
                llvm::ArrayRef<llvm::StringRef> keywords) {
  flags = static_cast<Flags>(parseFlagBits(parser, keywords));
  return flags != Flags::None;
}
} // namespace detail

mlir::ParseResult parseLiteral(mlir::OpAsmParser &parser, uint64_t &bits,
                               mlir::Type &type);
void printLiteral(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                  uint64_t bits, mlir::Type type);

mlir::ParseResult parseBranches(mlir::OpAsmParser &parser,
                                mlir::Region &thenRegion,
                                mlir::Region &elseRegion);
void printBranches(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                   mlir::Region &thenRegion, mlir::Region &elseRegion);

mlir::ParseResult
parseLoop(mlir::OpAsmParser &parser,
          llvm::SmallVectorImpl<mlir::OpAsmParser::UnresolvedOperand> &inits,
          llvm::SmallVectorImpl<mlir::Type> &initTypes,
          llvm::SmallVectorImpl<mlir::Type> &resultTypes, mlir::Region &body);
void printLoop(mlir::OpAsmPrinter &printer, mlir::Operation *op,
               mlir::ValueRange inits, mlir::TypeRange initTypes,
               mlir::TypeRange resultTypes, mlir::Region &body);

/// Between the bits of a scalar and the builtin attribute that spells them.
mlir::TypedAttr getLiteralAttr(uint64_t bits, mlir::Type type);
std::optional<uint64_t> getLiteralBits(mlir::Attribute attribute);

} // namespace nir

#endif // IR3_LIB_DIALECT_NIR_IR_SYNTAX_H
