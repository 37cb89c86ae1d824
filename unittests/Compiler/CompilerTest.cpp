//===- CompilerTest.cpp ---------------------------------------------------===//

#include "Shaders.h"

#include "Compiler/Compiler.h"

#include "gtest/gtest.h"

#include <malloc.h>
#include <thread>

using namespace llvm;
using namespace ir3;
using namespace ir3::testing;

/// Each number gives a different program.
static ShaderOptions vary(unsigned number) {
  return {.name = "shader-" + std::to_string(number),
          .specializations = {{0, std::to_string(number) + ".25"}},
          .debugInfo = true};
}

static std::vector<uint64_t> getCode(const CompileResult &result) {
  EXPECT_TRUE(result.program) << toString(result.diagnostics);
  return result.program ? result.program->code : std::vector<uint64_t>();
}

TEST(Compiler, AFailureLeavesNoTrace) {
  std::unique_ptr<Compiler> compiler = cantFail(Compiler::create({}));
  std::string spirv = getScaleShader();
  std::vector<uint64_t> expected = getCode(compiler->compile(spirv));

  CompileResult failure = compiler->compile(spirv.substr(0, 99), {"cut.spv"});
  EXPECT_FALSE(failure.program);
  EXPECT_FALSE(failure.isUnsupported());
  ASSERT_EQ(failure.diagnostics.size(), 1u);
  EXPECT_EQ(failure.diagnostics[0].file, "cut.spv");

  CompileResult after = compiler->compile(spirv);
  EXPECT_TRUE(after.diagnostics.empty());
  EXPECT_EQ(getCode(after), expected);
}

TEST(Compiler, OneCompilerServesManyTargets) {
  std::unique_ptr<Compiler> shared = cantFail(Compiler::create({}));
  std::string spirv = getScaleShader();
  for (const adreno::GPU &gpu : adreno::allGPUs())
    for (int level : {0, 2}) {
      TargetOptions target{.gpu = gpu.name.str(), .optLevel = level};
      if (!gpu.hasCompute) {
        EXPECT_TRUE(shared->compile(spirv, {.target = target}).isUnsupported());
        continue;
      }
      EXPECT_EQ(getCode(shared->compile(spirv, {.target = target})),
                getCode(cantFail(Compiler::create({target}))->compile(spirv)))
          << target.gpu << " -O" << level;
    }
}

TEST(Compiler, ThreadsGetTheSamePrograms) {
  std::unique_ptr<Compiler> compiler = cantFail(Compiler::create({}));
  std::string spirv = getScaleShader();
  auto compileAll = [&](std::vector<std::vector<uint64_t>> &programs) {
    for (unsigned i = 0; i < 50; ++i)
      programs.push_back(getCode(compiler->compile(spirv, vary(i))));
  };
  std::vector<std::vector<uint64_t>> expected, results[4];
  compileAll(expected);
  std::vector<std::thread> threads;
  for (auto &programs : results)
    threads.emplace_back(compileAll, std::ref(programs));
  for (auto [thread, programs] : zip_equal(threads, results)) {
    thread.join();
    EXPECT_EQ(programs, expected);
  }
}

TEST(Compiler, MemoryStaysBounded) {
  std::unique_ptr<Compiler> compiler = cantFail(Compiler::create({}));
  std::string spirv = getScaleShader();
  auto getBytesInUse = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  size_t before = getBytesInUse();
  // The context keeps each name, which would add up to 100 MB.
  for (unsigned i = 0; i < 1000; ++i) {
    ShaderOptions shader = vary(i);
    shader.name.resize(100'000, '.');
    ASSERT_TRUE(compiler->compile(spirv, shader).program);
    ASSERT_LT(getBytesInUse(), before + 25'000'000) << "after " << i;
  }
}
