//===- Translate.cpp - The modes that run the compiler --------------------===//

#include "Modes.h"

#include "Compiler/Compiler.h"
#include "Compiler/Explain.h"
#include "Compiler/ModuleTarget.h"
#include "Compiler/Pipeline.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/FrontEnd.h"
#include "Support/MLIRSource.h"

#include "mlir/Support/ToolUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::translate;

using OwnedModule = mlir::OwningOpRef<mlir::ModuleOp>;

namespace {
struct Input {
  std::string spirv;
  ShaderOptions options;
};
} // namespace

/// The job's own shader, and then those that it is linked with.
static Expected<std::vector<Input>> readInputs(const Job &job) {
  std::vector<Input> inputs;
  bool hasMacros = false;
  auto read = [&](StringRef path, ShaderOptions shader) -> Error {
    Expected<ShaderSource> source =
        inputs.empty() && !job.text.empty()
            ? ShaderSource{SourceLanguage::MLIR, "", job.text, shader.name}
            : readShaderSource(path,
                               shader.stage ? getExtension(*shader.stage) : "");
    if (!source)
      return source.takeError();
    hasMacros |= is_contained(
        {SourceLanguage::GLSL, SourceLanguage::HLSL, SourceLanguage::OpenCL},
        source->language);
    if (Error error = readSpecFile(path).moveInto(shader.specializations))
      return error;
    append_range(shader.specializations, job.specializations);
    inputs.push_back({.options = std::move(shader)});
    return compileToSPIRV(*source,
                          {.targetEnv = job.targetEnv,
                           .lineInfo = true,
                           .entry = inputs.back().options.entry,
                           .preprocessorFlags = job.preprocessorFlags,
                           .cacheDirectory = job.options.cacheDirectory,
                           .cacheMaxBytes = job.options.cacheMaxBytes,
                           .kernelFlags = job.flags.getKernelFlags()})
        .moveInto(inputs.back().spirv);
  };
  if (Error error = read(job.input, job.shader))
    return error;
  for (const std::string &path : job.linked)
    if (Error error = read(path, {.name = path}))
      return error;
  if (!hasMacros && any_of(job.preprocessorFlags, [](StringRef flag) {
        return flag.starts_with("-D");
      }))
    return createStringError("-D does not apply to SPIR-V");
  return inputs;
}

static std::string formatReport(const Job &job, const CompiledShader &shader,
                                const report::Report &report) {
  if (job.format == Format::Assembly)
    return printWithSource(report);
  if (job.format == Format::Report)
    return printText(report);
  if (job.format == Format::HTML)
    return printHTML(report);
  json::Value json = shader.addKernelTo(shader.toJSON());
  (*json.getAsObject())["report"] = toJSON(report);
  return formatv("{0:2}\n", json);
}

static Output formatShader(const Job &job, const CompiledShader &whole,
                           const TargetOptions &target) {
  const CompiledShader *shader = job.binning ? whole.getBinning() : &whole;
  if (!shader)
    return createStringError(job.shader.name + " has no binning variant");
  if (job.format == Format::Assembly)
    return shader->getListing(job.shader.name);
  if (job.format == Format::Binary)
    return shader->getBytes().str();
  if (job.format == Format::LLVM)
    return shader->getLLVMIR();
  report::Report report{.name = job.shader.name};
  if (Error error = describe(*shader, target, report))
    return error;
  return formatReport(job, *shader, report);
}

static std::string print(mlir::ModuleOp module) {
  std::string text;
  raw_string_ostream(text) << module << "\n";
  return text;
}

/// Takes `module`, which may have come from `spirv` and be a stage of
/// `pipeline`, as far as the job asks.
static Output finish(const Job &job, CompilerInstance &instance,
                     mlir::ModuleOp module, StringRef spirv = "",
                     ArrayRef<mlir::ModuleOp> pipeline = {}) {
  if (!module)
    return make_error<ReportedError>();
  if (!job.stopAfter.empty()) {
    if (succeeded(instance.run(module, job.stopAfter)))
      return print(module);
  } else if (!job.needsOrigins()) {
    if (failed(instance.run(module)))
      return make_error<ReportedError>();
    if (job.format == Format::MLIR)
      return print(module);
    if (CompiledPtr shader = instance.encode(module))
      return formatShader(job, *shader, getModuleTarget(module)->options);
  } else if (std::optional<Explanation> result =
                 explain(instance, module, job.shader.name, pipeline)) {
    result->report.sources = report::getEmbeddedSources(spirv);
    return formatReport(job, *result->compiled, result->report);
  }
  return make_error<ReportedError>();
}

/// Runs `action` on a new instance, and prints the diagnostics that it leaves.
static Output withInstance(const Job &job,
                           function_ref<Output(CompilerInstance &)> action) {
  auto instance = CompilerInstance::create(job.options);
  if (!instance)
    return instance.takeError();
  Output output = action(**instance);
  errs() << toString((*instance)->takeDiagnostics());
  return output;
}

static Output compileStepwise(const Job &job, ArrayRef<Input> inputs) {
  return withInstance(job, [&](CompilerInstance &instance) -> Output {
    SmallVector<OwnedModule> owners;
    SmallVector<mlir::ModuleOp> modules;
    for (const auto &[spirv, options] : inputs)
      if (!modules.emplace_back(
              *owners.emplace_back(instance.import(spirv, options))))
        return make_error<ReportedError>();
    return finish(job, instance, modules[0], inputs[0].spirv, modules);
  });
}

Output translate::compileShader(const Job &job) {
  Expected<std::vector<Input>> inputs = readInputs(job);
  if (!inputs)
    return inputs.takeError();
  const Input &own = inputs->front();
  bool mayOverride = !job.options.overrideDirectory.empty();
  if (!job.stopAfter.empty() || job.format == Format::MLIR ||
      (job.needsOrigins() && !mayOverride && job.linked.empty()))
    return compileStepwise(job, own);

  CompilerOptions options = job.options;
  // Only a compile finds the targets with which the stages fit together.
  if (job.needsOrigins() && !job.linked.empty())
    options.cacheDirectory.clear();
  Expected<std::unique_ptr<Compiler>> compiler = Compiler::create(options);
  if (!compiler)
    return compiler.takeError();
  std::vector<PipelineStage> stages;
  for (const Input &input : *inputs)
    stages.push_back({input.spirv, input.options});
  std::vector<CompileResult> results = (*compiler)->compileLinked(stages);
  const CompileResult &result = results.front();
  // Code from a file has no source lines, but the rest of a report holds.
  if (job.needsOrigins() && result.compiled && !result.isOverridden) {
    for (auto [input, each] : zip_equal(*inputs, results))
      input.options.target = each.linkedTarget;
    return compileStepwise(job, *inputs);
  }
  errs() << toString(result.diagnostics);
  if (!result.compiled)
    return make_error<ReportedError>();
  if (job.withSource)
    return createStringError("--source does not apply to overridden code");

  Output output = formatShader(job, *result.compiled, job.options.target);
  if (output && job.format == Format::Assembly && mayOverride)
    *output +=
        "; override with " +
        getOverrideName(own.spirv, own.options, *result.compiled, stages) +
        (job.binning ? ".binning.asm\n" : ".asm\n");
  return output;
}

Output translate::importShader(const Job &job) {
  Expected<std::vector<Input>> inputs = readInputs(job);
  if (!inputs)
    return inputs.takeError();
  const Input &input = inputs->front();
  return withInstance(job, [&](CompilerInstance &instance) -> Output {
    if (OwnedModule module = instance.import(input.spirv, input.options))
      return print(*module);
    return make_error<ReportedError>();
  });
}

/// An option that differs in `wanted`, and that selection has already acted on.
static StringRef findLateChange(const ModuleTarget &named,
                                const TargetOptions &wanted) {
  if (wanted.layout != named.options.layout)
    return "layout";
  for (const OptionInfo &option : concat<const OptionInfo>(
           getSharedOptions(), named.backend->getOptions()))
    if (option.kind < OptionInfo::Kind::Debug && option.name != "opt_level" &&
        wanted.get(option.name, option.initial) !=
            named.options.get(option.name, option.initial))
      return option.name;
  return {};
}

/// Applies the command line to the target that `module` names.
static LogicalResult retarget(const Job &job, mlir::ModuleOp module) {
  FailureOr<ModuleTarget> named = getModuleTarget(module);
  if (failed(named))
    return failure();
  Expected<CompilerOptions> options = job.flags.getOptions(named->options);
  if (!options)
    return emitFailure(module.getLoc(), options.takeError());
  if (module->hasAttr(lastStepAttrName) &&
      cantFail(getFeatures(options->target)) != named->features)
    return mlir::emitError(module.getLoc())
           << "the module is partly compiled for " << named->options.gpu
           << ", so its GPU and features cannot change";
  if (!named->backend->getPhase(module).empty())
    if (StringRef late = findLateChange(*named, options->target); !late.empty())
      return mlir::emitError(module.getLoc())
             << "the module's instructions are selected, so its " << late
             << " cannot change";
  setTarget(module, options->target);
  return success();
}

static Output compileText(const Job &job, CompilerInstance &instance,
                          StringRef text) {
  OwnedModule module = instance.parse(text, job.shader.name);
  if (!module || failed(retarget(job, *module)))
    return make_error<ReportedError>();
  return finish(job, instance, *module);
}

/// Succeeds if the diagnostics are those that comments in `text` expect.
static Output compileAndVerifyText(const Job &job, CompilerInstance &instance,
                                   StringRef text) {
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text, job.shader.name),
                             SMLoc());
  mlir::SourceMgrDiagnosticVerifierHandler verifier(sources,
                                                    &instance.getContext());
  std::optional<std::string> output =
      expectedToOptional(compileText(job, instance, text));
  instance.takeDiagnostics();
  if (failed(verifier.verify()))
    return make_error<ReportedError>();
  return output.value_or("");
}

std::optional<std::string> translate::findSavedGPU(const Job &job) {
  auto instance =
      expectedToOptional(CompilerInstance::create(job.flags.getPlugins()));
  if (!instance)
    return std::nullopt;
  OwnedModule module = (*instance)->parse(job.text, job.input);
  TargetOptions target;
  if (!module || failed(readTarget(*module, target)) ||
      errorToBool(findBackend(target.gpu).takeError()))
    return std::nullopt;
  return target.gpu;
}

Output translate::compileIR(const Job &job) {
  std::string text = normalizeMLIR(job.text);
  SmallVector<StringRef> chunks = {text};
  if (job.splitInput)
    chunks = to_vector(split(text, mlir::kDefaultSplitMarker));

  return withInstance(job, [&](CompilerInstance &instance) -> Output {
    std::string outputs;
    for (StringRef chunk : chunks) {
      // Blank lines stand for the earlier chunks, so that locations are right.
      StringRef earlier(text.data(), chunk.data() - text.data());
      std::string padded = std::string(earlier.count('\n'), '\n') + chunk.str();
      Output output = job.verifyDiagnostics
                          ? compileAndVerifyText(job, instance, padded)
                          : compileText(job, instance, padded);
      if (!output)
        return output;
      outputs += *output;
    }
    return outputs;
  });
}
