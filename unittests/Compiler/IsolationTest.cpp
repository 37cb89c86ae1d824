//===- IsolationTest.cpp - The caller's thread makes no difference --------===//

#include "Shaders.h"

#include "Compiler/Compiler.h"
#include "Compiler/Instance.h"
#include "ir3-c/Compiler.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/thread.h"
#include "gtest/gtest.h"

#include <cfenv>

using namespace llvm;
using namespace ir3;
using namespace ir3::testing;

using Code = std::vector<uint64_t>;

/// Nests deeply, and has inexact and overflowing constants to fold.
static std::string getDemandingShader() {
  std::string body = R"(
    layout(constant_id = 0) const float large = 3e38;
    layout(binding = 0) buffer D { float d[]; };
    void main() {
      d[2] = d[3] / 3.0 + d[4] / 7.0;
      d[5] = large * large;)";
  for (unsigned i = 0; i < 200; ++i)
    body += formatv("if (d[0] == {0}.0) d[1] = {0}.5; else ", i);
  return fromGLSL("comp", body + "; }");
}

static Code throughCompiler(StringRef spirv) {
  return cantFail(Compiler::create({}))->compile(spirv).program->code;
}

static Code throughInstance(StringRef spirv) {
  auto instance = cantFail(CompilerInstance::create({}));
  return instance->finish(instance->import(spirv).get())->code;
}

static Code throughC(StringRef spirv) {
  IR3Compiler *compiler = ir3CompilerCreate(nullptr);
  IR3Result *result = ir3Compile(compiler, spirv.data(), spirv.size(), nullptr);
  EXPECT_NE(ir3ResultGetJSON(result), nullptr);
  size_t count;
  const uint64_t *words = ir3ResultGetCode(result, IR3_MAIN, &count);
  Code code(words, words + count);
  ir3ResultDestroy(result);
  ir3CompilerDestroy(compiler);
  return code;
}

static constexpr Code (*entries[])(StringRef) = {throughCompiler,
                                                 throughInstance, throughC};

TEST(Isolation, RoundingAndTrapsChangeNothing) {
  std::string spirv = getDemandingShader();
  Code expected = throughCompiler(spirv);
  for (auto compile : entries)
    for (int mode : {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
      std::fesetround(mode);
      feenableexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO);
      Code code = compile(spirv);
      int modeAfter = std::fegetround();
      std::fesetenv(FE_DFL_ENV);
      EXPECT_EQ(code, expected);
      EXPECT_EQ(modeAfter, mode);
    }
}

TEST(Isolation, ASmallStackIsEnough) {
  std::string spirv = getDemandingShader();
  Code expected = throughCompiler(spirv);
  for (auto compile : entries) {
    Code code;
    llvm::thread(std::optional<unsigned>(128 << 10), [&] {
      code = compile(spirv);
    }).join();
    EXPECT_EQ(code, expected);
  }
}
