//===- Emit.cpp - From legal ir3 to a program -----------------------------===//

#include "Target/IR3/Emit.h"

#include "Dialect/IR3/Analysis/Occupancy.h"
#include "Dialect/IR3/Analysis/Timing.h"
#include "ISA/Availability.h"
#include "ISA/Encoding.h"
#include "Support/Diagnostics.h"

using namespace mlir;
using namespace ir3;
using adreno::AbiRegister;
using adreno::Program;
using adreno::ProgramInfo;

static AbiRegister toAbi(Value value) {
  Register reg = getRegister(value);
  return {reg.id, reg.half};
}

static void recordInput(InputOp input, ProgramInfo &info) {
  AbiRegister reg = toAbi(input.getResult(0));
  switch (input.getKind()) {
  case InputKind::System:
    info.systemValues.push_back({adreno::SystemValue(input.getIndex()), reg});
    break;
  case InputKind::Attribute:
    info.attributes.push_back(
        {input.getIndex(), reg,
         llvm::maskTrailingOnes<uint8_t>(input.getNumResults())});
    break;
  case InputKind::Prefetch:
    info.prefetches[input.getIndex()].reg = reg;
    break;
  }
}

static void recordOutputs(ExitOp exit, ProgramInfo &info) {
  unsigned first = 0;
  for (auto [output, size] : llvm::zip(info.outputs, exit.getRunSizes())) {
    output.reg = toAbi(exit.getOperand(first));
    first += size;
  }
}

static void recordArray(InstOp inst, uint32_t address, ProgramInfo &info) {
  auto add = [&](ValueRange array) {
    if (!array.front().getDefiningOp<ConstOp>())
      info.relativeAccesses.push_back(
          {address, toAbi(array.front()), uint32_t(array.size())});
  };
  if (inst.desc().relativeDst)
    add(getWritten(inst));
  for (unsigned slot = 0; slot < adreno::maxSrcs; ++slot)
    if (inst.modifiers(slot).relative)
      add(inst.getRun(slot));
}

/// Enters the registers in `info`, and returns the instructions in order.
static std::vector<Operation *> layOut(ShaderOp shader, const adreno::GPU &gpu,
                                       ProgramInfo &info,
                                       DenseMap<Block *, int32_t> &addresses) {
  std::vector<Operation *> instructions;
  Footprints footprints;
  for (Block &block : shader.getBody()) {
    addresses[&block] = instructions.size();
    for (Operation &op : block) {
      footprints.add(&op, gpu);
      if (auto inst = dyn_cast<InstOp>(op)) {
        if (inst.getIndex())
          recordArray(inst, instructions.size(), info);
        instructions.push_back(inst);
      } else if (auto input = dyn_cast<InputOp>(op)) {
        recordInput(input, info);
      } else if (auto exit = dyn_cast<ExitOp>(op)) {
        recordOutputs(exit, info);
      }
    }
  }
  info.footprint = footprints.full;
  info.halfFootprint = footprints.half;
  return instructions;
}

static uint32_t getConstlen(const ProgramInfo &info, const adreno::GPU &gpu) {
  return llvm::alignTo(
      std::max(info.consts.allocatedVec4, leastConstlen(gpu, info.stage)),
      gpu.constlenUnit);
}

/// Refuses a shader whose spills, branches or registers are too many to run.
static LogicalResult checkResources(Location loc, const ProgramInfo &info,
                                    const Target &target) {
  const adreno::GPU &gpu = target.gpu;
  auto refuse = [&] { return emitRefusal(loc) << "unsupported shader: "; };
  if (info.privateBytes > gpu.maxPrivateBytes)
    return refuse() << "with its spills it needs " << info.privateBytes
                    << " bytes of private memory for each invocation, and "
                    << gpu.name << " has " << gpu.maxPrivateBytes;
  if (uint32_t constlen = getConstlen(info, gpu), limit = constLimit(gpu, info);
      !gpu.hasBindless && constlen > limit)
    return refuse() << "it needs " << constlen << " vec4s of consts, and "
                    << gpu.name << " has " << limit;
  if (Occupancy(target, info).getLanes(info.footprint))
    return success();

  ProgramInfo fitting = info;
  unsigned deepest = std::min(info.branchStack, gpu.branchStackSize);
  fitting.branchStack = deepest;
  while (!Occupancy(target, fitting).getLanes(info.footprint))
    if (!fitting.branchStack--)
      return emitError(loc, "the waves of one workgroup do not all fit on a "
                            "core of the ")
             << gpu.name << ", so its barrier would never be passed";
  return refuse() << "its divergent branches nest so deeply that it needs "
                  << info.branchStack << " entries of the branch stack, and "
                  << gpu.name << " has " << fitting.branchStack
                  << (fitting.branchStack < deepest
                          ? " for each wave of this workgroup, which a "
                            "barrier keeps on one core"
                          : "");
}

static FailureOr<Program> emitShader(ShaderOp shader, const Target &target,
                                     std::vector<Operation *> *origins) {
  if (shader.getPhase() != Phase::Legal)
    return emitError(shader.getLoc(),
                     "encoding requires a shader in phase 'legal', not '")
           << stringifyPhase(shader.getPhase()) << "'";
  const adreno::GPU &gpu = target.gpu;
  Program program{gpu.name.str(), {}, shader.getInfo()};
  ProgramInfo &info = program.info;
  DenseMap<Block *, int32_t> addresses;
  std::vector<Operation *> ops = layOut(shader, gpu, info, addresses);

  std::vector<adreno::Instruction> code;
  code.reserve(ops.size());
  program.code.reserve(ops.size());
  for (auto [address, op] : llvm::enumerate(ops)) {
    adreno::Instruction &instruction =
        code.emplace_back(toInstruction(cast<InstOp>(op)));
    if (int32_t &edge = instruction.fields.target; instruction.info().isBranch)
      edge = addresses[op->getBlock()->getSuccessor(edge)] - int32_t(address);
    // Such as a branch that is too long, or subgroup ops in nir from a file.
    if (!gpu.hasBindless)
      if (std::optional<std::string> lack =
              findMissingFeature(gpu, instruction))
        return emitRefusal(op->getLoc())
               << "unsupported shader: " << *lack << ", in '"
               << instruction.info().mnemonic << "'";
    llvm::Expected<uint64_t> word = encode(instruction, gpu.generation);
    if (!word)
      return op->emitOpError("cannot be encoded: ")
             << toString(word.takeError());
    program.code.push_back(*word);
  }

  if (failed(checkResources(shader.getLoc(), info, target)))
    return failure();
  bool doubled = Occupancy(target, info).isDoubled(info.footprint);
  info.waveSize = waveSize(gpu, doubled);
  info.consts.constlen = getConstlen(info, gpu);
  program.stats = computeStats(code, gpu, getResourceUse(info), doubled);
  if (origins)
    *origins = std::move(ops);
  return program;
}

FailureOr<Program> ir3::emitProgram(ModuleOp module,
                                    std::vector<Operation *> *origins) {
  auto shaders = llvm::to_vector<2>(module.getOps<ShaderOp>());
  if (shaders.empty() || shaders.size() > 2 ||
      shaders.back().getInfo().binning != (shaders.size() == 2))
    return emitError(module.getLoc(),
                     "encoding requires one 'ir3.shader', which only its "
                     "binning variant may follow");
  FailureOr<Target> target = getTarget(module);
  if (failed(target))
    return failure();

  FailureOr<Program> program = emitShader(shaders.front(), *target, origins);
  if (failed(program) || shaders.size() == 1)
    return program;
  FailureOr<Program> binning = emitShader(shaders.back(), *target, nullptr);
  if (failed(binning))
    return failure();
  program->binning = std::make_shared<Program>(std::move(*binning));
  return program;
}
