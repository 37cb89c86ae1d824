//===- AssemblyTest.cpp - The text of Bifrost code ------------------------===//

#include "Code.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace ir3::bifrost;

namespace {

constexpr char example[] =
    "clause_0: ds(0) osrb nbb r_uncond ftz_hsa load td ncph next_tex dwb(0, "
    "7)\n"
    "    *FMA.f32.rtz.clamp_0_1 r40:t0, r33.h1.abs, u2.w1.neg, #0.neg\n"
    "    +LOAD.i8.wls.w0.zext t1, t, r63, @r5\n"
    "    *LSHIFT_OR.i32 t0, t0, r1.not, 0x00000300.b1\n"
    "    +BRANCHZ.i16.eq t1, t.h1, clause_0\n"
    "clause_3: ds(0) eos tex\n"
    "    *MOV.i32 r7:t0, lane_id.x\n"
    "    +TEXS_2D.f16.skip.computed_lod t1, r0, r1, texture_index:3, "
    "sampler_index:1, @r2\n";

TEST(BifrostAssembly, TextSurvivesBytes) {
  EXPECT_EQ(textOf(codeOf(example).encoded.bytes), example);
}

TEST(BifrostAssembly, BytesAreThoseThatMesaReads) {
  EncodedCode code = codeOf(example).encoded;
  code.bytes.resize(code.starts.back() * quadwordBytes);
  EXPECT_EQ(llvm::toHex(code.bytes, /*LowerCase=*/true),
            "2b8200e00144f73f2cda0082bc0844190340281a083098896de5030000000060"
            "713000000000000004000000000000004e01c7018264cb80231b06004000c000");
}

TEST(BifrostAssembly, SpellingDoesNotMatter) {
  std::vector<uint8_t> plain =
      codeOf("clause_0: ds(0) nbb | *NOP t0 | +IADD.s32 r1:t1, r0, 0xffffffff |"
             "*MOV.i32 t0, t1 | +NOP t1 | *NOP t0 | +JUMP t1, clause_0")
          .encoded.bytes;
  for (const char *other :
       {"top: +IADD.s32 r1:t1, r0, -1 | *MOV.i32 t0, t1 | *NOP | +JUMP t1, top",
        "\xEF\xBB\xBF; note\r| top :\r| ds ( 0 )  nbb \r|{\r|# slot 0\r|"
        "\t+ IADD.s32 r1 : t1 ,r0,0XFFFFFFFF /* nan */ // note\r|"
        "*MOV.i32 t0, t1\r|+NOP\r|+JUMP t1, top ; note\r|}"})
    EXPECT_EQ(codeOf(other).encoded.bytes, plain) << other;
}

TEST(BifrostAssembly, MistakesHaveAPlace) {
  static constexpr const char *cases[][2] = {
      {"+NOP", "1:1: error: expected a label"},
      {"a: | b: +NOP", "1:1: error: the clause has no instruction"},
      {"a: +NOP |a: +NOP", "2:1: error: the label 'a' is defined twice"},
      {"r1: +NOP", "1:1: error: 'r1' cannot be a label"},
      {"a: dwb(8) +NOP", "1:8: error: expected a slot from 0 to 7"},
      {"a: soon +NOP", "1:4: error: expected a word of a header"},
      {"a: +NOP |eos", "2:1: error: expected a label, or"},
      {"a: +FROB.f32 t1", "1:5: error: unknown instruction 'FROB.f32'"},
      {"a: +FMA.f32 t1", "1:5: error: only the FMA unit has FMA.f32"},
      {"a: +MOV.i32 t0, r0", "1:13: error: expected the destination 't1'"},
      {"a: +MOV.i32 t1, r64",
       "1:17: error: expected a register from r0 to r63"},
      {"a: +MOV.i32 t1, u1.w2", "1:20: error: expected a word from w0 to w1"},
      {"a: +MOV.i32 t1, 0x100000000", "1:17: error: expected a source"},
      {"a: +MOV.i32 t1, lane_id", "1:24: error: expected '.x' or '.y'"},
      {"a: +MOV.i32 t1", "1:15: error: expected ',' and source 0"},
      {"a: +MOV.i32 t1, r0, r1", "1:19: error: expected the end of the line"},
      {"a: +MOV.i32 t1, r0.neg", "1:20: error: this source of MOV.i32 has no"},
      {"a: +MOV.i32.ftz t1, r0", "1:13: error: MOV.i32 has no modifier 'ftz'"},
      {"a: +FADD.f32.rtz.rtp t1, r0, r1", "1:18: error: 'rtp' repeats or"},
      {"a: +FCMP.f32 t1, r0, r1", "1:5: error: FCMP.f32 needs a modifier such"},
      {"a: +LOAD.i32 t1, r0, r1", "1:24: error: expected ', @rN'"},
      {"a: +WMASK.subgroup8 t1, r0", "1:27: error: expected ', fill:N'"},
      {"a: +JUMP t1, b", "1:14: error: no clause has the label 'b'"},
      // What the bits cannot hold.
      {"a:|+FADD.f32 t1, r0.h1, r1.h1", "2:1: error: the ADD unit has no FADD"},
      {"a:|+FMIN.v2f16 t1, r0.abs, r0.abs", "modifiers on one source twice"},
      {"a:|*MOV.i32 t0, t", "2:1: error: source 0 of MOV.i32 cannot come from"},
      {"a:|*MOV.i32 t0, r0|+FRCP.f32 t1, t", "3:1: error: source 0 of FRCP"},
      {"a:|*MOV.i32 t0, u0.w0|+MOV.i32 t1, u1.w0",
       "3:1: error: the tuple needs"},
      {"a:|*MOV.i32 t0, u0.w0|+MOV.i32 t1, #0", "more than one FAU value"},
      {"a:|*FMA.f32 t0, 1, 2, 3", "more than one FAU value"},
      {"a:|*FMA.f32 t0, r0, r1, r2|+MOV.i32 t1, r3", "more than three"},
      {"a:|*MOV.i32 r0:t0, #0|+MOV.i32 r1:t1, t", "last tuple of the clause"},
      {"a:|*MOV.i32 r0:t0, #0|+MOV.i32 r0:t1, t|+NOP",
       "write the same register"},
      {"a:|*MOV.i32 r0:t0, #0|+MOV.i32 r1:t1, t|*FMA.f32 t0, r2, r3, r4",
       "4:1: error: the tuple reads three registers while the one before"},
      {"a:|+NOP|+NOP|+NOP|+NOP|+NOP|+NOP|+NOP|+NOP|+NOP",
       "one to eight tuples"},
      {"a:|+MOV.i32 t1, a|b:|+MOV.i32 t1, a|+JUMP t1, b",
       "3:1: error: the clause has no room for its constants and targets"},
  };
  for (auto [text, message] : cases)
    EXPECT_TRUE(
        contains(llvm::toString(assembleLines(text).takeError()), message))
        << text;
}

TEST(BifrostAssembly, DamagedTextIsAssembledOrHasAPlace) {
  std::mt19937 random(4);
  for (unsigned round = 0; round < 3000; ++round) {
    std::string text = example;
    for (unsigned edits = 1 + random() % 3; edits--;)
      text.replace(random() % text.size(), random() % 6, random() % 2,
                   "\n .,:*+@#/;0r("[random() % 14]);
    if (llvm::Expected<AssembledCode> code = assemble(text, "x"))
      EXPECT_TRUE(contains(textOf(code->encoded.bytes), "clause_0: ds"))
          << text;
    else
      EXPECT_EQ(llvm::toString(code.takeError()).substr(0, 2), "x:") << text;
  }
}

TEST(BifrostAssembly, EntryPointsFollowOneAnother) {
  std::vector<uint8_t> bytes = codeOf("a: eos +NOP").encoded.bytes;
  llvm::append_range(bytes, codeOf("a: td +JUMP t1, a").encoded.bytes);
  EXPECT_TRUE(contains(textOf(bytes),
                       "+NOP t1\n\n; the entry point at byte 128\n"
                       "clause_0: ds(0) nbb td\n"));
  bytes[128] = 0xff;
  EXPECT_TRUE(
      contains(textOf(bytes), "in the entry point at byte 128, clause_0"));
}

} // namespace
