//===- BackendTest.cpp ----------------------------------------------------===//

#include "Shaders.h"

#include "Compiler/Backend.h"
#include "Compiler/Compiler.h"
#include "Compiler/PipelineBuilder.h"

#include "mlir/IR/BuiltinOps.h"
#include "gtest/gtest.h"

#include <set>

using namespace llvm;
using namespace ir3;
using namespace ir3::testing;

namespace {
/// Has a pipeline, and nothing else.
struct StepsOnly : Backend {
  explicit StepsOnly(bool namesItsRun) : namesItsRun(namesItsRun) {}

  ArrayRef<StringRef> getGPUs() const override { return {}; }
  Expected<TargetFeatures> getFeatures(const TargetOptions &) const override {
    return TargetFeatures();
  }
  nir::Costs getCosts() const override { return {.modifier = 1, .load = 9}; }
  void addProtocolSteps(PipelineBuilder &steps) const override {
    steps.require("nir-optimize");
    if (namesItsRun)
      steps.again(7, "early");
  }
  void addSteps(PipelineBuilder &) const override {}
  CompiledPtr emit(mlir::ModuleOp, const TargetOptions &,
                   std::vector<mlir::Operation *> *) const override {
    return nullptr;
  }
  Expected<CompiledPtr> load(const json::Value &) const override {
    return nullptr;
  }
  ArrayRef<Column> getColumns() const override { return {}; }

  bool namesItsRun;
};
} // namespace

TEST(Backend, GivesItsCostsToTheSharedSteps) {
  std::vector<Step> steps = cantFail(getPipeline({}, StepsOnly(true)));
  EXPECT_EQ(steps[cantFail(findStep(steps, "nir-unroll"))].pass,
            "nir-unroll{max-part-size=80 costs=modifier:1,load:9}");
  EXPECT_TRUE(StringRef(steps[cantFail(findStep(steps, "nir-unroll#2"))].pass)
                  .ends_with("=2048 costs=modifier:1,load:9}"));
}

TEST(Backend, ANewStepRenamesNoOther) {
  std::vector<Step> steps = cantFail(getPipeline({}, StepsOnly(true)));
  EXPECT_LT(cantFail(findStep(steps, "nir-optimize.early")),
            cantFail(findStep(steps, "nir-scalarize")));
  EXPECT_GT(cantFail(findStep(steps, "nir-optimize")),
            cantFail(findStep(steps, "nir-scalarize")));
  EXPECT_TRUE(StringRef(toString(getPipeline({}, StepsOnly(false)).takeError()))
                  .contains("two steps named 'nir-optimize'"));
}

TEST(Backend, EachGPUHasOne) {
  std::set<StringRef> seen;
  for (const Backend *backend : getBackends())
    for (StringRef gpu : backend->getGPUs()) {
      EXPECT_TRUE(seen.insert(gpu).second) << gpu.str();
      EXPECT_EQ(cantFail(getFeatures({.gpu = gpu.str()})).name, gpu);
    }
  EXPECT_TRUE(seen.contains("a750") && seen.contains("gfx1030"));
}

TEST(Backend, ARefusalIsAKindOfDiagnostic) {
  std::unique_ptr<Compiler> compiler = cantFail(Compiler::create({}));
  std::string doubles = fromGLSL("comp", R"(
    layout(binding = 0) buffer Data { double x; };
    void main() { x *= x; })");
  EXPECT_TRUE(compiler->compile(doubles).diagnostics.at(0).isRefusal);
  EXPECT_FALSE(
      Diagnostic{.message = "unsupported by the text alone"}.isUnsupported());
}
