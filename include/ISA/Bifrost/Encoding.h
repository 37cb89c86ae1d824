//===- Encoding.h - Bifrost clauses to and from bytes ---------------------===//
//
// The encoder checks only that the bits can hold a clause, and the decoder only
// that they mean one. Check.h has the rules that make it run correctly.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_ISA_BIFROST_ENCODING_H
#define IR3_ISA_BIFROST_ENCODING_H

#include "ISA/Bifrost/Instruction.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace ir3::bifrost {

inline constexpr unsigned quadwordBytes = 16;
/// The core fetches this many bytes from the start of a clause.
inline constexpr unsigned prefetchBytes = 128;

/// A complaint about a place in an entry point.
struct Violation {
  /// The index of the clause; nothing if the record is at fault.
  std::optional<unsigned> clause;
  /// The tuple and unit, as far as one is at fault.
  std::optional<unsigned> tuple;
  std::optional<Unit> unit;
  std::string message;
};

/// What `encode` fails with. It reads "clause 2, tuple 0: MESSAGE".
class CodeError : public llvm::ErrorInfo<CodeError> {
public:
  explicit CodeError(Violation violation) : violation(std::move(violation)) {}
  void log(llvm::raw_ostream &os) const override;
  std::error_code convertToErrorCode() const override;

  Violation violation;
  static char ID; // NOLINT(readability-identifier-naming): LLVM's name.
};

struct EncodedCode {
  /// With the zeros that must follow the last clause.
  std::vector<uint8_t> bytes;
  /// The quadword at which each clause starts, and then where the last ends.
  std::vector<unsigned> starts;
};

/// Encodes one entry point.
llvm::Expected<EncodedCode> encode(llvm::ArrayRef<Clause> code);

struct DecodedCode {
  std::vector<Clause> clauses;
  /// As in EncodedCode. Assembly calls clause i `clause_<starts[i]>`.
  std::vector<unsigned> starts;
};

/// Decodes one entry point, which ends with the bytes or at its padding.
llvm::Expected<DecodedCode> decode(llvm::ArrayRef<uint8_t> bytes);

/// Takes one entry point apart into ports, constants, opcodes and modifiers,
/// and puts those together again. Unlike encoding what `decode` gives, that
/// keeps every choice that the first encoder made, and so tests the tables.
llvm::Expected<std::vector<uint8_t>> reencode(llvm::ArrayRef<uint8_t> bytes);

} // namespace ir3::bifrost

#endif // IR3_ISA_BIFROST_ENCODING_H
