//===- Hash.cpp - Name content by its hash --------------------------------===//

#include "Support/Hash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

std::string ir3::getCacheKey(ArrayRef<StringRef> parts) {
  BLAKE3 hasher;
  for (StringRef part : parts) {
    hasher.update(utostr(part.size()) + ":");
    hasher.update(part);
  }
  return toHex(hasher.final(), /*LowerCase=*/true);
}

std::string ir3::getShaderHash(StringRef spirv) {
  return toHex(SHA256::hash(arrayRefFromStringRef(spirv)), /*LowerCase=*/true)
      .substr(0, 16);
}
