//===- ProgramInfoJSON.cpp - A Mali shader's record as JSON ---------------===//

#include "ISA/Bifrost/ProgramInfo.h"

#include "../RecordJSON.h"
#include "ISA/Bifrost/GPU.h"

using namespace ir3::record;
using namespace llvm;

namespace ir3::bifrost {

ENUMERATOR_NAMES(EntryRole, "main", "position", "varying")
ENUMERATOR_NAMES(ResourceSpace, "bound", "driver-block", "set",
                 "dynamic-buffers", "constant-data")
ENUMERATOR_NAMES(VaryingSemantic, "unused", "generic", "position", "point-size",
                 "clip-cull-distance", "layer", "viewport-index",
                 "primitive-id", "point-coord")
ENUMERATOR_NAMES(VaryingFormat, "raw", "float32", "float16")
ENUMERATOR_NAMES(ColorType, "none", "float32", "float16", "int32", "int16",
                 "uint32", "uint16")

/// Far above what a driver offers. They bound what a reader allocates.
constexpr Rule descriptorCount = {.max = 1 << 20};
constexpr Rule laneBytes = {.max = 1 << 20};

FIELDS_OF(EntryPoint) {
  FIELD(role, naming);
  FIELD(offset);
  FIELD(size);
  FIELD(registers, {numRegisters});
  FIELD(preload, bitSet);
}

FIELDS_OF(DescriptorBinding) {
  FIELD(set, naming);
  FIELD(binding, naming);
  FIELD(kind, naming);
  FIELD(count);
  FIELD(index, descriptorCount);
}

FIELDS_OF(ResourceRef) {
  FIELD(space);
  FIELD(set);
  FIELD(binding);
  FIELD(element);
}

FIELDS_OF(TableRange) {
  FIELD(index, {descriptorCount.max, true});
  FIELD(count, descriptorCount);
  FIELD(resource, naming);
}

FIELDS_OF(PushedRange) {
  FIELD(word, {maxPushedWords - 1, true});
  FIELD(count, {maxPushedWords});
  FIELD(buffer, naming);
  FIELD(offset);
}

FIELDS_OF(VaryingSlot) {
  FIELD(semantic, naming);
  FIELD(location, {31});
  FIELD(format);
  FIELD(components, {4});
  FIELD(noPerspective);
}

FIELDS_OF(ComputeState) {
  FIELD(workgroupSize, {1024});
  FIELD(variableWorkgroupSize);
  FIELD(sharedBytes, laneBytes);
}

FIELDS_OF(VertexState) {
  FIELD(attributes, bitSet);
  FIELD(clipMask);
}

FIELDS_OF(MessagePreload) {
  FIELD(varying, {31, true});
  FIELD(components, {4});
  FIELD(fp16);
  FIELD(texture, {3});
  FIELD(skip);
  FIELD(zeroLod);
}

FIELDS_OF(FragmentState) {
  FIELD(colorTypes);
  FIELD(dualSourceType);
  FIELD(blendReturns);
  FIELD(messagePreloads);
  FIELD(firstClauseWaits, bitSet);
  FIELD(clipMask);
  FIELD(needsHelpers);
  FIELD(canDiscard);
  FIELD(writesDepth);
  FIELD(writesStencil);
  FIELD(writesCoverage);
  FIELD(perSample);
  FIELD(earlyFragmentTests);
}

FIELDS_OF(ProgramInfo) {
  FIELD(stage, naming);
  FIELD(entries);
  FIELD(privateBytes, laneBytes);
  FIELD(hasBarrier);
  FIELD(writesMemory);
  FIELD(robustBufferAccess);
  FIELD(descriptors);
  FIELD(pushed);
  FIELD(uniformBuffers);
  FIELD(textures);
  FIELD(samplers);
  FIELD(images);
  FIELD(dynamicBuffers);
  FIELD(constantData);
  FIELD(varyings);
  FIELD(compute);
  FIELD(vertex);
  FIELD(fragment);
}

json::Value toJSON(const ProgramInfo &info) { return write(info); }

bool fromJSON(const json::Value &json, ProgramInfo &info, json::Path path) {
  if (!readStruct(json, info, path))
    return false;
  if (!is_contained({Stage::Vertex, Stage::Fragment, Stage::Compute},
                    info.stage))
    return fail(path.field("stage"), "Bifrost has no such stage");
  for (auto [index, entry] : enumerate(info.entries))
    if (entry.registers != 32 && entry.registers != numRegisters)
      return fail(path.field("entries").index(index).field("registers"),
                  "expected 32 or 64");
  for (auto [index, range] : enumerate(info.pushed))
    if (range.word + range.count > maxPushedWords)
      return fail(path.field("pushed").index(index),
                  "more than 128 uniform words");
  if (info.fragment.messagePreloads.size() > 2)
    return fail(path.field("fragment").field("messagePreloads"),
                "more than two messages");
  return true;
}

} // namespace ir3::bifrost
