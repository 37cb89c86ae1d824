//===- Inline.cpp - Inline every call -------------------------------------===//
//
// Callees are finished before their callers, so each call is expanded once. The
// last call of a function takes its ops, and the others copy them.
//
// Requires: functions of one block.
// Ensures:  no call is left, nor any function that was called.
// Cost:     linear in the result, times the depth of calls.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Utils.h"
#include "mlir/IR/IRMapping.h"

namespace nir {
#define GEN_PASS_DEF_INLINEPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

/// A chain of functions that each call the next twice grows exponentially.
constexpr uint64_t maxInlinedOps = 2'000'000;

namespace {

struct Function {
  func::FuncOp op;
  SmallVector<func::CallOp> calls;
  /// The ops that it will have once its calls are inlined.
  uint64_t size = 0;
  unsigned nextCall = 0;
  unsigned numCallers = 0;
  enum { Unseen, Open, Ordered } state = Unseen;
};

class Inliner {
public:
  explicit Inliner(ModuleOp module) : module(module) {}
  LogicalResult run();

private:
  Function &getCallee(func::CallOp call) {
    return functions.find(call.getCalleeAttr().getAttr())->second;
  }
  LogicalResult orderFrom(Function &root);
  void expand(func::CallOp call);

  ModuleOp module;
  llvm::MapVector<StringAttr, Function> functions;
  SmallVector<Function *> calleesFirst;
};

struct InlinePass : nir::impl::InlinePassBase<InlinePass> {
  void runOnOperation() override {
    if (failed(Inliner(getOperation()).run()))
      signalPassFailure();
  }
};

} // namespace

LogicalResult Inliner::orderFrom(Function &root) {
  SmallVector<Function *> path = {&root};
  while (!path.empty()) {
    Function &caller = *path.back();
    caller.state = Function::Open;
    if (caller.nextCall == caller.calls.size()) {
      caller.state = Function::Ordered;
      calleesFirst.push_back(path.pop_back_val());
      continue;
    }
    func::CallOp call = caller.calls[caller.nextCall];
    Function &callee = getCallee(call);
    if (callee.state == Function::Open)
      return call.emitError("function '")
             << call.getCallee() << "' is recursive";
    if (callee.op.isExternal())
      return call.emitError("function '")
             << call.getCallee() << "' has no body";
    if (callee.state == Function::Unseen) {
      path.push_back(&callee);
      continue;
    }
    ++caller.nextCall;
    ++callee.numCallers;
    caller.size += callee.size;
    if (caller.size > maxInlinedOps)
      return call.emitError("inlining gives more than ")
             << maxInlinedOps << " operations";
  }
  return success();
}

static bool hasLine(Operation *op) {
  // A search takes far longer than the test for the usual case.
  auto place = dyn_cast<FileLineColRange>(op->getLoc());
  if (!place)
    place = op->getLoc()->findInstanceOf<FileLineColRange>();
  return place && place.getStartLine();
}

void Inliner::expand(func::CallOp call) {
  Function &callee = getCallee(call);
  Block &body = callee.op.front();
  // A function without lines, as from a library, is charged to each caller.
  if (hasLine(call) && !hasLine(callee.op)) {
    Location site =
        CallSiteLoc::get(UnknownLoc::get(call.getContext()), call.getLoc());
    body.walk([&](Operation *op) {
      if (isa<CallSiteLoc>(op->getLoc()) || !hasLine(op))
        op->setLoc(site);
    });
  }
  SmallVector<Value> results;
  if (--callee.numCallers == 0) {
    for (auto [argument, operand] :
         llvm::zip(body.getArguments(), call.getOperands()))
      argument.replaceAllUsesWith(operand);
    results = body.back().getOperands();
    moveOps(&body.front(), body.back().getIterator(), call);
    callee.op.erase();
  } else {
    IRMapping mapping;
    mapping.map(body.getArguments(), call.getOperands());
    OpBuilder builder(call);
    for (Operation &op : body.without_terminator())
      builder.clone(op, mapping);
    for (Value result : body.back().getOperands())
      results.push_back(mapping.lookup(result));
  }
  call.replaceAllUsesWith(results);
  call.erase();
}

LogicalResult Inliner::run() {
  for (auto op : module.getOps<func::FuncOp>())
    functions[op.getSymNameAttr()].op = op;
  DenseSet<StringAttr> called;
  auto survey = [&](Block &body) {
    auto owner = cast<func::FuncOp>(body.getParentOp());
    Function &function = functions[owner.getSymNameAttr()];
    forEachOp(body, [&](Operation *op) {
      ++function.size;
      if (auto call = dyn_cast<func::CallOp>(op)) {
        function.calls.push_back(call);
        called.insert(call.getCalleeAttr().getAttr());
      }
    });
  };
  if (failed(forEachBody(module, survey)))
    return failure();

  func::FuncOp entry = getEntryPoint(module);
  for (auto &[name, function] : functions)
    if (entry ? function.op == entry : !called.contains(name))
      if (failed(orderFrom(function)))
        return failure();
  // Without an entry point, whatever was not reached hangs off a cycle.
  for (auto &[name, function] : functions) {
    if (function.state != Function::Unseen)
      continue;
    if (entry)
      function.op.erase();
    else if (failed(orderFrom(function)))
      return failure();
  }

  for (Function *function : calleesFirst)
    for (func::CallOp call : function->calls)
      expand(call);
  return success();
}
