//===- ProgramInfoJSON.cpp - The ABI record as JSON -----------------------===//

#include "ISA/ProgramInfo.h"

#include "RecordJSON.h"

using namespace adreno;
using namespace ir3::record;
using namespace llvm;

namespace adreno {

ENUMERATOR_NAMES(SystemValue, "local-invocation-id", "workgroup-id",
                 "vertex-index", "instance-id", "view-index", "primitive-id",
                 "tess-control-header", "geometry-header", "relative-patch-id",
                 "tess-coord", "frag-coord-xy", "frag-coord-zw", "facing",
                 "sample-id", "sample-mask-in", "center-rhw",
                 "perspective-pixel", "perspective-centroid",
                 "perspective-sample", "linear-pixel", "linear-centroid",
                 "linear-sample", "vertex-id")
ENUMERATOR_NAMES(Semantic, "generic", "position", "point-size",
                 "clip-cull-distance", "layer", "viewport-index", "view-index",
                 "primitive-id", "point-coord", "vertex-flags", "color",
                 "depth", "sample-mask", "stencil-ref")
ENUMERATOR_NAMES(PushConstantMode, "per-stage", "shared", "preamble")
ENUMERATOR_NAMES(HelperLanes, "none", "coarse", "full-quad")
ENUMERATOR_NAMES(GeometryOutput, "unspecified", "points", "line-strip",
                 "triangle-strip")

constexpr Rule componentMask = {.max = 0xf};
constexpr Rule location = {.max = 31};
constexpr Rule constDwords = {.max = 2048};
constexpr Rule varyingOffset = {.max = 127};
constexpr Rule descriptorBase = {.max = 7};

FIELDS_OF(SystemValueInput) {
  FIELD(value, naming);
  FIELD(reg, naming);
}

FIELDS_OF(AttributeInput) {
  FIELD(location, {location.max, true});
  FIELD(reg, naming);
  FIELD(mask, componentMask);
}

FIELDS_OF(VaryingInput) {
  FIELD(semantic, naming);
  FIELD(location, location);
  FIELD(offset, varyingOffset);
  FIELD(mask, componentMask);
  FIELD(flat);
}

FIELDS_OF(RegisterOutput) {
  FIELD(semantic, naming);
  FIELD(location, location);
  FIELD(index, {15});
  FIELD(reg, naming);
  FIELD(mask, componentMask);
}

FIELDS_OF(CapturedComponent) {
  FIELD(semantic, naming);
  FIELD(location, location);
  FIELD(component, {3});
  FIELD(stream, {3});
  FIELD(buffer, {3});
  FIELD(offset);
  FIELD(stride);
}

FIELDS_OF(MemoryOutput) {
  FIELD(semantic, naming);
  FIELD(location, location);
  FIELD(offset);
}

FIELDS_OF(TexturePrefetch) {
  FIELD(varyingOffset, varyingOffset);
  FIELD(bindless);
  FIELD(textureSet, descriptorBase);
  FIELD(textureSlot, {UINT16_MAX});
  FIELD(samplerSet, descriptorBase);
  FIELD(samplerSlot, {UINT16_MAX});
  FIELD(reg, naming);
  FIELD(mask, componentMask);
}

FIELDS_OF(DescriptorBinding) {
  FIELD(set, naming);
  FIELD(binding, naming);
  FIELD(kind, naming);
  FIELD(count);
  FIELD(base, descriptorBase);
  FIELD(slot);
  FIELD(slotsPerElement);
  FIELD(bindfulTexture);
  FIELD(bindless);
  FIELD(partiallyBound);
}

FIELDS_OF(BoundSlot) {
  FIELD(slot, {UINT8_MAX, true});
  FIELD(set, naming);
  FIELD(binding, naming);
  FIELD(element);
  FIELD(pitchesOffset, constDwords);
}

FIELDS_OF(SlotTables) {
  FIELD(uniformBuffers);
  FIELD(textures);
  FIELD(samplers);
  FIELD(storage);
}

FIELDS_OF(DriverBlock) {
  FIELD(dwords, constDwords);
  FIELD(constOffset, constDwords);
  FIELD(ubo);
}

FIELDS_OF(PushConstantRange) {
  FIELD(mode);
  FIELD(firstDword, constDwords);
  FIELD(dwords, constDwords);
  FIELD(constOffset, constDwords);
}

FIELDS_OF(UboRange) {
  FIELD(bindless);
  FIELD(base, descriptorBase);
  FIELD(slot);
  FIELD(firstByte);
  FIELD(bytes, {4 * constDwords.max});
  FIELD(constOffset, constDwords);
  FIELD(loadedByDriver);
}

FIELDS_OF(InlineUniform) {
  FIELD(set, naming);
  FIELD(binding, naming);
  FIELD(dwords);
  FIELD(constOffset, constDwords);
}

FIELDS_OF(ConstLayout) {
  FIELD(constlen, {constDwords.max / 4});
  FIELD(allocatedVec4);
  FIELD(pushConstants);
  FIELD(driverParams);
  FIELD(primitiveParams);
  FIELD(primitiveMap);
  FIELD(inlineUniforms);
  FIELD(inlineUniformAddresses);
  FIELD(uboRanges);
  FIELD(uboAddresses);
  FIELD(pushConstantsUbo);
  FIELD(preambleVec4);
  FIELD(immediates);
  FIELD(immediatesOffset, constDwords);
  FIELD(constantData);
  FIELD(constantDataUbo);
  FIELD(numDriverUbos);
}

FIELDS_OF(ComputeState) {
  FIELD(workgroupSize, {1024});
  FIELD(variableWorkgroupSize);
  FIELD(linearDispatch);
  FIELD(sharedBytes);
}

FIELDS_OF(FragmentState) {
  FIELD(helpers);
  FIELD(helpersEndAfterPrefetch);
  FIELD(hasKill);
  FIELD(perSample);
  FIELD(earlyFragmentTests);
  FIELD(dualSourceBlend);
  FIELD(postDepthCoverage);
}

FIELDS_OF(TessellationState) {
  FIELD(domain);
  FIELD(spacing);
  FIELD(winding);
  FIELD(pointMode);
  FIELD(outputVertices, {32});
}

FIELDS_OF(GeometryState) {
  FIELD(inputVertices, {6});
  FIELD(maxVertices, {1024});
  FIELD(invocations, {32});
  FIELD(output);
}

FIELDS_OF(RelativeAccess) {
  FIELD(instruction, naming);
  FIELD(first, naming);
  FIELD(length, {256});
}

FIELDS_OF(ProgramInfo) {
  FIELD(stage, naming);
  FIELD(chainsTo);
  FIELD(footprint, {48});
  FIELD(halfFootprint, {48});
  FIELD(waveSize, {128});
  FIELD(branchStack);
  FIELD(privateBytes);
  FIELD(earlyPreamble);
  FIELD(hasBarrier);
  FIELD(writesMemory);
  FIELD(binning);
  FIELD(systemValues);
  FIELD(attributes);
  FIELD(varyings);
  FIELD(prefetches);
  FIELD(outputs);
  FIELD(captures);
  FIELD(memoryOutputs);
  FIELD(memoryOutputDwords, {UINT16_MAX});
  FIELD(clipMask);
  FIELD(cullMask);
  FIELD(viewMask);
  FIELD(consts);
  FIELD(descriptors);
  FIELD(slots);
  FIELD(relativeAccesses);
  FIELD(compute);
  FIELD(fragment);
  FIELD(tessellation);
  FIELD(geometry);
}

constexpr StringLiteral componentNames = "xyzw";

static std::string spell(AbiRegister reg) {
  return (Twine(reg.half ? "hr" : "r") + Twine(reg.id / 4) + "." +
          Twine(componentNames[reg.id % 4]))
      .str();
}

static bool readSpelling(StringRef text, AbiRegister &reg, json::Path path) {
  reg.half = text.consume_front("h");
  unsigned number;
  if (!text.consume_front("r") || text.consumeInteger(10, number) ||
      number > 55 || !text.consume_front(".") || text.size() != 1 ||
      !componentNames.contains(text[0]))
    return fail(path, "expected a register such as \"r1.x\"");
  reg.id = 4 * number + componentNames.find(text[0]);
  return true;
}

} // namespace adreno

StringRef adreno::getName(SystemValue value) { return nameOf(value); }
StringRef adreno::getName(Semantic semantic) { return nameOf(semantic); }

json::Value adreno::toJSON(const ProgramInfo &info) { return write(info); }

bool adreno::fromJSON(const json::Value &json, ProgramInfo &info,
                      json::Path path) {
  return readStruct(json, info, path);
}
