//===- CompiledProgram.cpp - A Bifrost program as a CompiledShader --------===//

#include "Mali.h"

#include "ISA/Bifrost/Assembly.h"
#include "ISA/Bifrost/Check.h"
#include "ISA/Bifrost/Stats.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::bifrost;

/// In the order of Mesa's tables.
static constexpr Column columns[] = {
    {"instrs"},
    {"tuples"},
    {"clauses"},
    {"quadwords"},
    {"arith"},
    {"ldst"},
    {"varying"},
    {"texture"},
    {.name = "cycles", .divisor = partsOfCycle},
    {"registers"},
    {.name = "threads", .moreIsBetter = true},
    {"spills"},
    {"fills"},
    {"tls_bytes"},
    {"wls_bytes"},
    {"fau_words"},
    {"code_bytes"},
    {"loops"},
    {"position_arith"},
    {"position_ldst"}};

ArrayRef<Column> MaliBackend::getColumns() const { return columns; }

static std::optional<uint64_t> getCount(const Program &program,
                                        StringRef column) {
  auto found = program.stats.find(column.str());
  return found == program.stats.end() ? std::nullopt
                                      : std::optional(found->second);
}

std::vector<NamedCount> CompiledProgram::getStatistics() const {
  std::vector<NamedCount> all;
  for (const Column &column : columns)
    all.push_back({column.name, getCount(program, column.name)});
  return all;
}

StringRef CompiledProgram::getBytes() const {
  return toStringRef(program.code);
}

json::Value CompiledProgram::toJSON() const { return bifrost::toJSON(program); }

Error CompiledProgram::check() const {
  Expected<GPU> gpu = bifrost::lookupGPU(program.gpu, program.features);
  return gpu ? checkProgram(program, *gpu) : gpu.takeError();
}

StringRef ir3::bifrost::getHeading(EntryRole role) {
  return role == EntryRole::Position  ? "; the position entry point"
         : role == EntryRole::Varying ? "; the varying entry point"
                                      : "";
}

static constexpr char statsFormat[] =
    "; {0} instrs in {1} tuples and {2} clauses, {3} loops, {4} bytes\n"
    "; {5:F2} cycles: {6} arith, {7} ldst, {8} varying, {9} texture\n"
    "; {10} registers, {11} spills, {12} fills, {13} uniform words\n";

Expected<std::string> CompiledProgram::getListing(StringRef title) const {
  std::string text;
  raw_string_ostream os(text);
  for (const EntryPoint &entry : program.info.entries) {
    if (entry.role != EntryRole::Main)
      os << getHeading(entry.role) << "\n";
    if (Error error = disassemble(os, program.getCode(entry)))
      return error;
  }
  return text + getSummary(program, title);
}

std::string ir3::bifrost::getSummary(const Program &program, StringRef title) {
  std::string text;
  raw_string_ostream os(text);
  auto count = [&](StringRef column) {
    return getCount(program, column).value_or(0);
  };
  os << "; " << toOneLine(title) << ": " << getName(program.info.stage)
     << " shader for " << program.gpu << "\n"
     << formatv(statsFormat, count("instrs"), count("tuples"), count("clauses"),
                count("loops"), count("code_bytes"),
                double(count("cycles")) / partsOfCycle, count("arith"),
                count("ldst"), count("varying"), count("texture"),
                count("registers"), count("spills"), count("fills"),
                count("fau_words"));
  return text;
}
