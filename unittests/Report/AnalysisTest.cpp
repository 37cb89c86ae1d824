//===- AnalysisTest.cpp ---------------------------------------------------===//

#include "Target/IR3/Analysis.h"
#include "ISA/Assembly.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace adreno;
using namespace ir3::report;

namespace {
struct Analyzed {
  Report report;
  Analysis analysis;
};
} // namespace

static Analyzed reportOn(StringRef assembly, ProgramInfo info = {}) {
  const GPU &gpu = defaultGPU();
  Program program;
  program.code = cantFail(assemble(assembly, gpu.generation)).words;
  program.info = std::move(info);
  Analyzed result{{.name = "test"}, cantFail(analyze(program, gpu))};
  cantFail(describe(program, gpu, result.report));
  return result;
}

TEST(Analysis, WaitsCountAroundALoopAndPastASkippedBranch) {
  Analysis loop = reportOn(R"(
    (ss)add.f r0.z, r0.y, r0.y
    rcp r0.y, r0.x
    br p0.x, #-2
    end)")
                      .analysis;
  ASSERT_EQ(loop.stalls.size(), 1u);
  EXPECT_EQ(loop.stalls[0].consumer, 0u);
  EXPECT_EQ(loop.stalls[0].cycles, 9u);

  Analysis skipped = reportOn(R"(
    rcp r0.y, r0.x
    br p0.x, #2
    (rpt5)nop
    (ss)add.f r0.z, r0.y, r0.y
    end)")
                         .analysis;
  ASSERT_EQ(skipped.stalls.size(), 1u);
  EXPECT_EQ(skipped.stalls[0].cycles, 9u);
}

TEST(Sources, StopWhereANewlineMayBeLost) {
  Sources sources;
  sources.add("a", "// \xc3\xff\nkept\n// \xc3\xff\xff\xffnt x;\nshifted\n");
  EXPECT_EQ(sources.getText({"a", 2}), "kept");
  EXPECT_EQ(sources.getText({"a", 4}), "");
}

TEST(Sources, FollowLineDirectives) {
  Sources sources;
  sources.add("a", "#version 450\n#line 100\nfirst\n # line 7 \"b\"\nsecond");
  sources.add("old", "#version 150\n#line 100\nthird");
  EXPECT_EQ(sources.getText({"a", 100}), "first");
  EXPECT_EQ(sources.getText({"b", 7}), "second");
  EXPECT_EQ(sources.getText({"old", 101}), "third");
}

TEST(Analysis, ChargesAWaitToItsProducer) {
  Analysis analysis = reportOn(R"(
    rcp r0.y, r0.x
    (nop2) add.f hr2.x, hr2.y, hr2.y
    (ss)add.f r0.z, r0.y, r0.y
    end)")
                          .analysis;
  EXPECT_EQ(analysis.cost.slots, (std::array{2u, 1u, 0u, 0u, 1u, 2u, 0u}));
  ASSERT_EQ(analysis.stalls.size(), 1u);
  EXPECT_EQ(analysis.stalls[0].producer, 0u);
  EXPECT_EQ(analysis.stalls[0].consumer, 2u);
  EXPECT_EQ(analysis.stalls[0].cycles, 7u);
  EXPECT_EQ(analysis.cost.getLimitingUnit(), Unit::Special);
  EXPECT_EQ(analysis.floatSlots, 3u);
  EXPECT_EQ(analysis.halfFloatSlots, 1u);
}

TEST(Analysis, PathsTakeOneSideAndOneTrip) {
  Analysis analysis = reportOn(R"(
    br p0.x, #3
    (rpt4)nop
    jump #2
    nop
    (rpt1)nop
    br p0.y, #2
    jump #-2
    end)")
                          .analysis;
  EXPECT_EQ(analysis.shortestPath, 6u);
  EXPECT_EQ(analysis.longestPath, 12u);
  ASSERT_EQ(analysis.loops.size(), 1u);
  EXPECT_EQ(analysis.loops[0].begin, 4u);
  EXPECT_EQ(analysis.loops[0].cost.getSlots(), 4u);
}

TEST(Analysis, PredicationIssuesBothSidesAndKeepsTheOldValue) {
  Analysis analysis = reportOn(R"(
    mov.u32u32 r0.x, 1
    predt
    mov.u32u32 r0.x, 2
    mov.u32u32 r0.y, 2
    predf
    mov.u32u32 r0.y, 3
    prede
    add.u r0.z, r0.x, r0.y
    end)")
                          .analysis;
  EXPECT_EQ(analysis.shortestPath, 9u);
  EXPECT_EQ(analysis.pressure,
            (std::vector<uint16_t>{0, 2, 0, 2, 4, 2, 4, 4, 0}));
}

TEST(Analysis, NamesWhatIsLiveAtThePeak) {
  Analysis analysis = reportOn(R"(
    mov.u16u16 hr4.x, 1
    mov.u32u32 r1.x, 2
    add.u r1.x, r1.x, r0.x
    add.u hr4.x, hr4.x, hr4.x
    end)")
                          .analysis;
  EXPECT_EQ(analysis.peak, 2u);
  std::vector<std::pair<std::string, int>> live;
  for (auto [reg, writer] : analysis.liveAtPeak)
    live.emplace_back(registerName(reg.id, reg.half), writer.value_or(-1));
  EXPECT_EQ(live, (decltype(live){{"r0.x", -1}, {"r1.x", 1}, {"hr4.x", 0}}));
}

TEST(Analysis, SaysWhatLimitsOccupancy) {
  ProgramInfo vertex{.stage = Stage::Vertex, .footprint = 18};
  Occupancy occupancy = reportOn("end", vertex).analysis.occupancy;
  EXPECT_EQ(occupancy.limit, "registers");
  EXPECT_EQ(occupancy.fewerRegisters, 2u);
  EXPECT_EQ(occupancy.betterWaves, 12u);

  vertex.footprint = 1;
  EXPECT_EQ(reportOn("end", vertex).analysis.occupancy.limit, "");
  vertex.branchStack = 32;
  EXPECT_EQ(reportOn("end", vertex).analysis.occupancy.limit, "branch depth");
  ProgramInfo compute{.footprint = 1, .compute = {.sharedBytes = 32768}};
  EXPECT_EQ(reportOn("end", compute).analysis.occupancy.limit,
            "workgroup memory");
}

TEST(Report, SourceStaysText) {
  Report report = reportOn("end").report;
  report.origins = {{"a\nnop", 1}};
  report.sources.add("a\nnop", "</script><!-- \xfe");
  EXPECT_EQ(printWithSource(report), "; a nop:1: </script><!-- \xfe\nend\n");
  EXPECT_EQ(StringRef(printHTML(report)).count("</script>"), 2u);
}
