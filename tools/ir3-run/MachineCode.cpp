//===- MachineCode.cpp - Compiles shaders and simulates the result --------===//

#include "Engine.h"
#include "HeatMap.h"

#include "Compiler/Compiler.h"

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
  Error compile(ArrayRef<StageInput> inputs,
                MutableArrayRef<Program> programs) const;
  bool constsFit(ArrayRef<Program> programs) const;

  const Job &job;
  std::unique_ptr<Compiler> compiler;
};

} // namespace

Error MachineCodeEngine::compile(ArrayRef<StageInput> inputs,
                                 MutableArrayRef<Program> programs) const {
  std::vector<PipelineStage> stages;
  std::vector<CompileResult> results;
  for (const auto &[spirv, options] : inputs) {
    if (job.links)
      stages.push_back({spirv, options});
    else
      results.push_back(compiler->compile(spirv, options));
  }
  if (job.links)
    results = compiler->compileLinked(stages);
  for (auto [result, program] : zip_equal(results, programs)) {
    if (Error error = reportDiagnostics(result.diagnostics))
      return error;
    program = std::move(*result.program);
  }
  return Error::success();
}

/// The stages of a graphics pipeline share one const file.
bool MachineCodeEngine::constsFit(ArrayRef<Program> programs) const {
  adreno::GPU gpu = cantFail(lookupGPU(job.compiler.target));
  unsigned geometry = 0, all = 0;
  for (const Program &program : programs) {
    all += program.info.consts.constlen;
    if (program.info.stage < adreno::Stage::Fragment)
      geometry += program.info.consts.constlen;
  }
  return programs.size() == 1 ||
         (geometry + gpu.geomSharedConstsSize <= gpu.maxConstGeom &&
          all + gpu.sharedConstsSize <= gpu.maxConstPipeline);
}

ExecutorOrError
MachineCodeEngine::createExecutor(const exec::amber::Pipeline &pipeline,
                                  unsigned line) {
  Expected<std::vector<StageInput>> inputs = prepareStages(job, pipeline);
  if (!inputs)
    return inputs.takeError();
  std::vector<Program> programs(inputs->size());
  if (Error error = compile(*inputs, programs))
    return error;

  // As a driver would, shrink the greediest stage until all fit.
  for (size_t tries = 0; tries < programs.size() && !constsFit(programs);
       ++tries) {
    auto greediest = max_element(programs, [](auto &a, auto &b) {
      return a.info.consts.constlen < b.info.consts.constlen;
    });
    StageInput &input = (*inputs)[greediest - programs.begin()];
    input.options.target->safeConstlen = true;
    if (Error error = compile(*inputs, programs))
      return error;
  }
  Expected<exec::SimulatorOptions> options =
      job.heatMaps ? job.heatMaps->add(job, pipeline.name, *inputs)
                   : Expected<exec::SimulatorOptions>(job.simulator);
  if (!options)
    return options.takeError();
  options->storage16Bit = job.compiler.target.storage16Bit;
  return exec::createSimulator(programs, *options);
}

EngineOrError run::createMachineCodeEngine(const Job &job) {
  Expected<std::unique_ptr<Compiler>> compiler = Compiler::create(job.compiler);
  if (!compiler)
    return compiler.takeError();
  return std::make_unique<MachineCodeEngine>(job, std::move(*compiler));
}
