//===- LimitWorkgroups.cpp - Record how large a dispatch can be -----------===//
//
// Most of a compute shader's integers follow from the id of its workgroup. With
// a bound on that, nir::Ranges can tell that they are small and not negative.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"

namespace nir {
#define GEN_PASS_DEF_LIMITWORKGROUPSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

namespace {
struct LimitWorkgroupsPass
    : nir::impl::LimitWorkgroupsPassBase<LimitWorkgroupsPass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (count && getShaderInfo(module).stage == Stage::Compute)
      module->setDiscardableAttr(
          "nir.max_workgroups",
          mlir::Builder(&getContext()).getI64IntegerAttr(count));
  }
};
} // namespace
