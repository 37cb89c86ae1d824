//===- Cases.cpp - Run a case of OpenCL kernels ---------------------------===//
//
// To an engine, each kernel is a script of one compute pipeline. So every level
// runs kernels, and --bisect works on them.
//
//===----------------------------------------------------------------------===//

#include "Cases.h"

#include "Compiler/Instance.h"
#include "Dialect/NIR/IR/Kernel.h"
#include "Support/Unsupported.h"
#include "llvm/ADT/MapVector.h"

using namespace ir3;
using namespace ir3::run;
using namespace llvm;
using exec::kernel::Run;

/// Starts each message of `error` with `place`.
static Error locate(Error error, const Twine &place) {
  return handleErrors(std::move(error), [&](const ErrorInfoBase &each) {
    std::string message = (place + ": " + each.message()).str();
    return each.isA<UnsupportedError>() ? unsupported(message)
                                        : createStringError(message);
  });
}

static Expected<KernelInfo> describe(CompilerInstance &importer,
                                     const ShaderSource &source,
                                     StringRef name) {
  Expected<std::vector<Specialization>> values = readSpecFile(source.fileName);
  if (!values)
    return values.takeError();
  mlir::OwningOpRef<mlir::ModuleOp> module =
      importer.import(source.contents, {.name = source.fileName,
                                        .entry = name.str(),
                                        .specializations = *values});
  if (Error error = reportDiagnostics(importer.takeDiagnostics()))
    return error;
  std::optional<KernelInfo> kernel =
      nir::isKernel(*module) ? nir::readKernelInfo(*module) : std::nullopt;
  if (!kernel)
    return createStringError(source.fileName + ": '" + name +
                             "' is not an OpenCL kernel");
  return *kernel;
}

static Error runKernel(const ShaderSource &source, const KernelInfo &kernel,
                       ArrayRef<const Run *> runs, const Job &settings,
                       Trial trial) {
  exec::amber::Script script;
  exec::amber::Shader &shader = script.shaders.emplace_back(
      exec::amber::Shader{source.fileName, Stage::Compute, source});
  exec::amber::Pipeline &pipeline =
      script.pipelines.emplace_back(exec::amber::Pipeline{
          .name = kernel.name,
          .isCompute = true,
          .shaders = {{.shader = &shader, .entry = kernel.name}}});
  Job job{script,
          settings.frontEnd,
          settings.compiler,
          settings.simulator,
          settings.heatMaps,
          settings.link};
  job.frontEnd.optimizerFlags.clear();
  job.compiler.target.layout = getLayout(kernel);

  return trial(job, [&](Engine &engine) -> Error {
    ExecutorOrError executor = engine.createExecutor(pipeline, 0);
    if (!executor)
      return executor.takeError();
    Error outcome = Error::success();
    for (const Run *run : runs)
      outcome =
          joinErrors(std::move(outcome),
                     locate(launch(*run, kernel, **executor, outs()),
                            source.fileName + ": run '" + run->name + "'"));
    return outcome;
  });
}

/// A case is unsupported only if nothing else went wrong.
static Error conclude(Error outcome) {
  SmallVector<std::string> refusals;
  Error failures =
      handleErrors(std::move(outcome), [&](const UnsupportedError &each) {
        refusals.push_back(each.message());
      });
  if (failures || refusals.empty())
    return failures;
  return unsupported(refusals.front());
}

/// A case's own options come first, so that the command line's win.
static Job applyBuildOptions(const exec::kernel::Case &all, Job job) {
  std::vector<std::string> &flags = job.frontEnd.kernelFlags;
  flags.insert(flags.begin(), all.buildOptions.begin(), all.buildOptions.end());
  for (StringRef flag : all.buildOptions)
    applyKernelFlag(job.compiler.target, flag);
  return job;
}

Error run::runCase(const exec::kernel::Case &all, const Job &given,
                   Trial trial) {
  Job settings = applyBuildOptions(all, given);
  MapVector<StringRef, SmallVector<const Run *>> byKernel;
  for (const Run &run : all.runs)
    byKernel[run.kernel].push_back(&run);
  auto importer =
      CompilerInstance::create({.target = settings.compiler.target,
                                .passPlugins = settings.compiler.passPlugins});
  if (!importer)
    return importer.takeError();

  Error outcome = Error::success();
  auto note = [&](Error error) {
    outcome = joinErrors(std::move(outcome), std::move(error));
  };
  for (const std::string &path : all.modules) {
    Expected<ShaderSource> source = readShaderSource(path);
    if (Error error = source ? compileToSPIRV(*source, settings.frontEnd)
                                   .moveInto(source->contents)
                             : source.takeError()) {
      note(std::move(error));
      continue;
    }
    if (isSPIRV(source->contents))
      source->language = SourceLanguage::SPIRVBinary;
    for (const auto &[name, runs] : byKernel) {
      Expected<KernelInfo> kernel = describe(**importer, *source, name);
      note(kernel ? runKernel(*source, *kernel, runs, settings, trial)
                  : kernel.takeError());
    }
  }
  return conclude(std::move(outcome));
}
