//===- InferReadonly.cpp - Find the loads that no store can change --------===//
//
// A readonly load may be merged, moved and served from a cache that does not
// see stores, but authors often leave the qualifier out. Two bindings may name
// the same memory, so any write counts against a load, unless the load is
// `restrict` and the write is known to go to another binding.
//
// Cost: one walk.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Remarks.h"

#include "llvm/ADT/TypeSwitch.h"

namespace nir {
#define GEN_PASS_DEF_INFERREADONLYPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

using BindingKey = std::pair<uint32_t, uint32_t>;

/// The set and binding that `op` accesses, if that is plain to see.
static std::optional<BindingKey> findBinding(Operation *op) {
  for (Value operand : op->getOperands())
    if (auto resource = operand.getDefiningOp<ResourceOp>())
      return BindingKey(resource.getSet(), resource.getBinding());
  return std::nullopt;
}

namespace {

class Writes {
public:
  void add(Operation *op) {
    first = first ? first : op;
    if (std::optional<BindingKey> binding = findBinding(op))
      bindings.try_emplace(*binding, op);
    else
      unknown = unknown ? unknown : op;
  }

  bool mayChange(Operation *load, Access access) const {
    // These ask to see what other stages and dispatches write.
    if (unknown || has(access, Access::Coherent | Access::Volatile))
      return true;
    std::optional<BindingKey> binding = findBinding(load);
    return binding && has(access, Access::Restrict)
               ? bindings.contains(*binding)
               : !bindings.empty();
  }

  /// Notes why `load` may change, for the GPUs on which that matters.
  void explain(Operation *load, Access access) const {
    auto lineOf = [&](Operation *op) {
      return ir3::describeLine(op->getLoc(), load->getLoc());
    };
    std::optional<BindingKey> binding = findBinding(load);
    if (Operation *writer = binding ? bindings.lookup(*binding) : nullptr)
      ir3::noteDecision(load, lineOf(writer) + " writes it");
    else if (has(access, Access::Coherent | Access::Volatile))
      ir3::noteDecision(load, "it is coherent or volatile");
    else
      ir3::noteDecision(load, lineOf(unknown ? unknown : first) +
                                  " writes memory that may be the same; "
                                  "declare this buffer readonly");
  }

private:
  /// The first write to each binding, to none that is known, and of all.
  llvm::SmallDenseMap<BindingKey, Operation *> bindings;
  Operation *unknown = nullptr, *first = nullptr;
};

struct InferReadonlyPass : nir::impl::InferReadonlyPassBase<InferReadonlyPass> {
  void runOnOperation() override {
    Writes writes;
    SmallVector<Operation *> loads;
    for (func::FuncOp function : getOperation().getOps<func::FuncOp>())
      function.getBody().walk([&](Operation *op) {
        Effects effects = getEffects(op);
        if (isa<LoadOp, ImageLoadOp>(op)) {
          if (has(effects.reads, State::Device))
            loads.push_back(op);
        } else if (has(effects.writes, State::Device) &&
                   !isa<BarrierOp, DemoteOp, TerminateOp>(op)) {
          writes.add(op);
        }
      });

    bool explains = ir3::wantsRemarks(getOperation());
    for (Operation *op : loads)
      llvm::TypeSwitch<Operation *>(op).Case<LoadOp, ImageLoadOp>(
          [&](auto load) {
            if (!writes.mayChange(load, load.getAccess()))
              load.setAccess(load.getAccess() | Access::Readonly);
            else if (explains)
              writes.explain(load, load.getAccess());
          });
  }
};

} // namespace
