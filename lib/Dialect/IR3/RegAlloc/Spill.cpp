//===- Spill.cpp - Keep values in private memory until the rest fit -------===//
//
// CodeGen/Spill.h chooses the values. This file gives them slots, which `stp`
// and `ldp` reach from a base register.
//
// Requires: phase `pinned`.
//
//===----------------------------------------------------------------------===//

#include "Spill.h"

#include "CodeGen/Spill.h"
#include "Dialect/IR3/Analysis/Occupancy.h"
#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

namespace ir3 {
#define GEN_PASS_DEF_SPILLPASS
#include "Dialect/IR3/RegAlloc/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::Opcode;

namespace {

/// The slots of private memory, and the instructions that reach them.
class PrivateMemory : public codegen::SpillArea {
public:
  PrivateMemory(Region &region, adreno::ProgramInfo &info)
      : info(info), builder(region.getContext()), b(builder, region.getLoc()),
        start(llvm::alignTo(info.privateBytes, 4)) {
    builder.setInsertionPointToStart(&region.front());
    for (InputOp input : region.front().getOps<InputOp>())
      builder.setInsertionPointAfter(input);
    base = b.mov(b.imm(start));
  }

  /// Drops the base register again if nothing was spilled.
  void finish() {
    if (base.use_empty())
      base.getDefiningOp()->erase();
    else
      info.privateBytes = start + size;
  }

  uint32_t addSlot() override { return std::exchange(size, size + 4); }

  Operation *store(Value value, uint32_t slot, Operation *before) override {
    auto [address, offset] = locate(slot, before);
    return b.create(Opcode::Stp, {}, {address, offset, value},
                    describe(getRegister(value)));
  }
  Value load(codegen::Storage storage, uint32_t slot,
             Operation *before) override {
    Register reg = Register::general(storage.width == 1);
    auto [address, offset] = locate(slot, before);
    return b.create(Opcode::Ldp, reg, {address, offset}, describe(reg))
        ->getResult(0);
  }
  Value getBase() override { return base; }

private:
  static InstDesc describe(Register reg) {
    InstDesc desc;
    desc.fields.type = reg.half ? adreno::Type::U16 : adreno::Type::U32;
    return desc;
  }

  std::pair<Value, Value> locate(uint32_t slot, Operation *before) {
    builder.setInsertionPoint(before);
    b.loc = before->getLoc();
    if (fitsImmediate(Opcode::Ldp, 1, slot, false))
      return {base, b.imm(slot)};
    Value address = b.mov(b.imm(start + slot));
    return {address, b.imm(0)};
  }

  adreno::ProgramInfo &info;
  OpBuilder builder;
  ir3::Builder b;
  Value base;
  uint32_t start, size = 0;
};

struct Spill : ShaderPass<ir3::impl::SpillPassBase<Spill>, Phase::Pinned> {
  using ShaderPass::ShaderPass;

  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    unsigned limit = Occupancy(target, shader.getInfo()).getLimit();
    for (Region *region : getCodeRegions(shader))
      spill(*region, target.gpu, generalFile, shader.getMutableInfo(),
            registers ? 2 * registers : limit);
    return success();
  }
};

} // namespace

void ir3::spill(Region &region, const adreno::GPU &gpu,
                const codegen::RegisterFile &file, adreno::ProgramInfo &info,
                unsigned budget) {
  AdrenoMachine machine(region.getContext(), gpu);
  if (!gpu.hasPvtMem)
    return codegen::spill(region, machine, file, nullptr, budget);
  // For the base register, and for an address beyond its reach.
  unsigned addressUnits = file.id == generalFile.id ? 4 : 0;
  PrivateMemory memory(region, info);
  codegen::spill(region, machine, file, &memory,
                 budget - std::min(budget, addressUnits));
  memory.finish();
}
