//===- ControlFlow.cpp - Functions, calls and branches --------------------===//
//
// Emits the tree that Structure.cpp makes of a function. A scope becomes a loop
// that never continues. nir's jumps only reach the innermost loop, so one that
// goes further sets a flag and breaks, and the flag is tested after the loop:
//
//   flag = false; loop { ...; flag = true; break; ... }; if flag { jump }
//
// Phis and results are locals, stored before the branch.
//
//===----------------------------------------------------------------------===//

#include "Importer.h"
#include "Limits.h"
#include "Structure.h"

#include "llvm/ADT/MapVector.h"

#include <map>

using namespace ir3::spirv;
using nir::Hint;

namespace {
struct PhiInput {
  Instruction phi;
  Id value;
};

/// What is worked out once for a function, however often it is called.
struct Plan {
  Plan(Importer &in, const Function &function);

  const Function &function;
  FlowGraph graph;
  Sequence tree;
  /// By the block that they come from.
  std::vector<SmallVector<PhiInput, 0>> phiInputs;
  bool isRunning = false;
};

struct CallStack {
  std::map<Id, Plan> plans;
  unsigned depth = 0;
};

/// Emits one call of a function.
class Call {
public:
  Call(Importer &in, CallStack &stack, Plan &plan, Local *result)
      : in(in), b(in.b), stack(stack), plan(plan), result(result) {}

  void emit(const Sequence &sequence);

private:
  struct OpenLoop {
    const Node *node;
    nir::LoopOp op;
    /// The flags of the jumps that go on after this loop.
    llvm::SmallMapVector<Label, Value, 2> exits;
  };

  void emitNode(const Node &node);
  void emitCode(unsigned block);
  void emitInstruction(Instruction inst);
  void emitIf(const Node &node, Value condition);
  void emitLoop(const Node &node);
  void emitJump(Label label);
  Value emitCaseTest(const Node &node);
  void enter(mlir::Block *block, bool isLoopBody = false);
  template <typename Terminator>
  void leave();
  Local &getPhi(Instruction phi);
  void storeFlag(Value flag, bool value) {
    nir::PtrStoreOp::create(b, flag, b.boolean(value));
  }

  Importer &in;
  BodyBuilder &b;
  CallStack &stack;
  Plan &plan;
  Local *result;
  SmallVector<OpenLoop, 4> loops;
  llvm::DenseMap<Id, Local *> phis;
  /// By the block that a case may fall into.
  llvm::DenseMap<unsigned, Value> fallthroughFlags;
};
} // namespace

/// This runs before any of the function is emitted, so it can only see the
/// values of the module's own constants, which hold for every call.
static Selector inspectSelector(Importer &in, const Function &function, Id id) {
  Instruction definition = in.binary.getDefinition(id);
  if (!in.check(bool(definition), "a branch tests an id that is not defined"))
    return {32, std::nullopt};
  const ValueType &type = in.expect(in.getType(definition[1]), AnyData);
  bool isGlobal = definition.offset() < function.header.offset();
  return {type.getBitWidth(), isGlobal ? in.findConstant(id) : std::nullopt};
}

Plan::Plan(Importer &in, const Function &function)
    : function(function),
      graph(in.binary, function,
            [&](Id id) { return inspectSelector(in, function, id); }),
      tree(buildStructure(in.binary, function, graph)),
      phiInputs(function.blocks.size()) {
  for (auto [block, vertex] : llvm::zip(function.blocks, graph.vertices)) {
    if (in.failed() || vertex.order == noBlock)
      continue;
    for (Instruction inst : block.body()) {
      if (in.binary.isNonSemantic(inst))
        continue;
      if (inst.opcode() != Op::OpPhi)
        break;
      in.binary.current = inst;
      for (unsigned word = 3; word < inst.size(); word += 2)
        if (auto from = in.binary.getBlockIndex(function, inst[word + 1]))
          phiInputs[*from].push_back({inst, inst[word]});
    }
  }
}

static void bindParameters(Importer &in, const Function &function,
                           ArrayRef<Id> arguments) {
  for (Instruction inst :
       InstructionRange(function.header.next(), function.blocks[0].label)) {
    if (!in.start(inst))
      continue;
    if (!in.check(!arguments.empty(), "a call has too few arguments"))
      return;
    in.defineAsCopy(inst, arguments.consume_front());
  }
  in.check(arguments.empty(), "a call has too many arguments");
}

static void inlineFunction(Importer &in, CallStack &stack, Id id,
                           ArrayRef<Id> arguments, Local *result) {
  Instruction call = in.binary.current;
  const Function *function = in.binary.getFunction(id);
  if (!function || !in.binary.checkLimit(stack.depth, limits::callNesting,
                                         "the nesting of calls"))
    return;
  auto found = stack.plans.find(id);
  if (found == stack.plans.end() && in.spend(4 * function->blocks.size()))
    found = stack.plans.try_emplace(id, in, *function).first;
  if (in.failed())
    return;
  Plan &plan = found->second;
  in.binary.current = call;
  if (plan.isRunning)
    return in.binary.fail("function " + in.binary.describe(id) +
                          " is recursive");

  bindParameters(in, *function, arguments);
  plan.isRunning = true;
  ++stack.depth;
  Call(in, stack, plan, result).emit(plan.tree);
  --stack.depth;
  plan.isRunning = false;
}

static void importCall(Importer &in, CallStack &stack, Instruction inst) {
  const ValueType &type = in.getType(inst[1]);
  Local &result = in.createLocal(type, 0);
  mlir::Location location = in.b.getLoc();
  inlineFunction(in, stack, inst[3], inst.from(4), &result);
  in.b.setLoc(location);
  in.start(inst);
  in.define(inst, load(in, result.getPointer()));
}

void Call::emitInstruction(Instruction inst) {
  if (inst.opcode() == Op::OpPhi)
    return in.define(inst, load(in, getPhi(inst).getPointer()));
  if (inst.opcode() == Op::OpFunctionCall)
    return importCall(in, stack, inst);
  if (inst.opcode() == Op::OpSelectionMerge || inst.opcode() == Op::OpLoopMerge)
    return;
  for (auto *family :
       {importMemory, importComposite, importArithmetic, importLinearAlgebra,
        importExtended, importImage, importSubgroup, importStage})
    if (family(in, inst))
      return;
  in.binary.refuse("instruction " + getName(inst.opcode()));
}

Local &Call::getPhi(Instruction phi) {
  Local *&local = phis[phi[2]];
  if (!local)
    local = &in.createLocal(in.getType(phi[1]), phi[2]);
  return *local;
}

void Call::emitCode(unsigned index) {
  const BasicBlock &block = plan.function.blocks[index];
  for (Instruction inst : block.body()) {
    if (in.start(inst))
      emitInstruction(inst);
    if (in.failed())
      return;
  }

  for (auto [phi, value] : plan.phiInputs[index]) {
    in.binary.current = phi;
    store(in, getPhi(phi).getPointer(), in.getParts(value));
  }

  Instruction end = block.terminator;
  in.start(end);
  if (end.opcode() == Op::OpReturnValue &&
      in.check(result, "an entry point cannot return a value"))
    store(in, result->getPointer(), in.getParts(end[1]));
  if ((end.opcode() == Op::OpKill ||
       end.opcode() == Op::OpTerminateInvocation) &&
      in.check(in.info.stage == nir::Stage::Fragment,
               "only a fragment shader can discard"))
    nir::TerminateOp::create(b, b.boolean(true));
}

void Call::enter(mlir::Block *block, bool isLoopBody) {
  b.enter(block, isLoopBody);
  in.binary.checkLimit(b.getDepth(), limits::regionNesting,
                       "with calls inlined, the nesting of regions");
}

template <typename Terminator>
void Call::leave() {
  mlir::Block *block = b.getInsertionBlock();
  if (block->empty() ||
      !mlir::isa<nir::BreakOp, nir::ContinueOp>(block->back()))
    Terminator::create(b);
  b.leave();
}

/// Selection and loop controls both have "remove it" as bit 0, "keep" as bit 1.
static Hint getHint(Instruction merge, Op opcode, unsigned word) {
  if (!merge || merge.opcode() != opcode)
    return Hint::None;
  return merge[word] & 2   ? Hint::Keep
         : merge[word] & 1 ? Hint::Flatten
                           : Hint::None;
}

void Call::emitIf(const Node &node, Value condition) {
  Instruction merge = plan.function.blocks[node.block].merge;
  auto op = nir::IfOp::create(b, mlir::TypeRange(), condition,
                              getHint(merge, Op::OpSelectionMerge, 2));
  enter(op.getThenBlock());
  emit(node.body);
  leave<nir::YieldOp>();
  enter(op.getElseBlock());
  emit(node.otherwise);
  leave<nir::YieldOp>();
}

Value Call::emitCaseTest(const Node &node) {
  Instruction branch = plan.function.blocks[node.block].terminator;
  in.start(branch);
  Value selector = in.get(branch[1], Ints, 1)[0];
  ArrayRef<FlowGraph::Edge> edges = plan.graph.vertices[node.block].edges;

  // The default is taken when no other edge is.
  bool isDefault = node.edge == 0;
  Value test;
  for (const FlowGraph::Edge &edge :
       isDefault ? edges.drop_front() : edges.slice(node.edge, 1)) {
    for (uint64_t value : edge.cases) {
      Value match = b.ieq(selector, b.constant(selector.getType(), value));
      test = test ? b.ior(test, match) : match;
    }
  }
  if (isDefault)
    test = test ? b.inot(test) : b.boolean(true);
  if (node.hasFallthrough)
    test = b.ior(test, nir::PtrLoadOp::create(
                           b, in.i1, fallthroughFlags.lookup(node.target)));
  return test;
}

void Call::emitLoop(const Node &node) {
  bool repeats = node.kind == Node::Loop;
  Hint hint = repeats ? getHint(plan.function.blocks[node.block].merge,
                                Op::OpLoopMerge, 3)
                      : Hint::None;
  auto op = nir::LoopOp::create(b, mlir::TypeRange(), mlir::ValueRange(), hint);
  loops.push_back({&node, op});
  enter(op.getBody(), repeats);
  emit(node.body);
  leave<nir::BreakOp>();

  OpenLoop loop = loops.pop_back_val();
  for (auto [label, flag] : loop.exits) {
    auto test = nir::IfOp::create(b, mlir::TypeRange(),
                                  nir::PtrLoadOp::create(b, in.i1, flag));
    enter(test.getThenBlock());
    emitJump(label);
    leave<nir::YieldOp>();
    enter(test.getElseBlock());
    leave<nir::YieldOp>();
  }
}

void Call::emitJump(Label label) {
  if (!in.check(!loops.empty(), "control flow is not structured"))
    return;
  OpenLoop &loop = loops.back();
  if (label == loop.node->repeat) {
    nir::ContinueOp::create(b);
    return;
  }
  if (label != loop.node->label) {
    Value &flag = loop.exits[label];
    if (!flag) {
      flag = b.createVariable(in.i1);
      mlir::OpBuilder::InsertionGuard guard(b);
      b.setInsertionPoint(loop.op);
      storeFlag(flag, false);
    }
    storeFlag(flag, true);
  }
  nir::BreakOp::create(b);
}

void Call::emitNode(const Node &node) {
  switch (node.kind) {
  case Node::Code:
    return emitCode(node.block);
  case Node::If: {
    Instruction branch = plan.function.blocks[node.block].terminator;
    in.start(branch);
    return emitIf(node, in.getScalar(branch[1], in.i1));
  }
  case Node::Case:
    return emitIf(node, emitCaseTest(node));
  case Node::ClearFallthrough:
    fallthroughFlags[node.target] = b.createVariable(in.i1);
    return storeFlag(fallthroughFlags[node.target], false);
  case Node::SetFallthrough:
    return storeFlag(fallthroughFlags[node.target], true);
  case Node::Scope:
  case Node::Loop:
    return emitLoop(node);
  case Node::Jump:
    return emitJump(node.label);
  }
}

void Call::emit(const Sequence &sequence) {
  for (const Node &node : sequence) {
    if (in.failed())
      return;
    emitNode(node);
    if (node.kind == Node::Jump)
      return;
  }
}

void ir3::spirv::importBody(Importer &in, Id entry) {
  CallStack stack;
  inlineFunction(in, stack, entry, {}, nullptr);
}
