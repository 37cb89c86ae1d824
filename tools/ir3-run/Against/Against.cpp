//===- Against.cpp - Check a shader on generated inputs -------------------===//
//
// The unoptimized interpreter says what each result must be. The compiled code
// is held to that, and so is the driver if it is asked for. The first finds
// faults in the passes; the second finds those that the importer gives to both.
//
//===----------------------------------------------------------------------===//

#include "Against.h"

#include "../Bisect.h"
#include "Search.h"
#include "Subject.h"

#include "Compiler/Backend.h"
#include "Dialect/NIR/IR/Evaluate.h"
#include "ISA/Bifrost/GPU.h"
#include "Support/Files.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;
using exec::Difference;
using exec::inputs::Scene;
using exec::inputs::Subject;

static double toFloat(const Difference &difference, uint64_t bits) {
  using nir::ScalarType;
  return nir::decodeFloat(bits, difference.bytes == 2   ? ScalarType::F16
                                : difference.bytes == 4 ? ScalarType::F32
                                                        : ScalarType::F64);
}

static std::string describe(const exec::Verdict &verdict, StringRef who) {
  const Difference &first = verdict.differences.front();
  auto show = [&](uint64_t bits) -> std::string {
    std::string text;
    if (first.isFloat)
      raw_string_ostream(text) << format("%.9g", toFloat(first, bits));
    else
      raw_string_ostream(text) << bits << " (" << format_hex(bits, 0) << ")";
    return text;
  };
  std::string text;
  raw_string_ostream os(text);
  os << "'" << first.buffer->name << "' at byte " << first.offset;
  if (!first.where.empty())
    os << ", written at " << first.where;
  os << ": the interpreter gives " << show(first.expected);
  if (first.tolerance > 0)
    os << " +/- " << format("%.2g", first.tolerance);
  os << ", and " << who << " gives " << show(first.actual) << "; "
     << verdict.different << " of " << verdict.different + verdict.agreed
     << " results differ";
  return text;
}

/// The scene, with a check that the wrong result fails and a right one passes.
static std::string printFailure(const Scene &scene,
                                const exec::Verdict &verdict) {
  if (verdict.differences.empty())
    return scene.print("");
  const Difference &first = verdict.differences.front();
  const exec::amber::DataType &type = first.buffer->type;
  bool holdsFloats = type.scalars.front().kind == exec::amber::Scalar::Float;
  std::string check;
  raw_string_ostream os(check);
  os << "\n# " << toOneLine(describe(verdict, "the run")) << "\nEXPECT "
     << first.buffer->name << " IDX " << first.offset;
  if (holdsFloats) {
    os << format(" TOLERANCE %.9e EQ %.9e\n", first.tolerance,
                 toFloat(first, first.expected));
  } else if (first.tolerance > 0) {
    // A range of floats is no range of their bits, if it holds zero.
    os << " NE " << first.actual << "\n";
  } else {
    os << " EQ " << first.expected << "\n";
  }
  return scene.print(check, first.buffer, first.bytes);
}

namespace {
/// Holds one engine to the interpreter, on as many inputs as are worth it.
class Comparison {
public:
  Comparison(const Request &request, Scene &scene, unsigned subgroupSize,
             bool isDriver)
      : request(request), scene(scene),
        job{scene.getScript(),         request.settings.frontEnd,
            request.settings.compiler, request.settings.simulator,
            request.settings.heatMaps, request.settings.link},
        subgroupSize(subgroupSize), isDriver(isDriver) {
    // These have been applied to the subject.
    job.frontEnd.optimizerFlags.clear();
    job.frontEnd.preprocessorFlags.clear();
    job.substitutes = request.settings.substitutes;
    job.simulator.countedStage = scene.getReflection().info.stage;
    job.simulator.isUndefinedExpected = [this] { return actsOnUndefined; };
  }

  Outcome run(CompilerInstance &importer);

private:
  Error importStages(CompilerInstance &importer);
  /// Fails if the run does, or gives other results than `reference`.
  Error judge(exec::Executor &executor, const exec::Reference &reference);
  Outcome fail(Error error, const exec::Reference &reference);

  const Request &request;
  Scene &scene;
  Job job;
  unsigned subgroupSize;
  bool isDriver;
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> owners;
  SmallVector<mlir::ModuleOp> modules;
  /// Of the last run.
  exec::Verdict verdict;
  bool actsOnUndefined = false;
  Outcome outcome;
};
} // namespace

static Outcome giveUp(Error error, Outcome::Kind ifUnsupported) {
  Outcome::Kind kind =
      error.isA<UnsupportedError>() ? ifUnsupported : Outcome::Failed;
  return {kind, toString(std::move(error))};
}

Error Comparison::importStages(CompilerInstance &importer) {
  Expected<std::vector<StageInput>> stages =
      prepareStages(job, job.script.pipelines.front());
  if (!stages)
    return stages.takeError();
  bool isSound = all_of(*stages, [&](StageInput &input) {
    input.options.debugInfo = true;
    return modules.emplace_back(
        *owners.emplace_back(importer.import(input.spirv, input.options)));
  });
  if (isSound)
    (void)importer.connect(modules);
  return reportDiagnostics(importer.takeDiagnostics());
}

Error Comparison::judge(exec::Executor &executor,
                        const exec::Reference &reference) {
  verdict = {};
  actsOnUndefined = reference.actsOnUndefined();
  exec::amber::Runner runner(job.script);
  if (Error error = runner.run(
          [&](const exec::amber::Pipeline &,
              unsigned) -> Expected<exec::Executor &> { return executor; }))
    return error;
  verdict = reference.compare(runner);
  if (!verdict.different)
    return Error::success();
  return createStringError(
      describe(verdict, isDriver ? "the driver" : "the compiled code"));
}

Outcome Comparison::fail(Error error, const exec::Reference &reference) {
  if (error.isA<UnsupportedError>())
    return giveUp(std::move(error), Outcome::NotCompared);
  outcome.kind = Outcome::Differs;
  std::string script =
      request.failurePath.empty() ? "" : printFailure(scene, verdict);
  if (request.bisects && !isDriver) {
    Error blame = bisect(
        job,
        [&](Engine &engine) -> Error {
          ExecutorOrError executor =
              engine.createExecutor(job.script.pipelines.front(), 0);
          return executor ? judge(**executor, reference) : executor.takeError();
        },
        outs());
    if (blame) {
      consumeError(std::move(error));
      error = std::move(blame);
    }
  }
  outcome.message = toString(std::move(error));
  if (request.bisects && isDriver)
    outcome.message += "\nthe compiled code agrees with the interpreter, so no "
                       "pass is at fault";
  if (request.failurePath.empty())
    return outcome;
  if (Error unwritten = writeFile(request.failurePath, script))
    outcome.message += "\n" + toString(std::move(unwritten));
  else
    outcome.message += "\nthe inputs are in " + request.failurePath +
                       (isDriver ? ", to be run with --level=vulkan" : "");
  return outcome;
}

Outcome Comparison::run(CompilerInstance &importer) {
  if (Error error = importStages(importer))
    return giveUp(std::move(error), Outcome::Refused);
  EngineOrError engine =
      isDriver ? createVulkanEngine(job) : createMachineCodeEngine(job);
  if (!engine)
    return giveUp(engine.takeError(), Outcome::NotCompared);
  ExecutorOrError executor =
      (*engine)->createExecutor(job.script.pipelines.front(), 0);
  if (!executor)
    return giveUp(executor.takeError(),
                  isDriver ? Outcome::NotCompared : Outcome::Refused);

  bool isMali = bifrost::findGPU(job.compiler.target.gpu);
  InputSearch search(
      scene, modules,
      {.interpreter = {.subgroupSize = subgroupSize,
                       .stepLimit = job.simulator.stepLimit},
       .stage = scene.getReflection().info.stage,
       .isOtherDevice = isDriver,
       .storesWindowPosition = isMali,
       .hasCoarseSampler = isMali},
      {request.seed, request.tries,
       !request.given.pushConstants.empty() || !request.given.buffers.empty()});
  while (std::unique_ptr<exec::Reference> reference = search.next()) {
    ++outcome.inputs;
    outcome.reached = search.getReached().count();
    outcome.ops = search.getReached().size();
    if (Error error = judge(**executor, *reference))
      return fail(std::move(error), *reference);
    outcome.agreed += verdict.agreed;
    outcome.undefined += verdict.undefined;
    outcome.unstable += verdict.unstable;
  }
  if (outcome.agreed)
    outcome.kind = Outcome::Agrees;
  else
    outcome.message = outcome.inputs
                          ? "every result is undefined or hangs on rounding"
                          : search.getObstacle();
  return outcome;
}

static Outcome compare(const Request &request, Subject subject,
                       CompilerInstance &importer, bool isDriver,
                       bool isNarrow = false) {
  const TargetOptions &target = request.settings.compiler.target;
  const nir::ShaderInfo &info = subject.reflection.info;
  TargetFeatures gpu = cantFail(getFeatures(target));
  // A shader that can tell how large its subgroups are must get one size on
  // both sides. Only these two stages have wide waves.
  bool isWide = !isNarrow &&
                (info.stage == Stage::Compute || info.stage == Stage::Fragment);
  unsigned size = target.subgroupSize ? target.subgroupSize
                  : info.subgroupSize ? info.subgroupSize
                  : isWide            ? gpu.maxSubgroupSize
                                      : gpu.minSubgroupSize;
  if (isDriver) {
    if (Error error = getVulkanSubgroupSize().moveInto(size))
      return giveUp(std::move(error), Outcome::NotCompared);
  } else if (subject.reflection.usesSubgroups || isNarrow) {
    subject.subgroupSize = size;
  }
  auto scene =
      Scene::create(std::move(subject), request.given, request.shader.name);
  if (!scene)
    return giveUp(scene.takeError(), Outcome::NotCompared);
  return Comparison(request, **scene, size, isDriver).run(importer);
}

static Outcome check(const Request &request) {
  // No pass of the user's may touch the reference.
  const CompilerOptions &options = request.settings.compiler;
  auto importer =
      CompilerInstance::create({.target = options.target,
                                .passPlugins = options.passPlugins,
                                .dialectPlugins = options.dialectPlugins});
  if (!importer)
    return giveUp(importer.takeError(), Outcome::Failed);
  Expected<Subject> subject = readSubject(request, **importer);
  if (!subject)
    return giveUp(subject.takeError(), Outcome::Refused);
  Outcome outcome = compare(request, *subject, **importer, /*isDriver=*/false);
  // A workgroup that fits one wide wave hides a misplaced barrier.
  const nir::ShaderInfo &info = subject->reflection.info;
  TargetFeatures gpu = cantFail(getFeatures(options.target));
  auto [x, y, z] = info.workgroupSize;
  if (outcome.kind == Outcome::Agrees && subject->reflection.hasBarrier &&
      !options.target.subgroupSize && !info.subgroupSize &&
      !request.settings.heatMaps && !request.settings.substitutes &&
      x * y * z > gpu.minSubgroupSize && x * y * z <= gpu.maxSubgroupSize)
    if (Outcome narrow = compare(request, *subject, **importer,
                                 /*isDriver=*/false, /*isNarrow=*/true);
        narrow.kind == Outcome::Differs)
      return narrow;
  if (request.usesVulkan && outcome.kind == Outcome::Agrees)
    return compare(request, std::move(*subject), **importer, /*isDriver=*/true);
  return outcome;
}

Outcome run::checkShader(const Request &request) {
  Outcome outcome = check(request);
  // A run's messages start with a line of the script, which nobody has seen.
  StringRef rest = outcome.message;
  unsigned line = 0;
  if ((outcome.kind == Outcome::Differs ||
       outcome.kind == Outcome::NotCompared) &&
      rest.consume_front(request.shader.name + ":") &&
      !rest.consumeInteger(10, line) && rest.consume_front(": "))
    outcome.message = rest.str();
  return outcome;
}
