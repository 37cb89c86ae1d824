//===- Replace.cpp - Get our code into a pipeline of Turnip's -------------===//
//
// Turnip compiles a carrier, whose listing gives an interface and a hash. We
// compile for that interface, and Turnip compiles the carrier again while our
// file is there. The second listing then has to show what our record says.
//
// The carrier depends on the wave size and the order of launch, which are known
// only after our compile. The first is a guess, and if it was wrong, the right
// carrier nearly always has the same interface.
//
//===----------------------------------------------------------------------===//

#include "Replace.h"

#include "Carrier.h"
#include "Compiler/Instance.h"
#include "Dialect/IR3/Target/Options.h"
#include "Dialect/NIR/IR/Ops.h"
#include "OverrideFolder.h"
#include "Support/Isolation.h"
#include "Target/Turnip/Turnip.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;
using adreno::Program;

constexpr size_t slotBytes = 64;

namespace {
struct Shape {
  unsigned waveSize = 0;
  bool isLinear = true;

  bool operator==(const Shape &) const = default;
};
} // namespace

/// Has Turnip compile a carrier, overridden by `file` unless `hash` is empty.
static Expected<TurnipListing> carry(Driver &driver, const PipelineLayout &used,
                                     Shape shape, StringRef hash = "",
                                     StringRef file = "") {
  std::vector<uint32_t> carrier =
      makeCarrier(used, shape.waveSize, shape.isLinear);
  std::optional<Expected<Driver::Executable>> made;
  if (Error error = OverrideFolder::get().offer(hash, file, [&] {
        made.emplace(driver.create(carrier, shape.waveSize));
      }))
    return error;
  if (!*made)
    return made->takeError();
  const Driver::Executable &executable = **made;
  if (executable.waveSize != shape.waveSize)
    return createStringError("Turnip chose waves of " +
                             Twine(executable.waveSize) + " lanes, not " +
                             Twine(shape.waveSize));

  Expected<TurnipListing> listing =
      parseTurnipListing(executable.listing, "Turnip's listing");
  if (!listing)
    return listing;
  if (listing->readsDescriptors)
    return createStringError("Turnip emulates some kind of descriptor");
  TurnipInterface &interface = listing->interface;
  interface.isCarrier = true;
  // Carriers of both sizes then give the same interface.
  interface.isDoubled = false;
  interface.isLater |= driver.mesa >= VersionTuple(24, 4);
  // Mesa's release notes give these versions.
  interface.hasLargeConsts = driver.mesa >= VersionTuple(25, 0, 6);
  interface.takesConstlen = driver.mesa >= VersionTuple(26, 1);
  interface.isEarly = executable.earlyPreamble;
  // No listing shows the order of launch. Turnip makes it linear where it
  // derives the subgroup's id, which takes the last of the parameters.
  if (shape.isLinear && hash.empty() &&
      interface.paramDwords <= int32_t(adreno::driver_param::subgroupSizeLog2))
    return createStringError("Turnip may not launch the lanes in order");
  // A carrier reads the base of the workgroup id, if only in its preamble.
  interface.paramDwords = std::max<int32_t>(
      interface.paramDwords, adreno::driver_param::baseWorkgroup + 3);
  return listing;
}

static ShaderOptions getOptions(const Pipeline &pipeline,
                                const Compiler &compiler, const Driver &driver,
                                TurnipInterface interface) {
  const Shader &shader = pipeline.shaders.front();
  TargetOptions target = compiler.getOptions().target;
  target.layout = pipeline.layout;
  target.robustBufferAccess2 |= pipeline.state.robustBufferAccess2;
  if (pipeline.state.subgroupSize)
    target.subgroupSize = pipeline.state.subgroupSize;
  // On a7xx, a second descriptor can only be the one for bytes.
  interface.hasByteViews =
      driver.getDescriptorSize(DescriptorKind::StorageBuffer) > slotBytes;
  setTurnipInterface(target, interface);
  return {.entry = shader.entry,
          .stage = Stage::Compute,
          .specializations = shader.specializations,
          .target = std::move(target)};
}

static Error getFirstError(ArrayRef<Diagnostic> diagnostics) {
  for (const Diagnostic &diagnostic : diagnostics)
    if (diagnostic.severity == Diagnostic::Severity::Error)
      return createStringError(diagnostic.message);
  return Error::success();
}

/// The pipeline's layout, with only the bindings that its shader uses.
static Expected<PipelineLayout> getUsedLayout(const Pipeline &pipeline,
                                              const ShaderOptions &options) {
  std::unique_ptr<CompilerInstance> instance;
  if (Error error = CompilerInstance::create({.target = *options.target})
                        .moveInto(instance))
    return error;
  mlir::OwningOpRef<mlir::ModuleOp> module =
      instance->import(*pipeline.shaders.front().spirv, options);
  if (Error error = getFirstError(instance->takeDiagnostics()))
    return error;
  DenseSet<std::pair<uint64_t, uint64_t>> places;
  runIsolated([&] {
    module->walk([&](nir::ResourceOp op) {
      places.insert({op.getSet(), op.getBinding()});
    });
    module = nullptr;
  });
  PipelineLayout used = pipeline.layout;
  erase_if(used.bindings, [&](const LayoutBinding &binding) {
    return !places.contains({binding.set, binding.binding});
  });
  return used;
}

static Expected<Program> compile(const Pipeline &pipeline,
                                 const Compiler &compiler,
                                 const ShaderOptions &options) {
  CompileResult result =
      compiler.compile(*pipeline.shaders.front().spirv, options);
  if (Error error = getFirstError(result.diagnostics))
    return error;
  if (Error error = result.compiled->check())
    return error;
  return std::move(*result.program);
}

/// Mesa's versions differ in how many views of a storage buffer there are.
static Error checkDescriptors(const Program &program, const Driver &driver) {
  for (const adreno::DescriptorBinding &binding : program.info.descriptors)
    if (binding.kind != DescriptorKind::InlineUniformBlock &&
        driver.getDescriptorSize(binding.kind) !=
            slotBytes * binding.slotsPerElement)
      return createStringError("Turnip's descriptors of the kind " +
                               getName(binding.kind) + " have an unknown size");
  return Error::success();
}

static Shape getShape(const Program &program) {
  return {program.info.waveSize, program.info.compute.linearDispatch};
}

Expected<Program> layer::replace(const Pipeline &pipeline,
                                 const Compiler &compiler, Driver &driver) {
  for (StringRef doubt : {pipeline.doubt, pipeline.layout.doubt})
    if (!doubt.empty())
      return createStringError("the layer does not know " + doubt);
  adreno::GPU gpu = cantFail(lookupGPU(compiler.getOptions().target));
  // Importing needs no more of the interface than that there is one.
  Expected<PipelineLayout> used = getUsedLayout(
      pipeline, getOptions(pipeline, compiler, driver, {.constlen = 0}));
  if (!used)
    return used.takeError();

  Shape shape = {adreno::deviceSubgroupSize(gpu)};
  Program program;
  TurnipListing listing;
  for (unsigned round = 0; !round || shape != getShape(program); ++round) {
    constexpr unsigned mostRounds = 3;
    if (round == mostRounds)
      return createStringError("no carrier fits the code");
    shape = round ? getShape(program) : shape;
    TurnipInterface before = listing.interface;
    if (Error error = carry(driver, *used, shape).moveInto(listing))
      return error;
    if (listing.interface != before)
      if (Error error =
              compile(pipeline, compiler,
                      getOptions(pipeline, compiler, driver, listing.interface))
                  .moveInto(program))
        return error;
  }
  if (Error error = checkDescriptors(program, driver))
    return error;

  Expected<TurnipListing> after =
      carry(driver, *used, shape, listing.hash,
            printTurnipOverride(program, gpu, listing.interface.takesConstlen));
  if (!after)
    return after.takeError();
  if (Error error = checkTurnipOverride(*after, program))
    return error;
  if (after->interface.isEarly != program.info.earlyPreamble)
    return createStringError("Turnip runs the preamble at another time");
  return program;
}
