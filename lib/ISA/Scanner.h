//===- Scanner.h - The words and operands of one line of assembly ---------===//

#ifndef IR3_LIB_ISA_SCANNER_H
#define IR3_LIB_ISA_SCANNER_H

#include "ISA/Instruction.h"

namespace adreno {

/// A position in a line. Each method moves past what it finds. After a failure
/// the position is anywhere, so a caller that means to go on uses a copy.
struct Scanner {
  llvm::StringRef rest;

  void skipSpace() { rest = rest.ltrim(); }
  /// Matches `text`, with any spacing around its punctuation.
  bool literal(llvm::StringRef text);
  /// Letters, digits and underscores. May be empty.
  llvm::StringRef word();
  /// Decimal or hexadecimal, within 32 bits signed or unsigned.
  std::optional<int32_t> integer();
  /// "+4" or "-4"; 0 if there is neither sign.
  std::optional<int32_t> addend();

  /// An operand of `instruction`, whose types must be known by now. A value for
  /// the float table is given as an f32, whatever its size.
  std::optional<Operand> operand(const Instruction &instruction);

private:
  bool accept(llvm::StringRef text);
  void modifiers(Operand &operand);
  bool location(Operand &operand);
  std::optional<int32_t> immediate(const Instruction &instruction);
  std::optional<int32_t> floatBits(bool half);
};

} // namespace adreno

#endif // IR3_LIB_ISA_SCANNER_H
