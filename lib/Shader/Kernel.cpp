//===- Kernel.cpp - How to call an OpenCL kernel --------------------------===//
//
// Each record lists its fields once, for both the writer and the reader.
//
//===----------------------------------------------------------------------===//

#include "Shader/Kernel.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace ir3;
using namespace llvm;

PipelineLayout ir3::getLayout(const KernelInfo &info) {
  PipelineLayout layout{.pushConstantBytes = std::min(
                            info.blockBytes, KernelInfo::maxPushedBytes)};
  if (info.blockBytes > KernelInfo::maxPushedBytes)
    layout.bindings.push_back({.kind = DescriptorKind::UniformBuffer});
  for (const KernelArgument &argument : info.arguments)
    if (argument.binding)
      layout.bindings.push_back({0, argument.binding, argument.descriptor});
  return layout;
}

bool ir3::applyKernelFlag(TargetOptions &options, StringRef flag) {
  if (!flag.consume_front("-cl-"))
    return false;
  bool isFast = flag == "fast-relaxed-math";
  const std::pair<StringRef, bool *> meanings[] = {
      {"mad-enable", &options.madEnable},
      {"no-signed-zeros", &options.noSignedZeros},
      {"finite-math-only", &options.finiteMath},
      {"unsafe-math-optimizations", &options.unsafeMath}};
  bool isKnown = isFast || flag.starts_with("std=");
  for (auto [name, option] : meanings)
    if (isFast || flag == name)
      isKnown = *option = true;
  // These concern only clang, or always hold.
  return isKnown || is_contained({"opt-disable", "single-precision-constant",
                                  "denorms-are-zero", "uniform-work-group-size",
                                  "kernel-arg-info", "strict-aliasing"},
                                 flag);
}

ArrayRef<StringLiteral> ir3::getNames(KernelArgument::Kind) {
  static constexpr StringLiteral names[] = {
      "value",         "buffer",        "local",           "image",
      "sampler",       "global-offset", "work-dimensions", "constant-data",
      "printf-buffer", "image-format",  "constant-sampler"};
  return names;
}

ArrayRef<StringLiteral> ir3::getNames(KernelSampler::Addressing) {
  static constexpr StringLiteral names[] = {"none", "clamp_to_edge", "clamp",
                                            "repeat", "mirrored_repeat"};
  return names;
}

static void forEachField(const KernelSampler &, auto field) {
  field("addressing", &KernelSampler::addressing);
  field("normalized", &KernelSampler::normalized);
  field("linear", &KernelSampler::linear);
}

static void forEachField(const KernelArgument &, auto field) {
  field("kind", &KernelArgument::kind);
  field("name", &KernelArgument::name);
  field("offset", &KernelArgument::offset);
  field("size", &KernelArgument::size);
  field("align", &KernelArgument::align);
  field("capacity", &KernelArgument::capacity);
  field("binding", &KernelArgument::binding);
  field("descriptor", &KernelArgument::descriptor);
  field("image", &KernelArgument::image);
  field("sampler", &KernelArgument::sampler);
}

static void forEachField(const KernelInfo &, auto field) {
  field("name", &KernelInfo::name);
  field("arguments", &KernelInfo::arguments);
  field("blockBytes", &KernelInfo::blockBytes);
  field("localBytes", &KernelInfo::localBytes);
  field("workgroupSize", &KernelInfo::workgroupSize);
  field("noGlobalOffset", &KernelInfo::noGlobalOffset);
  field("constantData", &KernelInfo::constantData);
  field("relocations", &KernelInfo::relocations);
}

template <typename T>
concept Record = is_one_of<T, KernelSampler, KernelArgument, KernelInfo>::value;

template <typename T>
static json::Value write(const T &value) {
  if constexpr (Record<T>) {
    static const T defaults;
    json::Object object;
    forEachField(value, [&](StringLiteral key, auto member) {
      if (key == "kind" || value.*member != defaults.*member)
        object[key] = write(value.*member);
    });
    return object;
  } else if constexpr (std::is_enum_v<T>) {
    return getNames(value)[unsigned(value)];
  } else if constexpr (std::is_integral_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return json::isUTF8(value) ? value : json::fixUTF8(value);
  } else if constexpr (std::is_same_v<T, std::vector<uint8_t>>) {
    return toHex(value, /*LowerCase=*/true);
  } else {
    json::Array array;
    for (const auto &element : value)
      array.push_back(write(element));
    return array;
  }
}

static bool expect(bool holds, json::Path path, StringLiteral message) {
  if (!holds)
    path.report(message);
  return holds;
}

template <typename T>
static bool read(const json::Value &json, T &value, json::Path path) {
  if constexpr (Record<T>) {
    const json::Object *object = json.getAsObject();
    if (!expect(object, path, "expected an object"))
      return false;
    bool isSound = true;
    size_t known = 0;
    forEachField(value, [&](StringLiteral key, auto member) {
      if (const json::Value *field = object->get(key)) {
        isSound = isSound && read(*field, value.*member, path.field(key));
        ++known;
      }
    });
    return isSound && expect(known == object->size(), path, "unknown key");
  } else if constexpr (std::is_enum_v<T>) {
    ArrayRef<StringLiteral> names = getNames(T());
    size_t index = find(names, json.getAsString().value_or("")) - names.begin();
    value = index < names.size() ? T(index) : T();
    return expect(index < names.size(), path, "unknown name");
  } else if constexpr (std::is_same_v<T, uint32_t>) {
    int64_t number = json.getAsInteger().value_or(-1);
    value = number;
    return expect(isUInt<32>(number), path, "expected a number of 32 bits");
  } else if constexpr (is_one_of<T, bool, std::string>::value) {
    return json::fromJSON(json, value, path);
  } else if constexpr (std::is_same_v<T, std::vector<uint8_t>>) {
    std::string bytes;
    bool isHex = tryGetFromHex(json.getAsString().value_or("?"), bytes);
    value.assign(bytes.begin(), bytes.end());
    return expect(isHex, path, "expected hexadecimal digits");
  } else {
    const json::Array *array = json.getAsArray();
    if constexpr (requires { value.resize(0); })
      value.resize(array ? array->size() : 0);
    return expect(array && array->size() == value.size(), path,
                  "expected an array of the right length") &&
           all_of(seq(array->size()), [&](size_t index) {
             return read((*array)[index], value[index], path.index(index));
           });
  }
}

json::Value ir3::toJSON(const KernelInfo &info) { return write(info); }

bool ir3::fromJSON(const json::Value &json, KernelInfo &info, json::Path path) {
  info = {};
  auto isPlaced = [&](const KernelArgument &argument) {
    return uint64_t(argument.offset) + argument.size <= info.blockBytes &&
           argument.image < info.arguments.size();
  };
  auto isInData = [&](uint64_t offset) {
    return offset + sizeof(uint64_t) <= info.constantData.size();
  };
  return read(json, info, path) &&
         expect(info.blockBytes <= KernelInfo::maxBlockBytes &&
                    all_of(info.arguments, isPlaced),
                path, "an argument is outside the block") &&
         expect(all_of(info.relocations, isInData), path,
                "a relocation is outside the constant data");
}
