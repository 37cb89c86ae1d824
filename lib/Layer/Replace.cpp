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
#include "Dialect/IR3/Target/Options.h"
#include "OverrideFolder.h"
#include "Target/Turnip/Turnip.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;
using adreno::Program;

namespace {
struct Shape {
  unsigned waveSize = 0;
  bool isLinear = true;

  bool operator==(const Shape &) const = default;
};
} // namespace

/// Has Turnip compile a carrier, overridden by `file` unless `hash` is empty.
static Expected<TurnipListing> carry(Driver &driver, const Layout &layout,
                                     Shape shape, StringRef hash = "",
                                     StringRef file = "") {
  std::vector<uint32_t> carrier =
      makeCarrier(layout, shape.waveSize, shape.isLinear);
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
  TurnipInterface &interface = listing->interface;
  interface.isCarrier = true;
  interface.isLater |= driver.isLater;
  interface.isEarly = executable.earlyPreamble;
  // A carrier reads the base of the workgroup id, if only in its preamble.
  interface.paramDwords = std::max<int32_t>(
      interface.paramDwords, adreno::driver_param::baseWorkgroup + 3);
  return listing;
}

static Expected<Program> compile(const Pipeline &pipeline,
                                 const Compiler &compiler,
                                 const TurnipInterface &interface) {
  const Shader &shader = pipeline.shaders.front();
  ShaderOptions options{.entry = shader.entry,
                        .stage = Stage::Compute,
                        .specializations = shader.specializations,
                        .target = compiler.getOptions().target};
  options.target->layout = pipeline.layout.whole;
  options.target->robustBufferAccess2 |= pipeline.isRobust;
  if (pipeline.subgroupSize)
    options.target->subgroupSize = pipeline.subgroupSize;
  setTurnipInterface(*options.target, interface);

  CompileResult result = compiler.compile(*shader.spirv, options);
  for (const Diagnostic &diagnostic : result.diagnostics)
    if (diagnostic.severity == Diagnostic::Severity::Error)
      return createStringError(diagnostic.message);
  if (Error error = result.compiled->check())
    return error;
  return std::move(*result.program);
}

/// Mesa's versions differ in how many views of a storage buffer there are.
static Error checkDescriptors(const Program &program, const Driver &driver) {
  constexpr size_t slotBytes = 64;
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
  const TargetOptions &target = compiler.getOptions().target;
  adreno::GPU gpu = cantFail(lookupGPU(target));
  bool takesConstlen = target.get("turnip_takes_constlen");

  Shape shape = {adreno::deviceSubgroupSize(gpu)};
  Program program;
  TurnipListing listing;
  for (unsigned round = 0; !round || shape != getShape(program); ++round) {
    constexpr unsigned mostRounds = 3;
    if (round == mostRounds)
      return createStringError("no carrier fits the code");
    shape = round ? getShape(program) : shape;
    TurnipInterface before = listing.interface;
    if (Error error = carry(driver, pipeline.layout, shape).moveInto(listing))
      return error;
    listing.interface.takesConstlen = takesConstlen;
    if (listing.interface != before)
      if (Error error =
              compile(pipeline, compiler, listing.interface).moveInto(program))
        return error;
  }
  if (Error error = checkDescriptors(program, driver))
    return error;

  Expected<TurnipListing> after =
      carry(driver, pipeline.layout, shape, listing.hash,
            printTurnipOverride(program, gpu, takesConstlen));
  if (!after)
    return after.takeError();
  if (Error error = checkTurnipOverride(*after, program))
    return error;
  if (after->interface.isEarly != program.info.earlyPreamble)
    return createStringError("Turnip runs the preamble at another time");
  return program;
}
