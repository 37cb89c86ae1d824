//===- ProgramInfoJSON.cpp - The ABI record as JSON -----------------------===//
//
// Each struct lists its fields once, with their keys and limits. The writer and
// the reader both walk that list, so they cannot drift apart.
//
//===----------------------------------------------------------------------===//

#include "ISA/ProgramInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace adreno;
using namespace llvm;

namespace {

//===----------------------------------------------------------------------===//
// Enumerators, in order of declaration

using Names = ArrayRef<StringLiteral>;

#define ENUMERATOR_NAMES(Enum, ...)                                            \
  Names getNames(Enum) {                                                       \
    static constexpr StringLiteral names[] = {__VA_ARGS__};                    \
    return names;                                                              \
  }

ENUMERATOR_NAMES(SystemValue, "local-invocation-id", "workgroup-id",
                 "vertex-index", "instance-id", "view-index", "primitive-id",
                 "tess-control-header", "geometry-header", "relative-patch-id",
                 "tess-coord", "frag-coord-xy", "frag-coord-zw", "facing",
                 "sample-id", "sample-mask-in", "center-rhw",
                 "perspective-pixel", "perspective-centroid",
                 "perspective-sample", "linear-pixel", "linear-centroid",
                 "linear-sample")
ENUMERATOR_NAMES(Semantic, "generic", "position", "point-size",
                 "clip-cull-distance", "layer", "viewport-index", "view-index",
                 "primitive-id", "point-coord", "vertex-flags", "color",
                 "depth", "sample-mask", "stencil-ref")
ENUMERATOR_NAMES(PushConstantMode, "per-stage", "shared", "preamble")
ENUMERATOR_NAMES(HelperLanes, "none", "coarse", "full-quad")
ENUMERATOR_NAMES(GeometryOutput, "unspecified", "points", "line-strip",
                 "triangle-strip")

#undef ENUMERATOR_NAMES

template <typename Enum>
StringRef nameOf(Enum value) {
  return getNames(value)[to_underlying(value)];
}

//===----------------------------------------------------------------------===//
// Fields

struct Rule {
  /// The largest number that the field, or an element of it, may hold.
  uint32_t max = UINT32_MAX;
  /// It says what its object is about, so it is written even when default.
  bool identifies = false;
};

constexpr Rule identity = {.identifies = true};
constexpr Rule componentMask = {.max = 0xf};
constexpr Rule location = {.max = 31};
constexpr Rule constDwords = {.max = 2048};
constexpr Rule varyingOffset = {.max = 127};
constexpr Rule descriptorBase = {.max = 7};

template <typename Struct>
using Of = std::type_identity<Struct>;

#define FIELD(name, ...) visit(#name, &Struct::name, Rule(__VA_ARGS__))
#define FIELDS_OF(Type)                                                        \
  template <typename Struct = Type>                                            \
  void visitFields(Of<Type>, auto visit)

FIELDS_OF(SystemValueInput) {
  FIELD(value, identity);
  FIELD(reg, identity);
}

FIELDS_OF(AttributeInput) {
  FIELD(location, {location.max, true});
  FIELD(reg, identity);
  FIELD(mask, componentMask);
}

FIELDS_OF(VaryingInput) {
  FIELD(semantic, identity);
  FIELD(location, location);
  FIELD(offset, varyingOffset);
  FIELD(mask, componentMask);
  FIELD(flat);
}

FIELDS_OF(RegisterOutput) {
  FIELD(semantic, identity);
  FIELD(location, location);
  FIELD(index, {15});
  FIELD(reg, identity);
  FIELD(mask, componentMask);
}

FIELDS_OF(CapturedComponent) {
  FIELD(semantic, identity);
  FIELD(location, location);
  FIELD(component, {3});
  FIELD(stream, {3});
  FIELD(buffer, {3});
  FIELD(offset);
  FIELD(stride);
}

FIELDS_OF(MemoryOutput) {
  FIELD(semantic, identity);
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
  FIELD(reg, identity);
  FIELD(mask, componentMask);
}

FIELDS_OF(DescriptorBinding) {
  FIELD(set, identity);
  FIELD(binding, identity);
  FIELD(kind, identity);
  FIELD(count);
  FIELD(base, descriptorBase);
  FIELD(slot);
  FIELD(slotsPerElement);
  FIELD(bindfulTexture);
  FIELD(bindless);
  FIELD(partiallyBound);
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
  FIELD(set, identity);
  FIELD(binding, identity);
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
  FIELD(instruction, identity);
  FIELD(first, identity);
  FIELD(length, {256});
}

FIELDS_OF(ProgramInfo) {
  FIELD(stage, identity);
  FIELD(chainsTo);
  FIELD(footprint, {48});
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
  FIELD(relativeAccesses);
  FIELD(compute);
  FIELD(fragment);
  FIELD(tessellation);
  FIELD(geometry);
}

#undef FIELD
#undef FIELDS_OF

template <typename T>
concept Sequence = requires(T sequence) { sequence.begin(); };

template <typename T>
concept Optional = requires(T optional) { optional.has_value(); };

using Bytes = std::vector<uint8_t>;
constexpr StringLiteral componentNames = "xyzw";

//===----------------------------------------------------------------------===//
// Writing

template <typename T>
json::Value write(const T &value) {
  if constexpr (std::is_enum_v<T>) {
    return nameOf(value);
  } else if constexpr (std::is_integral_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, AbiRegister>) {
    return (Twine(value.half ? "hr" : "r") + Twine(value.id / 4) + "." +
            Twine(componentNames[value.id % 4]))
        .str();
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return toHex(value, /*LowerCase=*/true);
  } else if constexpr (Optional<T>) {
    return write(*value);
  } else if constexpr (Sequence<T>) {
    json::Array array;
    for (const auto &element : value)
      array.push_back(write(element));
    return array;
  } else {
    static const T defaults;
    json::Object object;
    visitFields(Of<T>(), [&](StringLiteral key, auto member, Rule rule) {
      if (rule.identifies || value.*member != defaults.*member)
        object[key] = write(value.*member);
    });
    return object;
  }
}

//===----------------------------------------------------------------------===//
// Reading

bool fail(json::Path path, StringLiteral message) {
  path.report(message);
  return false;
}

bool readRegister(StringRef text, AbiRegister &reg) {
  reg.half = text.consume_front("h");
  unsigned number;
  if (!text.consume_front("r") || text.consumeInteger(10, number) ||
      number > 55 || !text.consume_front(".") || text.size() != 1 ||
      !componentNames.contains(text[0]))
    return false;
  reg.id = 4 * number + componentNames.find(text[0]);
  return true;
}

bool readBytes(const json::Value &json, Bytes &bytes, json::Path path) {
  std::optional<StringRef> hex = json.getAsString();
  std::string decoded;
  if (!hex || hex->size() % 2 || !tryGetFromHex(*hex, decoded))
    return fail(path, "expected pairs of hexadecimal digits");
  bytes.assign(decoded.begin(), decoded.end());
  return true;
}

template <typename T>
bool read(const json::Value &json, T &value, json::Path path, Rule rule);

template <typename T>
bool readSequence(const json::Value &json, T &sequence, json::Path path,
                  Rule rule) {
  const json::Array *array = json.getAsArray();
  if (!array)
    return fail(path, "expected an array");
  if constexpr (requires { sequence.resize(0); })
    sequence.resize(array->size());
  if (sequence.size() != array->size())
    return fail(path, "wrong number of elements");
  for (auto [index, element] : enumerate(*array))
    if (!read(element, sequence[index], path.index(index), rule))
      return false;
  return true;
}

template <typename T>
bool readStruct(const json::Value &json, T &value, json::Path path) {
  const json::Object *object = json.getAsObject();
  if (!object)
    return fail(path, "expected an object");
  value = T();
  bool ok = true;
  SmallVector<StringRef, 32> keys;
  visitFields(Of<T>(), [&](StringLiteral key, auto member, Rule rule) {
    keys.push_back(key);
    if (const json::Value *field = object->get(key))
      ok = ok && read(*field, value.*member, path.field(key), rule);
  });
  for (const auto &entry : *object)
    if (ok && !is_contained(keys, StringRef(entry.first)))
      return fail(path.field(entry.first), "unknown key");
  return ok;
}

template <typename T>
bool read(const json::Value &json, T &value, json::Path path, Rule rule) {
  if constexpr (std::is_enum_v<T>) {
    Names names = getNames(T());
    const auto *name = find(names, json.getAsString().value_or(""));
    if (name == names.end())
      return fail(path, "unknown name");
    value = T(name - names.begin());
    return true;
  } else if constexpr (std::is_same_v<T, bool>) {
    return json::fromJSON(json, value, path);
  } else if constexpr (std::is_integral_v<T>) {
    std::optional<int64_t> number = json.getAsInteger();
    if (!number)
      return fail(path, "expected an integer");
    if (!std::in_range<T>(*number) || *number > rule.max)
      return fail(path, "number out of range");
    value = *number;
    return true;
  } else if constexpr (std::is_same_v<T, AbiRegister>) {
    return readRegister(json.getAsString().value_or(""), value) ||
           fail(path, "expected a register such as \"r1.x\"");
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return readBytes(json, value, path);
  } else if constexpr (Optional<T>) {
    return read(json, value.emplace(), path, rule);
  } else if constexpr (Sequence<T>) {
    return readSequence(json, value, path, rule);
  } else {
    return readStruct(json, value, path);
  }
}

} // namespace

StringRef adreno::getName(SystemValue value) { return nameOf(value); }
StringRef adreno::getName(Semantic semantic) { return nameOf(semantic); }

json::Value adreno::toJSON(const ProgramInfo &info) { return write(info); }

bool adreno::fromJSON(const json::Value &json, ProgramInfo &info,
                      json::Path path) {
  return readStruct(json, info, path);
}
