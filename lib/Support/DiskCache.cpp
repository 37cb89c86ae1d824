//===- DiskCache.cpp - Results kept between processes ---------------------===//

#include "Support/DiskCache.h"

#include "Support/Files.h"
#include "Support/Hash.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace ir3;

std::string DiskCache::getPath(StringRef key) const {
  // pruneCache removes only files with this prefix. What a killed writer leaves
  // behind has it too.
  return (directory + "/llvmcache-" + key).str();
}

std::optional<std::string> DiskCache::lookup(StringRef key) const {
  std::optional<std::string> entry =
      expectedToOptional(readScratchFile(getPath(key)));
  if (!entry)
    return std::nullopt;
  auto [checksum, value] = StringRef(*entry).split('\n');
  if (checksum != getCacheKey({key, value}))
    return std::nullopt;
  return value.str();
}

void DiskCache::store(StringRef key, StringRef value) const {
  if (sys::fs::create_directories(directory))
    return;
  std::string entry = getCacheKey({key, value}) + "\n" + value.str();
  consumeError(writeFile(getPath(key), entry));

  // Pruning reads the whole folder. Processes share no counter, so the key
  // draws lots: on average, prune once for each `interval` bytes written, and
  // leave room for 16 intervals.
  uint64_t interval = maxBytes / 64 + 1;
  if (xxh3_64bits(key) % interval >= entry.size())
    return;
  CachePruningPolicy policy;
  policy.Interval = policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizeBytes = std::max<uint64_t>(maxBytes / 4 * 3, 1);
  pruneCache(directory, policy);
}
