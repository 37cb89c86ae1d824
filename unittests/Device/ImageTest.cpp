//===- ImageTest.cpp - Formats, memory and samplers -----------------------===//

#include "Execution/Device/Memory.h"
#include "Execution/Device/Sampler.h"

#include <gtest/gtest.h>

#include <bit>

using namespace ir3::exec;

static uint32_t encode(llvm::StringRef format, Vec4 color) {
  std::array<uint8_t, 4> bytes = {};
  Format::parse(format)->encode(bytes.data(), std::bit_cast<Texel>(color));
  return std::bit_cast<uint32_t>(bytes);
}

TEST(Format, EncodesAsTheNameSays) {
  EXPECT_EQ(encode("B8G8R8A8_UNORM", {1, 0.5, 0, 2}), 0xffff8000);
  EXPECT_EQ(encode("R8G8_SNORM", {-2, 1}), 0x7f81u);
  EXPECT_EQ(encode("R8G8B8A8_SRGB", {0.5, 0, 1, 0.5}), 0x80ff00bc);
  EXPECT_EQ(encode("R5G6B5_UNORM_PACK16", {1, 0, 0}), 0xf800u);
  EXPECT_EQ(encode("A2B10G10R10_UNORM_PACK32", {1, 0, 0, 1}), 0xc00003ff);
  EXPECT_EQ(encode("B10G11R11_UFLOAT_PACK32", {1, -1, 2}), 0x800003c0);
  EXPECT_EQ(encode("R16G16_SFLOAT", {1, -2}), 0xc0003c00);
}

TEST(Format, RefusesWhatVulkanLacks) {
  for (const char *name :
       {"", "R8", "UNORM", "R7_UNORM", "R8R8_UINT", "R8_SFLOAT",
        "R8G8_UNORM_PACK32", "Q8_UINT", "_PACK32"})
    EXPECT_FALSE(Format::parse(name)) << name;
}

TEST(Memory, FaultsJustOutsideAnAllocation) {
  Memory memory;
  BufferRange first = memory.allocate(16);
  memory.allocate(16);
  EXPECT_EQ(memory.at(first.address + 12, 4), &first.bytes[12]);
  EXPECT_EQ(memory.at(first.address + 13, 4), nullptr);
  EXPECT_EQ(memory.at(first.address - 1, 1), nullptr);
  EXPECT_EQ(memory.at(0, 1), nullptr);
}

namespace {

/// Texels 0, 10, 20, 30 in two rows, above a level of one texel, 100.
struct SamplerTest : testing::Test {
  float read(float u, float v, float lod = 0) {
    return std::bit_cast<float>(sample(image, sampler, {{u, v}}, lod)[0]);
  }

  std::array<float, 5> texels = {0, 10, 20, 30, 100};
  uint8_t *bytes = reinterpret_cast<uint8_t *>(texels.data());
  ImageView image{*Format::parse("R32_SFLOAT"),
                  ImageDim::Dim2D,
                  {{bytes, 2, 2}, {bytes + 16, 1, 1}}};
  Sampler sampler;
};

} // namespace

TEST_F(SamplerTest, Filters) {
  EXPECT_EQ(read(0.6, 0.4), 10);
  sampler.magFilter = Filter::Linear;
  EXPECT_EQ(read(0.5, 0.5), 15);
  EXPECT_EQ(read(0.25, 0.25, 0.75), 100);
  sampler.mipFilter = Filter::Linear;
  EXPECT_EQ(read(0.25, 0.25, 0.75), 75);
}

TEST_F(SamplerTest, Wraps) {
  EXPECT_EQ(read(1.25, 0), 0);
  sampler.addressModes[0] = AddressMode::MirroredRepeat;
  EXPECT_EQ(read(1.25, 0), 10);
  sampler.addressModes[0] = AddressMode::ClampToBorder;
  sampler.borderColor = BorderColor::OpaqueWhite;
  EXPECT_EQ(read(1.25, 0), 1);
}

TEST_F(SamplerTest, GathersInTheOrderOfSPIRV) {
  EXPECT_EQ(std::bit_cast<Vec4>(gather(image, sampler, {{0.5, 0.5}}, 0)),
            (Vec4{20, 30, 10, 0}));
}
