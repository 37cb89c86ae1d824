//===- HeatMap.cpp - Pages that show how often each instruction ran -------===//

#include "HeatMap.h"

#include "Compiler/Explain.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;

/// A pipeline's name may be anything, and must not lead out of the folder.
std::string HeatMaps::chooseFileName(StringRef pipeline, Stage stage) const {
  std::string stem = pipeline.take_front(100).str();
  std::ranges::replace_if(stem, [](char c) { return !isAlnum(c); }, '_');
  auto fileName = [&] {
    return (stem + "." + getExtension(stage) + ".html").str();
  };
  while (
      is_contained(map_range(pages, std::mem_fn(&Page::fileName)), fileName()))
    stem += '_';
  return fileName();
}

Expected<exec::SimulatorOptions>
HeatMaps::add(const Job &job, StringRef pipeline, ArrayRef<StageInput> inputs) {
  // The rewrites have been counted once.
  CompilerOptions unwatched = job.compiler;
  unwatched.rewriteWatcher = nullptr;
  auto instance = CompilerInstance::create(unwatched);
  if (!instance)
    return instance.takeError();

  std::array<uint64_t *, unsigned(Stage::Compute) + 1> counters = {};
  for (const StageInput &input : inputs) {
    mlir::OwningOpRef<mlir::ModuleOp> module =
        (*instance)->import(input.spirv, input.options);
    std::optional<Explanation> result =
        module ? explain(**instance, *module, input.options.name)
               : std::nullopt;
    if (!result)
      return createStringError(toString((*instance)->takeDiagnostics()));
    report::Report &report = result->report;
    report.sources = report::getEmbeddedSources(input.spirv);
    report.timesExecuted.resize(report.machine.code.size());

    Stage stage = report.stage;
    pages.push_back({chooseFileName(pipeline, stage), std::move(report)});
    counters[unsigned(stage)] = pages.back().report.timesExecuted.data();
  }

  exec::SimulatorOptions options = job.simulator;
  options.onInstruction = [counters](Stage stage, unsigned index) {
    ++counters[unsigned(stage)][index];
  };
  return options;
}

Error HeatMaps::write(StringRef folder) const {
  if (std::error_code error = sys::fs::create_directories(folder))
    return createFileError(folder, error);
  for (const Page &page : pages)
    if (Error error = writeFile((folder + "/" + page.fileName).str(),
                                printHTML(page.report)))
      return error;
  return Error::success();
}
