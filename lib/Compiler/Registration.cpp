//===- Registration.cpp - Make the dialects and passes known --------------===//
//
// A new dialect or family of passes takes one line here, and its library one
// line in CMakeLists.txt.
//
//===----------------------------------------------------------------------===//

#include "Compiler/Registration.h"

#include "Compiler/Passes.h"
#include "Conversion/NIRToIR3/Lowering/Passes.h"
#include "Conversion/NIRToIR3/Passes.h"
#include "Dialect/IR3/Legalize/Passes.h"
#include "Dialect/IR3/Prepare/Passes.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Scheduling/Passes.h"
#include "Dialect/IR3/Transforms/Passes.h"
#include "Dialect/IR3/Uniform/Passes.h"
#include "Dialect/NIR/IR/Dialect.h"
#include "Dialect/NIR/Lowering/Passes.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <mutex>

void ir3::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<mlir::func::FuncDialect, IR3Dialect, nir::NirDialect>();
}

void ir3::registerPasses() {
  static std::once_flag once;
  std::call_once(once, [] {
    registerCompilerPasses();
    registerNamedPipelines();

    // On nir, for any GPU.
    nir::registerLoweringPasses();
    nir::registerTransformsPasses();

    // From nir to ir3.
    ir3::registerTargetLoweringPasses();
    registerNIRToIR3Passes();

    // On ir3.
    registerIR3TransformsPasses();
    registerIR3UniformPasses();
    registerIR3PreparePasses();
    registerIR3RegAllocPasses();
    registerIR3SchedulingPasses();
    registerIR3LegalizePasses();
  });
}
