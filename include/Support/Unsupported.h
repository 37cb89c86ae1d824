//===- Unsupported.h - The error for a missing feature --------------------===//
//
// A shader or a script that needs something the GPU or this project lacks is
// not wrong, so callers must be able to tell this error from the others.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_UNSUPPORTED_H
#define IR3_SUPPORT_UNSUPPORTED_H

#include "llvm/Support/Error.h"

namespace ir3 {

class UnsupportedError
    : public llvm::ErrorInfo<UnsupportedError, llvm::StringError> {
public:
  explicit UnsupportedError(const llvm::Twine &message)
      : ErrorInfo(message, llvm::inconvertibleErrorCode()) {}

  // NOLINTNEXTLINE(readability-identifier-naming): llvm::ErrorInfo names it.
  static char ID;
};

inline llvm::Error unsupported(const llvm::Twine &message) {
  return llvm::make_error<UnsupportedError>(message);
}

} // namespace ir3

#endif // IR3_SUPPORT_UNSUPPORTED_H
