//===- AllocationTest.cpp - Allocation, spilling and the checker ----------===//

#include "CodeGen/Assignment.h"
#include "CodeGen/Rematerialize.h"
#include "CodeGen/Spill.h"
#include "Toy.h"

#include "gtest/gtest.h"

using namespace toy;

static bool assign(Program &program, const RegisterFile &file, unsigned limit) {
  return assignWithin({program.getRegion(), program.machine}, file, limit);
}

/// Runs `prepare`, allocates both files, and expects the same results.
static void allocate(Program &program, const RegisterFile &file = mainFile,
                     unsigned limit = 32,
                     llvm::function_ref<void()> prepare = {}) {
  uint64_t expected = program.run();
  program.nameValues();
  if (prepare)
    prepare();
  ASSERT_TRUE(assign(program, file, limit)) << program.print();
  ASSERT_TRUE(assign(program, halfFile, 32)) << program.print();
  ASSERT_EQ(program.check(), "") << program.print();
  ASSERT_EQ(program.run(), expected) << program.print();
}

static unsigned getPressure(Program &program) {
  return FlatRegion(program.getRegion(), program.machine)
      .peakPressure(mainFile.id);
}

/// The blocks that `value` is live into, by the textbook's fixed point.
static std::vector<bool> solveLiveness(const FlatRegion &flat, uint32_t value) {
  std::vector<bool> live(flat.blocks.size());
  for (bool changed = true; std::exchange(changed, false);)
    for (auto [id, block] : llvm::enumerate(flat.blocks))
      if (!live[id] && id != flat.values[value].block &&
          (llvm::any_of(flat.usesOf(block),
                        [&](auto use) { return use.value == value; }) ||
           llvm::any_of(block.successors,
                        [&](uint32_t next) -> bool { return live[next]; })))
        changed = live[id] = true;
  return live;
}

TEST(Liveness, SpansAgreeWithTheFixedPoint) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Program program(makeRandomProgram(seed, 8));
    FlatRegion flat(program.getRegion(), program.machine);
    for (uint32_t value = 0; value < flat.values.size(); ++value) {
      std::vector<bool> live = solveLiveness(flat, value);
      for (auto [id, block] : llvm::enumerate(flat.blocks)) {
        ASSERT_EQ(flat.isLiveIn(value, id), live[id]) << program.print();
        ASSERT_EQ(
            flat.isLiveOut(value, id),
            llvm::any_of(block.successors,
                         [&](uint32_t next) -> bool { return live[next]; }))
            << program.print();
      }
    }
  }
}

TEST(Liveness, AValueLivesThroughALoopThatReadsIt) {
  Program program(R"(
    %a = op
    %b = op
    goto ^loop %b
  ^loop %i
    %j = op %a %i
    branch ^again ^done
  ^again
    goto ^loop %j
  ^done
    exit)");
  FlatRegion flat(program.getRegion(), program.machine);
  for (uint32_t value = 0; value < flat.values.size(); ++value) {
    EXPECT_EQ(flat.isLiveOut(value, 2), value == 0);
    EXPECT_FALSE(flat.isLiveIn(value, 3));
  }
  EXPECT_EQ(flat.blocks[2].loopDepth, 1U);
  EXPECT_EQ(flat.blocks[3].loopDepth, 0U);
  auto uses = flat.usesOf(flat.ops[flat.blocks[1].ops.first]);
  EXPECT_FALSE(uses[0].kills);
  EXPECT_TRUE(uses[1].kills);
}

TEST(Allocation, RunsAreMadeInPlace) {
  Program program(R"(
    %a = op
    %b = op
    %c %d = tied %b %a
    %e = mov %d
    call %c %e
    exit)");
  allocate(program, mainFile, 4);
  EXPECT_EQ(program.count("mov"), 0U);
}

TEST(Allocation, ATiedOperandThatLivesOnIsCopied) {
  Program program("%a = op \n %b = tied %a \n op %a %b \n exit");
  allocate(program);
  EXPECT_EQ(program.count("mov"), 1U);
}

TEST(Allocation, NothingLivesInADestroyedRegister) {
  const char *text = "%a = op \n %b = op \n call %a \n op %b \n exit";
  Program cramped(text), roomy(text);
  EXPECT_FALSE(assign(cramped, mainFile, 4));
  allocate(roomy, mainFile, 5);
  EXPECT_EQ(roomy.count("mov"), 0U);
}

TEST(Allocation, AnEarlyChoiceLeavesRoomForAFixedRun) {
  // %b would like to follow the input, where the call needs %c.
  Program program(R"(
    %a_4 = input
    %b = op
    run %a_4 %b
    %c = op
    call %c %c %c %c %c %c
    op %b
    exit)");
  allocate(program);
}

TEST(Allocation, AGapIsNeverUsed) {
  RegisterFile file = mainFile;
  file.gap = {8, 16};
  for (unsigned seed = 0; seed < 20; ++seed) {
    Program program(makeRandomProgram(seed, 8));
    allocate(program, file);
    for (const FlatRegion::Value &value :
         FlatRegion(program.getRegion(), program.machine).values)
      ASSERT_FALSE(file.gap.contains(value.storage.unit)) << seed;
  }
}

static std::string makeRotation(const std::string &a, const std::string &b) {
  return a + "0 = op \n" + b + "0 = op \n goto ^loop " + a + "0 " + b +
         "0 \n ^loop " + a + " " + b + "\n op " + a + " " + b +
         "\n branch ^again ^done \n ^again \n goto ^loop " + b + " " + a +
         "\n ^done \n exit";
}

TEST(ParallelCopy, ACycleIsSwappedIfTheFileCan) {
  Program program(makeRotation("%ha", "%hb"));
  allocate(program);
  EXPECT_EQ(program.count("swap"), 1U);
  EXPECT_EQ(program.count("mov"), 0U);
}

TEST(ParallelCopy, OtherwiseItNeedsASpare) {
  Program cramped(makeRotation("%a", "%b")), roomy(makeRotation("%a", "%b"));
  EXPECT_FALSE(assign(cramped, mainFile, 2));
  allocate(roomy, mainFile, 3);
  EXPECT_EQ(roomy.count("mov"), 3U);
}

TEST(Spill, WithoutMemoryOnlyConstantsGiveWay) {
  Program program(R"(
    %k = imm 5
    %c = mov %k
    %a = op
    %b = op
    %d = op
    op %b %d
    op %c
    op %a
    exit)");
  EXPECT_EQ(getPressure(program), 4U);
  allocate(program, mainFile, 3, [&] {
    spill(program.getRegion(), program.machine, mainFile, nullptr, 2);
  });
  EXPECT_EQ(getPressure(program), 3U);
  EXPECT_EQ(program.count("mov"), 1U);
}

/// Two values are wanted after three others. The second is made from `from`.
static std::string makeCrowd(const std::string &from) {
  return "%w = op \n %x = op \n %a = pure %w \n %b = pure " + from +
         "\n %c = op \n %d = op \n %e = op \n op %c %d %e \n op %a %b \n exit";
}

TEST(Rematerialize, ValuesThatShareAnOperandGiveWayTogether) {
  Program shared(makeCrowd("%w %w")), apart(makeCrowd("%x"));
  EXPECT_EQ(rematerialize(shared.getRegion(), shared.machine, mainFile.id, 4),
            4U);
  EXPECT_EQ(shared.count("pure"), 2U);
  std::string before = apart.print();
  EXPECT_EQ(rematerialize(apart.getRegion(), apart.machine, mainFile.id, 4),
            5U);
  EXPECT_EQ(apart.print(), before);
}

TEST(Rematerialize, RandomProgramsKeepTheirResults) {
  int saved = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    Program program(makeRandomProgram(seed, 4 + seed % 8));
    ASSERT_NO_FATAL_FAILURE(allocate(program, mainFile, 32, [&] {
      int before = getPressure(program);
      saved += before - int(rematerialize(program.getRegion(), program.machine,
                                          mainFile.id, before - 1 - seed % 3));
    })) << seed;
  }
  EXPECT_GT(saved, 20);
}

/// Twelve values that are made in turn, and then used in turn.
static std::string makeQueue() {
  std::string made, used;
  for (int i = 0; i < 12; ++i) {
    made += "%v" + std::to_string(i) + " = op\n";
    used += "op %v" + std::to_string(i) + "\n";
  }
  return made + used + "exit";
}

TEST(Spill, AccessesMergeOnlyWhileRegistersAreToSpare) {
  for (auto [limit, stores] : {std::pair(4U, 8U), std::pair(8U, 2U)}) {
    Program program(makeQueue());
    Memory memory;
    allocate(program, mainFile, limit, [&] {
      spillInRuns(program.getRegion(), program.machine, mainFile, memory, 4,
                  limit);
    });
    EXPECT_EQ(program.count("store"), stores) << program.print();
    EXPECT_LE(program.count("load"), stores) << program.print();
  }
}

TEST(Allocation, RandomProgramsKeepTheirResults) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Program program(makeRandomProgram(seed, 2 + seed % 11));
    ASSERT_NO_FATAL_FAILURE(allocate(program)) << seed;
  }
}

TEST(Spill, RandomProgramsKeepTheirResults) {
  unsigned loads = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Program program(makeRandomProgram(seed, 6 + seed % 30));
    Memory memory;
    unsigned budget = 4 + seed % 7;
    ASSERT_NO_FATAL_FAILURE(allocate(program, mainFile, 32, [&] {
      spillInRuns(program.getRegion(), program.machine, mainFile, memory,
                  budget, budget + 3);
    })) << seed;
    loads += program.count("load");
  }
  EXPECT_GT(loads, 1000U);
}

/// Whatever change to one register or slot alters the results must be noticed.
TEST(Checker, FindsEveryHarmfulChange) {
  unsigned harmful = 0;
  for (unsigned seed = 0; seed < 8; ++seed) {
    Program program(makeRandomProgram(seed, 10));
    Memory memory;
    allocate(program, mainFile, 32, [&] {
      spillInRuns(program.getRegion(), program.machine, mainFile, memory, 6, 8);
    });
    uint64_t expected = program.run();
    auto expectNoticed = [&] {
      if (program.run() == expected)
        return;
      ++harmful;
      EXPECT_NE(program.check(), "") << program.print();
    };
    for (mlir::Operation &op : program.getRegion().getOps()) {
      if (std::optional<uint32_t> word = memory.findWord(&op)) {
        auto old = op.getAttrOfType<mlir::IntegerAttr>("n");
        op.setAttr("n", mlir::IntegerAttr::get(old.getType(), *word ^ 1));
        expectNoticed();
        op.setAttr("n", old);
      } else if (op.getNumResults() == 1) {
        Storage old = program.machine.getStorage(op.getResult(0));
        program.machine.setStorage(op.getResult(0),
                                   {old.file, 1, uint16_t(old.unit ^ 1)});
        expectNoticed();
        program.machine.setStorage(op.getResult(0), old);
      }
    }
  }
  EXPECT_GT(harmful, 100U);
}

TEST(Assignment, OtherTacticsFitWhatTheFirstDoesNot) {
  unsigned rescued = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    Program program(makeRandomProgram(seed, 10));
    uint64_t expected = program.run();
    program.nameValues();
    unsigned budget = getPressure(program) + 1;
    if (budget > mainFile.numRegisters)
      continue;
    ConstrainedRegion region(program.getRegion(), program.machine);
    bool fitsAtOnce =
        Assignment(region, mainFile, budget).place(budget).empty();
    Assignment assignment(region, mainFile, budget);
    if (!assignment.placeSomehow(budget))
      continue;
    rescued += !fitsAtOnce;
    assignment.apply();
    ASSERT_TRUE(assign(program, halfFile, 32)) << seed;
    ASSERT_EQ(program.check(), "") << seed;
    ASSERT_EQ(program.run(), expected) << seed;
  }
  EXPECT_GT(rescued, 0U);
}
