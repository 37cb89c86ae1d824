//===- Object.cpp - A shader for an AMD GPU -------------------------------===//

#include "Object.h"

#include "Dialect/NIR/IR/Enums.h"
#include "Support/Files.h"
#include "Support/Isolation.h"
#include "Support/Nesting.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"

#include <dlfcn.h>

using namespace llvm;
using namespace ir3;
using amd::Object;

static constexpr int64_t formatVersion = 1;

ArrayRef<Column> Object::getColumns() {
  static constexpr Column columns[] = {
      {"instrs"},        {"code_bytes"},
      {"sgprs"},         {"vgprs"},
      {"spilled_sgprs"}, {"spilled_vgprs"},
      {"scratch_bytes"}, {.name = "waves", .moreIsBetter = true}};
  return columns;
}

static amd::HardwareStage getHardwareStage(Stage stage, unsigned generation) {
  using amd::HardwareStage;
  if (stage == Stage::Vertex)
    return generation >= 11 ? HardwareStage::Primitive : HardwareStage::Vertex;
  return stage == Stage::Fragment ? HardwareStage::Pixel
                                  : HardwareStage::Compute;
}

Expected<amd::Reply> Object::run(Format format) const {
  if (source.empty())
    return createStringError(
        "a program that was read from JSON has no listing");
  // LLVM's own loader would show this library's symbols to all later ones.
  void *library = dlopen(IR3_CODE_GENERATOR, RTLD_LAZY | RTLD_LOCAL);
  void *entry = library ? dlsym(library, "ir3GenerateAMDGPU") : nullptr;
  if (!entry)
    return createStringError(
        "cannot load the code generator for " + getGPU() +
        ", which is built with IR3_ENABLE_LLVM: " + dlerror());
  Reply reply;
  runIsolated([&] {
    reinterpret_cast<decltype(&ir3GenerateAMDGPU)>(entry)(
        {source, target.options.gpu, target.waveSize,
         getHardwareStage(stage, target.generation), format},
        reply);
  });
  if (!reply.error.empty())
    return createStringError(reply.error);
  return reply;
}

Error Object::setRecord(json::Value json, StringRef gpu) {
  record = std::move(json);
  std::string stageName;
  TargetOptions options{.gpu = gpu.str()};
  json::Path::Root root("abi");
  json::ObjectMapper mapper(record, root);
  if (!mapper || !mapper.map("stage", stageName) ||
      !mapper.map("wave_size", options.subgroupSize))
    return root.getError();
  // The conversion has chosen intrinsics and registers for that GPU.
  if (StringRef made = record.getAsObject()->getString("gpu").value_or(gpu);
      made != gpu)
    return createStringError("the code is made for " + made + ", not " + gpu);
  for (Stage each : {Stage::Vertex, Stage::Fragment, Stage::Compute})
    if (stageName == nir::stringifyStage(each)) {
      stage = each;
      return lookupTarget(options).moveInto(target);
    }
  return createStringError("expected a stage at abi.stage");
}

Expected<CompiledPtr> Object::generate(std::string source, StringRef record,
                                       const Target &target) {
  auto object = std::make_shared<Object>();
  object->source = std::move(source);
  Expected<json::Value> json = parseJSON(record);
  if (!json)
    return json.takeError();
  if (Error error = object->setRecord(std::move(*json), target.options.gpu))
    return error;
  if (object->target.waveSize != target.waveSize)
    return createStringError("the module is partly compiled for waves of " +
                             Twine(object->target.waveSize) + " lanes");
  Expected<Reply> reply = object->run(Format::Object);
  if (!reply)
    return reply.takeError();
  object->bytes = std::move(reply->bytes);
  object->statistics = std::move(reply->statistics);
  return object;
}

/// LLVM writes the table of sections last.
static bool isWholeELF(StringRef bytes) {
  ELF::Elf64_Ehdr header;
  if (bytes.size() < sizeof(header))
    return false;
  std::memcpy(&header, bytes.data(), sizeof(header));
  return header.checkMagic() &&
         header.e_shoff + uint64_t(header.e_shnum) * header.e_shentsize ==
             bytes.size();
}

Expected<CompiledPtr> Object::load(const json::Value &json) {
  auto object = std::make_shared<Object>();
  int64_t version = 0;
  std::string gpu, hex;
  json::Path::Root root("program");
  json::ObjectMapper mapper(json, root);
  if (!mapper || !mapper.map("version", version))
    return root.getError();
  if (version != formatVersion)
    return createStringError("program: this build reads version " +
                             Twine(formatVersion) + ", not " + Twine(version));
  if (!mapper.map("gpu", gpu) || !mapper.map("object", hex) ||
      !mapper.map("stats", object->statistics) ||
      !mapper.mapOptional("source", object->source))
    return root.getError();
  if (hex.size() % 2 || !tryGetFromHex(hex, object->bytes) ||
      !isWholeELF(object->bytes))
    return createStringError("program: expected an ELF file in hex at object");
  const json::Value *abi = json.getAsObject()->get("abi");
  if (Error error = object->setRecord(abi ? *abi : nullptr, gpu))
    return error;
  return object;
}

std::vector<NamedCount> Object::getStatistics() const {
  std::vector<NamedCount> all;
  for (const Column &column : getColumns()) {
    auto found = statistics.find(column.name.str());
    all.push_back({column.name});
    if (found != statistics.end())
      all.back().value = found->second;
  }
  return all;
}

json::Value Object::toJSON() const {
  json::Object stats;
  for (const auto &[name, value] : statistics)
    stats[name] = value;
  return json::Object{{"version", formatVersion},
                      {"gpu", target.options.gpu},
                      {"object", toHex(bytes, /*LowerCase=*/true)},
                      {"stats", std::move(stats)},
                      {"abi", record}};
}

json::Value Object::toStoredJSON() const {
  json::Value json = toJSON();
  (*json.getAsObject())["source"] = source;
  return json;
}

Expected<std::string> Object::getListing(StringRef title) const {
  Expected<Reply> reply = run(Format::Assembly);
  if (!reply)
    return reply.takeError();
  return (reply->bytes + "; " + toOneLine(title) + ": " + getName(stage) +
          " shader for " + getGPU() + "\n")
      .str();
}

Expected<std::string> Object::getLLVMIR() const {
  Expected<Reply> reply = run(Format::LLVM);
  if (!reply)
    return reply.takeError();
  return std::move(reply->bytes);
}
