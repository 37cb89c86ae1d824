//===- NIRRemarks.cpp - What optimized nir shows to be slow ---------------===//

#include "Compiler/NIRRemarks.h"

#include "Advice.h"
#include "Lanes.h"

#include "Dialect/NIR/Analysis/Induction.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Support/Remarks.h"

#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace nir;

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
    StringRef reason = getDecision(variable);
    if (reason.empty())
      return;
    Operation *indexing = findComputedIndex(variable->getResult(0));
    // To the name of a variable that it inlines, clang adds ".i".
    std::string name =
        llvm::Regex("\\.i[.0-9i]*'$")
            .sub("'", describeName(variable->getLoc(), "a variable"));
    emitRemark((indexing ? indexing : variable)->getLoc())
        << name << " (" << bytes
        << " bytes) is kept in private memory, because " << reason;
  };
  module.walk([&](Operation *op) {
    if (auto variable = dyn_cast<VariableOp>(op); variable && !op->use_empty())
      remark(op, variable.getSize());
    if (auto global = dyn_cast<GlobalOp>(op);
        global && !op->use_empty() && getSpace(global) == Space::Private)
      remark(op, global.getSize());
  });
}

//===----------------------------------------------------------------------===//
// Control flow

static void remarkOnLoop(LoopOp loop) {
  // A loop that never repeats stands for a switch or an early return.
  if (StringRef reason = ir3::getDecision(loop);
      !reason.empty() && !Jumps(loop.getBody()).continues.empty())
    emitRemark(loop.getLoc()) << "the loop is not unrolled, because " << reason;
}

/// A branch within one line is most often part of a built-in function.
static bool spansLines(IfOp branch) {
  ir3::report::SourceLine own = ir3::getSourceLine(branch.getLoc());
  auto leavesLine = [&](Operation *op) {
    ir3::report::SourceLine where = ir3::getSourceLine(op->getLoc());
    return where.line && where != own ? WalkResult::interrupt()
                                      : WalkResult::advance();
  };
  return own.line && branch.walk(leavesLine).wasInterrupted();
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

void ir3::remarkOnDivergentLoops(ModuleOp module) {
  Lanes lanes(module);
  module.walk([&](LoopOp loop) {
    if (IfOp exit = lanes.findUnevenExit(loop);
        exit && getSourceLine(loop.getLoc()).line)
      emitRemark(loop.getLoc())
          << "the loop is divergent, because its count depends on "
          << lanes.describeCause(exit.getCondition(), loop.getLoc())
          << "; a wave runs until its last lane is done";
  });
}

void ir3::remarkOnLoweredNIR(ModuleOp module) {
  Lanes lanes(module);
  module.walk([](LoopOp loop) { remarkOnLoop(loop); });
  module.walk([&](IfOp branch) {
    if (StringRef effect = getDecision(branch);
        !effect.empty() && lanes.differ(branch.getCondition()) &&
        spansLines(branch))
      emitRemark(branch.getLoc())
          << "the branch is divergent, because it depends on "
          << lanes.describeCause(branch.getCondition(), branch.getLoc()) << "; "
          << effect;
  });
}
