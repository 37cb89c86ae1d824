//===- AddBinning.cpp - Add a vertex shader's position-only variant -------===//
//
// A tiler runs the vertex shader twice, the first time only to learn which
// tiles each primitive touches. The variant is a clone that lacks the other
// outputs and whatever computed them. An undefined value would be whatever its
// register holds, which differs between the two, so where it may reach one of
// the outputs that both have, it becomes zero.
//
// Requires: phase `selected`, with the const file settled.
// Ensures:  the variant follows the full shader, and from a6xx on has all its
//           inputs and borrows its preamble.
// Cost:     a clone, two marks and a sweep.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Prepare/Passes.h"
#include "Dialect/IR3/Utils/Binning.h"
#include "Dialect/IR3/Utils/ShaderPass.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace ir3 {
#define GEN_PASS_DEF_ADDBINNINGPASS
#include "Dialect/IR3/Prepare/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::Semantic;

static bool affectsBinning(const adreno::RegisterOutput &output) {
  return llvm::is_contained({Semantic::Position, Semantic::PointSize,
                             Semantic::ClipCullDistance,
                             Semantic::ViewportIndex},
                            output.semantic);
}

static void dropOtherOutputs(ShaderOp shader) {
  auto exit = cast<ExitOp>(shader.getBody().back().back());
  std::vector<adreno::RegisterOutput> outputs;
  SmallVector<Value> values;
  SmallVector<int32_t> sizes;
  OperandRange rest = exit.getValues();
  for (auto [output, size] :
       llvm::zip(shader.getInfo().outputs, exit.getRunSizes())) {
    if (affectsBinning(output)) {
      outputs.push_back(output);
      sizes.push_back(size);
      llvm::append_range(values, rest.take_front(size));
    }
    rest = rest.drop_front(size);
  }
  exit->setOperands(values);
  exit.setRunSizes(sizes);
  shader.getMutableInfo().outputs = std::move(outputs);
}

static bool isRoot(Operation &op) {
  return !isRemovable(&op) || isa<InputOp>(op);
}

/// The values of `worklist`, and all that they are computed from.
static DenseSet<Value> findSources(SmallVector<Value> worklist) {
  DenseSet<Value> needed;
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    if (!needed.insert(value).second)
      continue;
    if (Operation *op = value.getDefiningOp()) {
      llvm::append_range(worklist, op->getOperands());
      continue;
    }
    for (BlockOperand &edge : value.getParentBlock()->getUses())
      worklist.push_back(getSuccessorArguments(
                             edge.getOwner(),
                             edge.getOperandNumber())[cast<BlockArgument>(value)
                                                          .getArgNumber()]
                             .get());
  }
  return needed;
}

/// The values that an output, an effect or a branch depends on.
static DenseSet<Value> findNeeded(Region &region) {
  SmallVector<Value> roots;
  for (Operation &op : region.getOps()) {
    if (auto branch = dyn_cast<BranchOp>(op))
      llvm::append_range(roots, branch.getConditions());
    else if (isRoot(op) && !isa<GotoOp>(op))
      llvm::append_range(roots, op.getOperands());
  }
  return findSources(std::move(roots));
}

/// Replaces each use of `ir3.undef` on the way to an output of the variant.
static void defineSharedOutputs(ShaderOp shader) {
  auto exit = cast<ExitOp>(shader.getBody().back().back());
  SmallVector<OpOperand *> uses;
  MutableArrayRef<OpOperand> rest = exit->getOpOperands();
  for (auto [output, size] :
       llvm::zip(shader.getInfo().outputs, exit.getRunSizes())) {
    if (affectsBinning(output))
      llvm::append_range(uses, llvm::make_pointer_range(rest.take_front(size)));
    rest = rest.drop_front(size);
  }
  DenseSet<Value> sources = findSources(
      llvm::map_to_vector(uses, [](OpOperand *use) { return use->get(); }));
  auto isSource = [&](Value value) { return sources.contains(value); };

  for (Block &block : shader.getBody()) {
    for (BlockArgument argument :
         llvm::make_filter_range(block.getArguments(), isSource))
      for (BlockOperand &edge : block.getUses())
        uses.push_back(&getSuccessorArguments(
            edge.getOwner(), edge.getOperandNumber())[argument.getArgNumber()]);
    for (Operation &op : block)
      if (llvm::any_of(op.getResults(), isSource))
        llvm::append_range(uses, llvm::make_pointer_range(op.getOpOperands()));
  }
  for (OpOperand *use : uses) {
    auto undef = use->get().getDefiningOp<UndefOp>();
    if (!undef)
      continue;
    Register reg = getRegister(use->get());
    if (reg != Register::general(reg.half))
      continue;
    OpBuilder builder(undef);
    use->set(ir3::Builder(builder, undef.getLoc()).imm(0, reg.half));
  }
}

static void sweep(Region &region, const DenseSet<Value> &needed) {
  auto isNeeded = [&](Value value) { return needed.contains(value); };
  for (Block &block : region) {
    for (unsigned index = block.getNumArguments(); index--;) {
      if (isNeeded(block.getArgument(index)))
        continue;
      for (BlockOperand &edge : block.getUses())
        getSuccessorArguments(edge.getOwner(), edge.getOperandNumber())
            .erase(index);
      block.getArgument(index).dropAllUses();
      block.eraseArgument(index);
    }
    for (Operation &op : llvm::make_early_inc_range(block))
      if (!isRoot(op) && llvm::none_of(op.getResults(), isNeeded)) {
        op.dropAllUses();
        op.erase();
      }
  }
}

static ShaderOp addVariant(ShaderOp shader, bool mayBorrow) {
  OpBuilder builder(shader.getContext());
  builder.setInsertionPointAfter(shader);
  ShaderOp variant = builder.cloneWithoutRegions(shader);
  variant.getMutableInfo().binning = true;
  IRMapping mapping;
  shader.getBody().cloneInto(&variant.getBody(), mapping);
  if (mayBorrow && !shader.getPreamble().empty())
    variant->setDiscardableAttr(borrowsPreambleAttrName, builder.getUnitAttr());
  else
    shader.getPreamble().cloneInto(&variant.getPreamble(), mapping);
  return variant;
}

namespace {
struct AddBinning
    : ShaderPass<ir3::impl::AddBinningPassBase<AddBinning>, Phase::Selected> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    const adreno::ProgramInfo &info = shader.getInfo();
    auto next = dyn_cast_if_present<ShaderOp>(shader->getNextNode());
    if (info.stage != adreno::Stage::Vertex || info.chainsTo || info.binning ||
        (next && next.getInfo().binning))
      return success();

    defineSharedOutputs(shader);
    ShaderOp variant = addVariant(shader, target.gpu.binningSharesInputs);
    // Transform feedback happens in the binning pass.
    if (info.captures.empty())
      dropOtherOutputs(variant);
    sweep(variant.getBody(), findNeeded(variant.getBody()));
    if (!target.gpu.binningSharesInputs)
      for (InputOp input : llvm::make_early_inc_range(
               variant.getBody().front().getOps<InputOp>()))
        if (input->use_empty())
          input.erase();
    return success();
  }
};
} // namespace
