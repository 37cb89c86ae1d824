//===- ReplaceTest.cpp - Replacing, against a stand-in for Turnip ---------===//

#include "Replace.h"

#include "../Compiler/Shaders.h"
#include "../Support/Folder.h"
#include "Carrier.h"
#include "OverrideFolder.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

#include <gtest/gtest.h>
#include <thread>

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;
using ir3::testing::Folder;

constexpr char variable[] = "IR3_SHADER_OVERRIDE_PATH";

namespace {
/// Answers as Turnip does on an a630, and gives every carrier the same hash.
struct StandIn : Driver {
  StandIn() {
    cantFail(
        OverrideFolder::get().announce([&] { folder = getenv(variable); }));
  }

  Expected<Executable> create(ArrayRef<uint32_t> module,
                              unsigned waveSize) override {
    carrier = module;
    std::string hash(40, 'c'), immediates, code;
    file =
        expectedToOptional(readFile(folder + "/" + hash + ".asm")).value_or("");
    unsigned vec4 = 12, footprint = 1, constlen = 16;
    for (StringRef line : split(ignoresFile ? "" : file, '\n')) {
      if (line.starts_with("@const("))
        immediates +=
            formatv("@const(c{0}.x){1}\n", vec4++, line.split(')').second);
      if (line.starts_with("mov"))
        code += line.str() + "\n";
      if (sscanf(line.str().c_str(), "mov.u32u32 r%u.w, c%u.w", &footprint,
                 &constlen) == 2)
        limits = {footprint + 1, countsConsts ? constlen + 1 : 4};
    }
    return Executable{
        formatv("Native code{0} for unnamed CL shader x with sha1 {1}:\n"
                "; num_driver_params:  {7}\n;   driver_param:     c8.x\n{2}"
                "isam.base0 (u32)(x)r0.x\nstib.b.base0 r0.x\n{3}{6}"
                "; CL: inputs: r49.x (SYSTEM_VALUE_WORKGROUP_ID slot=44) "
                "r1.y (SYSTEM_VALUE_LOCAL_INVOCATION_ID slot=39)\n"
                "; CL prog 1/1: 0 half, {4} full, {5} constlen\n",
                code.empty() ? "" : " (overridden)", hash,
                immediates.empty() ? "@const(c12.x) 1, 2, 3, 4\n" : immediates,
                code, limits.first, limits.second, moreCode, numParams),
        keepsWaveSize ? waveSize : 32, isEarly};
  }
  size_t getDescriptorSize(DescriptorKind) const override { return slotBytes; }

  std::string folder, file, moreCode;
  std::vector<uint32_t> carrier;
  std::pair<unsigned, unsigned> limits = {2, 16};
  bool ignoresFile = false, countsConsts = true, keepsWaveSize = true;
  bool isEarly = false;
  size_t slotBytes = 64, numParams = 12;
};

struct Replace : ::testing::Test {
  Replace() {
    pipeline.shaders = {{Stage::Compute, spirv, "main"}};
    pipeline.layout.bindings = {{0, 0, DescriptorKind::StorageBuffer}};
  }

  std::string getFailure(StandIn &driver) {
    return toString(replace(pipeline, *compiler, driver).takeError());
  }

  std::shared_ptr<std::string> spirv =
      std::make_shared<std::string>(ir3::testing::getScaleShader());
  std::unique_ptr<Compiler> compiler =
      cantFail(Compiler::create({.target = {.gpu = "a630"}}));
  Pipeline pipeline;
};
} // namespace

TEST_F(Replace, TakesTurnipsInterfaceAndLeavesNothingBehind) {
  Folder temporary;
  setenv("TMPDIR", temporary.getPath().c_str(), 1);
  StandIn driver;
  adreno::Program program = cantFail(replace(pipeline, *compiler, driver));
  unsetenv("TMPDIR");
  EXPECT_EQ(program.info.find(adreno::SystemValue::WorkgroupId)->id, 4 * 49);
  EXPECT_EQ(program.info.find(adreno::SystemValue::LocalInvocationId)->id, 5);
  EXPECT_EQ(program.info.consts.driverParams.constOffset, 4 * 8U);
  EXPECT_EQ(StringRef(driver.file).count("raw 0x"), program.code.size());
  EXPECT_TRUE(temporary.getFiles().empty());
  EXPECT_EQ(getenv(variable), nullptr);
}

TEST_F(Replace, GivesUpOnAnyDifference) {
  auto getFailureWith = [&](auto StandIn::*member, auto value) {
    StandIn driver;
    driver.*member = value;
    return getFailure(driver);
  };
  EXPECT_EQ(getFailureWith(&StandIn::ignoresFile, true),
            "Turnip did not take the code");
  EXPECT_EQ(getFailureWith(&StandIn::countsConsts, false),
            "Turnip's constlen is 4, and the code needs 16");
  EXPECT_EQ(getFailureWith(&StandIn::keepsWaveSize, false),
            "Turnip chose waves of 32 lanes, not 128");
  EXPECT_EQ(getFailureWith(&StandIn::isEarly, true),
            "Turnip runs the preamble at another time");
  EXPECT_EQ(getFailureWith(&StandIn::slotBytes, 128),
            "Turnip's descriptors of the kind storage-buffer have an unknown "
            "size");
  EXPECT_EQ(getFailureWith(&StandIn::moreCode, "resbase.b.base0 r0.x, 0\n"),
            "Turnip emulates some kind of descriptor");
  EXPECT_EQ(getFailureWith(&StandIn::numParams, 8),
            "Turnip may not launch the lanes in order");
}

TEST_F(Replace, CarrierLeavesUnusedSetsAlone) {
  PipelineLayout used = pipeline.layout;
  pipeline.layout.bindings.push_back({1, 0, DescriptorKind::UniformBuffer});
  StandIn driver;
  adreno::Program program = cantFail(replace(pipeline, *compiler, driver));
  EXPECT_EQ(driver.carrier, makeCarrier(used, program.info.waveSize, true));
}

TEST_F(Replace, WritesConstlenOnlyForAMesaThatParsesIt) {
  for (VersionTuple mesa : {VersionTuple(24, 3, 4), VersionTuple(26, 0, 99),
                            VersionTuple(26, 1, 0)}) {
    StandIn driver;
    driver.mesa = mesa;
    EXPECT_EQ(getFailure(driver), "");
    EXPECT_EQ(StringRef(driver.file).contains("@constlen"),
              mesa.getMinor() == 1U);
  }
}

TEST(Device, IsRefusedUnlessItsMesaAndChipAreKnown) {
  EXPECT_EQ(toString(checkMesa(VersionTuple(24, 3, 0))), "");
  EXPECT_EQ(toString(checkMesa(VersionTuple(24, 2, 99))),
            "the layer does not know Mesa 24.2.99");
  EXPECT_NE(toString(checkMesa(VersionTuple(27, 0, 0))), "");
  EXPECT_TRUE(isTested(VersionTuple(25, 0, 7)));
  EXPECT_FALSE(isTested(VersionTuple(25, 1, 0)));

  EXPECT_EQ(cantFail(findTurnipGPU(0x43051401)), "a750");
  EXPECT_EQ(toString(findTurnipGPU(0x05030002).takeError()),
            "a530 is no Adreno 6xx or 7xx");
  EXPECT_NE(toString(findTurnipGPU(0x44050000).takeError()), "");
}

TEST_F(Replace, WritesNoFileForAShaderThatFails) {
  StandIn driver;
  spirv->resize(spirv->size() / 2);
  EXPECT_NE(getFailure(driver), "");
  EXPECT_EQ(driver.file, "");
  pipeline.layout.doubt = "a riddle";
  EXPECT_EQ(getFailure(driver), "the layer does not know a riddle");
}

TEST_F(Replace, LeavesTheUsersOwnOverridesAlone) {
  setenv(variable, "mine", 1);
  EXPECT_EQ(toString(OverrideFolder::get().announce([] { FAIL(); })),
            "IR3_SHADER_OVERRIDE_PATH is already set");
  EXPECT_STREQ(getenv(variable), "mine");
  unsetenv(variable);
}

TEST_F(Replace, EachThreadGetsItsOwnSpecialization) {
  std::vector<StandIn> drivers(8);
  auto getBits = [](size_t index) { return "0x4049000" + utostr(index); };
  {
    std::vector<std::jthread> threads;
    for (size_t index = 0; index < drivers.size(); ++index)
      threads.emplace_back([&, index] {
        Pipeline own = pipeline;
        own.shaders[0].specializations = {{0, getBits(index)}};
        EXPECT_EQ(toString(replace(own, *compiler, drivers[index]).takeError()),
                  "");
      });
  }
  for (auto [index, driver] : enumerate(drivers))
    EXPECT_TRUE(StringRef(driver.file).contains(getBits(index))) << driver.file;
}

TEST(Capture, KeepsOnlyThePipelinesEntryPoint) {
  auto spirv = std::make_shared<std::string>(
      cantFail(compileToSPIRV({SourceLanguage::SPIRVAssembly, "", R"(
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %a "a"
        OpEntryPoint GLCompute %b "b"
        OpExecutionMode %a LocalSize 2 1 1
        OpExecutionMode %b LocalSize 3 1 1
        %void = OpTypeVoid
        %type = OpTypeFunction %void
        %a = OpFunction %void None %type
        %1 = OpLabel
        OpReturn
        OpFunctionEnd
        %b = OpFunction %void None %type
        %2 = OpLabel
        OpReturn
        OpFunctionEnd)"})));
  std::unique_ptr<Compiler> compiler = cantFail(Compiler::create({}));
  Folder folder;
  for (auto [entry, size] : {std::pair("a", 2U), std::pair("b", 3U)}) {
    Pipeline pipeline = {{{Stage::Compute, spirv, entry}}};
    cantFail(capture(pipeline, folder.getPath()));
    CompileResult result = compiler->compile(cantFail(
        readFile(folder.getPath() + "/" + getName(pipeline) + ".comp.spv")));
    ASSERT_TRUE(result.program) << toString(result.diagnostics);
    EXPECT_EQ(result.program->info.compute.workgroupSize[0], size);
  }
}

TEST(Carrier, IsValidForEachKindOfDescriptorAndForAll) {
  std::vector<PipelineLayout> layouts(2);
  layouts[1].pushConstantBytes = 200;
  for (uint32_t kind = 0; kind < getNames(DescriptorKind()).size(); ++kind) {
    LayoutBinding binding = {kind % 2, kind, DescriptorKind(kind)};
    layouts[1].bindings.push_back(binding);
    layouts.emplace_back().bindings = {binding};
  }
  Folder folder;
  std::string path = folder.getPath() + "/carrier.spv";
  std::string validator = *sys::findProgramByName("spirv-val");
  for (auto [index, layout] : enumerate(layouts)) {
    std::vector<uint32_t> words = makeCarrier(layout, 64, index % 2);
    cantFail(writeFile(path, {reinterpret_cast<const char *>(words.data()),
                              4 * words.size()}));
    EXPECT_EQ(sys::ExecuteAndWait(
                  validator, {validator, "--target-env", "vulkan1.1", path}),
              0)
        << index;
  }
}
