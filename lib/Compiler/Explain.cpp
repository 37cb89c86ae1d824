//===- Explain.cpp - Compile, and keep what a report needs ----------------===//

#include "Compiler/Explain.h"

#include "Advice.h"

#include "Compiler/ModuleTarget.h"
#include "Compiler/NIRRemarks.h"
#include "Compiler/Pipeline.h"
#include "Shader/Kernel.h"
#include "Support/Diagnostics.h"
#include "Support/Remarks.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/AsmState.h"

#include <set>

using namespace mlir;
using namespace ir3::report;

static void keepNir(ModuleOp module, Report &report) {
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    AsmState::LocationMap positions;
    AsmState state(function, OpPrintingFlags().enableDebugInfo(false),
                   &positions);
    std::string text;
    llvm::raw_string_ostream os(text);
    function->print(os, state);

    size_t first = report.nir.size();
    for (StringRef line : llvm::split(text, '\n'))
      report.nir.emplace_back(line, SourceLine());
    // A constant is shared by every line that uses it.
    for (auto [op, position] : positions)
      if (!op->hasTrait<OpTrait::ConstantLike>())
        report.nir[first + position.first - 1].second =
            ir3::getSourceLine(op->getLoc());
  }
}

/// Each message once, at the first of its places.
static std::vector<Remark>
mergeRemarks(const std::map<std::string, std::set<SourceLine>> &places) {
  std::vector<Remark> remarks;
  for (auto [message, lines] : places) {
    if (lines.size() > 1)
      lines.erase(SourceLine());
    remarks.push_back(
        {*lines.begin(), message, {std::next(lines.begin()), lines.end()}});
  }
  llvm::sort(remarks, [](const Remark &a, const Remark &b) {
    return std::tie(a.where, a.message) < std::tie(b.where, b.message);
  });
  return remarks;
}

llvm::Error ir3::describe(const CompiledShader &shader,
                          const TargetOptions &target, Report &report) {
  report.gpu = shader.getGPU();
  report.stage = shader.getStage();
  if (const KernelInfo *kernel = shader.getKernel())
    report.kernel = kernel->name;
  return cantFail(findBackend(target.gpu)).describe(shader, target, report);
}

std::optional<ir3::Explanation> ir3::explain(CompilerInstance &instance,
                                             ModuleOp module, StringRef name,
                                             ArrayRef<ModuleOp> pipeline) {
  if (failed(getModuleTarget(module)))
    return std::nullopt;
  MLIRContext *context = module.getContext();
  std::map<std::string, std::set<SourceLine>> remarks;
  ScopedDiagnosticHandler collector(context, [&](mlir::Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Remark ||
        isLog(diagnostic))
      return failure();
    remarks[diagnostic.str()].insert(getSourceLine(diagnostic.getLocation()));
    return success();
  });
  module->setAttr(remarksAttrName, UnitAttr::get(context));

  Report report{.name = name.str()};
  bool isFresh = !module->hasAttr(lastStepAttrName) &&
                 !module.getOps<func::FuncOp>().empty();
  if (pipeline.size() > 1
          ? failed(instance.link(pipeline))
          : isFresh && failed(instance.run(module, getName(Part::Optimize))))
    return std::nullopt;
  ModuleTarget target = *getModuleTarget(module);
  keepNir(module, report);
  if (isFresh) {
    Advisor advisor(report);
    advisor.readOptimized(module, target.backend->getCosts());
    remarkOnVariables(module);
    remarkOnDivergentLoops(module);
    remarkOnEarlyTests(module);
    if (failed(instance.run(module, getName(Part::Lower))))
      return std::nullopt;
    advisor.readLowered(module);
    remarkOnLoweredNIR(module);
  }

  std::vector<Operation *> origins;
  CompiledPtr compiled;
  if (failed(instance.run(module)) ||
      !(compiled = instance.encode(module, &origins)))
    return std::nullopt;
  for (Operation *op : origins)
    report.origins.push_back(op ? getSourceLine(op->getLoc()) : SourceLine());
  report.remarks = mergeRemarks(remarks);
  if (llvm::Error error = describe(*compiled, target.options, report)) {
    emitError(module.getLoc(), llvm::toString(std::move(error)));
    return std::nullopt;
  }
  return Explanation{std::move(compiled), std::move(report)};
}
