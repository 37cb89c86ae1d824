//===- Explain.cpp - Compile, and keep what a report needs ----------------===//

#include "Target/IR3/Explain.h"

#include "Compiler/NIRRemarks.h"
#include "Compiler/Pipeline.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Support/Diagnostics.h"
#include "Support/Remarks.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/AsmState.h"

#include <set>

using namespace mlir;
using namespace ir3::report;

static SourceLine getSourceLine(Location location) {
  auto place = location->findInstanceOf<FileLineColRange>();
  if (!place || !place.getStartLine())
    return {};
  return {place.getFilename().str(), place.getStartLine()};
}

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
    for (auto [op, position] : positions)
      report.nir[first + position.first - 1].second =
          getSourceLine(op->getLoc());
  }
}

std::optional<Report> ir3::explain(CompilerInstance &instance,
                                   ModuleOp module) {
  if (failed(getTarget(module)))
    return std::nullopt;
  MLIRContext *context = module.getContext();
  // Unrolling and the binning variant repeat remarks.
  std::set<Remark> remarks;
  ScopedDiagnosticHandler collector(context, [&](mlir::Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Remark ||
        isLog(diagnostic))
      return failure();
    remarks.insert({getSourceLine(diagnostic.getLocation()), diagnostic.str()});
    return success();
  });
  module->setAttr(remarksAttrName, UnitAttr::get(context));

  Report report;
  bool isFresh = !module->hasAttr(lastStepAttrName) &&
                 !module.getOps<func::FuncOp>().empty();
  if (isFresh && failed(instance.run(module, getName(Part::Optimize))))
    return std::nullopt;
  keepNir(module, report);
  if (isFresh) {
    remarkOnVariables(module);
    remarkOnFusedMultiplyAdds(module);
    if (failed(instance.run(module, getName(Part::Lower))))
      return std::nullopt;
    remarkOnLoweredNIR(module, getTarget(module)->gpu.hasIsamSsbo);
  }

  std::vector<Operation *> origins;
  std::optional<adreno::Program> program;
  if (failed(instance.run(module)) ||
      !(program = instance.emit(module, &origins)))
    return std::nullopt;
  report.program = std::move(*program);
  report.gpu = getTarget(module)->gpu;
  if (llvm::Error error =
          analyze(report.program, report.gpu).moveInto(report.analysis)) {
    emitError(module.getLoc(), llvm::toString(std::move(error)));
    return std::nullopt;
  }
  for (Operation *op : origins)
    report.origins.push_back(op ? getSourceLine(op->getLoc()) : SourceLine());
  report.origins.resize(report.program.code.size());
  report.remarks.assign(remarks.begin(), remarks.end());
  return report;
}
