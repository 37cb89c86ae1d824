//===- EncodingTest.cpp - Bifrost clauses to bytes and back ---------------===//

#include "Code.h"
#include "ISA/Bifrost/Check.h"
#include "ISA/Bifrost/Constants.h"

#include <random>
#include <set>

using namespace ir3::bifrost;
using llvm::cantFail;

namespace {

/// Changes a few of the opcode's modifiers, as far as the unit can encode that.
std::optional<Modifiers> randomModifiers(Opcode opcode, Unit unit,
                                         std::mt19937 &random) {
  for (unsigned attempt = 0; attempt < 20000; ++attempt) {
    Modifiers modifiers;
    for (Field field : infoOf(opcode).fields) {
      const FieldInfo &info = infoOf(field);
      if (random() % 3)
        modifiers.set(field, random() % (info.kind == FieldInfo::Immediate
                                             ? Modifiers::maxValue(field) + 1
                                             : info.spellings.size()));
    }
    if (canEncode(opcode, unit, modifiers))
      return modifiers;
  }
  return std::nullopt;
}

/// What an instruction computes, whichever way round its sources are.
std::string meaningOf(Instruction instruction) {
  Modifiers &modifiers = instruction.modifiers;
  modifiers = canonicalize(instruction.opcode, modifiers).setFlushToZero(false);
  auto &sources = instruction.sources;
  Family family = instruction.info().family;
  if (family == Family::CSEL && modifiers.condition() == Condition::Ne) {
    std::swap(sources[2], sources[3]);
    modifiers.setCondition(Condition::Eq);
  }
  if (sources[0] == Source::reg(2)) {
    std::swap(sources[0], sources[1]);
    modifiers.swapSources(0, 1).setCondition(mirror(modifiers.condition()));
    if (modifiers.nanRule() >= NaNRule::C)
      modifiers.setNanRule(NaNRule(unsigned(modifiers.nanRule()) ^ 1));
  }
  // One bit negates a product.
  if ((family == Family::FMA || family == Family::FMA_RSCALE) &&
      modifiers.neg(0))
    modifiers.setNeg(0, false).setNeg(1, !modifiers.neg(1));
  if (instruction.opcode == Opcode::FPOW_SC_DET_F16 &&
      modifiers.swizzle(1) == Swizzle::H0)
    modifiers.setSwizzle(1, Swizzle::None);
  // An unsigned sum is a signed one unless it saturates or extends.
  if ((family == Family::IADD || family == Family::ISUB) &&
      !modifiers.saturate() &&
      (modifiers.swizzle(1) == Swizzle::None ||
       infoOf(modifiers.swizzle(1)).bits == instruction.info().type.bits)) {
    OpcodeType type = instruction.info().type;
    type.kind = OpcodeType::Signed;
    instruction.opcode = *findOpcode(family, type);
  }
  Unit unit = instruction.info().runsOn(Unit::FMA) ? Unit::FMA : Unit::ADD;
  DecodedCode code{{{.tuples = {{instruction, instruction}}}}, {0}};
  return disassemble(code, 0, 0, unit);
}

TEST(BifrostEncoding, EveryFormSurvivesBytesAndText) {
  std::mt19937 random(1);
  unsigned forms = 0;
  for (unsigned number = 0; number < numOpcodes; ++number)
    for (Unit unit : bothUnits) {
      auto opcode = Opcode(number);
      const OpcodeInfo &info = infoOf(opcode);
      if (!info.runsOn(unit))
        continue;
      ++forms;
      for (unsigned round = 0; round < 8; ++round) {
        std::optional<Modifiers> modifiers =
            randomModifiers(opcode, unit, random);
        if (!modifiers && round)
          continue;
        ASSERT_TRUE(modifiers) << info.mnemonic.str();
        Instruction instruction{opcode, Destination::reg(9), {}, *modifiers};
        Source sources[] = {Source::reg(1), Source::reg(2), Source::uniform(7),
                            Source::previous(Unit::ADD)};
        if (info.family == Family::ARSHIFT)
          sources[1] = Source::zero();
        std::copy_n(sources, info.numSources, instruction.sources.begin());
        Clause clause{.tuples = {{}}};
        clause.tuples[0][unit] = instruction;

        std::vector<uint8_t> bytes = cantFail(encode(clause)).bytes;
        EXPECT_EQ(meaningOf(cantFail(decode(bytes)).clauses[0].tuples[0][unit]),
                  meaningOf(instruction));
        EXPECT_EQ(cantFail(reencode(bytes)), bytes) << textOf(bytes);
        EXPECT_EQ(codeOf(textOf(bytes)).encoded.bytes, bytes) << textOf(bytes);
      }
    }
  EXPECT_EQ(forms, 304u);
}

/// A few moves and sums, on literals that often share bits.
Clause randomClause(unsigned numClauses, std::mt19937 &random) {
  auto source = [&](bool literal) {
    if (!literal)
      return Source::reg(random() % numRegisters);
    uint32_t bits = (random() % 16) << 28 | (random() % 3) << 4;
    return Source{Source::Literal, uint32_t(bits | random() % 16)};
  };
  Clause clause;
  clause.tuples.resize(1 + random() % maxTuples);
  for (Tuple &tuple : clause.tuples) {
    bool last = &tuple == &clause.tuples.back();
    tuple.fma = {Opcode::MOV_I32, {}, {source(random() % 2)}};
    tuple.add = {Opcode::IADD_S32, {}, {source(false), source(random() % 2)}};
    if (last && random() % 2)
      tuple.add = {Opcode::JUMP, {}, {Source::target(random() % numClauses)}};
    tuple[Unit(random() % 2)].dest = Destination::reg(random() % numRegisters);
  }
  return clause;
}

std::optional<unsigned> sizeOf(const Clause &clause, bool reversed = false) {
  llvm::SmallVector<FAUUse> uses(clause.tuples.size());
  for (auto [tuple, use] : llvm::zip(clause.tuples, uses))
    EXPECT_TRUE(use.add(tuple.fma, Unit::FMA) && use.add(tuple.add, Unit::ADD));
  if (reversed)
    std::reverse(uses.begin(), uses.end());
  return countQuadwords(uses);
}

std::vector<Clause> randomCode(unsigned numClauses, std::mt19937 &random) {
  std::vector<Clause> code;
  while (code.size() < numClauses) {
    Clause clause = randomClause(numClauses, random);
    // Only the ports may stand in the way of a clause whose constants fit.
    std::vector<Clause> alone(numClauses, clause);
    std::string error = llvm::toString(encode(alone).takeError());
    EXPECT_FALSE(sizeOf(clause) && llvm::StringRef(error).contains("room"));
    if (sizeOf(clause) && error.empty())
      code.push_back(clause);
  }
  return code;
}

TEST(BifrostEncoding, ClausesOfEverySizeKeepTheirConstantsAndTargets) {
  std::mt19937 random(2);
  std::set<std::pair<unsigned, unsigned>> sizes;
  for (unsigned round = 0; round < 500; ++round) {
    std::vector<Clause> code = randomCode(4, random);
    EncodedCode encoded = cantFail(encode(code));
    DecodedCode decoded = cantFail(decode(encoded.bytes));
    ASSERT_EQ(decoded.clauses, code) << textOf(encoded.bytes);
    ASSERT_EQ(decoded.starts, encoded.starts);
    EXPECT_EQ(encoded.bytes.size(), encoded.starts[3] * 16 + 128);
    for (auto [i, clause] : llvm::enumerate(code)) {
      unsigned size = encoded.starts[i + 1] - encoded.starts[i];
      EXPECT_EQ(sizeOf(clause), size);
      EXPECT_EQ(sizeOf(clause, /*reversed=*/true), size);
      sizes.insert({clause.tuples.size(), size});
    }
  }
  // Each number of tuples, with each number of quadwords for constants.
  EXPECT_GE(sizes.size(), 20u);
}

TEST(BifrostEncoding, DamagedBytesAreRefusedOrMeanSomething) {
  std::mt19937 random(3);
  unsigned refused = 0, accepted = 0;
  for (unsigned round = 0; round < 3000; ++round) {
    EncodedCode code = cantFail(encode(randomCode(2, random)));
    std::vector<uint8_t> &bytes = code.bytes;
    for (unsigned flips = 1 + random() % 3; flips--;)
      bytes[random() % (code.starts.back() * 16)] ^= 1 << random() % 8;
    if (round % 8 == 0)
      bytes.resize(random() % bytes.size());
    std::optional<DecodedCode> decoded =
        llvm::expectedToOptional(decode(bytes));
    ++(decoded ? accepted : refused);
    if (!decoded)
      continue;
    checkCode(decoded->clauses, defaultGPU());
    EXPECT_EQ(textOf(cantFail(reencode(bytes))), textOf(bytes));
  }
  EXPECT_GT(refused, 500u);
  EXPECT_GT(accepted, 500u);
}

unsigned quadwordsOf(const std::string &text) {
  return codeOf(text).encoded.starts[1];
}

TEST(BifrostEncoding, LiteralsThatDifferInFourBitsShareAWord) {
  // Three tuples have room for one constant.
  EXPECT_EQ(quadwordsOf("a: +MOV.i32 t1, 4 | +MOV.i32 t1, 8 | +MOV.i32 t1, 99"),
            3u);
  EXPECT_EQ(
      quadwordsOf("a: +MOV.i32 t1, 4 | +MOV.i32 t1, 16 | +MOV.i32 t1, 99"), 4u);
  EXPECT_EQ(quadwordsOf("a: +IADD.s32 t1, 4, 99 | +IADD.s32 t1, 99, 8 | +NOP"),
            3u);
}

TEST(BifrostEncoding, OnlySomeSizesHoldATargetForFree) {
  EXPECT_EQ(quadwordsOf("a: +NOP | +NOP | +JUMP t1, a"), 3u);
  EXPECT_EQ(quadwordsOf("a: +NOP | +NOP | +NOP | +NOP | +MOV.i32 t1, 7"), 4u);
  EXPECT_EQ(quadwordsOf("a: +NOP | +NOP | +NOP | +NOP | +JUMP t1, a"), 5u);
}

TEST(BifrostEncoding, ZeroComesFromWhereItIsCheapest) {
  auto read = [](const std::string &tuple) {
    return textOf(codeOf("a: " + tuple).encoded.bytes);
  };
  EXPECT_TRUE(
      contains(read("*MOV.i32 t0, #0 | +MOV.i32 t1, u0.w0"), "t0, #0\n"));
  EXPECT_TRUE(contains(read("+MOV.i32 t1, #0"), "t1, #0.x"));
  EXPECT_TRUE(contains(read("+IADD.s32 t1, #0, 5"), "0x00000000, 0x00000005"));
}

TEST(BifrostEncoding, TheOrderOfSourcesHoldsABit) {
  auto read = [](const std::string &line) {
    return textOf(codeOf("a: " + line).encoded.bytes);
  };
  EXPECT_TRUE(
      contains(read("+BRANCH.s32.lt t1, r2, r1, a"), "s32.gt t1, r1, r2"));
  EXPECT_TRUE(
      contains(read("+BRANCH.u32.lt t1, r2, r1, a"), "u32.lt t1, r2, r1"));
  EXPECT_TRUE(
      contains(read("+BRANCH.i32.ne t1, r1, r2, a"), "i32.ne t1, r2, r1"));
  EXPECT_TRUE(
      contains(read("+BRANCH.i32.eq t1, r1, r1, a"), "s32.le t1, r1, r1"));
  EXPECT_TRUE(
      contains(read("+BRANCH.f32.eq t1, r1, r1, a"), "f32.le t1, r1, r1"));
  EXPECT_TRUE(
      contains(read("+FMAX.v2f16 t1, r1.abs, r2.abs"), "r2.abs, r1.abs"));
}

} // namespace
