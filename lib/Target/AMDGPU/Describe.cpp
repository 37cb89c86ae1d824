//===- Describe.cpp - AMD's code, as a report sees it ---------------------===//
//
// There is no model of time here, so instructions are counted, by the unit that
// their mnemonic names. Labels and branches give the blocks. LLVM carries
// each instruction's origin as the line number of debug information.
//
//===----------------------------------------------------------------------===//

#include "Object.h"

#include "Target/Report/Report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;

namespace {
enum Unit : uint8_t { Vector, Scalar, Texture, Memory, Shared, Control };
} // namespace

static Unit getUnit(StringRef text) {
  static constexpr std::pair<StringLiteral, Unit> prefixes[] = {
      {"v_", Vector},         {"s_load", Memory},     {"s_buffer", Memory},
      {"s_branch", Control},  {"s_cbranch", Control}, {"s_wait", Control},
      {"s_barrier", Control}, {"s_endpgm", Control},  {"s_", Scalar},
      {"image_", Texture},    {"ds_", Shared},        {"exp", Control}};
  for (auto [prefix, unit] : prefixes)
    if (text.starts_with(prefix))
      return unit;
  return Memory;
}

namespace {
struct Numbered {
  std::vector<StringRef> instructions;
  /// For each, the line of the last `.loc`, or 0.
  std::vector<unsigned> numbers;
};
} // namespace

static Numbered readNumbers(StringRef assembly) {
  Numbered result;
  unsigned number = 0;
  for (StringRef line : split(assembly, '\n')) {
    line = line.split(';').first.trim();
    if (auto [word, rest] = getToken(line); word == ".loc")
      to_integer(getToken(getToken(rest).second).first, number);
    if (line.empty() || line.starts_with(".") || line.ends_with(":"))
      continue;
    result.instructions.push_back(line);
    result.numbers.push_back(number);
  }
  return result;
}

std::vector<mlir::Operation *>
amd::Object::findOrigins(mlir::ModuleOp module) const {
  std::optional<Reply> plain = expectedToOptional(run(Format::Assembly));
  std::optional<Reply> traced = expectedToOptional(run(Format::Numbered));
  if (!plain || !traced)
    return {};
  Numbered code = readNumbers(traced->bytes);
  if (code.instructions != readNumbers(plain->bytes).instructions)
    return {};
  std::vector<mlir::Operation *> ops = {nullptr}, origins;
  module.walk([&](mlir::Operation *op) { ops.push_back(op); });
  origins.reserve(code.numbers.size());
  for (unsigned number : code.numbers)
    origins.push_back(number < ops.size() ? ops[number] : nullptr);
  return origins;
}

static void findBlocks(report::Description &machine) {
  StringMap<unsigned> blockOfLabel;
  machine.blocks.clear();
  bool isAfterBranch = true;
  for (auto [index, instruction] : enumerate(machine.code)) {
    bool starts = isAfterBranch;
    for (StringRef line : split(instruction.heading, '\n'))
      if (line.starts_with(".LBB")) {
        blockOfLabel[line.split(':').first] = machine.blocks.size();
        starts = true;
      }
    if (starts)
      machine.blocks.push_back({unsigned(index)});
    machine.blocks.back().end = index + 1;
    StringRef text = instruction.text;
    isAfterBranch = text.contains("branch") || text.contains("s_endpgm");
  }
  for (auto [index, block] : enumerate(machine.blocks)) {
    auto [mnemonic, rest] = getToken(machine.code[block.end - 1].text);
    if (auto target = blockOfLabel.find(getToken(rest).first);
        target != blockOfLabel.end())
      block.successors.push_back(target->second);
    if (mnemonic != "s_branch" && mnemonic != "s_endpgm" &&
        index + 1 < machine.blocks.size())
      block.successors.push_back(index + 1);
  }
}

void amd::refineDescription(report::Report &report) {
  report::Description &machine = report.machine;
  machine.units = {{"vector"},       {"scalar"},       {"texture", true},
                   {"memory", true}, {"shared", true}, {"control"}};
  for (report::Instruction &instruction : machine.code)
    instruction.unit = getUnit(StringRef(instruction.text).ltrim());
  findBlocks(machine);
  findPressure(machine);
  machine.findPeak();
  machine.registers = "VGPRs";
  machine.figures = getUnitFigures(report);
  std::string pressure;
  if (std::optional<unsigned> peak = machine.peak)
    pressure = formatv(
        "\nPressure peaks at {0} VGPRs, before instruction {1}{2}\n",
        unsigned(machine.code[*peak].pressure), *peak,
        report.getOrigin(*peak).line ? ", at " + report.locate(*peak) : "");
  machine.sections =
      printUnits(report) + printLoops(report) + pressure + machine.sections;
}
