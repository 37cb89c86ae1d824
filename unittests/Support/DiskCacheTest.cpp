//===- DiskCacheTest.cpp --------------------------------------------------===//

#include "Folder.h"

#include "Support/DiskCache.h"
#include "Support/Files.h"
#include "Support/Hash.h"

#include "gtest/gtest.h"

#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace ir3;
using ir3::testing::Folder;

namespace {
class DiskCacheTest : public ::testing::Test {
protected:
  Folder folder;
  DiskCache cache{folder.getPath()};
  std::string key = getCacheKey({"key"});
};
} // namespace

TEST_F(DiskCacheTest, ReturnsWhatWasStored) {
  EXPECT_EQ(cache.lookup(key), std::nullopt);
  cache.store(key, "two\nlines");
  EXPECT_EQ(cache.lookup(key), "two\nlines");
  EXPECT_EQ(cache.lookup(getCacheKey({"other"})), std::nullopt);
}

TEST_F(DiskCacheTest, EveryTruncationAndChangedByteIsAMiss) {
  cache.store(key, "a value");
  std::string path = folder.getFiles().at(0);
  std::string entry = cantFail(readFile(path));
  for (size_t at = 0; at < entry.size(); ++at) {
    cantFail(writeFile(path, entry.substr(0, at)));
    EXPECT_EQ(cache.lookup(key), std::nullopt) << "cut at " << at;
    std::string changed = entry;
    changed[at] ^= 1;
    cantFail(writeFile(path, changed));
    EXPECT_EQ(cache.lookup(key), std::nullopt) << "changed at " << at;
  }
}

TEST_F(DiskCacheTest, AnEntryUnderAnotherNameIsAMiss) {
  cache.store(key, "a value");
  std::string path = folder.getFiles().at(0), other = getCacheKey({"other"});
  ASSERT_FALSE(sys::fs::rename(
      path, StringRef(path).drop_back(key.size()).str() + other));
  EXPECT_EQ(cache.lookup(other), std::nullopt);
}

TEST_F(DiskCacheTest, AWriterKilledPartWayLeavesTheOldEntry) {
  cache.store(key, "old");
  pid_t writer = fork();
  if (writer == 0) {
    rlimit size = {1000, 1000};
    setrlimit(RLIMIT_FSIZE, &size);
    signal(SIGXFSZ, [](int) { raise(SIGKILL); });
    cache.store(key, std::string(100'000, 'n'));
    _exit(0);
  }
  int status;
  waitpid(writer, &status, 0);
  ASSERT_TRUE(WIFSIGNALED(status));
  EXPECT_EQ(folder.getFiles().size(), 2u) << "the writer had not begun";
  EXPECT_EQ(cache.lookup(key), "old");
}

TEST_F(DiskCacheTest, RacingProcessesSeeOnlyWholeValues) {
  const std::string values[] = {std::string(50'000, 'a'),
                                std::string(70'000, 'b')};
  auto race = [&](const std::string &mine) {
    for (unsigned round = 0; round < 200; ++round) {
      cache.store(key, mine);
      if (!is_contained(values, cache.lookup(key).value_or("")))
        return false;
    }
    return true;
  };
  pid_t rival = fork();
  if (rival == 0)
    _exit(race(values[0]) ? 0 : 1);
  EXPECT_TRUE(race(values[1]));
  int status;
  waitpid(rival, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(DiskCacheTest, StaysWithinItsSize) {
  constexpr uint64_t limit = 200'000;
  DiskCache small(folder.getPath(), limit);
  for (unsigned i = 0; i < 1000; ++i)
    small.store(getCacheKey({std::to_string(i)}), std::string(1000, 'x'));
  uint64_t total = 0;
  for (const std::string &path : folder.getFiles())
    total += cantFail(readFile(path)).size();
  EXPECT_LE(total, limit);
  EXPECT_GE(total, limit / 2);
}
