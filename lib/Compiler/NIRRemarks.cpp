//===- NIRRemarks.cpp - What optimized nir shows to be slow ---------------===//

#include "Compiler/NIRRemarks.h"

#include "Advice.h"

#include "Dialect/NIR/Analysis/Divergence.h"
#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/Kernel.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Support/Remarks.h"

using namespace mlir;
using namespace nir;
using ir3::describeLine;
using ir3::describeName;

//===----------------------------------------------------------------------===//
// Memory

/// An op that indexes the object at `pointer` by a computed value, or null.
static Operation *findComputedIndex(Value pointer) {
  SmallVector<Value> pointers = {pointer};
  while (!pointers.empty()) {
    for (Operation *user : pointers.pop_back_val().getUsers()) {
      auto deref = dyn_cast<DerefOp>(user);
      if (deref && deref.getIndex())
        return deref;
      if (deref)
        pointers.push_back(deref);
    }
  }
  return nullptr;
}

void ir3::remarkOnVariables(ModuleOp module) {
  auto remark = [](Operation *variable, uint32_t bytes) {
    Operation *indexing = findComputedIndex(variable->getResult(0));
    InFlightDiagnostic diagnostic =
        emitRemark((indexing ? indexing : variable)->getLoc());
    diagnostic << describeName(variable->getLoc(), "a variable") << " ("
               << bytes << " bytes) is kept in private memory, because ";
    if (indexing)
      diagnostic << "it is indexed here by a computed value and is too large "
                    "for registers";
    else
      diagnostic << "not every access to it could be resolved";
  };
  module.walk([&](Operation *op) {
    if (auto variable = dyn_cast<VariableOp>(op); variable && !op->use_empty())
      remark(op, variable.getSize());
    if (auto global = dyn_cast<GlobalOp>(op);
        global && !op->use_empty() && getSpace(global) == Space::Private)
      remark(op, global.getSize());
  });
}

void ir3::remarkOnFusedMultiplyAdds(ModuleOp module) {
  SmallVector<FFmaFusedOp> fused;
  if (isKernel(module))
    module.walk([&](FFmaFusedOp op) { fused.push_back(op); });
  if (!fused.empty())
    emitRemark(fused.front().getLoc())
        << "fma must round once, which takes about 60 instructions for a float "
           "on this GPU, and the kernel has "
        << fused.size() << "; mad or -cl-mad-enable takes one";
}

using BindingKey = std::pair<uint32_t, uint32_t>;

static std::optional<BindingKey> getStorageBinding(AccessOpInterface access) {
  if (access.getSpace() != Space::Storage)
    return std::nullopt;
  auto resource = access.getHandle().getDefiningOp<ResourceOp>();
  if (!resource)
    return std::nullopt;
  return BindingKey(resource.getSet(), resource.getBinding());
}

static void remarkOnUncachedLoads(ModuleOp module) {
  DenseMap<BindingKey, Operation *> writers;
  Operation *anyWriter = nullptr;
  SmallVector<LoadOp> loads;
  module.walk([&](AccessOpInterface access) {
    std::optional<BindingKey> binding = getStorageBinding(access);
    if (auto load = dyn_cast<LoadOp>(access.getOperation())) {
      if (binding)
        loads.push_back(load);
      return;
    }
    if (binding)
      writers.try_emplace(*binding, access);
    if (!anyWriter && (binding || access.getSpace() == Space::Global))
      anyWriter = access;
  });

  for (LoadOp load : loads) {
    bool isShared = has(load.getAccess(), Access::Volatile) ||
                    has(load.getAccess(), Access::Coherent);
    if (has(load.getAccess(), Access::Readonly) &&
        !has(load.getAccess(), Access::Volatile))
      continue;
    BindingKey binding = *getStorageBinding(load);
    InFlightDiagnostic diagnostic = emitRemark(load.getLoc());
    diagnostic << "the buffer at set " << binding.first << ", binding "
               << binding.second << " is read uncached, because ";
    if (Operation *writer = writers.lookup(binding))
      diagnostic << describeLine(writer->getLoc(), load.getLoc())
                 << " writes it";
    else if (isShared)
      diagnostic << "it is coherent or volatile";
    else if (anyWriter)
      diagnostic << describeLine(anyWriter->getLoc(), load.getLoc())
                 << " writes a buffer that may be the same; declare this one "
                    "readonly or restrict";
    else
      diagnostic << "it is not declared readonly";
  }
}

//===----------------------------------------------------------------------===//
// Control flow

namespace {

/// Traces a divergent value back to where it first differs between lanes.
class DivergenceCauses {
public:
  explicit DivergenceCauses(const Divergence &divergence)
      : divergence(divergence) {}

  std::string describe(Value value, Location from) {
    Value source = findSource(value);
    Operation *op = source.getDefiningOp();
    if (auto system = dyn_cast_if_present<SystemValueOp>(op))
      return ("the built-in " + stringifyEnum(system.getKind())).str();
    if (!op || op->getNumRegions())
      return "a value that comes out of the divergent control flow at " +
             describeLine(
                 (op ? op : source.getParentRegion()->getParentOp())->getLoc(),
                 from);
    return describeName(op->getLoc(), "the value") + " from " +
           describeLine(op->getLoc(), from);
  }

private:
  Value findDivergentInput(Value value) const {
    auto firstDivergent = [&](ValueRange values) {
      auto found = llvm::find_if(
          values, [&](Value each) { return divergence.isDivergent(each); });
      return found == values.end() ? Value() : *found;
    };
    if (Operation *op = value.getDefiningOp())
      return firstDivergent(op->getOperands());
    auto argument = cast<BlockArgument>(value);
    auto loop = dyn_cast<LoopOp>(argument.getOwner()->getParentOp());
    return loop ? firstDivergent(loop.getInits()[argument.getArgNumber()])
                : Value();
  }

  Value findSource(Value value) {
    SmallVector<Value> path;
    for (; value && !sources.contains(value); value = findDivergentInput(value))
      path.push_back(value);
    Value source = value ? sources[value] : path.back();
    for (Value step : path)
      sources[step] = source;
    return source;
  }

  const Divergence &divergence;
  DenseMap<Value, Value> sources;
};

} // namespace

static void remarkOnLoop(LoopOp loop) {
  // A loop that never repeats stands for a switch or an early return.
  if (StringRef reason = ir3::getDecision(loop);
      !reason.empty() && !Jumps(loop.getBody()).continues.empty())
    emitRemark(loop.getLoc()) << "the loop is not unrolled, because " << reason;
}

/// What `op` does that the depth test must wait for, or nothing.
static StringRef findLateEffect(Operation *op) {
  if (isa<DemoteOp, TerminateOp>(op))
    return "discards; draw opaque geometry with a variant that does not";
  if (auto store = dyn_cast<StoreOutputOp>(op)) {
    if (store.getBuiltin() == Builtin::SampleMask)
      return "writes the sample mask";
    if (store.getBuiltin() == Builtin::FragStencilRef)
      return "writes the stencil reference";
    if (store.getBuiltin() == Builtin::FragDepth)
      return "writes the depth; leave that to the rasterizer if you can";
  }
  Value pointer;
  if (auto store = dyn_cast<PtrStoreOp>(op))
    pointer = store.getPointer();
  if (auto atomic = dyn_cast<PtrAtomicOp>(op))
    pointer = atomic.getPointer();
  if (isa<ImageStoreOp, ImageAtomicOp>(op) ||
      (pointer &&
       llvm::is_contained({Space::Storage, Space::Global}, getSpace(pointer))))
    return "writes memory; declare early_fragment_tests if hidden fragments "
           "need not";
  return "";
}

void ir3::remarkOnEarlyTests(ModuleOp module) {
  if (!hasShaderInfo(module) ||
      getShaderInfo(module).stage != ir3::Stage::Fragment ||
      getShaderInfo(module).earlyFragmentTests)
    return;
  module.walk([](Operation *op) {
    if (StringRef effect = findLateEffect(op); !effect.empty())
      emitRemark(op->getLoc())
          << "depth cannot be tested and written early, because this line "
          << effect;
  });
}

void ir3::remarkOnLoweredNIR(ModuleOp module, bool cachesReadonly) {
  if (cachesReadonly)
    remarkOnUncachedLoads(module);

  Divergence divergence(module);
  DivergenceCauses causes(divergence);
  module.walk([&](Operation *op) {
    if (auto loop = dyn_cast<LoopOp>(op))
      remarkOnLoop(loop);
    // Without its line, this would say nothing.
    if (auto branch = dyn_cast<IfOp>(op);
        branch && ir3::getSourceLine(op->getLoc()).line &&
        divergence.isDivergent(branch.getCondition()))
      emitRemark(op->getLoc())
          << "the branch is divergent, because it depends on "
          << causes.describe(branch.getCondition(), op->getLoc());
  });
}
