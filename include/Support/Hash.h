//===- Hash.h - Name content by its hash ------------------------*- C++ -*-===//

#ifndef IR3_SUPPORT_HASH_H
#define IR3_SUPPORT_HASH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace ir3 {

/// A file name for a cache entry that depends on `parts`. Moving bytes from
/// one part to the next changes it.
std::string getCacheKey(llvm::ArrayRef<llvm::StringRef> parts);

/// What identifies a shader to users: the first 16 hex digits of its SHA-256.
std::string getShaderHash(llvm::StringRef spirv);

} // namespace ir3

#endif // IR3_SUPPORT_HASH_H
