//===- AssemblyTest.cpp - The assembler and the disassembler --------------===//

#include "Code.h"

using namespace adreno;
using llvm::StringRef;

static std::string normalized(StringRef text, unsigned generation = 7) {
  return disassemble(wordsOf(text, generation)[0], generation);
}

/// The first line of the error.
static std::string errorOf(StringRef text, unsigned generation = 7) {
  llvm::Expected<AssembledCode> code = assemble(text, generation, "x.asm");
  if (code)
    return "";
  return StringRef(toString(code.takeError())).split('\n').first.str();
}

TEST(Assembly, KeepsEachKindOfOperand) {
  for (const char *text :
       {"(sy)(ss)(jp)braa !p0.y, p0.w, #-3",
        "(rpt2)cov.f32f16 (even)hr3.x, (r)c9.w",
        "mov.u32u32 r<a0.x + 9>, 0x12345",
        "mova1 a1.x, (r)7",
        "swz.u16u16 hr0.x, hr0.y, hr0.y, hr0.x",
        "(sat)(nop2) add.f hr1.x, (absneg)r2.x, (neg)(pi)",
        "(ul)cmps.s.ge p0.z, hc<a0.x + -2>, h(-9)",
        "bary.f (ei)r1.x, (r)3, r0.x",
        "(rpt1)mad.f32 r1.x, (neg)(r)r2.x, r3.x, (r)c4.x",
        "shrg r0.x, 4095, r1.x, r48.x",
        "samb.3d.a.o.s.s2en.nonuniform.base6 (f16)(xw)hr0.x, r1.x, r3.x, r5.x",
        "isam.v.base1 (u32)(xy)r0.x, r1.x+200, t#99, a1.x",
        "dsxpp.1.p (xy)hr0.x, hr1.x",
        "stg.a.u8 g[r2.x+r3.x+17], hr0.x, 1",
        "stp.u32 p[r1.x-4096], r2.x, 4",
        "ldc.256.k.uniform.base2 c[a1.x], r48.x, r48.y",
        "ldg.k.u32 c[a1.x+4], g[r48.x+16], 3",
        "atomic.b.cmpxchg.untyped.1d.u64.1.imm.base0 r1.x, r0.x, 3",
        "fence.g.w",
        "raw 0xFFFFFFFF00000001"})
    EXPECT_EQ(normalized(text), text);
}

TEST(Assembly, FollowsTheGeneration) {
  const char *shifted = "ldg.a.u32 r0.x, g[r1.x+r2.x<<3+1<<2], 2";
  EXPECT_EQ(normalized(shifted, 6), shifted);
  EXPECT_NE(errorOf(shifted, 7), "");
  EXPECT_EQ(errorOf("lock", 6),
            "x.asm:1:1: error: lock: a6xx has no such instruction");
}

TEST(Assembly, AcceptsOtherSpellings) {
  EXPECT_EQ(normalized("\t( ss ) (sy)add.f   r0.x ,-|r1.x|,-2.0"),
            "(sy)(ss)add.f r0.x, (absneg)r1.x, (neg)(2.0)");
  EXPECT_EQ(normalized("mul.f hr0.x, hr1.x, 0.5"),
            "mul.f hr0.x, hr1.x, h(0.5)");
  EXPECT_EQ(normalized("ldl.u16 hr0.x, l[ r1.x + 0x10 ], 1"),
            "ldl.u16 r0.x, l[r1.x+16], 1");
  EXPECT_EQ(normalized("mov.s16s16 a0.x, 3"), "mova a0.x, 3");
  EXPECT_EQ(normalized("ldc.offset0.1.imm r48.x, 0, 0"),
            "ldc.u.offset0.1.imm r48.x, 0, 0");
}

TEST(Assembly, PrintsFloatsExactly) {
  EXPECT_EQ(normalized("mov.f32f32 r0.x, 1.5"), "mov.f32f32 r0.x, (1.500000)");
  EXPECT_EQ(normalized("mov.f32f32 r0.x, 0x3eaaaaab"),
            "mov.f32f32 r0.x, (0.333333343)");
  EXPECT_EQ(normalized("mov.f32f32 r0.x, 0x7fc00001"),
            "mov.f32f32 r0.x, 0x7fc00001");
}

TEST(Assembly, ResolvesLabelsInBothDirections) {
  EXPECT_EQ(wordsOf("top:\n br p0.x, #out ; leave\n jump #top\nout: end"),
            wordsOf("br p0.x, #2\njump #-1\nend"));
}

TEST(Assembly, ReadsFilesAsEditorsSaveThem) {
  AssembledCode code = cantFail(
      assemble("\xEF\xBB\xBF@buf 4\r\nnop // idle\r\n\r\nlast:\r\nend", 7));
  EXPECT_EQ(code.words, wordsOf("nop\nend"));
  EXPECT_EQ(code.lines, (std::vector<unsigned>{2, 5}));
}

TEST(Assembly, LocatesAndExplainsErrors) {
  const std::pair<const char *, const char *> cases[] = {
      {"nop\n  frob r0.x", "2:3: error: unknown instruction 'frob'"},
      {"add.q r0.x, r0.x, 1", "1:1: error: unknown instruction 'add.q'"},
      {"(xy)nop", "1:1: error: unknown flag '(xy)'"},
      {"add.u r0.x, r1.x", "1:17: error: expected ','"},
      {"end now", "1:5: error: expected the end of the line"},
      {"jump #away", "1:7: error: undefined label 'away'"},
      {"a:\na: end", "2:1: error: the label 'a' is defined twice"},
      {"add.u r0.x, r1.x, 1024",
       "1:1: error: add.u: source 2 is 1024, but must be from -1024 to 1023"},
      {"add.f r0.x, r1.x, hr1.x",
       "1:1: error: add.f: source 2 must be full-size"},
      {"mad.f32 r0.x, r1.x, c0.x, r1.x",
       "1:1: error: mad.f32: source 2 cannot be a const"},
      {"(ss)ldg.u32 r0.x, g[r1.x], 1",
       "1:5: error: ldg: the instruction has no 'ss'"},
      {"(rpt1)(nop1)not.b r0.x, r1.x",
       "1:13: error: not.b: (nopN) cannot be combined with (rptN)"},
      {"add.f r0.x, r1.x, 3.0",
       "1:1: error: add.f: source 2 is not in the table of float immediates; "
       "put it in a const or a register"}};
  for (auto [text, message] : cases)
    EXPECT_EQ(errorOf(text), std::string("x.asm:") + message);

  for (const char *text :
       {"mov.u32u32 r64.x, 0", "mov.u32u32 r0.x, 0x100000000", "raw 12", "(sy)",
        "ldc.offset0.1.imm r0.x, 0, r0.x", "mov.f16f16 hr0.x, 1.0e9"})
    EXPECT_NE(errorOf(text), "") << text;
}
