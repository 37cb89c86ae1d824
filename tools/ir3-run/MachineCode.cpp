//===- MachineCode.cpp - Compiles shaders and simulates the result --------===//

#include "Engine.h"
#include "HeatMap.h"

#include "Compiler/Compiler.h"
#include "Dialect/IR3/Target/Options.h"
#include "Execution/Simulator/Bifrost.h"
#include "ISA/Bifrost/GPU.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using adreno::Program;

namespace {

class MachineCodeEngine : public Engine {
public:
  MachineCodeEngine(const Job &job, std::unique_ptr<Compiler> compiler)
      : job(job), compiler(std::move(compiler)) {}

  ExecutorOrError createExecutor(const exec::amber::Pipeline &pipeline,
                                 unsigned line) override;

private:
  const Job &job;
  std::unique_ptr<Compiler> compiler;
};

} // namespace

template <typename Program>
static Error substitute(std::vector<Program> &programs,
                        ArrayRef<Program> others) {
  for (const Program &other : others) {
    auto place = find_if(programs, [&](const Program &program) {
      return program.info.stage == other.info.stage;
    });
    if (place == programs.end())
      return createStringError("the pipeline has no " +
                               getName(other.info.stage) +
                               " shader to replace");
    *place = other;
  }
  return Error::success();
}

static ExecutorOrError simulateBifrost(const Job &job,
                                       ArrayRef<CompileResult> results,
                                       const exec::SimulatorOptions &options) {
  std::vector<bifrost::Program> programs;
  for (const CompileResult &result : results) {
    if (Error error = bifrost::readProgram(result.compiled->toJSON())
                          .moveInto(programs.emplace_back()))
      return error;
  }
  if (job.substitutes)
    if (Error error =
            substitute(programs, job.substitutes->getBifrostPrograms()))
      return error;
  return exec::createSimulator(programs, options);
}

ExecutorOrError
MachineCodeEngine::createExecutor(const exec::amber::Pipeline &pipeline,
                                  unsigned line) {
  Expected<std::vector<StageInput>> inputs = prepareStages(job, pipeline);
  if (!inputs)
    return inputs.takeError();
  std::vector<PipelineStage> stages;
  for (const auto &[spirv, options] : *inputs)
    stages.push_back({spirv, options});
  LinkOptions link = job.link;
  // The script reads the varyings itself, by their declared locations.
  link.optimizesVaryings &= !pipeline.vertices;
  std::vector<CompileResult> results = compiler->compileLinked(stages, link);
  for (auto [input, result] : zip_equal(*inputs, results)) {
    if (Error error = reportDiagnostics(result.diagnostics))
      return error;
    // A heat map compiles each stage again, to the same code.
    if (result.linkedTarget)
      input.options.target = result.linkedTarget;
  }
  Expected<exec::SimulatorOptions> options =
      job.heatMaps ? job.heatMaps->add(job, pipeline.name, *inputs)
                   : Expected<exec::SimulatorOptions>(job.simulator);
  if (!options)
    return options.takeError();
  if (bifrost::findGPU(job.compiler.target.gpu))
    return simulateBifrost(job, results, *options);

  std::vector<Program> programs;
  programs.reserve(results.size());
  for (CompileResult &result : results)
    programs.push_back(std::move(*result.program));
  if (job.substitutes)
    if (Error error = substitute(programs, job.substitutes->getPrograms()))
      return error;
  options->storage16Bit = AdrenoOptions(job.compiler.target).storage16Bit;
  return exec::createSimulator(programs, *options);
}

EngineOrError run::createMachineCodeEngine(const Job &job) {
  StringRef gpu = job.compiler.target.gpu;
  if (!bifrost::findGPU(gpu) && errorToBool(adreno::lookupGPU(gpu).takeError()))
    return unsupported("there is no simulator for " + gpu +
                       "; --level=nir interprets its nir");
  Expected<std::unique_ptr<Compiler>> compiler = Compiler::create(job.compiler);
  if (!compiler)
    return compiler.takeError();
  return std::make_unique<MachineCodeEngine>(job, std::move(*compiler));
}
