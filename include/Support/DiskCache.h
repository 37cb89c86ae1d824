//===- DiskCache.h - Results kept between processes -------------*- C++ -*-===//
//
// One file for each entry, put in place by a rename, so that any number of
// threads and processes may share a folder without locks. Each file carries a
// checksum of its key and contents: a damaged entry is a miss.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_DISKCACHE_H
#define IR3_SUPPORT_DISKCACHE_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>

namespace ir3 {

class DiskCache {
public:
  static constexpr uint64_t defaultMaxBytes = uint64_t(256) << 20;

  explicit DiskCache(llvm::StringRef directory,
                     uint64_t maxBytes = defaultMaxBytes)
      : directory(directory), maxBytes(maxBytes) {}

  /// `key` comes from `getCacheKey`.
  std::optional<std::string> lookup(llvm::StringRef key) const;

  /// May evict the entries that were used longest ago. A failure to write is
  /// ignored, since it costs only time.
  void store(llvm::StringRef key, llvm::StringRef value) const;

private:
  std::string getPath(llvm::StringRef key) const;

  std::string directory;
  uint64_t maxBytes;
};

} // namespace ir3

#endif // IR3_SUPPORT_DISKCACHE_H
