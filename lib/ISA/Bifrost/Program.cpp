//===- Program.cpp - A compiled Mali shader as JSON -----------------------===//

#include "ISA/Bifrost/Program.h"

#include "../RecordJSON.h"
#include "ISA/Bifrost/Assembly.h"

using namespace ir3;
using namespace ir3::bifrost;
using namespace llvm;

json::Value bifrost::toJSON(const Program &program) {
  json::Object stats;
  for (const auto &[name, count] : program.stats)
    stats[name] = count;
  json::Object object{{"version", Program::formatVersion},
                      {"gpu", program.gpu},
                      {"code", record::write(program.code)},
                      {"stats", std::move(stats)},
                      {"abi", toJSON(program.info)}};
  if (!program.features.empty())
    object["features"] = program.features;
  return object;
}

bool bifrost::isProgram(const json::Value &json) {
  const json::Object *object = json.getAsObject();
  return object && findGPU(object->getString("gpu").value_or(""));
}

/// Appends an entry point to the code, and says in `entry` where it is.
static Error assembleEntry(const json::Array &lines, const Twine &key,
                           EntryPoint &entry, std::vector<uint8_t> &code) {
  Expected<std::string> text = record::joinLines(lines, key);
  if (!text)
    return text.takeError();
  Expected<AssembledCode> assembled = assemble(*text, key.str());
  if (!assembled)
    return assembled.takeError();
  entry.offset = code.size();
  entry.size = assembled->encoded.bytes.size();
  append_range(code, assembled->encoded.bytes);
  return Error::success();
}

static Error readAssembly(const json::Array &assembly, Program &program) {
  std::vector<EntryPoint> &entries = program.info.entries;
  if (entries.empty())
    entries.emplace_back();
  bool isNested = !assembly.empty() && assembly.front().getAsArray();
  if (entries.size() != (isNested ? assembly.size() : 1))
    return createStringError("expected one array of lines for each of the " +
                             Twine(entries.size()) + " entries at assembly");
  if (!isNested)
    return assembleEntry(assembly, "assembly", entries.front(), program.code);
  for (auto [index, entry] : enumerate(entries)) {
    std::string key = "assembly[" + std::to_string(index) + "]";
    const json::Array *lines = assembly[index].getAsArray();
    if (!lines)
      return createStringError("expected an array at " + key);
    if (Error error = assembleEntry(*lines, key, entry, program.code))
      return error;
  }
  return Error::success();
}

static Error readCode(const json::Object &object, Program &program) {
  const json::Value *bytes = object.get("code");
  const json::Array *assembly = object.getArray("assembly");
  if (!bytes == !assembly)
    return createStringError(
        "expected either a string at code or an array at assembly");
  if (assembly)
    return readAssembly(*assembly, program);

  json::Path::Root root("code");
  if (!record::readBytes(*bytes, program.code, root))
    return createStringError("expected pairs of hexadecimal digits at code");
  for (auto [index, entry] : enumerate(program.info.entries))
    if (!entry.size || (entry.offset | entry.size) % quadwordBytes ||
        uint64_t(entry.offset) + entry.size > program.code.size())
      return createStringError("expected whole quadwords within the code at "
                               "abi.entries[" +
                               Twine(index) + "]");
  return Error::success();
}

static Error readFields(const json::Value &json, Program &program) {
  const json::Object *object = json.getAsObject();
  if (!object)
    return createStringError("expected an object");
  if (Error error = record::checkVersion(*object, Program::formatVersion))
    return error;

  json::Path::Root root;
  json::ObjectMapper mapper(json, root);
  if (!mapper.map("gpu", program.gpu) ||
      !mapper.mapOptional("features", program.features) ||
      !mapper.mapOptional("stats", program.stats))
    return root.getError();
  Expected<GPU> gpu = lookupGPU(program.gpu);
  if (!gpu)
    return gpu.takeError();
  program.gpu = gpu->name;
  if (!program.features.empty())
    if (Error error = applyFeatures(*gpu, program.features))
      return error;

  if (Error error = record::readRecord(*object, program.info))
    return error;
  return readCode(*object, program);
}

Expected<Program> bifrost::readProgram(const json::Value &json,
                                       StringRef name) {
  Program program;
  if (Error error = readFields(json, program))
    return createStringError(name + ": " + llvm::toString(std::move(error)));
  return program;
}
