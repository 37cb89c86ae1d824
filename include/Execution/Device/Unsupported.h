//===- Unsupported.h - The error for a missing feature --------------------===//
//
// A script that needs something the GPU or this device lacks has neither passed
// nor failed, so callers must be able to tell this error from the others.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_EXECUTION_DEVICE_UNSUPPORTED_H
#define IR3_EXECUTION_DEVICE_UNSUPPORTED_H

#include "llvm/Support/Error.h"

namespace ir3::exec {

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

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_UNSUPPORTED_H
