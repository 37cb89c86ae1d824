//===- AvailabilityTest.cpp - What a GPU lacks ----------------------------===//
//
// Each case names a GPU that refuses it and one that accepts it.
//
//===----------------------------------------------------------------------===//

#include "Code.h"
#include "ISA/Check.h"

using namespace adreno;
using llvm::StringRef;

static std::string check(StringRef name, StringRef text, ProgramInfo info,
                         HazardProfile profile = HazardProfile::Strict) {
  GPU gpu = cantFail(lookupGPU(name));
  info.waveSize = gpu.threadSizeBase;
  info.footprint = std::max(info.footprint, 4U);
  std::optional<Violation> violation =
      findInvalidCode(codeOf(text, gpu.generation), gpu, info, profile);
  return violation ? violation->message : "";
}

TEST(Availability, Instructions) {
  struct Case {
    StringRef text, without, with, lack = "this instruction";
  };
  const Case cases[] = {
      {"(nop1) add.u r0.x, r0.x, 1", "a530", "a630", "(nopN)"},
      {"(eq)nop", "a530", "a630", "(eq)"},
      {"(rpt1)bary.f r1.x, (r)0, r0.x", "a530", "a630", "(rptN) on bary.f"},
      {"cmps.u.eq p0.y, r0.x, 1", "a530", "a630",
       "a predicate other than p0.x"},
      {"(rpt1)cmps.u.eq p0.x, r0.x, 1", "a530", "a630",
       "a predicate other than p0.x"},
      {"kill p0.z", "a530", "a630", "a predicate other than p0.x"},
      {"and.b p0.x, r0.x, 1", "a530", "a630",
       "bit operations that write a predicate"},
      {"mova1 a1.x, 1", "a530", "a630", "a1.x"},
      {"mov.u32u32 r0.x, r48.x", "a430", "a530", "shared registers"},
      {"getone #0", "a530", "a630"},
      {"chmask", "a530", "a630"},
      {"ldp.u32 r0.x, p[r0.x], 1", "a430", "a530"},
      {"ldl.u32 r0.x, l[r0.x], 1", "a330", "a430"},
      {"bar.g.l", "a330", "a430"},
      {"ldlv.u32 r0.x, l[0], 1", "a330", "a530"},
      {"ldgb.untyped.4d.u32.1 r0.x, g[0], r0.x, 0", "a330", "a430"},
      {"ldib.typed.1d.u32.1 r0.x, g[0], r0.x, 0", "a430", "a530"},
      {"ldgb.untyped.4d.u32.1 r0.x, g[r1.x], r0.x, 0", "a430", "a530",
       "this access with its slot in a register"},
      {"gather4r (f32)(x)r0.x, r0.x, s#0, t#0", "a330", "a430"},
      {"isamm (f32)(x)r0.x, r0.x, s#0, t#0", "a430", "a530"},
      {"sam.p (f32)(x)r0.x, r0.x, s#0, t#0", "a430", "a330",
       "projected sampling"},
      {"sam.3d.a (f32)(x)r0.x, r0.x, s#0, t#0", "a330", "a430",
       "arrays of cubes"},
      {"sam.base0 (f32)(x)r0.x, r0.x, s#0, t#0", "a530", "a630",
       "descriptor sets"}};
  for (const Case &each : cases) {
    ProgramInfo info{.stage = Stage::Fragment};
    EXPECT_EQ(check(each.without, each.text, info),
              (each.without + " does not have " + each.lack).str());
    EXPECT_EQ(check(each.with, each.text, info), "") << each.text.str();
  }
}

TEST(Availability, Operands) {
  ProgramInfo info{.stage = Stage::Fragment, .halfFootprint = 1};
  std::string indexed = " (f32)(x)r0.x, r0.x, hr0.x";
  EXPECT_EQ(check("a430", "sam.s2en.uniform" + indexed, info), "");
  EXPECT_NE(check("a330", "sam.s2en.uniform" + indexed, info), "");
  EXPECT_NE(check("a530", "sam.s2en.nonuniform" + indexed, info), "");
  EXPECT_NE(check("a330", "sam.3d.p (f32)(x)r0.x, r0.x, s#0, t#0", info), "");
  EXPECT_NE(check("a530", "ldgb.untyped.4d.u16.1 r0.x, g[0], r1.x, 0", info),
            "");
  EXPECT_EQ(check("a430", "cbits.b r0.x, r0.x", info), "");
  EXPECT_NE(check("a530", "cbits.b r0.x, r0.x", info), "");
  EXPECT_EQ(check("a330", "jump #32768", info),
            "a330 does not have branches of more than 16 bits");
  EXPECT_EQ(check("a430", "jump #32768", info), "branches out of the program");
}

TEST(Availability, FootprintsOfTwoFiles) {
  ProgramInfo info{.stage = Stage::Vertex, .halfFootprint = 9};
  EXPECT_EQ(check("a530", "mov.u16u16 hr8.w, 0", info), "");
  EXPECT_EQ(check("a530", "mov.u16u16 hr9.x, 0", info),
            "uses a register outside the half footprint of 9");
  // An address takes one register, or two.
  EXPECT_EQ(check("a430", "ldg.u32 r0.x, g[r3.w], 1", info), "");
  EXPECT_EQ(check("a530", "ldg.u32 r0.x, g[r3.w], 1", info),
            "uses a register outside the footprint of 4");
}

TEST(Availability, Records) {
  struct Case {
    ProgramInfo info;
    StringRef without, with, lack;
  };
  constexpr Stage vertex = Stage::Vertex, fragment = Stage::Fragment;
  const Case cases[] = {
      {{}, "a330", "a430", "compute shaders"},
      {{.stage = Stage::Geometry}, "a530", "a610", "geometry shaders"},
      {{.halfFootprint = 1},
       "a630",
       "a530",
       "a separate file of half registers"},
      {{.privateBytes = 4}, "a430", "a530", "private memory"},
      {{.stage = vertex, .viewMask = 3}, "a610", "a630", "multiview"},
      {{.stage = vertex, .clipMask = 1}, "a430", "a530", "clip distances"},
      {{.stage = vertex, .cullMask = 1}, "a530", "a630", "cull distances"},
      {{.stage = vertex, .captures = {{}}},
       "a430",
       "a530",
       "transform feedback in hardware"},
      {{.stage = fragment, .prefetches = {{}}},
       "a610",
       "a630",
       "texture prefetches"},
      {{.stage = fragment, .fragment = {.perSample = true}},
       "a530",
       "a630",
       "shading for each sample"},
      {{.stage = fragment, .fragment = {.dualSourceBlend = true}},
       "a530",
       "a330",
       "dual-source blending"},
      {{.systemValues = {{SystemValue::WorkgroupId, {192}}}},
       "a430",
       "a530",
       "the input workgroup-id"},
      {{.systemValues = {{SystemValue::VertexIndex}}},
       "a530",
       "a630",
       "the input vertex-index"},
      {{.systemValues = {{SystemValue::VertexId}}},
       "a630",
       "a530",
       "the input vertex-id"},
      {{.attributes = {{16}}}, "a610", "a630", "more than 16 attributes"},
      {{.varyings = {{.offset = 61}}},
       "a530",
       "a630",
       "more than 16 vec4s of varyings"},
      {{.stage = fragment, .outputs = {{Semantic::Color, 4}}},
       "a330",
       "a430",
       "more than 4 colour targets"},
      {{.stage = vertex, .outputs = {{Semantic::Layer}}},
       "a610",
       "a630",
       "the output layer in this stage"},
      {{.descriptors = {{}}}, "a530", "a630", "descriptor sets"},
      {{.slots = {.textures = {{15}}}}, "a630", "a530", "a texture slot 15"},
      {{.stage = fragment, .slots = {.storage = {{}}}},
       "a330",
       "a430",
       "a storage slot 0"}};
  for (const Case &each : cases) {
    EXPECT_EQ(check(each.without, "end", each.info),
              (each.without + " does not have " + each.lack).str());
    EXPECT_EQ(check(each.with, "end", each.info), "") << each.lack.str();
  }
  EXPECT_NE(check("a530", "end", {.slots = {.textures = {{16}}}}), "");
  EXPECT_NE(check("a530", "end", {.stage = vertex, .slots = {.storage = {{}}}}),
            "");
}

TEST(Availability, TheDriverUploadsWholeUnits) {
  ProgramInfo info{.stage = Stage::Vertex};
  info.consts.uboRanges = {
      {.bindless = false, .bytes = 64, .loadedByDriver = true}};
  EXPECT_EQ(check("a430", "end", info), "");
  EXPECT_NE(check("a330", "end", info), "");
  info.consts.uboRanges[0].loadedByDriver = false;
  EXPECT_EQ(check("a430", "end", info),
            "a430 does not have a preamble to load consts");
  info.consts = {.constlen = 5};
  EXPECT_EQ(check("a330", "end", info), "");
  EXPECT_EQ(check("a430", "end", info), "constlen must be a multiple of 4");
  info.consts = {.constlen = 8, .driverParams = {4, 16}};
  EXPECT_EQ(check("a430", "end", info), "");
  EXPECT_NE(check("a330", "end", info), "");
}

TEST(Availability, EveryLaneMustFreeTheVaryings) {
  ProgramInfo info{.stage = Stage::Fragment};
  std::string last = "bary.f (ei)r1.x, 0, r0.x\n";
  EXPECT_EQ(check("a430", last + "kill p0.x", info), "");
  for (const std::string &text : {"kill p0.x\n" + last, "br p0.x, #1\n" + last,
                                  std::string("bary.f r1.x, 0, r0.x"),
                                  std::string("ldlv.u32 r1.x, l[0], 1")}) {
    EXPECT_NE(check("a430", text, info), "") << text;
    EXPECT_EQ(check("a530", text, info), "") << text;
  }
}

TEST(Availability, OnlyMesaIsExcused) {
  auto expectExcused = [](StringRef gpu, const ProgramInfo &info,
                          bool excused) {
    EXPECT_NE(check(gpu, "end", info), "") << gpu.str();
    EXPECT_EQ(check(gpu, "end", info, HazardProfile::Mesa243).empty(), excused)
        << gpu.str();
  };
  ProgramInfo consts{.consts = {.constlen = 452}};
  expectExcused("a530", consts, true);
  expectExcused("a430", consts, false);
  consts.slots.storage = {{}};
  expectExcused("a430", consts, true);

  ProgramInfo barrier{.footprint = 48,
                      .hasBarrier = true,
                      .compute = {.workgroupSize = {512, 1, 1}}};
  expectExcused("a530", barrier, true);
  expectExcused("a430", barrier, false);
  expectExcused("a630", barrier, false);
}
