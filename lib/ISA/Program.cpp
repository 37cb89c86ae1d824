//===- Program.cpp - A compiled shader as JSON ----------------------------===//

#include "ISA/Program.h"

#include "ISA/Assembly.h"
#include "RecordJSON.h"
#include "Support/Nesting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace adreno;
using namespace llvm;

static constexpr StringLiteral mesaRules = "mesa-24.3";
static constexpr unsigned digitsInWord = 16;

ResourceUse adreno::getResourceUse(const ProgramInfo &info) {
  ResourceUse use;
  use.stage = info.stage;
  use.registers = info.footprint;
  use.halfRegisters = info.halfFootprint;
  use.branchStack = info.branchStack;
  use.hasBarrier = info.hasBarrier;
  if (info.stage == Stage::Compute) {
    auto [x, y, z] = info.compute.workgroupSize;
    use.workgroupSize = info.compute.variableWorkgroupSize ? 0 : x * y * z;
    use.workgroupBytes = info.compute.sharedBytes;
  }
  return use;
}

unsigned adreno::constLimit(const GPU &gpu, const ProgramInfo &info,
                            bool safe) {
  return constLimit(gpu, info.stage,
                    info.consts.pushConstants.mode == PushConstantMode::Shared,
                    safe, info.compute.sharedBytes);
}

static void addChannels(std::vector<RegisterRange> &ranges, AbiRegister first,
                        unsigned mask) {
  for (unsigned channel = 0; mask >> channel; ++channel)
    if (mask >> channel & 1)
      ranges.push_back({first.id + channel, 1, first.half});
}

HazardContext adreno::getHazardContext(const Program &program) {
  const ProgramInfo &info = program.info;
  HazardContext context{program.hazardProfile, info.stage, info.earlyPreamble};
  for (const TexturePrefetch &prefetch : info.prefetches)
    addChannels(context.prefetches, prefetch.reg, prefetch.mask);
  for (const RegisterOutput &output : info.outputs)
    addChannels(context.outputs, output.reg, output.mask);
  for (const RelativeAccess &access : info.relativeAccesses)
    context.extents.push_back(
        {access.instruction,
         {access.first.id, access.length, access.first.half}});
  return context;
}

json::Value adreno::toJSON(const Program &program) {
  json::Array code;
  for (uint64_t word : program.code)
    code.push_back(utohexstr(word, /*LowerCase=*/true, digitsInWord));
  json::Object stats;
  for (const StatsColumn &column : statsColumns())
    stats[column.name] = program.stats.*column.member;

  json::Object object{{"version", Program::formatVersion},
                      {"gpu", program.gpu},
                      {"code", std::move(code)},
                      {"stats", std::move(stats)},
                      {"abi", toJSON(program.info)}};
  if (program.hazardProfile == HazardProfile::Mesa243)
    object["hazardRules"] = mesaRules;
  if (program.binning)
    object["binning"] = toJSON(*program.binning);
  return object;
}

static Error readCode(const json::Object &object, const GPU &gpu,
                      std::vector<uint64_t> &code) {
  const json::Array *words = object.getArray("code");
  const json::Array *lines = object.getArray("assembly");
  if (!words == !lines)
    return createStringError("expected one array, at code or at assembly");

  if (words) {
    for (auto [index, word] : enumerate(*words)) {
      StringRef digits = word.getAsString().value_or("");
      digits.consume_front("0x");
      if (digits.size() != digitsInWord ||
          digits.getAsInteger(16, code.emplace_back()))
        return createStringError("expected 16 hexadecimal digits at code[" +
                                 Twine(index) + "]");
    }
    return Error::success();
  }

  Expected<std::string> text = ir3::record::joinLines(*lines, "assembly");
  if (!text)
    return text.takeError();
  Expected<AssembledCode> assembled =
      assemble(*text, gpu.generation, "assembly");
  if (!assembled)
    return assembled.takeError();
  code = std::move(assembled->words);
  return Error::success();
}

static Error readStats(const json::Value &json, Stats &stats) {
  json::Path::Root root("stats");
  json::ObjectMapper mapper(json, root);
  if (!mapper)
    return root.getError();
  for (const StatsColumn &column : statsColumns())
    if (!mapper.mapOptional(column.name, stats.*column.member))
      return root.getError();
  return Error::success();
}

static Error readFields(const json::Value &json, Program &program) {
  const json::Object *object = json.getAsObject();
  if (!object)
    return createStringError("expected an object");
  if (Error error = ir3::record::checkVersion(*object, Program::formatVersion))
    return error;

  std::optional<StringRef> gpuName = object->getString("gpu");
  if (!gpuName)
    return createStringError("expected a string at gpu");
  Expected<GPU> gpu = lookupGPU(*gpuName);
  if (!gpu)
    return gpu.takeError();
  program.gpu = gpu->name;
  if (Error error = readCode(*object, *gpu, program.code))
    return error;

  if (Error error = ir3::record::readRecord(*object, program.info))
    return error;

  if (const json::Value *stats = object->get("stats"))
    if (Error error = readStats(*stats, program.stats))
      return error;

  if (const json::Value *rules = object->get("hazardRules")) {
    if (rules->getAsString() != mesaRules)
      return createStringError("expected \"" + mesaRules + "\" at hazardRules");
    program.hazardProfile = HazardProfile::Mesa243;
  }

  if (const json::Value *variant = object->get("binning")) {
    if (program.info.stage != Stage::Vertex || program.info.binning)
      return createStringError("only a full vertex shader has a binning form");
    Expected<Program> binning = readProgram(*variant, "binning");
    if (!binning)
      return binning.takeError();
    program.binning = std::make_shared<Program>(std::move(*binning));
  }
  return Error::success();
}

Expected<Program> adreno::readProgram(const json::Value &json, StringRef name) {
  Program program;
  if (Error error = readFields(json, program))
    return createStringError(name + ": " + toString(std::move(error)));
  return program;
}

Expected<Program> adreno::parseProgram(StringRef text, StringRef name) {
  Expected<json::Value> json = ir3::parseJSON(text);
  if (!json)
    return createStringError(name + ": " + toString(json.takeError()));
  return readProgram(*json, name);
}
