//===- Options.cpp - Options from text ------------------------------------===//

#include "Compiler/Options.h"

#include "Support/Files.h"
#include "Support/Isolation.h"
#include "Support/Nesting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

#include <set>

using namespace llvm;
using namespace ir3;

/// In the order of adreno::Stage.
static constexpr StringLiteral extensions[] = {"vert", "tesc", "tese",
                                               "geom", "frag", "comp"};

/// In the order of adreno::TessDomain.
static constexpr StringLiteral domains[] = {"none", "triangles", "quads",
                                            "isolines"};

template <typename Enum>
static Expected<Enum> parseChoice(StringRef what, StringRef text,
                                  ArrayRef<StringLiteral> names) {
  const StringLiteral *found = find(names, text);
  if (found == names.end())
    return createStringError("unknown " + what + " '" + text +
                             "'; expected one of " + join(names, ", "));
  return Enum(found - names.begin());
}

StringRef ir3::getExtension(adreno::Stage stage) {
  return extensions[unsigned(stage)];
}

StringRef ir3::getName(adreno::TessDomain domain) {
  return domains[unsigned(domain)];
}

Expected<adreno::Stage> ir3::parseStage(StringRef extension) {
  return parseChoice<adreno::Stage>("stage", extension, extensions);
}

Expected<adreno::GPU> ir3::lookupGPU(const TargetOptions &target) {
  Expected<adreno::GPU> gpu = adreno::lookupGPU(target.gpu, target.features);
  if (!gpu)
    return gpu;
  applyDriverLimits(target, *gpu);
  unsigned narrow = waveSize(*gpu, false),
           wide = waveSize(*gpu, gpu->supportsDoubleThreadSize);
  if (!is_contained({0U, narrow, wide}, unsigned(target.subgroupSize)))
    return createStringError(gpu->name + " has no waves of " +
                             Twine(target.subgroupSize) + " lanes");
  return gpu;
}

static Error setFlag(bool &flag, StringRef name, StringRef value) {
  flag = is_contained<StringRef>({"", "true", "1"}, value);
  if (!flag && value != "false" && value != "0")
    return createStringError(name + " must be true or false, not '" + value +
                             "'");
  return Error::success();
}

static Error setNumber(int32_t &number, StringRef name, StringRef value,
                       int32_t lowest, int32_t highest) {
  if (value.getAsInteger(0, number) || number < lowest || number > highest)
    return createStringError(name + " must be from " + Twine(lowest) + " to " +
                             Twine(highest) + ", not '" + value + "'");
  return Error::success();
}

Error ir3::setTargetOption(TargetOptions &options, StringRef setting) {
  std::string key = setting.split('=').first.trim().str();
  StringRef value = setting.split('=').second.trim();
  llvm::replace(key, '-', '_');

  if (key == "gpu" || key == "features") {
    (key == "gpu" ? options.gpu : options.features) = value;
    return Error::success();
  }
  if (key == "tess_domain")
    return parseChoice<adreno::TessDomain>("domain", value, domains)
        .moveInto(options.tessDomain);
#define IR3_FLAG(member, initial, name, summary)                               \
  if (key == name)                                                             \
    return setFlag(options.member, name, value);
#define IR3_NUMBER(member, initial, lowest, highest, name, summary)            \
  if (key == name)                                                             \
    return setNumber(options.member, name, value, lowest, highest);
#include "Dialect/IR3/Target/Options.def"
  return createStringError("unknown target option '" + key +
                           "'; ir3-translate --list-options names them");
}

Error ir3::setDebugSwitches(CompilerOptions &options, StringRef names) {
  static constexpr StringLiteral known[] = {
#define IR3_DEBUG(member, name, summary) name,
#include "Dialect/IR3/Target/Options.def"
      "nocache"};
  for (StringRef name : split(names, ',')) {
    name = name.trim();
    if (name.empty())
      continue;
    if (Error error =
            parseChoice<unsigned>("debug switch", name, known).takeError())
      return error;
    if (name == "nocache")
      options.cacheDirectory.clear();
    else
      cantFail(setTargetOption(options.target, name));
  }
  return Error::success();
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
  using adreno::DescriptorKind;
  for (unsigned i = 0; i <= unsigned(DescriptorKind::InputAttachment); ++i) {
    binding.kind = DescriptorKind(i);
    if (object->getString("kind") == adreno::getName(binding.kind))
      return true;
  }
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
