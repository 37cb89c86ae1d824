//===- QueryTest.cpp - Bifrost's GPUs, opcodes and statistics -------------===//

#include "Code.h"
#include "ISA/Bifrost/Stats.h"

using namespace ir3::bifrost;

namespace {

std::string changeOf(const char *gpu, const char *features) {
  return llvm::toString(lookupGPU(gpu, std::string(features)).takeError());
}

TEST(BifrostGPU, Rows) {
  EXPECT_EQ(findProduct(0x7402), findGPU("g52"));
  EXPECT_EQ(findProduct(0x6000), findGPU("g71"));
  EXPECT_EQ(findProduct(0x9091), nullptr);
  EXPECT_EQ(threadsPerCore(*findGPU("g52"), 32), 768u);
  EXPECT_EQ(threadsPerCore(*findGPU("g52"), 64), 384u);
  EXPECT_EQ(threadsPerCore(*findGPU("g72"), 32), 384u);
  for (const GPU &gpu : allGPUs())
    EXPECT_FALSE(gpu.inferredForms);
}

TEST(BifrostGPU, Features) {
  GPU gpu = llvm::cantFail(
      lookupGPU("g52", std::string("+inferred_forms, -message_preload")));
  EXPECT_TRUE(gpu.inferredForms);
  EXPECT_FALSE(gpu.hasMessagePreload);
  EXPECT_TRUE(contains(changeOf("g72", "+message_preload"), "g72 lacks"));
  EXPECT_TRUE(contains(changeOf("g52", "-full_clper"), "is a fact about g52"));
  EXPECT_TRUE(contains(changeOf("g52", "-shfl"), "unknown feature 'shfl'"));
  EXPECT_TRUE(contains(changeOf("g57", ""), "unknown GPU 'g57'"));
}

TEST(BifrostOpcode, TheUnitsDifferInTheirModifiers) {
  Modifiers clamped = Modifiers().setClamp(Clamp::Clamp01);
  EXPECT_TRUE(canEncode(Opcode::FADD_V2F16, Unit::FMA, clamped));
  EXPECT_FALSE(canEncode(Opcode::FADD_V2F16, Unit::ADD, clamped));
  EXPECT_FALSE(canEncode(Opcode::IADD_S32, clamped));
  EXPECT_FALSE(canEncode(Opcode::IADD_S32, Unit::FMA, {}));

  Modifiers bothAbs = Modifiers().setAbs(0).setAbs(1);
  EXPECT_TRUE(needsDistinctSources(Opcode::FADD_V2F16, Unit::FMA, bothAbs));
  EXPECT_FALSE(needsDistinctSources(Opcode::FADD_V2F16, Unit::ADD, bothAbs));
  EXPECT_FALSE(needsDistinctSources(Opcode::FMIN_V2F16, Unit::ADD,
                                    Modifiers().setAbs(1)));
}

TEST(BifrostOpcode, DefaultsHaveTwoSpellings) {
  Modifiers spelled = Modifiers().setSwizzle(2, Swizzle::B02);
  EXPECT_EQ(swizzleOf(Opcode::LSHIFT_OR_V2I16, {}, 2), Swizzle::B02);
  EXPECT_TRUE(canEncode(Opcode::LSHIFT_OR_V2I16, spelled));
  EXPECT_TRUE(canonicalize(Opcode::LSHIFT_OR_V2I16, spelled).empty());
  EXPECT_EQ(Round(valueOf(Opcode::HADD_S32, {}, Field::Round)), Round::Rtn);

  EXPECT_EQ(infoOf(Swizzle::B1032).from, (std::array<uint8_t, 4>{1, 0, 3, 2}));
  EXPECT_EQ(findSwizzle(16, {1, 0}), Swizzle::H10);
  EXPECT_EQ(findSwizzle(8, {0, 2, 1, 3}), Swizzle::None);
}

TEST(BifrostOpcode, StagingFollowsTheFormat) {
  Modifiers three = Modifiers().setComponents(3);
  EXPECT_EQ(stagingOf(Opcode::LD_VAR_IMM, three), (Staging{0, 3}));
  EXPECT_EQ(
      stagingOf(Opcode::ST_CVT, three.setRegisterFormat(RegisterFormat::U16)),
      (Staging{2, 0}));
  EXPECT_EQ(stagingOf(Opcode::ACMPXCHG_I32, {}), (Staging{2, 1}));
  EXPECT_EQ(stagingOf(Opcode::TEXC, {}), std::nullopt);
}

TEST(BifrostClause, HeadersDescribeABranchsTarget) {
  std::vector<Clause> code =
      codeOf("a: +BRANCHZ.i16.eq t1, r0.h0, c | b: +JUMP t1, d | "
             "c: +LOAD.i32 t1, r0, r1, @r2 | +BRANCHZ.i16.eq t1, r0.h0, #0 | "
             "d: eos +STORE.i32 t1, r0, r1, @r2")
          .clauses;
  completeHeaders(code);
  DecodedCode named{code, {0, 1, 2, 3}};
  EXPECT_EQ(disassembleHeader(named, 0), "clause_0: ds(0) nbb ncph next_load");
  EXPECT_EQ(disassembleHeader(named, 1), "clause_1: ds(0) nbb next_store");
  EXPECT_EQ(disassembleHeader(named, 2), "clause_2: ds(0) nbb load");
  EXPECT_EQ(disassembleHeader(named, 3), "clause_3: ds(0) eos store");
}

TEST(BifrostStats, CountsAsMesaDoes) {
  Program program;
  program.code =
      codeOf("a: +LD_VAR_IMM.v3.store.f16.center t1, r0, index:0, @r4 | "
             "b: *FMA.f32 t0, u0.w0, u0.w1, r0 | +LOAD.i32 t1, t, u0.w1, @r4 |"
             "c: +NOP | +DISCARD.f32.eq t1, r0, r1 | "
             "d: +VAR_TEX.f32.store.center t1, varying_index:0, "
             "texture_index:0, @r0")
          .encoded.bytes;
  program.info.entries = {
      {.size = uint32_t(program.code.size()), .registers = 32}};
  program.info.fragment.messagePreloads = {{.components = 2}};
  Stats stats = llvm::cantFail(computeStats(program, defaultGPU()));
  storeStats(stats, program.info, program.stats);
  EXPECT_EQ(program.stats,
            (std::map<std::string, uint64_t>{{"instrs", 5},
                                             {"tuples", 5},
                                             {"clauses", 4},
                                             {"quadwords", 5},
                                             {"arith", 2},
                                             {"ldst", 1},
                                             {"varying", 3 + 4 + 4},
                                             {"texture", 1},
                                             {"cycles", partsOfCycle},
                                             {"registers", 32},
                                             {"threads", 2},
                                             {"tls_bytes", 0},
                                             {"wls_bytes", 0},
                                             {"fau_words", 2},
                                             {"code_bytes", 4 * 16 + 128}}));
}

TEST(BifrostStats, EntryPointsAddUp) {
  AssembledCode position = codeOf("a: +ST_CVT t1, r0, r1, r2, @r4");
  AssembledCode varying = codeOf("a: +NOP | +NOP | +NOP");
  ProgramInfo info;
  info.entries = {{.role = EntryRole::Position, .registers = 32},
                  {.role = EntryRole::Varying, .registers = 64}};
  Stats stats = computeStats({{position.clauses, position.encoded.starts},
                              {varying.clauses, varying.encoded.starts}},
                             info, defaultGPU());
  EXPECT_EQ(stats.cycles, partsOfCycle + 3 * partsOfCycle / 24);
  EXPECT_EQ(stats.arith, 3u);
  EXPECT_EQ(stats.positionArith, 0u);
  EXPECT_EQ(stats.positionLdst, 1u);
  EXPECT_EQ(stats.threads, 1u);
}

} // namespace
