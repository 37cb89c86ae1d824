//===- BranchOnIndices.cpp - Turn a descriptor's index into branches ------===//
//
// An array of descriptors takes consecutive slots of a table. Where the
// instruction cannot take its slot from a register, a binary search on the
// index leads to a copy of the op for each element. The index is uniform, so
// the lanes of a quad stay together and derivatives still work.
//
// Requires: ir3-lower-memory.
// Ensures:  an index out of range reaches the last element.
// Cost:     one walk, and a copy of the op for each element.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/Lowering/Passes.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

namespace ir3 {
#define GEN_PASS_DEF_BRANCHONINDICESPASS
#include "Conversion/NIRToIR3/Lowering/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;

static bool takesIndex(Operation *op, const adreno::GPU &gpu) {
  if (isa<nir::TexOp>(op))
    return gpu.hasIndexedTextures;
  // A uniform buffer is reached through a table of addresses.
  return isa<nir::LoadOp, nir::StoreOp>(op) &&
         (gpu.hasIndexedStorage ||
          cast<nir::AccessOpInterface>(op).getSpace() == nir::Space::Uniform);
}

/// The elements among which `resource` chooses, or 0 if it needs no branch.
/// Selection refuses an array that no table could hold.
static uint32_t countChoices(nir::ResourceOp resource, const adreno::GPU &gpu) {
  if (!resource || nir::getConstantBits(resource.getIndex()) ||
      resource.getNonUniform())
    return 0;
  const nir::Binding *binding = nir::getShaderInfo(resource).findBinding(
      resource.getSet(), resource.getBinding());
  unsigned most = std::max(gpu.maxTextureSlots, gpu.maxStorageSlots);
  return binding && binding->count <= most ? binding->count : 0;
}

/// Builds a copy of `use`'s op for each element from `first` to before `end`.
static SmallVector<Value> search(nir::Builder &b, OpOperand &use,
                                 uint32_t first, uint32_t end,
                                 SmallVectorImpl<Operation *> &copies) {
  auto resource = use.get().getDefiningOp<nir::ResourceOp>();
  if (uint32_t middle = (first + end) / 2; middle != first)
    return b.ifElse(
        b.ult(resource.getIndex(), middle),
        [&] { return search(b, use, first, middle, copies); },
        [&] { return search(b, use, middle, end, copies); });
  Value index = b.i32(first);
  Operation *copy = copies.emplace_back(b.clone(*use.getOwner()));
  // A combined image and sampler has one index for both.
  for (OpOperand &operand : copy->getOpOperands()) {
    auto named = operand.get().getDefiningOp<nir::ResourceOp>();
    if (!named || named.getIndex() != resource.getIndex() ||
        named.getSet() != resource.getSet() ||
        named.getBinding() != resource.getBinding())
      continue;
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPoint(copy);
    auto element = cast<nir::ResourceOp>(b.clone(*named));
    element.getIndexMutable().set(index);
    operand.set(element);
  }
  return copy->getResults();
}

static void branchOnIndices(ModuleOp module, const adreno::GPU &gpu) {
  SmallVector<Operation *> worklist;
  module.walk([&](Operation *op) {
    if (!takesIndex(op, gpu) &&
        llvm::any_of(op->getOperands(), [](Value value) {
          return value.getDefiningOp<nir::ResourceOp>();
        }))
      worklist.push_back(op);
  });
  // The copies for a texture's elements may still choose among samplers.
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    for (OpOperand &use : op->getOpOperands()) {
      auto resource = use.get().getDefiningOp<nir::ResourceOp>();
      uint32_t count = countChoices(resource, gpu);
      if (!count)
        continue;
      nir::Builder b(op);
      op->replaceAllUsesWith(search(b, use, 0, count, worklist));
      op->erase();
      if (resource->use_empty())
        resource.erase();
      break;
    }
  }
}

namespace {
struct BranchOnIndices : ir3::impl::BranchOnIndicesPassBase<BranchOnIndices> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    if (!target->gpu.hasBindless)
      branchOnIndices(getOperation(), target->gpu);
  }
};
} // namespace
