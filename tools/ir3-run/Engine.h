//===- Engine.h - What runs a script's shaders ----------------------------===//

#ifndef IR3_TOOLS_IR3_RUN_ENGINE_H
#define IR3_TOOLS_IR3_RUN_ENGINE_H

#include "Compiler/Compiler.h"
#include "Execution/Amber/Runner.h"
#include "Execution/Simulator/ProgramFile.h"
#include "Execution/Simulator/Simulator.h"

#include <map>

namespace ir3::run {

class HeatMaps;

/// A shader as the compiler takes it.
struct StageInput {
  std::string spirv;
  /// The target is set, with the pipeline's layout.
  ShaderOptions options;
};

/// What the front end has made of each pipeline so far.
using StageCache =
    std::map<const exec::amber::Pipeline *, std::vector<StageInput>>;

/// A script, and what the command line says about running it.
struct Job {
  const exec::amber::Script &script;
  FrontEndOptions frontEnd;
  CompilerOptions compiler;
  exec::SimulatorOptions simulator;
  /// Null unless they are wanted.
  HeatMaps *heatMaps = nullptr;
  /// How machine code is compiled for the stages together.
  LinkOptions link;
  /// If set, the front end runs once for each pipeline.
  StageCache *stages = nullptr;
  /// If set, its programs run in place of those compiled for their stages.
  const exec::ProgramFile *substitutes = nullptr;
};

using ExecutorOrError = llvm::Expected<std::unique_ptr<exec::Executor>>;

class Engine {
public:
  virtual ~Engine() = default;

  /// For the draw or dispatch at `line`. It must not outlive the engine.
  virtual ExecutorOrError createExecutor(const exec::amber::Pipeline &pipeline,
                                         unsigned line) = 0;
  /// Whether the runs of one pipeline can share an executor.
  virtual bool ignoresLine() const { return true; }
};

using EngineOrError = llvm::Expected<std::unique_ptr<Engine>>;

/// Reads programs, which must be for `gpu` if one is given.
llvm::Expected<exec::ProgramFile>
readPrograms(const Job &job, llvm::StringRef path,
             std::optional<llvm::StringRef> gpu);
/// Simulates the programs that it reads.
EngineOrError createReadyMadeEngine(const Job &job, llvm::StringRef path,
                                    std::optional<llvm::StringRef> gpu);
/// Compiles the shaders and simulates their machine code.
EngineOrError createMachineCodeEngine(const Job &job);
/// Runs everything on the installed Vulkan driver. A process opens it once.
EngineOrError createVulkanEngine(const Job &job);
/// The size of that driver's subgroups, where a script requires none.
llvm::Expected<unsigned> getVulkanSubgroupSize();

using EngineFactory = EngineOrError (*)(const Job &);

/// The whole program. Without the factory, `--level=llvm` starts ir3-run-llvm.
int runTool(int argc, char **argv, EngineFactory createHostEngine = nullptr);

/// Runs the whole script, making each pipeline's executor when it is first
/// needed.
llvm::Error runScript(exec::amber::Runner &runner, Engine &engine);

/// The values in the `.spec` file of a shader that has a file of its own.
llvm::Expected<std::vector<Specialization>>
readSpecFile(const Job &job, const exec::amber::Shader &shader);

/// Runs the front end on each shader of `pipeline`.
llvm::Expected<std::vector<StageInput>>
prepareStages(const Job &job, const exec::amber::Pipeline &pipeline);

/// Sets what the module says of tessellation, or of the primitives that it
/// emits if `info` is for a geometry shader.
void readExecutionModes(llvm::StringRef spirv, adreno::ProgramInfo &info);

/// Prints the warnings and returns the errors, if there are any. A refusal is
/// an `UnsupportedError`.
llvm::Error reportDiagnostics(llvm::ArrayRef<Diagnostic> diagnostics);

} // namespace ir3::run

#endif // IR3_TOOLS_IR3_RUN_ENGINE_H
