//===- CheckAllocation.cpp - Prove that registers hold their values -------===//
//
// Tells CodeGen/Checker.h what ir3's copies, swaps, stores and reloads do, and
// which registers an instruction must have. None of it comes from what the
// allocator was told.
//
// Requires: phase `pinned` to name the values, and `allocated` to check them.
// Ensures:  only attributes change, and after the check the names are gone.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Checker.h"
#include "Dialect/IR3/Analysis/Machine.h"
#include "Dialect/IR3/Analysis/Reconvergence.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_CHECKALLOCATIONPASS
#define GEN_PASS_DEF_NAMEVALUESPASS
#include "Dialect/IR3/RegAlloc/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::Opcode;
using codegen::Transfer;

/// Whether `op` moves all the bits of one general or shared register, or of a
/// free value, to another.
static bool isMove(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst || !inst.isCopy())
    return false;
  Register to = getRegister(op->getResult(0));
  return (to.isGeneral() || to.isShared()) &&
         to.half == getRegister(op->getOperand(0)).half &&
         to.half == adreno::isHalf(inst.fields().type);
}

namespace {
class CheckedAdreno : public codegen::CheckedMachine {
public:
  explicit CheckedAdreno(const AdrenoMachine &machine)
      : CheckedMachine(machine, "ir3", numStorageUnits, /*unitBytes=*/2) {}

  std::string getFreeName(Value value) const override {
    std::string size = getRegister(value).half ? "half " : "";
    if (std::optional<uint32_t> bits = getImmediate(value))
      return size + "imm " + std::to_string(*bits);
    if (auto constant = value.getDefiningOp<ConstOp>())
      return size + "const " + std::to_string(constant.getIndex());
    return undefined.str();
  }

  std::string getRegisterName(Value value) const override {
    return getRegister(value).getName();
  }
  bool isInput(Operation *op) const override { return isa<InputOp>(op); }

  /// A cell changes, and a move to a shared register picks one lane's value.
  bool keepsName(Operation *op) const override {
    if (!isMove(op) || usesCell(op))
      return false;
    Value source = op->getOperand(0);
    return isFree(source) || getRegister(source).isShared() ||
           getRegister(op->getResult(0)).isGeneral();
  }

  OperandRange getPassed(Operation *terminator,
                         unsigned successor) const override {
    return getSuccessorArguments(terminator, successor);
  }

  SmallVector<WaveEdge> getWaveEdges(Region &region) const override {
    SmallVector<WaveEdge> edges;
    Reconvergence flow(region);
    for (auto [from, info] : llvm::enumerate(flow.blocks))
      for (unsigned to : info.physicalSuccessors)
        edges.push_back(
            {unsigned(from),
             to,
             {2 * adreno::reg::firstShared, 2 * adreno::reg::numShared}});
    return edges;
  }

  LogicalResult checkPlacement(Operation *op) const override;
  LogicalResult
  getTransfers(Operation *op,
               SmallVectorImpl<Transfer> &transfers) const override;
};
} // namespace

LogicalResult CheckedAdreno::checkPlacement(Operation *op) const {
  if (auto inst = dyn_cast<InstOp>(op)) {
    for (unsigned slot = 0; slot < adreno::maxSrcs; ++slot)
      if (failed(codegen::checkRun(op, inst.getRun(slot), machine)))
        return failure();
    for (auto [tied, result] :
         llvm::zip(inst.getTiedOperands(), op->getResults()))
      if (tied.get().getType() != result.getType())
        return op->emitOpError("has a result apart from its tied value");
  }
  if (auto exit = dyn_cast<ExitOp>(op)) {
    OperandRange rest = exit.getValues();
    if (cast<ShaderOp>(op->getParentOp()).getInfo().chainsTo && !rest.empty() &&
        getRegister(rest.front()).id != 0)
      return op->emitOpError("must hand over from r0.x");
    for (int32_t size : exit.getRunSizes()) {
      if (failed(codegen::checkRun(op, rest.take_front(size), machine)))
        return failure();
      rest = rest.drop_front(size);
    }
  }
  return success();
}

/// Registers have been shown to hold their SSA values, so an address may be
/// read from the ops that define it.
static FailureOr<int64_t> getAddress(InstOp access, Value data) {
  Value base = access.getSource(adreno::Role::Address);
  while (base.getDefiningOp() && isMove(base.getDefiningOp()))
    base = base.getDefiningOp()->getOperand(0);
  std::optional<uint32_t> start = getImmediate(base);
  if (!start)
    return access.emitOpError("has a spill slot that is not constant");
  int64_t address = *start;
  if (Value offset = access.getSource(adreno::Role::Offset))
    address += int32_t(getImmediate(offset).value_or(0));
  if (access.fields().count != 1 || adreno::sizeInBytes(access.fields().type) !=
                                        2 * getRegister(data).width())
    return access.emitOpError("must move one whole, aligned register");
  return address;
}

LogicalResult
CheckedAdreno::getTransfers(Operation *op,
                            SmallVectorImpl<Transfer> &transfers) const {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return success();
  Opcode opcode = inst.getOpcode();
  if (isMove(op) || (opcode == Opcode::Swz && op->getNumResults() == 2)) {
    for (OpResult result : op->getResults())
      transfers.push_back({inst.getSource(result.getResultNumber()), result});
  } else if (bool stores = opcode == Opcode::Stp;
             stores || (opcode == Opcode::Ldp && op->getNumResults())) {
    Value data = stores ? inst.getSource(adreno::Role::Data) : op->getResult(0);
    FailureOr<int64_t> address = getAddress(inst, data);
    if (failed(address))
      return failure();
    transfers.push_back(stores ? Transfer{data, {}, *address}
                               : Transfer{{}, data, *address});
  }
  return success();
}

static void warnOfUncheckedLoads(ShaderOp shader) {
  for (Region *region : getCodeRegions(shader))
    for (InstOp inst : region->getOps<InstOp>())
      if (inst.getOpcode() == Opcode::Ldp) {
        emitWarning(inst.getLoc(),
                    "spill slots are not checked: that takes ir3-name-values "
                    "before allocation, and no inserted pass since");
        return;
      }
}

namespace {
struct NameValues
    : ShaderPass<ir3::impl::NameValuesPassBase<NameValues>, Phase::Pinned> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    AdrenoMachine machine(&getContext(), target.gpu);
    codegen::nameValues(shader, CheckedAdreno(machine),
                        shader.getInfo().privateBytes);
    return success();
  }
};

struct CheckAllocation
    : ShaderPass<ir3::impl::CheckAllocationPassBase<CheckAllocation>,
                 Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    AdrenoMachine machine(&getContext(), target.gpu);
    CheckedAdreno checked(machine);
    // Only some waves run the preamble.
    codegen::CheckedCode code{shader.getBody(), &shader.getPreamble()};
    if (failed(checkRegisters(code, checked)))
      return failure();

    std::optional<uint32_t> ownBytes = getOwnBytes(shader, checked);
    if (!ownBytes) {
      warnOfUncheckedLoads(shader);
      return success();
    }
    if (failed(checkNames(code, checked, *ownBytes,
                          shader.getInfo().privateBytes)))
      return failure();
    eraseNames(shader, checked);
    return success();
  }
};
} // namespace
