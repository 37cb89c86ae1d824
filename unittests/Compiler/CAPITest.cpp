//===- CAPITest.cpp -------------------------------------------------------===//

#include "Shaders.h"

#include "Compiler/Compiler.h"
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

  ir3::TargetOptions target{.gpu = "a630", .optLevel = 1, .fullNop = true};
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
