//===- EntryPoint.cpp - Which shader to import, and its execution modes ---===//

#include "Importer.h"
#include "Limits.h"

using namespace ir3::spirv;
using nir::FloatControls;
using nir::Primitive;
using Mode = spv::ExecutionMode;

static std::string listEntryPoints(ArrayRef<Instruction> entryPoints) {
  constexpr size_t maxListed = 16;
  std::string list;
  for (Instruction inst : entryPoints.take_front(maxListed))
    list += (list.empty() ? "'" : ", '") + inst.text(3).str() + "' (" +
            getName(spv::ExecutionModel(inst[1])) + ")";
  return entryPoints.size() > maxListed ? list + ", ..." : list;
}

/// A kernel becomes a compute shader.
static uint32_t getStage(Importer &in, Instruction entryPoint) {
  return entryPoint[1] == uint32_t(spv::ExecutionModel::Kernel) &&
                 in.declares(Capability::Kernel)
             ? uint32_t(ir3::Stage::Compute)
             : entryPoint[1];
}

Instruction ir3::spirv::chooseEntryPoint(Importer &in) {
  const ImportOptions &options = in.options;
  ArrayRef<Instruction> all = in.binary.entryPoints;
  in.binary.current = {};
  if (!in.check(!all.empty(), "the module has no entry point"))
    return {};

  SmallVector<Instruction, 2> candidates;
  for (Instruction inst : all)
    if ((options.entry.empty() || inst.text(3) == options.entry) &&
        (!options.stage || getStage(in, inst) == uint32_t(*options.stage)))
      candidates.push_back(inst);
  auto isNotMain = [](Instruction inst) { return inst.text(3) != "main"; };
  if (!llvm::all_of(candidates, isNotMain))
    llvm::erase_if(candidates, isNotMain);

  if (candidates.empty()) {
    std::string wanted;
    if (!options.entry.empty())
      wanted += " named '" + options.entry + "'";
    if (options.stage)
      wanted +=
          " for the stage " + getName(spv::ExecutionModel(*options.stage));
    in.binary.fail("no entry point" + wanted + "; the module has " +
                   listEntryPoints(all));
  } else if (candidates.size() > 1) {
    in.binary.fail("choose one of the entry points " +
                   listEntryPoints(candidates));
  }
  if (in.failed())
    return {};

  Instruction chosen = in.binary.current = candidates.front();
  if (getStage(in, chosen) > uint32_t(Stage::Compute))
    in.binary.refuse("stage " + getName(spv::ExecutionModel(chosen[1])) +
                     " on " + options.target.name);
  in.check(!chosen.text(3).empty(), "the entry point has no name");
  if (in.failed())
    return {};
  in.info.stage = nir::Stage(getStage(in, chosen));
  in.info.entry = chosen.text(3);
  return chosen;
}

/// `control16` is the flag for 16 bits, which those for 32 and 64 follow.
static void addFloatControl(Importer &in, FloatControls control16,
                            uint32_t width) {
  if (in.check(width == 16 || width == 32 || width == 64,
               "float controls are for 16, 32 or 64 bits"))
    in.info.floatControls |=
        FloatControls(unsigned(control16) << llvm::Log2_32(width / 16));
}

static bool importFloatMode(Importer &in, Instruction inst, Mode mode) {
  if (mode == recent::fpFastMathDefault) {
    unsigned width = in.expect(in.getType(inst[3]), Floats).getBitWidth();
    in.fastMathDefaults[width] = getWithheld(in.getConstant(inst[4]));
    return true;
  }

  constexpr std::pair<Mode, FloatControls> controls[] = {
      {Mode::DenormPreserve, FloatControls::Denorms16},
      {Mode::DenormFlushToZero, FloatControls::Flush16},
      {Mode::SignedZeroInfNanPreserve, FloatControls::Specials16},
      {Mode::RoundingModeRTE, FloatControls::Rte16},
      {Mode::RoundingModeRTZ, FloatControls::Rtz16}};
  for (auto [known, control] : controls) {
    if (mode == known) {
      addFloatControl(in, control, inst[3]);
      return true;
    }
  }
  return false;
}

static bool importPrimitiveMode(nir::ShaderInfo &info, Mode mode) {
  auto set = [](auto &field, auto value) {
    field = value;
    return true;
  };
  switch (mode) {
  case Mode::InputPoints:
    return set(info.inputPrimitive, Primitive::Points);
  case Mode::InputLines:
    return set(info.inputPrimitive, Primitive::Lines);
  case Mode::InputLinesAdjacency:
    return set(info.inputPrimitive, Primitive::LinesAdjacency);
  case Mode::Triangles:
    return set(info.inputPrimitive, Primitive::Triangles);
  case Mode::InputTrianglesAdjacency:
    return set(info.inputPrimitive, Primitive::TrianglesAdjacency);
  case Mode::Quads:
    return set(info.inputPrimitive, Primitive::Quads);
  case Mode::Isolines:
    return set(info.inputPrimitive, Primitive::Isolines);
  case Mode::OutputPoints:
    return set(info.outputPrimitive, Primitive::Points);
  case Mode::OutputLineStrip:
    return set(info.outputPrimitive, Primitive::LineStrip);
  case Mode::OutputTriangleStrip:
    return set(info.outputPrimitive, Primitive::TriangleStrip);
  case Mode::SpacingEqual:
    return set(info.spacing, nir::TessSpacing::Equal);
  case Mode::SpacingFractionalEven:
    return set(info.spacing, nir::TessSpacing::FractionalEven);
  case Mode::SpacingFractionalOdd:
    return set(info.spacing, nir::TessSpacing::FractionalOdd);
  case Mode::VertexOrderCw:
    return set(info.winding, nir::Winding::Cw);
  case Mode::VertexOrderCcw:
    return set(info.winding, nir::Winding::Ccw);
  case Mode::PointMode:
    return set(info.pointMode, true);
  default:
    return false;
  }
}

static void importMode(Importer &in, Instruction inst) {
  nir::ShaderInfo &info = in.info;
  auto mode = Mode(inst[2]);
  if (mode == recent::maximallyReconverges || importFloatMode(in, inst, mode) ||
      importPrimitiveMode(info, mode))
    return;

  switch (mode) {
  case Mode::LocalSize:
  case Mode::LocalSizeId:
    for (unsigned axis = 0; axis < 3; ++axis)
      info.workgroupSize[axis] = mode == Mode::LocalSize
                                     ? inst[3 + axis]
                                     : in.getConstant(inst[3 + axis]);
    break;
  case Mode::DerivativeGroupQuadsNV:
    info.derivativeGroup = nir::DerivativeGroup::Quads;
    break;
  case Mode::DerivativeGroupLinearNV:
    info.derivativeGroup = nir::DerivativeGroup::Linear;
    break;
  case Mode::Invocations:
    // Some producers write 0 for the default.
    info.invocations = std::max(inst[3], 1u);
    break;
  case Mode::OutputVertices:
    info.outputVertices = inst[3];
    break;
  case Mode::EarlyFragmentTests:
    info.earlyFragmentTests = true;
    break;
  case Mode::PostDepthCoverage:
    // It is the coverage after the early tests, so it needs them.
    info.postDepthCoverage = info.earlyFragmentTests = true;
    break;
  case Mode::Xfb:
    in.capturesOutputs = true;
    break;
  case Mode::PixelCenterInteger:
    info.pixelCenterInteger = true;
    break;
  case Mode::DepthGreater:
    info.depthLayout = nir::DepthLayout::Greater;
    break;
  case Mode::DepthLess:
    info.depthLayout = nir::DepthLayout::Less;
    break;
  case Mode::DepthUnchanged:
    info.depthLayout = nir::DepthLayout::Unchanged;
    break;
  // These always hold, or show in the variables that go with them.
  case Mode::OriginUpperLeft:
  case Mode::DepthReplacing:
  case Mode::StencilRefReplacingEXT:
  case Mode::SubgroupUniformControlFlowKHR:
    break;
  default:
    in.binary.refuse("execution mode " + getName(mode));
  }
}

/// A constant that is decorated as the workgroup size overrides the mode.
static void importWorkgroupSize(Importer &in, Id entry) {
  for (Instruction inst : in.binary.executionModes)
    if (inst[1] == entry && Mode(inst[2]) == Mode::LocalSizeId)
      in.binary.current = inst;
  for (Instruction inst : in.binary.declarations) {
    if ((inst.opcode() != Op::OpConstantComposite &&
         inst.opcode() != Op::OpSpecConstantComposite) ||
        in.binary.getDecorations(inst[2]).get(Decoration::BuiltIn) !=
            uint32_t(spv::BuiltIn::WorkgroupSize))
      continue;
    in.binary.current = inst;
    for (auto [size, value] :
         llvm::zip(in.info.workgroupSize, in.get(inst[2], in.i32, 3)))
      size = nir::getConstantBits(value).value_or(0);
  }

  uint64_t invocations = 1;
  for (uint64_t size : in.info.workgroupSize)
    invocations = llvm::SaturatingMultiply(invocations, size);
  in.check(invocations > 0, "the workgroup has a size of 0");
  in.binary.checkLimit(invocations, limits::workgroupInvocations,
                       "the number of invocations in a workgroup");
}

/// Whether a built-in shows how large a subgroup is.
static bool seesSubgroupSize(Importer &in) {
  using enum spv::BuiltIn;
  return llvm::any_of(in.binary.declarations, [&](Instruction inst) {
    if (inst.opcode() != Op::OpVariable)
      return false;
    auto builtIn = in.binary.getDecorations(inst[2]).get(Decoration::BuiltIn);
    return builtIn &&
           llvm::is_contained({SubgroupSize, NumSubgroups, SubgroupId,
                               SubgroupLocalInvocationId, SubgroupEqMask,
                               SubgroupGeMask, SubgroupGtMask, SubgroupLeMask,
                               SubgroupLtMask},
                              spv::BuiltIn(*builtIn));
  });
}

void ir3::spirv::importExecutionModes(Importer &in, Id entry) {
  for (Instruction inst : in.binary.executionModes) {
    in.binary.current = inst;
    if (inst[1] == entry)
      importMode(in, inst);
  }
  if (in.info.stage == nir::Stage::Compute)
    importWorkgroupSize(in, entry);
  // From SPIR-V 1.6, Vulkan lets the size vary.
  in.info.fixedSubgroupSize =
      in.binary.getMinorVersion() < 6 && seesSubgroupSize(in);
  in.b.floatControls = in.info.floatControls;
}
