//===- ExecutionModes.cpp - What a driver reads from SPIR-V itself --------===//

#include "Engine.h"

#include "llvm/Support/Endian.h"

#include <spirv/unified1/spirv.hpp11>

using namespace llvm;
using namespace adreno;

static void apply(spv::ExecutionMode mode, ProgramInfo &info) {
  using Mode = spv::ExecutionMode;
  auto choose = [&]<typename T>(T &field, std::initializer_list<Mode> modes) {
    // Each enumeration starts with a value for "not said".
    if (const Mode *found = find(modes, mode); found != modes.end())
      field = T(found - modes.begin() + 1);
  };
  if (info.stage == Stage::Geometry)
    return choose(
        info.geometry.output,
        {Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip});

  TessellationState &state = info.tessellation;
  choose(state.domain, {Mode::Triangles, Mode::Quads, Mode::Isolines});
  choose(state.spacing, {Mode::SpacingEqual, Mode::SpacingFractionalOdd,
                         Mode::SpacingFractionalEven});
  choose(state.winding, {Mode::VertexOrderCw, Mode::VertexOrderCcw});
  state.pointMode |= mode == Mode::PointMode;
}

void ir3::run::readExecutionModes(StringRef spirv, ProgramInfo &info) {
  constexpr size_t headerWords = 5;
  auto getWord = [&](size_t index) {
    uint32_t word = support::endian::read32le(spirv.data() + 4 * index);
    bool swapped = support::endian::read32le(spirv.data()) != spv::MagicNumber;
    return swapped ? byteswap(word) : word;
  };
  for (size_t at = headerWords; at + 2 < spirv.size() / 4;
       at += std::max(getWord(at) >> spv::WordCountShift, 1u))
    if (spv::Op(getWord(at) & spv::OpCodeMask) == spv::Op::OpExecutionMode)
      apply(spv::ExecutionMode(getWord(at + 2)), info);
}
