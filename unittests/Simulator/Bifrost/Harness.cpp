//===- Harness.cpp - Runs Bifrost assembly in the simulator ---------------===//

#include "Harness.h"

#include "ISA/Bifrost/Assembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace ir3::bifrost;
using namespace ir3::exec;
using namespace llvm;

static std::string expand(StringRef code, unsigned firstLabel) {
  std::string text;
  for (StringRef clause : split(code, '/')) {
    StringRef header = "ds(0) nbb r_uncond dwb(0, 6, 7)";
    if ((clause = clause.trim()).empty())
      continue;
    if (clause.consume_front("["))
      std::tie(header, clause) = clause.split(']');
    text += formatv("clause_{0}: {1}\n", firstLabel++, header);
    for (StringRef tuple : split(clause, ';')) {
      auto [fma, add] = tuple.trim().split('&');
      if (fma.starts_with("+"))
        std::swap(fma, add);
      text += formatv("{0}\n{1}\n", fma.empty() ? "*NOP t0" : fma.trim(),
                      add.empty() ? "+NOP t1" : add.trim());
    }
  }
  return text;
}

BifrostTest::BifrostTest() {
  program.gpu = "g52";
  info.writesMemory = true;
  info.compute.workgroupSize = {4, 1, 1};
  bind(DescriptorKind::StorageBuffer, {output});
  info.pushed = {{0, 2, {ResourceSpace::Set}},
                 {2, 4, {ResourceSpace::DriverBlock}}};
}

ResourceRef BifrostTest::bind(DescriptorKind kind, Descriptor descriptor) {
  uint32_t binding = resources.bindings.size();
  info.descriptors.push_back(
      {.binding = binding, .kind = kind, .index = 2 * binding});
  resources.bindings.push_back({0, binding, kind, {std::move(descriptor)}});
  return {.binding = binding};
}

void BifrostTest::addEntry(Program &to, EntryPoint added, StringRef code,
                           StringRef prologue) {
  Expected<AssembledCode> assembled = assemble(
      expand(prologue, 1000) + expand(code.str() + "/[ds(0) eos] *NOP t0", 0));
  ASSERT_TRUE(bool(assembled)) << toString(assembled.takeError());
  completeHeaders(assembled->clauses);
  std::vector<uint8_t> bytes = cantFail(encode(assembled->clauses)).bytes;
  added.offset = to.code.size();
  added.size = bytes.size();
  to.info.entries.push_back(added);
  append_range(to.code, bytes);
}

std::string BifrostTest::run(StringRef code) {
  Program whole = program;
  addEntry(whole, entry, code,
           "*MOV.i32 r2:t0, u1.w0 & +MOV.i32 r3:t1, u1.w1;"
           "*MOV.i32 r4:t0, u2.w0 & +MOV.i32 r5:t1, u2.w1;"
           "*U16_TO_U32 r0:t0, r55 & +MOV.i32 r7:t1, u0.w1;"
           "*LSHIFT_OR.i32 t0, t0, #0, 0x00000002;"
           "+IADD.s32 r6:t1, u0.w0, t0");
  Expected<std::unique_ptr<Executor>> simulator =
      createSimulator(whole, options);
  return toString(simulator ? (*simulator)->dispatch(resources, {groups, 1, 1})
                            : simulator.takeError());
}

Words BifrostTest::evaluate(StringRef code) {
  EXPECT_EQ(run(code.str() + "/ +STORE.i32 t1, r6, r7, @r1"), "") << code.str();
  Words words(info.compute.workgroupSize[0]);
  std::memcpy(words.data(), output.bytes.data(), 4 * words.size());
  return words;
}

uint32_t BifrostTest::apply(StringRef code, uint32_t a, uint32_t b, uint32_t c,
                            uint32_t d) {
  std::array<uint32_t, 4> words = {a, b, c, d};
  resources.pushConstants.resize(sizeof(words));
  std::memcpy(resources.pushConstants.data(), words.data(), sizeof(words));
  return evaluate(code)[0];
}
