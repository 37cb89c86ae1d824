//===- ExecutionModes.cpp - What a driver reads from SPIR-V itself --------===//

#include "Engine.h"

#include "Target/SPIRV/Summary.h"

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
  for (uint32_t mode : spirv::summarize(spirv).executionModes)
    apply(spv::ExecutionMode(mode), info);
}
