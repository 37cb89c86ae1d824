//===- AnalysisTest.cpp ---------------------------------------------------===//

#include "ISA/Assembly.h"
#include "Target/Report/Report.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace adreno;
using namespace ir3::report;

static Report reportOn(StringRef assembly, ProgramInfo info = {}) {
  Report report{.name = "test", .gpu = defaultGPU()};
  report.program.code =
      cantFail(assemble(assembly, report.gpu.generation)).words;
  report.program.info = std::move(info);
  report.analysis = cantFail(analyze(report.program, report.gpu));
  return report;
}

TEST(Analysis, ChargesAWaitToItsProducer) {
  Analysis analysis = reportOn(R"(
    rcp r0.y, r0.x
    (nop2) add.f hr2.x, hr2.y, hr2.y
    (ss)add.f r0.z, r0.y, r0.y
    end)")
                          .analysis;
  EXPECT_EQ(analysis.cost.slots, (std::array{2u, 1u, 0u, 0u, 1u, 2u}));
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
  Report report = reportOn("end");
  report.origins = {{"a\nnop", 1}};
  report.sources["a\nnop"] = {"</script><!-- \xff"};
  EXPECT_EQ(printWithSource(report), "; a nop:1: </script><!-- \xff\nend\n");
  EXPECT_EQ(StringRef(printHTML(report)).count("</script>"), 2u);
}
