//===- FilesTest.cpp ------------------------------------------------------===//

#include "Folder.h"

#include "Support/Files.h"
#include "Support/Hash.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace ir3;
using ir3::testing::Folder;

TEST(Files, TextIsTheSameHoweverItWasSaved) {
  const StringRef forms[] = {"a\nb\n",
                             "a\nb",
                             "a\r\nb\r\n",
                             "a\rb\r",
                             "\uFEFFa\r\nb",
                             StringRef("\xFF\xFE"
                                       "a\0\n\0b\0",
                                       8)};
  for (StringRef bytes : forms)
    EXPECT_EQ(normalizeText(bytes), "a\nb\n");
}

TEST(Files, WritingReplacesAndLeavesNothingElse) {
  Folder folder;
  std::string path = folder.getPath() + "/100%";
  cantFail(writeFile(path, "first and longer"));
  cantFail(writeFile(path, "second"));
  EXPECT_EQ(cantFail(readFile(path)), "second");
  EXPECT_EQ(folder.getFiles(), std::vector{path});
}

TEST(Files, ErrorsNameThePath) {
  Folder folder;
  std::string path = folder.getPath() + "/missing/file";
  EXPECT_EQ(toString(writeFile(path, "")),
            "cannot write '" + path + "': No such file or directory");
  EXPECT_EQ(toString(readFile(path).takeError()),
            "cannot read '" + path + "': No such file or directory");
}

TEST(Hash, PartsKeepTheirBoundaries) {
  EXPECT_NE(getCacheKey({"ab", "c"}), getCacheKey({"a", "bc"}));
  EXPECT_EQ(getShaderHash("abc"), "ba7816bf8f01cfea");
}
