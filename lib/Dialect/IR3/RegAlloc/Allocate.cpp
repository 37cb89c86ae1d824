//===- Allocate.cpp - Assign shared and general registers -----------------===//
//
// There are two files of registers: the general one, with a value for each
// lane, and the small shared one, with a value for the whole wave. Sizes count
// units of 16 bits, so a half register is one unit and a full one is two.
//
// Coalescing.h groups the values that must lie side by side, and Assignment.h,
// which has a worked case, packs the groups into a file. This pass decides what
// happens when they do not fit. Shared values become general ones, which is why
// they go first. General values are spilled, and the packing is tried again.
//
// For instance, a shader that needs 400 units at once and may have 384 is
// spilled down to 354, and its reloads then move up into batches within 377.
// Gaps between runs may make that too many to pack; both numbers then go down.
//
// Before a6xx, half registers are a third file, which is packed like the
// general one. Before a5xx there is no memory to spill to, so a shader that
// still does not fit once its constants have given way is refused.
//
// Three things tie regions together. The wave that runs the preamble goes on
// into the body, so the preamble must spare the inputs. A binning variant gets
// its inputs where the full shader does. And all share the hardware's limit.
//
// Requires: phase `pinned`. A shared value is uniform wherever it is live.
// Ensures:  every value has a register, and edges pass values in place.
// Cost:     ops times registers, over 64.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Assignment.h"
#include "CodeGen/Spill.h"
#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Occupancy.h"
#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Prepare/OperandRules.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Target/Turnip.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Reorder.h"
#include "Spill.h"
#include "Support/Diagnostics.h"
#include "Support/Remarks.h"
#include "llvm/ADT/SetVector.h"

namespace ir3 {
#define GEN_PASS_DEF_ALLOCATEPASS
#include "Dialect/IR3/RegAlloc/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using codegen::Assignment;
using codegen::ConstrainedRegion;
using codegen::FlatRegion;

/// Whether the vector ALU, writing a general register, would give the same
/// value.
static bool canBecomeGeneral(Value value) {
  if (isa<BlockArgument>(value))
    return true;
  auto inst = value.getDefiningOp<InstOp>();
  return inst && inst.getOpcode() != adreno::Opcode::Movmsk &&
         !inst.desc().numTied &&
         !(inst.getOpcode() == adreno::Opcode::Mov &&
           getRegister(inst.getSource(0)).isGeneral() &&
           !isFree(inst.getSource(0)));
}

/// Takes `values` out of the shared file, with all that is computed from them.
/// One that can only be made there is copied out at once. Returns whether
/// anything changed.
static bool makeGeneral(SmallVector<Value> values) {
  SmallVector<Value> worklist;
  auto retype = [&](Value value) {
    setRegister(value, Register::general(getRegister(value).half));
    worklist.push_back(value);
  };
  auto retypeResults = [&](InstOp inst) {
    inst.fields().uniform = false;
    llvm::for_each(inst->getResults(), retype);
  };

  for (Value value : values) {
    Operation *op = value.getDefiningOp();
    if (!getRegister(value).isShared() || isa_and_present<CellOp>(op))
      continue;
    if (canBecomeGeneral(value)) {
      op ? retypeResults(cast<InstOp>(op)) : retype(value);
    } else if (!value.hasOneUse() || *value.user_begin() != op->getNextNode()) {
      OpBuilder builder(op->getNextNode());
      Value copy = ir3::Builder(builder, op->getLoc()).mov(value);
      value.replaceAllUsesExcept(copy, copy.getDefiningOp());
      worklist.push_back(copy);
    }
  }

  bool changed = !worklist.empty();
  while (!worklist.empty())
    for (OpOperand &use : worklist.pop_back_val().getUses()) {
      if (auto inst = dyn_cast<InstOp>(use.getOwner());
          inst && inst->getNumResults() &&
          getRegister(inst->getResult(0)).isShared())
        retypeResults(inst);
      if (auto edge = dyn_cast<GotoOp>(use.getOwner()))
        if (Value argument =
                edge.getTarget()->getArgument(use.getOperandNumber());
            getRegister(argument).isShared())
          retype(argument);
    }
  return changed;
}

/// Runs leave gaps, so the spiller is asked for two registers more than the
/// count says. Doubling that after each failure keeps the rounds few.
static constexpr unsigned firstMargin = 4;
/// One unit in so many is freed for reloads that are in flight, and one in so
/// many more for the gaps that they leave.
static constexpr unsigned reloadShare = 16, gapShare = 96;
/// The share of a step of occupancy that is left for gaps after a failure.
static constexpr unsigned reliefShare = 10;

/// Names the line at which most of `file` is in use.
static LogicalResult refuseForPressure(const FlatRegion &flat,
                                       const codegen::RegisterFile &file,
                                       unsigned limit, const adreno::GPU &gpu) {
  uint32_t units = 0, op = 0;
  for (const FlatRegion::Block &block : flat.blocks)
    flat.forEachPressure(block, file.id, [&](uint32_t index, unsigned live) {
      if (live > units)
        std::tie(units, op) = std::pair(live, index);
    });
  unsigned needed = units / file.fullWidth, available = limit / file.fullWidth;
  InFlightDiagnostic error = emitRefusal(flat.ops[op].op->getLoc());
  error << "unsupported shader: it needs " << needed
        << (file.id == halfFile.id ? " half" : "") << " registers here";
  if (needed <= available)
    error << ", and more for the gaps between runs of them";
  error << "; it may have " << available;
  if (available < file.numRegisters)
    error << " with this size of wave and workgroup";
  error << " on " << gpu.name;
  if (!gpu.hasPvtMem)
    error << ", which has no private memory to spill to";
  return error;
}

namespace {
class RegionAllocator {
public:
  RegionAllocator(ShaderOp shader, Region &region, const Target &target)
      : shader(shader), region(region), target(target),
        machine(region.getContext(), target.gpu), flat(region, machine) {
    if (&region == &shader.getPreamble())
      for (InputOp input : shader.getBody().front().getOps<InputOp>())
        llvm::append_range(reserved,
                           llvm::map_range(input.getValues(), getRegister));
  }

  LogicalResult run() {
    return success(succeeded(allocateShared()) && succeeded(allocateHalves()) &&
                   succeeded(allocateGeneral()));
  }

private:
  void log(const Twine &message) {
    if (target.options.allocMessages)
      emitLog(region.getLoc())
          << "ra: " << (&region == &shader.getBody() ? "body: " : "preamble: ")
          << message;
  }

  void reserve(Assignment &assignment) {
    for (Register reg : reserved)
      assignment.reserve(toStorage(reg, target.gpu.mergedRegisters));
  }

  bool uses(const codegen::RegisterFile &file) const {
    return llvm::any_of(flat.values, [&](const FlatRegion::Value &value) {
      return value.storage.file == file.id;
    });
  }

  /// `file` with the swap that this GPU may have.
  codegen::RegisterFile withSwap(codegen::RegisterFile file) const {
    file.canSwap = hasOpcode(target.gpu, adreno::Opcode::Swz);
    return file;
  }

  void spillTo(const codegen::RegisterFile &file, unsigned budget) {
    log("spilling down to " + Twine(budget) + " half registers");
    spill(region, target.gpu, file, shader.getMutableInfo(), budget);
    flat = ConstrainedRegion(region, machine);
  }

  LogicalResult allocateShared() {
    constexpr unsigned limit = 2 * adreno::reg::numShared;
    while (uses(sharedFile)) {
      Assignment assignment(flat, sharedFile, limit);
      reserve(assignment);
      SmallVector<Value> unplaced = assignment.place(limit);
      if (unplaced.empty()) {
        // What the other files' allocation reads is otherwise still true.
        if (assignment.apply())
          flat = ConstrainedRegion(region, machine);
        break;
      }

      log(Twine(unplaced.size()) +
          " shared values do not fit, and become general");
      // What failed may have had no choice, so then the others give way.
      if (!makeGeneral(unplaced) &&
          !makeGeneral(llvm::map_to_vector(
              flat.values, [](const auto &value) { return value.value; })))
        return emitError(unplaced.front().getLoc(),
                         "too many shared registers are needed at once");
      OperandLegalizer legalizer(region.getContext(), target.gpu);
      for (Operation &op : region.getOps())
        legalizer.legalize(&op);
      flat = ConstrainedRegion(region, machine);
    }
    return success();
  }

  /// The stores to private memory, if remarks are wanted.
  llvm::SetVector<Operation *> getStoresToRemarkOn() {
    llvm::SetVector<Operation *> stores;
    if (wantsRemarks(shader))
      for (InstOp inst : region.getOps<InstOp>())
        if (inst.getOpcode() == adreno::Opcode::Stp)
          stores.insert(inst);
    return stores;
  }

  /// Packs `file` into `limit` units by every means that there is, when any of
  /// them is as good as another.
  LogicalResult squeeze(const codegen::RegisterFile &file, unsigned limit) {
    for (unsigned margin = 0; margin <= 2 * limit;
         margin = std::max(2 * margin, firstMargin)) {
      if (margin)
        spillTo(file, limit - std::min(limit, margin));
      if (flat.peakPressure(file.id) <= limit &&
          codegen::assignWithin(flat, file, limit))
        return success();
    }
    return refuseForPressure(flat, file, limit, target.gpu);
  }

  LogicalResult allocateHalves() {
    if (target.gpu.mergedRegisters || !uses(halfFile))
      return success();
    if (target.options.spillAll)
      spillTo(halfFile, 0);
    if (failed(squeeze(withSwap(halfFile), halfFile.getNumUnits())))
      return failure();
    flat = ConstrainedRegion(region, machine);
    return success();
  }

  /// Packs the general file into `budget` units, or else into the first later
  /// step of occupancy that will do.
  std::optional<Assignment> pack(const codegen::RegisterFile &file,
                                 const Occupancy &occupancy, unsigned budget) {
    unsigned limit = occupancy.getLimit();
    std::optional<Assignment> assignment;
    auto start = [&] { reserve(assignment.emplace(flat, file, limit)); };
    start();
    // An atomic whose answer nobody reads still holds its registers. A step of
    // occupancy costs less than waiting for each answer.
    if (assignment->placeWithoutLongWaits(budget) ||
        assignment->placeWithoutLongWaits(occupancy.getBudget(budget + 1)))
      return assignment;
    // An order that leaves room for the gaps may cost less than the waves.
    auto pays = [&](WaveTime now, WaveTime then) {
      unsigned footprint = budget / Occupancy::vec4Units;
      return occupancy.getCoreTime(then.slots, then.stalls, footprint) <
             occupancy.getCoreTime(now.slots, now.stalls, footprint + 1);
    };
    bool mayReorder = target.options.optLevel && &region == &shader.getBody();
    while (!assignment->placeSomehow(budget)) {
      if (budget >= limit)
        return std::nullopt;
      if (std::exchange(mayReorder, false) &&
          relieveBlocks(flat, target.gpu, shader.getInfo().stage,
                        budget - std::max(firstMargin, budget / reliefShare),
                        pays)) {
        log("no gap within " + Twine(budget) +
            " half registers, so scheduling for fewer");
        flat = ConstrainedRegion(region, machine);
        start();
        continue;
      }
      log("no gap within " + Twine(budget) + " half registers, so taking more");
      budget = occupancy.getBudget(budget + 1);
    }
    return assignment;
  }

  LogicalResult allocateGeneral() {
    codegen::RegisterFile file = withSwap(generalFile);
    Occupancy occupancy(target, shader.getInfo());
    unsigned limit = occupancy.getLimit(), taken = 0;
    for (Register reg : reserved)
      taken += reg.isGeneral() ? reg.width() : 0;
    unsigned room = limit - std::min(limit, taken);
    if (target.options.spillAll)
      spillTo(file, 0);

    llvm::SetVector<Operation *> ownStores = getStoresToRemarkOn();
    unsigned demand = flat.peakPressure(generalFile.id), pressure = demand;
    log("at most " + Twine(demand) +
        " half registers are live, with room for " + Twine(room));
    for (unsigned margin = firstMargin;; margin *= 2) {
      if (pressure <= room) {
        if (std::optional<Assignment> assignment =
                pack(file, occupancy, occupancy.getBudget(pressure + taken))) {
          llvm::SetVector<Operation *> spills = getStoresToRemarkOn();
          spills.set_subtract(ownStores);
          codegen::remarkOnSpills(spills.getArrayRef(),
                                  llvm::divideCeil(demand, 2), room / 2);
          assignment->apply();
          return success();
        }
      }
      if (!target.gpu.hasPvtMem)
        return squeeze(file, limit);
      if (margin > 2 * room)
        return emitError(shader.getLoc(), "the shader needs more than the ")
               << limit / 2 << " registers that it may have, even when spilled";
      unsigned kept = room - std::min(room, margin);
      if (target.options.optLevel) {
        kept -= kept / gapShare;
        spillTo(file, kept - kept / reloadShare);
        hideReloads(flat, target.gpu, shader.getInfo().stage, kept);
        flat = ConstrainedRegion(region, machine);
      } else {
        spillTo(file, kept);
      }
      pressure = flat.peakPressure(generalFile.id);
    }
  }

  ShaderOp shader;
  Region &region;
  const Target &target;
  AdrenoMachine machine;
  ConstrainedRegion flat;
  /// In the preamble, the registers of the body's inputs.
  SmallVector<Register> reserved;
};
} // namespace

/// The driver sets up one state for a vertex shader and its binning variant.
static void copyInputRegisters(ShaderOp from, ShaderOp to) {
  for (InputOp input : to.getBody().front().getOps<InputOp>())
    for (InputOp model : from.getBody().front().getOps<InputOp>())
      if (model.getProperties() == input.getProperties())
        for (auto [source, result] :
             llvm::zip(model.getValues(), input.getValues()))
          result.setType(source.getType());
}

/// An override cannot move the ids that Turnip's own code reads.
static void takeTurnipIds(ShaderOp shader, const TurnipInterface &turnip) {
  for (InputOp input : shader.getBody().front().getOps<InputOp>()) {
    bool isGroup = adreno::SystemValue(input.getIndex()) ==
                   adreno::SystemValue::WorkgroupId;
    int32_t id = isGroup ? turnip.groupId : turnip.localId;
    if (id < 0 || (isGroup && !adreno::reg::isShared(id)))
      continue;
    for (Value value : input.getValues())
      setRegister(value, getRegister(value).withId(id++));
  }
}

namespace {
struct Allocate
    : ShaderPass<ir3::impl::AllocatePassBase<Allocate>, Phase::Pinned> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    if (auto full = dyn_cast_if_present<ShaderOp>(shader->getPrevNode());
        full && shader.getInfo().binning && target.gpu.binningSharesInputs)
      copyInputRegisters(full, shader);
    if (auto turnip = getTurnipInterface(target.options);
        turnip && shader.getInfo().stage == adreno::Stage::Compute)
      takeTurnipIds(shader, *turnip);
    for (Region *region : getCodeRegions(shader))
      if (failed(RegionAllocator(shader, *region, target).run()))
        return failure();
    shader.setPhase(Phase::Allocated);
    return success();
  }
};
} // namespace
