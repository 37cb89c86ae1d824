//===- FaultTest.cpp - What would silently go wrong on a Bifrost ----------===//

#include "Harness.h"

using namespace ir3::exec;

using BifrostFault = BifrostTest;

static const std::string load = "+LOAD.i32 t1, r6, r7, @r1";
static const std::string store = "+STORE.i32 t1, r6, r7, @r1";
static const std::string barrier = "[ds(7) nbb dwb(7)] +BARRIER t1";

TEST_F(BifrostFault, MissingWait) {
  std::string start = "[ds(0) nbb] " + load;
  EXPECT_FAULT(run(start + "/ +MOV.i32 r2:t1, r1"),
               "stale read of r1: it needs a wait for slot 0 after");
  EXPECT_FAULT(run(start + "/ +MOV.i32 r1:t1, r2"), "early write of r1");
  EXPECT_EQ(run(start + "/ +MOV.i32 r2:t1, r3 / +MOV.i32 r2:t1, r1"), "");
  EXPECT_FAULT(run(load + "; *NOP t0; +MOV.i32 r2:t1, r1"),
               "its own clause reads its staging register r1");
}

TEST_F(BifrostFault, AWaitCountsOnlyOnItsOwnPath) {
  EXPECT_FAULT(
      run("[ds(0) nbb] " + load +
          "/ [ds(0) nbb r_uncond] +BRANCHZ.i16.eq t1, r0.h0, clause_3 /"
          "*NOP t0 / +MOV.i32 r2:t1, r1"),
      "stale read of r1");
}

TEST_F(BifrostFault, MissingStagingBarrier) {
  std::string rest = "] +STORE.i32 t1, r6, r7, @r2 / +MOV.i32 r2:t1, r3";
  EXPECT_FAULT(run("[ds(0) nbb" + rest), "it needs a staging barrier");
  EXPECT_EQ(run("[ds(0) osrb nbb" + rest), "");
  EXPECT_FAULT(run("*MOV.i32 r1:t0, r2 & " + store),
               "its own clause overwrites its staging register r1");
}

TEST_F(BifrostFault, OverlappingMessages) {
  std::string loads = "[ds(0) nbb] " + load + "/ +LOAD.i32 t1, r6, r7, @r2";
  EXPECT_FAULT(run(loads), "without the feature inferred_forms");
  EXPECT_FAULT(run("[ds(1) nbb] " + load), "needs the feature inferred_forms");
  program.features = "+inferred_forms";
  EXPECT_EQ(run(loads), "");
  EXPECT_FAULT(run("[ds(1) nbb dwb(0)] +STORE.i32 t1, r6, r7, @r2 /" + load),
               "the same memory: it needs a wait for slot 1");
}

TEST_F(BifrostFault, RegisterReadTooSoon) {
  EXPECT_FAULT(run("+MOV.i32 r1:t1, r2; +MOV.i32 r3:t1, r1"),
               "stale read of r1: the tuple before writes it");
  EXPECT_EQ(run("+MOV.i32 r1:t1, r2; *NOP t0; +MOV.i32 r3:t1, r1"), "");
}

TEST_F(BifrostFault, UndefinedValues) {
  EXPECT_EQ(run("+MOV.i32 r1:t1, r9"), "");
  EXPECT_FAULT(run("+IADD.s32 r1:t1, r9, r2 /" + store),
               "r1:t1, r9, r2` reads r9, which is unwritten");
  EXPECT_FAULT(run("+BRANCHZ.i16.eq t1, r9.h0, clause_1"),
               "the condition is undefined in lane 0");
  EXPECT_FAULT(run("+LOAD.i32 t1, r6, r9, @r1"), "the address is undefined");
  EXPECT_FAULT(run("+MOV.i32 r1:t1, u9.w0 /" + store), "a uniform that the");
  EXPECT_FAULT(run("+MOV.i32 t1, r2 / +MOV.i32 r1:t1, t1 /" + store),
               "a passthrough that holds no result");
  // Only lane 0 selects the unwritten side.
  EXPECT_FAULT(run("+MUX.i32 r1:t1, r9, r2, r0 /" + store), "in lane 0");
  EXPECT_FAULT(run("+MUX.i32 r1:t1, r2, r9, r0 /" + store), "in lane 1");
  entry.preload = 0;
  EXPECT_FAULT(run("+STORE.i32 t1, r6, r7, @r2"), "reads r55");
}

TEST_F(BifrostFault, EachByteIsDefinedOrNot) {
  std::string half = "*MKVEC.v2i16 r1:t0, r2, r9 /";
  EXPECT_FAULT(run(half + store), "reads r9");
  EXPECT_EQ(run(half + "+STORE.i16 t1, r6, r7, @r1"), "");
  EXPECT_EQ(run(half + "*LSHIFT_AND.i32 r1:t0, r1, 0x0000ffff, #0 /" + store),
            "");
  EXPECT_FAULT(
      run(half + "*LSHIFT_AND.i32 r1:t0, r1, 0x0001ffff, #0 /" + store),
      "reads r9");
  // This is the ADD unit's `and`.
  EXPECT_EQ(run(half + "+MUX.i32.bit r1:t1, 0x0000ffff, r1, r1 /" + store), "");
  EXPECT_FAULT(run(half + "+U16_TO_U32 r1:t1, r1.h1 /" + store), "reads r9");
}

TEST_F(BifrostFault, Reconvergence) {
  std::string branch = "+BRANCHZ.i16.eq t1, r0.h0, clause_2 /";
  EXPECT_EQ(run(branch + "*NOP t0"), "");
  EXPECT_FAULT(run(branch + "[ds(0) nbb] *NOP t0"), "this one lacks r_uncond");
  EXPECT_FAULT(run("[ds(0) nbb]" + branch + "*NOP t0"), "lanes branch apart");
  options.stepLimit = 100;
  EXPECT_FAULT(run("+JUMP t1, clause_0"), "step limit of 100");
}

TEST_F(BifrostFault, Barriers) {
  EXPECT_FAULT(run(barrier), "the record declares no barrier");
  info.hasBarrier = true;
  EXPECT_FAULT(run("+BARRIER t1"), "must have slot 7");
  EXPECT_FAULT(run("[ds(0) nbb] " + load + "/" + barrier), "early barrier");
  std::string skip = "+BRANCHZ.i16.eq t1, r0.h0, clause_3 /" + barrier;
  EXPECT_EQ(run(skip + "/ *NOP t0"), "");
  EXPECT_FAULT(run(skip + "/ *NOP t0 /" + barrier),
               "lane 0 has not reconverged");
  info.compute.workgroupSize = {512, 1, 1};
  EXPECT_FAULT(run(barrier), "cannot hold this workgroup");
  entry.registers = 32;
  EXPECT_EQ(run(barrier), "");
}

TEST_F(BifrostFault, InvalidCode) {
  EXPECT_FAULT(run("*SEG_ADD.wls r1:t0, r2"), "half of a pair");
  EXPECT_FAULT(run("+JUMP t1, r2"), "its target is not a clause");
  EXPECT_FAULT(run("+JUMP t1, clause_1; *NOP t0"), "in the last tuple");
  EXPECT_FAULT(run("*IADDC.i32 r1:t0, r2, r3, r4"), "is not known");
  EXPECT_FAULT(run("+LD_VAR_FLAT_IMM.u32 t1, index:0, @r1"),
               "only a fragment shader");
}

TEST_F(BifrostFault, TheRecordMustFit) {
  entry.registers = 32;
  EXPECT_FAULT(run("+MOV.i32 r16:t1, r2"), "r16 is not among the 32");
  EXPECT_FAULT(run("+LOAD.i64 t1, r6, r7, @r15"), "not among the 32");
  info.writesMemory = false;
  EXPECT_FAULT(run("+STORE.i32 t1, r6, r7, @r2"), "writes no memory");
}
