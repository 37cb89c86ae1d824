//===- Engine.cpp - What runs a script's shaders --------------------------===//

#include "Engine.h"

#include "Execution/Simulator/Bifrost.h"
#include "Execution/Simulator/ProgramFile.h"
#include "ISA/Bifrost/Check.h"
#include "ISA/Check.h"
#include "Support/Files.h"

#include <map>

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using exec::amber::Pipeline;

Error run::runScript(exec::amber::Runner &runner, Engine &engine) {
  std::map<std::pair<const Pipeline *, unsigned>,
           std::unique_ptr<exec::Executor>>
      executors;
  return runner.run([&](const Pipeline &pipeline,
                        unsigned line) -> Expected<exec::Executor &> {
    auto &executor = executors[{&pipeline, engine.ignoresLine() ? 0 : line}];
    if (!executor)
      if (Error error =
              engine.createExecutor(pipeline, line).moveInto(executor))
        return error;
    return *executor;
  });
}

template <typename Program>
static std::vector<Program> pick(ArrayRef<Program> programs,
                                 ArrayRef<unsigned> indices) {
  std::vector<Program> picked;
  for (unsigned index : indices)
    picked.push_back(programs[index]);
  return picked;
}

static Error check(const adreno::Program &program) {
  return checkProgram(program, cantFail(adreno::lookupGPU(program.gpu)));
}

static Error check(const bifrost::Program &program) {
  bifrost::GPU gpu = *bifrost::findGPU(program.gpu);
  if (!program.features.empty())
    cantFail(applyFeatures(gpu, program.features));
  return checkProgram(program, gpu);
}

template <typename Program>
static Error admit(ArrayRef<Program> programs, const Job &job,
                   std::optional<StringRef> gpu) {
  for (const Program &program : programs)
    if (gpu && program.gpu != *gpu)
      return createStringError("a program is for " + program.gpu + ", not " +
                               *gpu);
  if (job.compiler.check)
    for (const Program &program : programs)
      if (Error error = check(program))
        return createStringError(getName(program.info.stage) +
                                 " shader: " + toString(std::move(error)));
  return Error::success();
}

namespace {

class ReadyMadeEngine : public Engine {
public:
  ReadyMadeEngine(const Job &job, exec::ProgramFile file)
      : job(job), file(std::move(file)) {}

  ExecutorOrError createExecutor(const Pipeline &pipeline,
                                 unsigned line) override {
    Expected<std::vector<unsigned>> indices = file.select(pipeline.name, line);
    if (!indices)
      return indices.takeError();
    if (!file.getBifrostPrograms().empty())
      return exec::createSimulator(pick(file.getBifrostPrograms(), *indices),
                                   job.simulator);
    std::vector<adreno::Program> programs = pick(file.getPrograms(), *indices);
    for (adreno::Program &program : programs)
      if (Error error = completeState(pipeline, program.info))
        return error;
    return exec::createSimulator(programs, job.simulator);
  }
  bool ignoresLine() const override { return false; }

private:
  /// Another compiler's record may leave out what only fixed functions use.
  Error completeState(const Pipeline &pipeline,
                      adreno::ProgramInfo &info) const {
    using adreno::Stage;
    if (!is_contained({Stage::TessControl, Stage::TessEval, Stage::Geometry},
                      info.stage))
      return Error::success();
    for (const exec::amber::AttachedShader &attached : pipeline.shaders) {
      if (attached.stage != info.stage)
        continue;
      Expected<std::string> spirv = compileToSPIRV(attached, job.frontEnd);
      if (!spirv)
        return spirv.takeError();
      readExecutionModes(*spirv, info);
    }
    return Error::success();
  }

  const Job &job;
  exec::ProgramFile file;
};

} // namespace

Expected<exec::ProgramFile> run::readPrograms(const Job &job, StringRef path,
                                              std::optional<StringRef> gpu) {
  Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  Expected<exec::ProgramFile> file =
      exec::ProgramFile::parse(*text, getDisplayName(path));
  if (!file)
    return file.takeError();
  if (Error error = joinErrors(admit(file->getPrograms(), job, gpu),
                               admit(file->getBifrostPrograms(), job, gpu)))
    return createStringError(getDisplayName(path) + ": " +
                             toString(std::move(error)));
  return file;
}

EngineOrError run::createReadyMadeEngine(const Job &job, StringRef path,
                                         std::optional<StringRef> gpu) {
  Expected<exec::ProgramFile> file = readPrograms(job, path, gpu);
  if (!file)
    return file.takeError();
  return std::make_unique<ReadyMadeEngine>(job, std::move(*file));
}
