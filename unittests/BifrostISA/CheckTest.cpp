//===- CheckTest.cpp - Each rule of Bifrost's checker, and its near miss --===//

#include "ISA/Bifrost/Check.h"
#include "Code.h"

using namespace ir3::bifrost;

namespace {

GPU gpuOf(const char *name, const char *features = "") {
  return llvm::cantFail(lookupGPU(name, std::string(features)));
}

/// `text` has one part `{BAD/GOOD}`. Returns the text with either.
std::string choose(llvm::StringRef text, bool good) {
  auto [before, rest] = text.split('{');
  auto [choices, after] = rest.split('}');
  auto [bad, fine] = choices.split('/');
  return (before + (good ? fine : bad) + after).str();
}

std::string complaintOf(const std::string &text, const GPU &gpu,
                        bool complete = true,
                        const ProgramInfo *info = nullptr) {
  // The way through bytes loses what the bits do not hold.
  std::vector<Clause> code =
      llvm::cantFail(decode(codeOf(text).encoded.bytes)).clauses;
  if (complete)
    completeHeaders(code);
  std::optional<Violation> violation =
      checkCode(code, gpu, info,
                info && !info->entries.empty() ? &info->entries[0] : nullptr);
  return violation ? violation->message : "";
}

void expectRule(const char *text, const char *message,
                const GPU &gpu = defaultGPU(), bool complete = true,
                const ProgramInfo *info = nullptr) {
  EXPECT_TRUE(
      contains(complaintOf(choose(text, false), gpu, complete, info), message))
      << text;
  EXPECT_EQ(complaintOf(choose(text, true), gpu, complete, info), "") << text;
}

TEST(BifrostCheck, AResultIsInAPassthroughFirst) {
  expectRule("a: eos *MOV.i32 r0:t0, r1 | +MOV.i32 t1, {r0/t}",
             "reads r0 before its new value");
  expectRule("a: eos +MOV.i32 r0:t1, r1 {/| +NOP} | *MOV.i32 t0, r0",
             "reads r0 before its new value");
  expectRule("a: eos {/*MOV.i32 t0, r1 |} +MOV.i32 t1, t", "holds no result");
  expectRule("a: +MOV.i32 t1, r0 | b: eos {/+MOV.i32 t1, r0 |} +MOV.i32 t1, t1",
             "t1, which holds no result");
  expectRule(
      "a: eos +{LOAD.i32 t1, r0, r1, @r4/MOV.i32 t1, r0} | *MOV.i32 t0, t1",
      "holds no result");
  expectRule("a: eos +NOP {r0:/}t1", "no result for a port");
}

TEST(BifrostCheck, SomeInstructionsCannotSwizzleTheirOwnTuplesResult) {
  const char *text = "a: eos *MOV.i32 t0, r0 | +F16_TO_F32 t1, t.{h1/h0}";
  expectRule(text, "cannot read t in source 0");
  EXPECT_EQ(complaintOf(choose(text, false), gpuOf("g71")), "");
  expectRule("a: eos *MOV.i32 t0, r0 | +IADD.v2s16 t1, r1, t.{h11/h10}",
             "cannot read t in source 1");
  expectRule("a: eos *MOV.i32 t0, r0 | +V2U8_TO_V2U16 t1, t.{b01/b02}",
             "cannot read t");
}

TEST(BifrostCheck, Positions) {
  expectRule("a: eos +DISCARD.f32.eq t1, r0, r1 | "
             "+{LOAD.i32 t1, r0, r1, @r4/NOP}",
             "second message");
  expectRule("a: +JUMP t1, a {| +NOP/}", "last tuple");
  expectRule("a: eos *CUBEFACE1 t0, r0, r1, r2 | +{NOP/CUBEFACE2 t1, t}",
             "share its tuple with CUBEFACE2");
  expectRule("a: eos *{NOP/ATOM_C1.i32.ainc t0, r0, r1} | "
             "+ATOM_CX t1, r0, r1, _, @r0",
             "lacks its first half");
}

TEST(BifrostCheck, StagingRegistersWithinAClause) {
  expectRule("a: eos +LOAD.i64 t1, r0, r1, @r4 | +MOV.i32 t1, {r5/r6}",
             "uses r5, a staging register");
  expectRule("a: eos +STORE.i96 t1, r0, r1, @r4 | +MOV.i32 {r6/r7}:t1, r0",
             "uses r6, a staging register");
  expectRule("a: eos *MOV.i32 r4:t0, r2 {/| +NOP} | +STORE.i32 t1, r0, r1, @r4",
             "writes r4 too late");
  expectRule("a: eos +LOAD.i128 t1, r0, r1, @{r61/r60}", "past r63");
}

TEST(BifrostCheck, DescriptorsGiveTheNumberOfStagingRegisters) {
  // A sample of a 2D array at an explicit level: two registers in, four out.
  expectRule("a: +TEXC t1, r0, r1, 0xf44a7800, @r4 | "
             "b: eos +MOV.i32 t1, {r7/r8}",
             "uses r7");
  expectRule("a: eos +MOV.i32 t1, 0xf44a7800 | *MOV.i32 {r5/r6}:t0, r0 | "
             "+TEXC t1, r0, r1, t1, @r4",
             "writes r5 too late");
  // Two samples, the second into r10 on.
  expectRule("a: +TEXC t1, r0, r1, 0xf9f0a004, @r4 | "
             "b: eos +MOV.i32 t1, {r13/r14}",
             "uses r13");
  expectRule("a: dwb(0) +LEA_ATTR_IMM.{f32/f16} t1, r0, r1, attribute_index:0, "
             "@r8 | b: +ST_CVT.v4 t1, r8, r9, r10, @r4 | "
             "c: eos +MOV.i32 r7:t1, r0",
             "writes r7");
  expectRule("a: *ATOM_C{_RETURN/}.i32.aadd t0, r0, r1, r4 | "
             "+ATOM_CX t1, r0, r1, r4, @r4 | b: eos +MOV.i32 t1, r5",
             "uses r5");
}

TEST(BifrostCheck, FixedOperands) {
  expectRule("a: eos +ATEST r60:t1, {r59/r60}, r3, @r60", "must have r60");
  expectRule("a: eos +ATEST r60:t1, r60, {u0.w0/r3}, @r60", "atest_datum");
  expectRule("a: eos +BLEND {/r48:}t1, r60, blend_descriptor_0.x, "
             "blend_descriptor_0.y, @r0",
             "result in r48");
}

TEST(BifrostCheck, WhatTheGPUHas) {
  expectRule("a: eos +CLPER{.i32.subgroup4.zero/_OLD.i32} t1, r0, r1",
             "not an instruction of g72", gpuOf("g72"));
  expectRule("a: eos +FRCP{/_APPROX}.f32 t1, r0", "not an instruction of g71",
             gpuOf("g71"));
  expectRule("a: eos +MOV.i32 t1, u{64/63}.w0", "past the last uniform");
}

TEST(BifrostCheck, Evidence) {
  GPU bold = gpuOf("g52", "+inferred_forms");
  for (const char *text :
       {("a: r_uncond +BRANCHZ.{i32.eq t1, r0/i16.eq t1, r0.h0}"
         ", a | b: eos +NOP"),
        "a: r_uncond +BRANCHZ.i16.{ne/eq} t1, r0.h0, a | b: eos +NOP",
        "a: eos *CSEL.s32.{ge/lt} t0, r0, r1, r2, r0",
        "a: eos *CSEL.{f32/i32}.eq t0, r0, r1, r2, r0",
        "a: eos +FCMP.f32.{gtlt/ne} t1, r0, r1",
        "a: eos +FADD.f32 t1, r0, r1{.h0/}",
        "a: eos *FMA.f32 t0, r0.{h1/h0}, r1, r2",
        "a: eos +IADD.v2s16 t1, r0, r1.{b01/h00}",
        "a: eos *{R/L}SHIFT_OR.i32 t0, r0, r1, 4",
        "a: eos *RSHIFT_OR.i32 t0, r0, {r1/#0}, 4",
        "a: eos *LSHIFT_AND.i32 t0, r0, r1, {4/#0}",
        "a: eos *LSHIFT_{AND/OR}.i32 t0, r0, r1.not, #0",
        "a: eos +LOAD.i8.w0.{sext/zext} t1, r0, r1, @r4",
        "a: eos *LSHIFT_OR.i32{.not/} t0, r0, r1, r2",
        "a: eos ds({1/0}) +LOAD.i32 t1, r0, r1, @r4"}) {
    expectRule(text, "needs the feature inferred_forms");
    EXPECT_EQ(complaintOf(choose(text, false), bold), "") << text;
  }
  for (const char *text : {"a: eos +FMAX.f32.{c/nan_propagate} t1, r0, r1",
                           "a: eos *IADDC.i32 t0, r0, r1, {r2/#0}",
                           "a: eos +MOV.i32 r0:t1{.h0/}, r1",
                           "a: eos +MOV.i32 t1, {core_id/lane_id}.x",
                           "a: {we/nbb} +NOP | b: eos +NOP"})
    expectRule(text, "no known meaning", bold);
}

TEST(BifrostCheck, Headers) {
  auto expectHeader = [](const char *text, const char *message) {
    expectRule(text, message, defaultGPU(), /*complete=*/false);
  };
  expectHeader("a: eos {load/attr} +LOAD.i32.ubo t1, r0, r1, @r4", "'attr'");
  expectHeader("a: eos {load/} +NOP", "the clause has none");
  expectHeader(
      "a: {/next_store} +NOP | b: eos store +STORE.i32 t1, r0, r1, @r4",
      "next clause's message");
  expectRule("a: ds(7) {/dwb(7)} +BARRIER t1 | b: eos +NOP",
             "ds(7) and dwb(7)");
  expectRule("a: eos ds({1/0}) +NOP", "needs ds(0)");
  expectRule("a: eos ds({6/0}) +LOAD.i32 t1, r0, r1, @r4", "not for ordinary");
}

TEST(BifrostCheck, Flow) {
  expectRule("a: {/eos} +NOP", "needs eos");
  expectRule("a: +JUMP t1, {r0/#0}", "neither to a clause nor");
  expectRule("a: {eos/} +JUMP t1, a", "both ends the shader and branches");
  expectRule("a: {/r_uncond} +BRANCHZ.i16.eq t1, r0.h0, a | b: eos +NOP",
             "conditional branch needs r_uncond");
  expectRule("a: r_uncond +BRANCHZ.i16.eq t1, r0.h0, c | b: {/r_uncond} +NOP |"
             "c: eos +NOP",
             "since a branch goes to the next");
}

TEST(BifrostCheck, WaitsForRegisters) {
  expectRule(
      "a: {osrb/dwb(0)} +LOAD.i32 t1, r0, r1, @r4 | b: eos +MOV.i32 t1, r4",
      "uses r4, which a message may not have written");
  expectRule("a: {dwb(1)/dwb(0)} +LOAD.i32 t1, r0, r1, @r4 | b: +NOP | "
             "c: eos +MOV.i32 r4:t1, r0",
             "needs dwb(0)");
  for (const char *text :
       {"a: {/osrb} +STORE.i32 t1, r0, r1, @r4 | b: eos +MOV.i32 r4:t1, r4",
        "a: {/dwb(0)} +STORE.i32 t1, r0, r1, @r4 | b: eos +MOV.i32 r4:t1, r4"})
    expectRule(text, "writes r4, which a message may not have read");
}

TEST(BifrostCheck, WaitsFollowEveryPath) {
  expectRule("a: r_uncond {/dwb(0)} +LOAD.i32 t1, r0, r1, @r4 | "
             "+BRANCHZ.i16.eq t1, r0.h0, c | b: r_uncond dwb(0) +NOP | "
             "c: eos +MOV.i32 t1, r4",
             "uses r4");
  expectRule(
      "a: +MOV.i32 t1, r4 | b: {/dwb(0)} +LEA_ATTR.f32 t1, r0, r1, r2, @r4 "
      "| +JUMP t1, a",
      "uses r4");
}

TEST(BifrostCheck, WaitsForOtherMessages) {
  GPU bold = gpuOf("g52", "+inferred_forms");
  const char *loads = "a: {/dwb(0)} +LOAD.i32 t1, r0, r1, @r4 | "
                      "b: eos +LOAD.i32 t1, r0, r1, @r5";
  expectRule(loads, "an earlier access to memory");
  EXPECT_EQ(complaintOf(choose(loads, false), bold), "");
  expectRule("a: {/dwb(0)} +LD_VAR_FLAT_IMM.u32 t1, index:0, @r4 | "
             "b: eos +LD_VAR_FLAT_IMM.u32 t1, index:1, @r5",
             "an earlier varying", bold);
  expectRule("a: ds(2) dwb({0/2}) +STORE.i32 t1, r0, r1, @r4 | "
             "b: ds(7) dwb(7) +BARRIER t1 | c: eos +NOP",
             "needs dwb(2)", bold);
}

TEST(BifrostCheck, WaitsForEarlierFragments) {
  expectRule("a: dwb({7/6}) +NOP | b: eos +ATEST r60:t1, r60, r3, @r60",
             "earlier fragments; a clause before needs dwb(6)", gpuOf("g72"));
  expectRule("a: dwb(6{/, 7}) +NOP | b: eos +BLEND r48:t1, r60, "
             "blend_descriptor_0.x, blend_descriptor_0.y, @r0",
             "needs dwb(7)", gpuOf("g72"));
  ProgramInfo info;
  const char *first = "a: eos +ATEST r60:t1, r60, r3, @r60";
  EXPECT_TRUE(
      contains(complaintOf(first, defaultGPU(), true, &info), "dwb(6)"));
  info.fragment.firstClauseWaits = 1 << depthSlot;
  EXPECT_EQ(complaintOf(first, defaultGPU(), true, &info), "");
}

TEST(BifrostCheck, TheRecord) {
  ProgramInfo info;
  info.entries = {{.registers = 32}};
  info.pushed = {{.word = 4, .count = 2}};
  info.fragment.firstClauseWaits = 0xc0;
  info.fragment.colorTypes[0] = ColorType::Float16;
  auto expectRecord = [&](const char *text, const char *message) {
    expectRule(text, message, defaultGPU(), true, &info);
  };
  expectRecord("a: eos +LOAD.i64 t1, r0, r1, @{r15/r14}", "has no r16");
  expectRecord("a: eos +MOV.i32 t1, u{3/2}.w0", "does not push u3.w0");
  expectRecord("a: +BLEND r48:t1, r60, blend_descriptor_0.x, "
               "blend_descriptor_0.y, @r0 | b: eos +MOV.i32 {r1/r2}:t1, r9",
               "writes r1");
}

TEST(BifrostCheck, WholePrograms) {
  Program program;
  program.code = codeOf("a: +NOP | b: eos +MOV.i32 t1, r20").encoded.bytes;
  program.info.entries = {{.size = uint32_t(program.code.size())}};
  auto check = [&](const char *gpu) {
    return llvm::toString(checkProgram(program, gpuOf(gpu)));
  };
  EXPECT_EQ(check("g52"), "");
  EntryPoint &entry = program.info.entries[0];
  entry.registers = 32;
  EXPECT_TRUE(contains(check("g52"), "clause_1, tuple 0: an entry point with"));
  EXPECT_TRUE(contains(check("g72"), "half_register_file, which g72 lacks"));
  entry.registers = 64;
  entry.size -= 16;
  EXPECT_TRUE(contains(check("g52"), "128 bytes"));
  entry.size += 32;
  EXPECT_TRUE(contains(check("g52"), "not within the code"));
  entry.size = 0;
  EXPECT_TRUE(contains(check("g52"), "has no clause"));
}

} // namespace
