//===- GPUTest.cpp - The GPU table and occupancy --------------------------===//

#include "ISA/GPU.h"

#include <gtest/gtest.h>

using namespace adreno;

static std::string errorOf(llvm::StringRef name, const std::string &change) {
  return toString(lookupGPU(name, change).takeError());
}

TEST(GPU, TurnsOffWhatNeedsAFeature) {
  GPU gpu = cantFail(lookupGPU("a750", std::string("-shfl, -shared_regfile")));
  EXPECT_FALSE(gpu.hasShfl || gpu.hasScalarAlu || gpu.hasEarlyPreamble);
  EXPECT_TRUE(gpu.hasPreamble);
}

TEST(GPU, RefusesImpossibleChanges) {
  EXPECT_EQ(errorOf("a630", "+scalar_alu"),
            "a630 lacks the feature 'scalar_alu'");
  EXPECT_EQ(errorOf("a630", "-64bit"),
            "the feature '64bit' is a fact about a630, and cannot be changed");
  EXPECT_TRUE(errorOf("a630", "-magic").starts_with("unknown feature 'magic'"));
  EXPECT_TRUE(errorOf("a999", "").starts_with("unknown GPU 'a999'"));
}

TEST(GPU, FitsAWorkgroupWithABarrier) {
  GPU gpu = cantFail(lookupGPU("a650"));
  ResourceUse use{.registers = 8, .workgroupSize = 1024, .hasBarrier = true};
  EXPECT_EQ(registerLimit(gpu, use, true), 8U);
  EXPECT_TRUE(isResident(gpu, use, true));
  use.registers = 9;
  EXPECT_FALSE(isResident(gpu, use, true));
}

TEST(GPU, TakesTheLeastLimitOnWaves) {
  const GPU &gpu = defaultGPU();
  EXPECT_EQ(occupancy(gpu, {.registers = 10}, true), 8U);
  EXPECT_EQ(occupancy(gpu, {.branchStack = 20}, true), 6U);
  EXPECT_EQ(
      occupancy(gpu, {.workgroupSize = 256, .workgroupBytes = 16385}, true),
      2U);
}

TEST(GPU, SharedPushConstantsTakeRoom) {
  GPU gpu = cantFail(lookupGPU("a630"));
  EXPECT_EQ(constLimit(gpu, Stage::Compute, true), 248U);
  EXPECT_EQ(constLimit(gpu, Stage::Vertex, true), 496U);
  EXPECT_EQ(constLimit(gpu, Stage::Vertex, true, /*safe=*/true), 96U);
  EXPECT_EQ(constLimit(defaultGPU(), Stage::Compute, true), 512U);
}

TEST(GPU, FindsEachRowByItsChipId) {
  for (const GPU &gpu : allGPUs())
    EXPECT_EQ(findChip(gpu.chipId)->name,
              gpu.name == "a643" ? "a635" : gpu.name);
  // An exact id goes before one that stands for any patch level.
  EXPECT_EQ(findChip(0x03000512)->name, "a305b");
  EXPECT_EQ(findChip(0x03000511)->name, "a305");
  EXPECT_EQ(findChip(0x03000600)->name, "a307");
  EXPECT_EQ(findChip(0x07040001)->name, "a740");
  EXPECT_EQ(findChip(0xffff43050c01)->name, "x1-85");
  EXPECT_EQ(findChip(0x02000000), nullptr);
}

TEST(GPU, OlderComputeWavesDoubleOnlyToFit) {
  GPU gpu = cantFail(lookupGPU("a530"));
  EXPECT_FALSE(shouldDoubleWaveSize(gpu, {.workgroupSize = 512}));
  EXPECT_TRUE(shouldDoubleWaveSize(gpu, {.workgroupSize = 513}));
  EXPECT_TRUE(shouldDoubleWaveSize(gpu, {Stage::Fragment, 24}));
  EXPECT_FALSE(shouldDoubleWaveSize(gpu, {Stage::Fragment, 25}));
}

TEST(GPU, TheSmallPartsHaveLessRoom) {
  ResourceUse use{.workgroupSize = 256, .hasBarrier = true};
  EXPECT_EQ(registerLimit(cantFail(lookupGPU("a610")), use, false), 12U);
  EXPECT_EQ(registerLimit(cantFail(lookupGPU("a612")), use, false), 8U);
  EXPECT_EQ(constLimit(cantFail(lookupGPU("x1-85")), Stage::Compute, false),
            256U);
  EXPECT_EQ(constLimit(cantFail(lookupGPU("a530")), Stage::Compute, false,
                       false, 32768),
            448U);
}
