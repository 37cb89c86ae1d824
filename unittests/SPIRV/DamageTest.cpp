//===- DamageTest.cpp - The importer on modules that were tampered with ---===//
//
// The modules are those of the lit tests. IR3_MUTATIONS sets how many damaged
// copies are made of each.
//
//===----------------------------------------------------------------------===//

#include "Outcome.h"
#include "Support/FrontEnd.h"

#include "llvm/Support/Process.h"

#include <cstring>
#include <random>

using namespace ir3;
using namespace ir3::spirv;

constexpr size_t headerWords = 5, boundWord = 3;

namespace {
class Damage : public testing::TestWithParam<const char *> {
protected:
  void SetUp() override {
    ShaderSource source = llvm::cantFail(
        readShaderSource(std::string(IR3_SHADER_DIR "/") + GetParam()));
    llvm::Expected<std::string> bytes =
        compileToSPIRV(source, {.lineInfo = true});
    ASSERT_TRUE(bool(bytes)) << llvm::toString(bytes.takeError());
    words.resize(bytes->size() / 4);
    std::memcpy(words.data(), bytes->data(), bytes->size());
    ASSERT_EQ(importWords(words, context).error, "");
  }

  std::string print(const Words &module) {
    std::string text;
    llvm::raw_string_ostream os(text);
    if (Outcome outcome = importWords(module, context); outcome.module)
      outcome.module->print(os);
    return text;
  }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  Words words;
};
} // namespace

/// Most changes keep the lengths of instructions, and so get past the reader.
static void mutate(Words &words, std::mt19937 &random) {
  auto pick = [&]() -> uint32_t & {
    return words[headerWords + random() % (words.size() - headerWords)];
  };
  uint32_t &word = pick();
  bool looksLikeOpcode = word > 0xffff;
  switch (random() % 6) {
  case 0:
    word = pick();
    break;
  case 1:
    word += random() % 9 - 4;
    break;
  case 2:
    word ^= 1u << random() % 32;
    break;
  case 3:
    word = looksLikeOpcode ? (word & ~0xffffu) | random() % 404 : random() % 8;
    break;
  default:
    word = looksLikeOpcode ? (word & ~0xffffu) | (pick() & 0xffff)
                           : random() % words[boundWord];
  }
}

TEST_P(Damage, MutationsGiveAModuleOrOneError) {
  unsigned count = 1000, numRefused = 0;
  if (auto given = llvm::sys::Process::GetEnv("IR3_MUTATIONS"))
    ASSERT_FALSE(llvm::StringRef(*given).getAsInteger(10, count));
  for (unsigned seed = 0; seed < count; ++seed) {
    std::mt19937 random(seed);
    Words damaged = words;
    for (unsigned change = 0; change <= seed % 3; ++change)
      mutate(damaged, random);
    numRefused += !importWords(damaged, context).module;
    ASSERT_FALSE(HasFailure()) << "seed " << seed;
  }
  EXPECT_GT(numRefused, 0u);
  EXPECT_LT(numRefused, count);
}

TEST_P(Damage, EveryTruncationIsRefused) {
  while (!words.empty()) {
    words.pop_back();
    ASSERT_FALSE(importWords(words, context).module) << words.size();
  }
}

TEST_P(Damage, ByteOrderMakesNoDifference) {
  Words swapped = words;
  for (uint32_t &word : swapped)
    word = llvm::byteswap(word);
  EXPECT_EQ(print(swapped), print(words));
}

INSTANTIATE_TEST_SUITE_P(
    Shaders, Damage,
    testing::Values("arithmetic.comp", "control-flow.comp", "images.frag",
                    "interface.frag", "interface.geom", "interface.tesc",
                    "interface.vert", "memory.comp", "pointers.spvasm",
                    "specialization.comp", "subgroups.comp", "variables.comp"));
