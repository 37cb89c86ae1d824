//===- Binning.cpp - Checks a vertex shader's binning variant -------------===//

#include "Binning.h"

#include "Fragment.h"

using namespace adreno;
using namespace ir3::exec;
using namespace ir3::exec::sim;
using namespace llvm;

/// A driver sets up descriptors and the const file once, from the full shader's
/// record. Only the constants of the code go with the variant.
static Program withSharedState(Program variant, const ProgramInfo &full,
                               const GPU &gpu) {
  ConstLayout &consts = variant.info.consts;
  ConstLayout own = std::exchange(consts, full.consts);
  consts.immediates = std::move(own.immediates);
  consts.immediatesOffset = own.immediatesOffset;
  consts.constantData = std::move(own.constantData);
  consts.constantDataUbo = own.constantDataUbo;
  if (!gpu.binningSharesInputs)
    consts.constlen = own.constlen;
  variant.info.descriptors = full.descriptors;
  variant.info.slots = full.slots;
  variant.info.binning = true;
  return variant;
}

Expected<std::unique_ptr<BinningPass>>
BinningPass::load(const Program &full, const SimulatorOptions &options) {
  Expected<GPU> gpu = lookupGPU(full.gpu);
  if (!gpu)
    return gpu.takeError();
  Expected<Shader> variant =
      Shader::load(withSharedState(*full.binning, full.info, *gpu));
  if (!variant)
    return variant.takeError();
  if (full.binning->gpu != full.gpu || variant->info.stage != Stage::Vertex ||
      variant->info.chainsTo)
    return variant->makeError(std::nullopt,
                              "it does not belong to the full shader");
  // Mesa keeps the registers alike, for drivers that set up one vertex fetch.
  for (const AttributeInput &input : variant->info.attributes)
    if (gpu->binningSharesInputs &&
        none_of(full.info.attributes, [&](const AttributeInput &other) {
          return other.location == input.location && other.reg == input.reg;
        }))
      return variant->makeError(std::nullopt,
                                "attribute " + Twine(input.location) +
                                    " is not where the full shader has it");
  variant->gpu.storage16Bit &= options.storage16Bit;
  return std::make_unique<BinningPass>(std::move(*variant), full.info, options);
}

static VertexMask getWrittenWords(const ProgramInfo &info) {
  VertexMask words;
  for (const RegisterOutput &output : info.outputs)
    if (auto slot = getVertexSlot(output.semantic, output.location))
      words |= VertexMask(output.mask & 0xf) << size_t(4) * *slot;
  return words;
}

/// Transform feedback happens in the binning pass. The layer may be left out.
static VertexMask getNeededWords(const ProgramInfo &full,
                                 const ProgramInfo &variant) {
  VertexMask words = VertexMask(0xf) << size_t(4) * Vertex::Position |
                     VertexMask(full.clipMask | full.cullMask)
                         << size_t(4) * Vertex::Distances0;
  words.set(size_t(4) * Vertex::PointSize);
  words.set(size_t(4) * Vertex::ViewportIndex);
  words |= getWrittenWords(variant) & VertexMask(1)
                                          << size_t(4) * Vertex::Layer;
  for (const CapturedComponent &capture : full.captures)
    if (auto slot = getVertexSlot(capture.semantic, capture.location))
      words |= VertexMask(1) << (size_t(4) * *slot + capture.component);
  return words;
}

BinningPass::BinningPass(Shader variant, const ProgramInfo &full,
                         const SimulatorOptions &options)
    : variant(std::move(variant)),
      needed(getNeededWords(full, this->variant.info)),
      options{.stepLimit = options.stepLimit,
              .storage16Bit = options.storage16Bit,
              .isUndefinedExpected = options.isUndefinedExpected},
      wave(this->options) {}

Error BinningPass::beginDraw(const Resources &resources, const DrawInfo &draw) {
  memory = resources.memory;
  stages.emplace(GeometryShaders{&variant}, resources, draw, wave);
  return stages->runEarlyPreambles();
}

static std::string describeWord(unsigned word) {
  unsigned slot = word / 4;
  char component = "xyzw"[word % 4];
  switch (slot) {
  case Vertex::Position:
    return formatv("position.{0}", component);
  case Vertex::PointSize:
    return "the point size";
  case Vertex::Distances0:
  case Vertex::Distances1:
    return formatv("distance {0}", word - 4 * Vertex::Distances0);
  case Vertex::Layer:
    return "the layer";
  case Vertex::ViewportIndex:
    return "the viewport index";
  default:
    return formatv("location {0}.{1}", slot - Vertex::Location0, component);
  }
}

Error BinningPass::shadeVertices(GeometryStages &full,
                                 ArrayRef<VertexInput> inputs,
                                 MutableArrayRef<Vertex> outputs) {
  std::vector<Vertex> binned(inputs.size());
  std::vector<VertexMask> inVariant(inputs.size()), inFull(inputs.size());
  std::optional<Memory> before;
  if (memory && any_of(variant.steps, [](const Step &step) {
        return step.instruction.info().writes & GlobalMemory;
      }))
    before = *memory;
  Error binningError = stages->shadeVertices(inputs, binned, inVariant);
  if (before)
    memory->restore(*before);
  // A fault that both have is reported for the shader that users know.
  if (Error error = full.shadeVertices(inputs, outputs, inFull)) {
    consumeError(std::move(binningError));
    return error;
  }
  if (binningError)
    return binningError;

  for (auto [index, input] : enumerate(inputs)) {
    VertexMask words = needed & inFull[index];
    for (unsigned word = 0; words.any(); ++word) {
      if (!words[word])
        continue;
      words.reset(word);
      uint32_t expected = outputs[index].slots[word / 4][word % 4];
      uint32_t actual = binned[index].slots[word / 4][word % 4];
      bool isDefined = inVariant[index][word];
      if (isDefined && actual == expected)
        continue;
      return variant.makeError(
          std::nullopt,
          formatv("{0} of vertex {1} is {2}, but {3:x8} in the full shader",
                  describeWord(word), input.vertexIndex,
                  isDefined ? formatv("{0:x8}", actual).str() : "undefined",
                  expected));
    }
  }
  return Error::success();
}
