//===- Layout.cpp - The descriptors of a pipeline -------------------------===//

#include "Shader/Layout.h"

#include "Support/Choice.h"
#include "Support/Files.h"
#include "Support/Isolation.h"
#include "Support/Nesting.h"

#include "llvm/Support/JSON.h"

#include <set>

using namespace llvm;
using namespace ir3;

ArrayRef<StringLiteral> ir3::getNames(DescriptorKind) {
  static constexpr StringLiteral names[] = {
      "uniform-buffer",         "storage-buffer",
      "dynamic-uniform-buffer", "dynamic-storage-buffer",
      "inline-uniform-block",   "sampler",
      "sampled-image",          "combined-image-sampler",
      "storage-image",          "uniform-texel-buffer",
      "storage-texel-buffer",   "input-attachment"};
  return names;
}

StringRef ir3::getName(DescriptorKind kind) {
  return getNames(kind)[unsigned(kind)];
}

Expected<DescriptorKind> ir3::parseDescriptorKind(StringRef name) {
  return parseChoice<DescriptorKind>("kind of descriptor", name,
                                     getNames(DescriptorKind()));
}

std::vector<LayoutBinding>
ir3::sortBindings(std::vector<LayoutBinding> bindings) {
  sort(bindings, [](const auto &a, const auto &b) {
    return std::tie(a.set, a.binding, a.kind) <
           std::tie(b.set, b.binding, b.kind);
  });
  return bindings;
}

namespace ir3 {

/// Refuses anything but an object whose keys are among `keys`.
static const json::Object *getObject(const json::Value &json, json::Path path,
                                     ArrayRef<StringRef> keys) {
  const json::Object *object = json.getAsObject();
  if (!object) {
    path.report("expected an object");
    return nullptr;
  }
  for (const auto &member : *object)
    if (!is_contained(keys, StringRef(member.first))) {
      path.field(member.first).report("unknown key");
      return nullptr;
    }
  return object;
}

/// Leaves `count` alone if there is no such key.
static bool readCount(const json::Object &object, StringRef key,
                      uint32_t &count, json::Path path) {
  if (!object.get(key))
    return true;
  int64_t value = object.getInteger(key).value_or(-1);
  if (value < 0 || value > INT32_MAX) {
    path.field(key).report("expected a count");
    return false;
  }
  count = value;
  return true;
}

static bool fromJSON(const json::Value &json, LayoutBinding &binding,
                     json::Path path) {
  const json::Object *object = getObject(
      json, path, {"set", "binding", "kind", "count", "partiallyBound"});
  if (!object || !readCount(*object, "set", binding.set, path) ||
      !readCount(*object, "binding", binding.binding, path) ||
      !readCount(*object, "count", binding.count, path) ||
      !json::ObjectMapper(json, path)
           .mapOptional("partiallyBound", binding.partiallyBound))
    return false;
  if (!errorToBool(parseDescriptorKind(object->getString("kind").value_or(""))
                       .moveInto(binding.kind)))
    return true;
  path.field("kind").report("expected a kind of descriptor");
  return false;
}

static bool fromJSON(const json::Value &json, PipelineLayout &layout,
                     json::Path path) {
  const json::Object *object =
      getObject(json, path, {"bindings", "pushConstantBytes"});
  return object &&
         readCount(*object, "pushConstantBytes", layout.pushConstantBytes,
                   path) &&
         json::ObjectMapper(json, path)
             .mapOptional("bindings", layout.bindings);
}

} // namespace ir3

Expected<PipelineLayout> ir3::parsePipelineLayout(StringRef text,
                                                  StringRef name) {
  PipelineLayout layout;
  if (Error error = isolate([&]() -> Error {
        Expected<json::Value> json = parseJSON(normalizeText(text));
        if (!json)
          return json.takeError();
        json::Path::Root root("layout");
        return fromJSON(*json, layout, root) ? Error::success()
                                             : root.getError();
      }))
    return createStringError(name + ": " + toString(std::move(error)));
  std::set<std::pair<uint32_t, uint32_t>> seen;
  for (const LayoutBinding &binding : layout.bindings)
    if (!seen.emplace(binding.set, binding.binding).second)
      return createStringError(name + ": set " + Twine(binding.set) +
                               " has binding " + Twine(binding.binding) +
                               " twice");
  return layout;
}
