//===- CheckAllocation.cpp - Prove that registers hold their values -------===//
//
// Tells CodeGen/Checker.h what a MOV, a spill and a reload do. None of it comes
// from what the allocator was told. Runs and fixed registers are the verifier's
// to check.
//
// Requires: phase `materialized` to name the values, `allocated` to check them.
// Ensures:  only attributes change, and after the check the names are gone.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/Checker.h"
#include "Dialect/Bifrost/Analysis/Machine.h"
#include "Dialect/Bifrost/RegAlloc/Passes.h"
#include "Dialect/Bifrost/Utils/ShaderPass.h"

using namespace mlir;

namespace ir3::bifrost {
#define GEN_PASS_DEF_CHECKALLOCATIONPASS
#define GEN_PASS_DEF_NAMEVALUESPASS
#include "Dialect/Bifrost/RegAlloc/Passes.h.inc"

namespace {
class CheckedBifrost : public codegen::CheckedMachine {
public:
  explicit CheckedBifrost(const BifrostMachine &machine)
      : CheckedMachine(machine, "bifrost", numRegisters, /*unitBytes=*/4) {}

  std::string getFreeName(Value value) const override {
    if (std::optional<uint32_t> bits = getImmediate(value))
      return "imm " + std::to_string(*bits);
    if (auto uniform = value.getDefiningOp<UniformOp>())
      return "uniform " + std::to_string(uniform.getWord());
    if (auto special = value.getDefiningOp<SpecialOp>())
      return "special " + std::to_string(special.getWord());
    return undefined.str();
  }
  std::string getRegisterName(Value value) const override {
    return getRegister(value).getName();
  }
  bool isInput(Operation *op) const override { return isa<PreloadOp>(op); }
  bool keepsName(Operation *op) const override {
    return isa<Inst<Opcode::MOV_I32>>(op);
  }
  OperandRange getPassed(Operation *terminator,
                         unsigned successor) const override {
    return getSuccessorArguments(terminator, successor);
  }

  ArrayRef<codegen::Storage> getClobbers(Operation *op) const override {
    return clobbers = toStorage(bifrost::getClobbers(op));
  }

  LogicalResult
  getTransfers(Operation *op,
               SmallVectorImpl<codegen::Transfer> &transfers) const override {
    if (keepsName(op))
      transfers.push_back({op->getOperand(0), op->getResult(0)});
    auto inst = dyn_cast<InstOp>(op);
    if (!inst || !inst.isMessage() || inst.modifiers().segment() != Segment::Tl)
      return success();

    std::optional<uint32_t> address = getImmediate(inst.getSource(0));
    if (!address || getImmediate(inst.getSource(1)) != 0U)
      return op->emitOpError("has a spill slot that is not constant");
    bool stores = !op->getNumResults();
    ValueRange data = stores ? ValueRange(inst.getStaging()) : op->getResults();
    if (inst.getInfo().type.bits != 32 * data.size())
      return op->emitOpError("must move whole registers");
    for (auto [index, value] : llvm::enumerate(data))
      transfers.push_back({stores ? value : Value(), stores ? Value() : value,
                           int64_t(*address + 4 * index)});
    return success();
  }

private:
  mutable SmallVector<codegen::Storage, 0> clobbers;
};

struct NameValues
    : ShaderPass<impl::NameValuesPassBase<NameValues>, Phase::Materialized> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    BifrostMachine machine(&getContext());
    nameValues(shader, CheckedBifrost(machine), shader.getInfo().privateBytes);
    return success();
  }
};

struct CheckAllocation
    : ShaderPass<impl::CheckAllocationPassBase<CheckAllocation>,
                 Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    BifrostMachine machine(&getContext());
    CheckedBifrost checked(machine);
    std::optional<uint32_t> ownBytes = getOwnBytes(shader, checked);
    for (Region *region : shader.getEntryPoints()) {
      if (failed(checkRegisters({*region}, checked)) ||
          (ownBytes && failed(checkNames({*region}, checked, *ownBytes,
                                         shader.getInfo().privateBytes))))
        return failure();
      if (!ownBytes)
        warnOfSpills(*region);
    }
    eraseNames(shader, checked);
    return success();
  }

  static void warnOfSpills(Region &region) {
    auto ops = region.getOps();
    auto spill = llvm::find_if(
        ops, [](Operation &op) { return op.hasAttr(spillAttrName); });
    if (spill != ops.end())
      emitWarning(spill->getLoc(), "spill slots are not checked: that takes "
                                   "bifrost-name-values before allocation");
  }
};
} // namespace

} // namespace ir3::bifrost
