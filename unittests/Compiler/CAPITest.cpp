//===- CAPITest.cpp -------------------------------------------------------===//

#include "../Support/Folder.h"
#include "Shaders.h"

#include "Compiler/Compiler.h"
#include "Support/Files.h"
#include "ir3-c/Compiler.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace ir3::testing;

using Result = std::unique_ptr<IR3Result, decltype(&ir3ResultDestroy)>;

/// The result outlives its compiler.
static Result compile(StringRef spirv, std::vector<const char *> options,
                      std::vector<const char *> shaderOptions = {}) {
  options.push_back(nullptr);
  shaderOptions.push_back(nullptr);
  IR3Compiler *compiler = ir3CompilerCreate(options.data());
  Result result(
      ir3Compile(compiler, spirv.data(), spirv.size(), shaderOptions.data()),
      ir3ResultDestroy);
  ir3CompilerDestroy(compiler);
  return result;
}

static std::vector<uint64_t> getCode(const Result &result, IR3Variant variant) {
  size_t count;
  const uint64_t *words = ir3ResultGetCode(result.get(), variant, &count);
  return {words, words + count};
}

TEST(CAPI, GivesWhatTheCompilerDoes) {
  std::string spirv = getScaleShader();
  Result result = compile(spirv, {"gpu=a630", "check", "debug=fullnop"},
                          {"spec=0=7.5", "stage=comp", "opt_level=1"});
  ASSERT_EQ(ir3ResultGetStatus(result.get()), IR3_SUCCESS);
  EXPECT_STREQ(ir3ResultGetDiagnostics(result.get()), "");

  ir3::TargetOptions target{.gpu = "a630", .optLevel = 1};
  cantFail(setTargetOption(target, "fullnop"));
  adreno::Program expected =
      *cantFail(ir3::Compiler::create({target}))
           ->compile(spirv, {.specializations = {{0, "7.5"}}})
           .program;
  EXPECT_EQ(getCode(result, IR3_MAIN), expected.code);
  EXPECT_EQ(cantFail(adreno::parseProgram(ir3ResultGetJSON(result.get()))).info,
            expected.info);

  uint32_t value = 0;
  EXPECT_TRUE(ir3ResultGetStat(result.get(), IR3_MAIN, "instrs", &value));
  EXPECT_EQ(value, expected.stats.instrs);
  EXPECT_FALSE(ir3ResultGetStat(result.get(), IR3_MAIN, "wings", &value));
  EXPECT_FALSE(ir3ResultGetStat(result.get(), IR3_BINNING, "instrs", &value));
}

TEST(CAPI, HasTheBinningVariant) {
  Result result = compile(getVertexShader(), {});
  EXPECT_FALSE(getCode(result, IR3_BINNING).empty());
  EXPECT_LT(getCode(result, IR3_BINNING).size(),
            getCode(result, IR3_MAIN).size());
}

TEST(CAPI, LoadsRules) {
  Folder folder;
  std::string path = folder.getPath() + "/mine", option = "rules=" + path;
  std::string spirv = fromGLSL("comp", R"(
    layout(binding = 0) buffer Data { uint x, y; };
    void main() { x = (x | y) - (x & y); })");
  cantFail(ir3::writeFile(path, "isub(ior(a, b), iand(a, b)) => ixor(a, b);"));
  Result result = compile(spirv, {option.c_str()});
  ASSERT_EQ(ir3ResultGetStatus(result.get()), IR3_SUCCESS);
  EXPECT_LT(getCode(result, IR3_MAIN).size(),
            getCode(compile(spirv, {}), IR3_MAIN).size());

  cantFail(ir3::writeFile(path, "isub(a) => a;"));
  result = compile(spirv, {option.c_str()});
  EXPECT_TRUE(
      StringRef(ir3ResultGetDiagnostics(result.get())).contains("mine:1:1: "));
}

TEST(CAPI, ReportsBadOptions) {
  const char *options[] = {"cache_size=big", nullptr};
  IR3Compiler *compiler = ir3CompilerCreate(options);
  EXPECT_STREQ(ir3CompilerGetError(compiler),
               "cache_size must be a number of bytes, not 'big'");
  ir3CompilerDestroy(compiler);

  for (const Result &result :
       {compile("", {"gpu=a999"}), compile("", {}, {"gpu=a999"})}) {
    EXPECT_EQ(ir3ResultGetStatus(result.get()), IR3_ERROR);
    EXPECT_TRUE(
        StringRef(ir3ResultGetDiagnostics(result.get())).contains("a999"));
    EXPECT_EQ(ir3ResultGetJSON(result.get()), nullptr);
    EXPECT_TRUE(getCode(result, IR3_MAIN).empty());
  }
}

TEST(CAPI, TellsUnsupportedFromMalformed) {
  std::string spirv = fromGLSL("comp", R"(
    layout(binding = 0) buffer Data { double x; };
    void main() { x *= x; })");
  EXPECT_EQ(ir3ResultGetStatus(compile(spirv, {}).get()), IR3_UNSUPPORTED);
  EXPECT_EQ(ir3ResultGetStatus(compile("junk", {}).get()), IR3_ERROR);
}

TEST(CAPI, RefusesAnOptionWhereverItIsGiven) {
  for (const Result &result :
       {compile(getScaleShader(), {"gpu=gfx1030", "robust_buffer_access2"}),
        compile(getScaleShader(), {"gpu=gfx1030"}, {"robust_buffer_access2"})})
    EXPECT_EQ(ir3ResultGetStatus(result.get()), IR3_UNSUPPORTED);
}

TEST(CAPI, KnowsGPUsByChipId) {
  EXPECT_STREQ(ir3GetGPUName(0x43051401), "a750");
  // Neither the speed bin nor an a6xx's patch level matters.
  EXPECT_STREQ(ir3GetGPUName(0x00ac43051401), "a750");
  EXPECT_STREQ(ir3GetGPUName(0x06030001), "a630");
  EXPECT_STREQ(ir3GetGPUName(100300), "gfx1030");
  EXPECT_STREQ(ir3GetGPUName(0x7402), "g52");
  EXPECT_EQ(ir3GetGPUName(0x07030003), nullptr);
  EXPECT_STREQ(
      ir3ResultGetGPU(compile(getScaleShader(), {"chip_id=0x06060001"}).get()),
      "a660");
  EXPECT_EQ(ir3ResultGetStatus(compile(getScaleShader(), {"chip_id=1"}).get()),
            IR3_ERROR);
}

namespace {
/// The parameter is the option that names the GPU.
class EveryBackend : public ::testing::TestWithParam<const char *> {};
} // namespace

#if IR3_ENABLE_LLVM
INSTANTIATE_TEST_SUITE_P(CAPI, EveryBackend,
                         ::testing::Values("gpu=a750", "gpu=g52",
                                           "gpu=gfx1030"));
#else
INSTANTIATE_TEST_SUITE_P(CAPI, EveryBackend,
                         ::testing::Values("gpu=a750", "gpu=g52"));
#endif

static std::string getBytes(const Result &result,
                            IR3Variant variant = IR3_MAIN) {
  size_t size;
  const void *bytes = ir3ResultGetBytes(result.get(), variant, &size);
  return StringRef(static_cast<const char *>(bytes), size).str();
}

static std::map<std::string, uint32_t> getStats(const Result &result) {
  std::map<std::string, uint32_t> stats;
  for (size_t i = 0; const char *name = ir3ResultGetStatName(result.get(), i);
       ++i)
    EXPECT_TRUE(ir3ResultGetStat(result.get(), IR3_MAIN, name, &stats[name]))
        << name;
  return stats;
}

static Result load(StringRef bytes) {
  return {ir3ResultLoad(bytes.data(), bytes.size()), ir3ResultDestroy};
}

TEST_P(EveryBackend, StoresAndLoads) {
  Result result = compile(getVertexShader(), {GetParam()});
  ASSERT_FALSE(getBytes(result).empty())
      << ir3ResultGetDiagnostics(result.get());
  EXPECT_GT(getStats(result)["instrs"], 0U);
  size_t size;
  const void *bytes = ir3ResultStore(result.get(), &size);
  std::string stored(static_cast<const char *>(bytes), size);

  for (const Result &copy :
       {load(stored), load(ir3ResultGetJSON(result.get()))}) {
    EXPECT_EQ(getBytes(copy), getBytes(result));
    EXPECT_EQ(getBytes(copy, IR3_BINNING), getBytes(result, IR3_BINNING));
    EXPECT_EQ(getStats(copy), getStats(result));
    EXPECT_STREQ(ir3ResultGetJSON(copy.get()), ir3ResultGetJSON(result.get()));
  }
  for (size_t at = 0; at < stored.size(); at += 1 + at / 8) {
    std::string damaged = stored;
    damaged[at] ^= 1;
    EXPECT_EQ(ir3ResultGetStatus(load(damaged).get()), IR3_ERROR) << at;
    EXPECT_EQ(ir3ResultGetStatus(load(StringRef(stored).take_front(at)).get()),
              IR3_ERROR)
        << at;
  }
}

TEST_P(EveryBackend, LinksAndLogs) {
  std::string vertex = getVertexShader(), fragment = fromGLSL("frag", R"(
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(1); })");
  const char *options[] = {GetParam(), "debug=fs", nullptr};
  IR3Compiler *compiler = ir3CompilerCreate(options);
  std::string log;
  ir3CompilerSetLog(
      compiler,
      [](void *data, const char *text) {
        *static_cast<std::string *>(data) += text;
      },
      &log);

  IR3Stage stages[] = {{fragment.data(), fragment.size()},
                       {vertex.data(), vertex.size()}};
  IR3Result *raw[2];
  ir3CompileLinked(compiler, stages, 2, raw);
  Result first(raw[0], ir3ResultDestroy), second(raw[1], ir3ResultDestroy);
  // The sines go to a varying that nothing reads.
  EXPECT_LT(getStats(second)["instrs"],
            getStats(compile(vertex, {GetParam()}))["instrs"]);
  EXPECT_TRUE(StringRef(log).contains("fragment shader for"));
  EXPECT_FALSE(StringRef(log).contains("vertex shader for"));

  stages[0].size = 7;
  ir3CompileLinked(compiler, stages, 2, raw);
  for (IR3Result *result : raw) {
    EXPECT_EQ(ir3ResultGetStatus(result), IR3_ERROR);
    ir3ResultDestroy(result);
  }
  ir3CompilerDestroy(compiler);
}
