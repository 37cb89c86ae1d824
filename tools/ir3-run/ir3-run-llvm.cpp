//===- ir3-run-llvm.cpp - ir3-run, with LLVM's code generator -------------===//
//
// What `ir3-run --level=llvm` runs. It is a program of its own because loading
// LLVM takes longer than most scripts do.
//
//===----------------------------------------------------------------------===//

#include "Engine.h"

#include "Compiler/Instance.h"
#include "Execution/Host/Host.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;

namespace {
class HostEngine : public Engine {
public:
  explicit HostEngine(const Job &job) : job(job) {}

  ExecutorOrError createExecutor(const exec::amber::Pipeline &pipeline,
                                 unsigned line) override {
    Expected<std::vector<StageInput>> stages = prepareStages(job, pipeline);
    if (!stages)
      return stages.takeError();
    auto importer = CompilerInstance::create(job.compiler);
    if (!importer)
      return importer.takeError();
    auto module =
        (*importer)->import(stages->front().spirv, stages->front().options);
    ExecutorOrError executor =
        module ? exec::createHostExecutor(*module, job.simulator.stepLimit)
               : ExecutorOrError(nullptr);
    if (Error error = reportDiagnostics((*importer)->takeDiagnostics()))
      return joinErrors(std::move(error), executor.takeError());
    return executor;
  }

private:
  const Job &job;
};
} // namespace

int main(int argc, char **argv) {
  return runTool(argc, argv, [](const Job &job) -> EngineOrError {
    return std::make_unique<HostEngine>(job);
  });
}
