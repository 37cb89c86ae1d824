//===- EncodingTest.cpp - The encoder and the decoder ---------------------===//

#include "Code.h"

#include <random>
#include <set>

using namespace adreno;

// Worked out from the positions of the fields.
TEST(Encoding, PlacesTheBits) {
  Instruction add{Opcode::AddU, {.ss = true}};
  add.dsts[0] = Operand::reg(5);
  add.srcs = {Operand::constant(3), Operand::imm(-2)};
  EXPECT_EQ(cantFail(encode(add, 6)), 0x4210100527fe1003U);

  Instruction jump{Opcode::Jump, {.target = -1, .jp = true}};
  EXPECT_EQ(cantFail(encode(jump, 7)), 0x09000000ffffffffU);
}

TEST(Encoding, CanonicalizesImmediates) {
  Instruction multiply = codeOf("mul.f hr0.x, hr1.x, h(0.0)")[0];
  multiply.srcs[1] = Operand::imm(0xc000);
  EXPECT_EQ(cantFail(encode(multiply, 7)),
            wordsOf("mul.f hr0.x, hr1.x, (neg)h(2.0)")[0]);

  Instruction mask = codeOf("and.b hr0.x, hr1.x, h(0)")[0];
  mask.srcs[1] = Operand::imm(0xfff0);
  EXPECT_EQ(cantFail(encode(mask, 7)), wordsOf("and.b hr0.x, hr1.x, -16")[0]);
}

TEST(Encoding, DropsNothing) {
  auto errorOf = [](const Instruction &instruction) {
    return toString(encode(instruction, 7).takeError());
  };
  Instruction move = codeOf("mov.u32u32 r0.x, r1.x")[0];
  move.srcs[0].neg = true;
  EXPECT_EQ(errorOf(move), "mov: source 1 cannot have (neg)");

  Instruction atomic =
      codeOf("atomic.b.add.untyped.1d.u32.1.imm r1.x, r0.x, 0")[0];
  atomic.setSource(Role::Data, Operand::reg(9));
  EXPECT_EQ(errorOf(atomic),
            "atomic.b.add: the data must be the destination's register");
}

TEST(Encoding, RefusesWhatIsNoCode) {
  EXPECT_FALSE(decode(~uint64_t(0), 7));
  EXPECT_EQ(toString(readWords("123456789").takeError()),
            "the code has 9 bytes, but each instruction takes 8");
}

/// Walks at random among the words that decode, a few bits at a time.
TEST(Encoding, RandomWordsRoundTrip) {
  std::mt19937_64 random(1);
  auto getSparseBits = [&] {
    uint64_t bits = random();
    for (unsigned i = 0; i < 3; ++i)
      bits &= random();
    return bits;
  };
  std::set<Opcode> seen;
  for (unsigned walk = 0; walk < 6000; ++walk) {
    unsigned generation = 5 + walk % 3;
    uint64_t word = getSparseBits() | (random() & uint64_t(0x7fff) << 49);
    for (unsigned step = 0; step < 24; ++step) {
      uint64_t next = word ^ getSparseBits();
      std::optional<Instruction> instruction = decode(next, generation);
      if (!instruction)
        continue;
      word = next;
      seen.insert(instruction->opcode);
      std::string text = disassemble(word, generation);

      llvm::Expected<uint64_t> encoded = encode(*instruction, generation);
      ASSERT_TRUE(bool(encoded)) << text << toString(encoded.takeError());
      EXPECT_EQ(disassemble(*encoded, generation), text);
      EXPECT_EQ(wordsOf(text, generation)[0], *encoded) << text;
    }
  }
  EXPECT_GT(seen.size(), numOpcodes * 3 / 4);
}

TEST(Opcode, NamesAreUnique) {
  std::set<llvm::StringRef> names;
  for (unsigned number = 0; number < numOpcodes; ++number)
    names.insert(info(Opcode(number)).mnemonic);
  EXPECT_EQ(names.size(), numOpcodes);
}

TEST(Opcode, KnowsWhichImmediatesFit) {
  EXPECT_TRUE(fitsImmediate(Opcode::AddF, 1, 0xbf000000, false));
  EXPECT_FALSE(fitsImmediate(Opcode::AddF, 1, 0x40400000, false));
  EXPECT_TRUE(fitsImmediate(Opcode::AddU, 1, 0xffff, true));
  EXPECT_FALSE(fitsImmediate(Opcode::AddU, 1, 0xffff, false));
  EXPECT_FALSE(fitsImmediate(Opcode::MadF32, 0, 0, false));
}

TEST(Instruction, MeasuresRuns) {
  std::vector<Instruction> code =
      codeOf("samgq.3d.o (f32)(yw)r0.x, r1.x, r5.x, s#0, t#0\n"
             "(rpt2)add.u r0.x, (r)r1.x, r2.x\n"
             "atomic.b.cmpxchg.untyped.1d.u64.1.imm r1.x, r0.x, 0");
  EXPECT_EQ(sourceLength(code[0], 0), 10U);
  EXPECT_EQ(sourceLength(code[0], 1), 3U);
  EXPECT_EQ(destinationMask(code[0]), 0b1010U);
  EXPECT_EQ(sourceMask(code[1], 0), 0b111U);
  EXPECT_EQ(sourceMask(code[1], 1), 0b1U);
  EXPECT_EQ(sourceLength(code[2], 2), 6U);
}

TEST(Encoding, AnAddressHasItsGenerationsWidth) {
  Instruction load = codeOf("ldg.u32 r0.x, g[r1.x], 1", 4)[0];
  EXPECT_EQ(sourceLength(load, 0), 1U);
  EXPECT_EQ(toString(encode(load, 5).takeError()),
            "ldg: 'address32' cannot be 1 here");
  load.fields.address32 = false;
  EXPECT_EQ(toString(encode(load, 4).takeError()),
            "ldg: 'address32' cannot be 0 here");
}
