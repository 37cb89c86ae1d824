//===- Harness.cpp - Runs assembly in the simulator -----------------------===//

#include "Harness.h"

#include "ISA/Assembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace adreno;
using namespace ir3::exec;
using namespace llvm;

static SmallVector<StringRef> splitLines(StringRef code) {
  SmallVector<StringRef> lines;
  SplitString(code, lines, "/\n");
  return lines;
}

std::string ir3::exec::spaced(StringRef code) {
  std::string text;
  for (StringRef line : splitLines(code)) {
    text += line.str() + "\n";
    // Lanes that leave a loop resume right after its branch, at the (jp).
    if (!line.rtrim().ends_with(":") && !line.ltrim().starts_with("br "))
      text += "(sy)(ss)(rpt5)nop\n";
  }
  return text;
}

Program ir3::exec::makeProgram(StringRef gpu, const ProgramInfo &info,
                               StringRef code) {
  Program program{gpu.str(), {}, info};
  Expected<AssembledCode> assembled = assemble(
      join(splitLines(code), "\n"), cantFail(lookupGPU(gpu)).generation);
  if (assembled)
    program.code = assembled->words;
  else
    ADD_FAILURE() << toString(assembled.takeError());
  return program;
}

SimulatorTest::SimulatorTest() {
  info.footprint = 8;
  info.branchStack = 2;
  info.consts.constlen = 8;
  info.compute.workgroupSize = {4, 1, 1};
  info.systemValues = {{SystemValue::LocalInvocationId, {0}},
                       {SystemValue::WorkgroupId, {reg::firstShared}}};
  bind(0, DescriptorKind::StorageBuffer, {output});
}

void SimulatorTest::bind(uint32_t slot, DescriptorKind kind,
                         Descriptor descriptor) {
  info.descriptors.push_back(
      {.binding = slot, .kind = kind, .slot = slot, .slotsPerElement = 2});
  resources.bindings.push_back(
      {.binding = slot, .elements = {std::move(descriptor)}});
}

std::string SimulatorTest::runRaw(StringRef code) {
  Program program = makeProgram(gpu, info, code.str() + "/end");
  program.hazardProfile = profile;
  Expected<std::unique_ptr<Executor>> simulator =
      createSimulator(program, options);
  return toString(simulator ? (*simulator)->dispatch(resources, {groups, 1, 1})
                            : simulator.takeError());
}

std::string SimulatorTest::run(StringRef code) {
  return runRaw(spaced(code) +
                "stib.b.untyped.1d.u32.1.imm.base0 r1.x, r0.x, 0");
}

Words SimulatorTest::evaluate(StringRef code) {
  EXPECT_EQ(run(code), "") << code.str();
  Words words(info.compute.workgroupSize[0]);
  std::memcpy(words.data(), output.bytes.data(), 4 * words.size());
  return words;
}

uint32_t SimulatorTest::apply(StringRef code, uint32_t a, uint32_t b,
                              uint32_t c) {
  return evaluate(formatv("mov.u32u32 r2.x, {0:x} / mov.u32u32 r2.y, {1:x} /"
                          "mov.u32u32 r2.z, {2:x} / {3}",
                          a, b, c, code)
                      .str())[0];
}
