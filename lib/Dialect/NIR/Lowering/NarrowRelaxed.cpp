//===- NarrowRelaxed.cpp - Relaxed precision as 16-bit floats -------------===//
//
// A half takes half the registers, but each conversion is an instruction, so a
// lone relaxed op among precise ones is better left alone.
//
// Every relaxed op is a node, and so is every op or carried value that only
// passes a float on or compares it. The latter lose nothing at 16 bits as long
// as all their inputs are halves, or else all their users are relaxed. Each is
// assumed and then refuted by a worklist. Nodes that feed each other form a
// group, which is narrowed whole or not at all.
//
// Cost: one walk; if it finds a relaxed op, near-linear work on the nodes.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Support/Walk.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace nir;

namespace {
struct Node {
  /// The f32 operands that the value is made from.
  SmallVector<OpOperand *, 3> inputs;
  bool isRelaxed = false;
  /// Only relaxed ops see the value, so it may be rounded where it is made.
  bool mayRound = true;
  bool isNarrow = true;
};

class Narrowing {
public:
  void collect(Operation *op);
  void findRoundable();
  void refute();
  void chooseGroups();
  void rewrite();

private:
  void addInput(Value value, OpOperand &input);
  Node *findNarrow(Value value);
  Node *findNarrowUser(OpOperand &use) {
    return findNarrow(users.lookup(&use));
  }
  unsigned getNumber(Value value) { return nodes.find(value) - nodes.begin(); }
  bool isFreeToNarrow(Value input);
  bool isFreeToWiden(Value value);

  llvm::MapVector<Value, Node> nodes;
  /// The node that each of the inputs belongs to.
  DenseMap<OpOperand *, Value> users;
};
} // namespace

static bool isBeyondHalf(Value operand) {
  std::optional<uint64_t> bits = getConstantBits(operand);
  if (!bits || !operand.getType().isF32())
    return false;
  double magnitude = std::abs(decodeFloat(*bits, ScalarType::F32));
  return magnitude != 0 && (magnitude < 0x1p-14 || magnitude > 65504);
}

static bool mayRelax(Operation *op) {
  auto alu = dyn_cast<AluOp>(op);
  // A half has NaN too.
  if (!alu || !has(alu.getFlags(), AluFlags::Relaxed) ||
      has(alu.getFlags(), restrictions & ~AluFlags::KeepNan))
    return false;
  // An integer's precision says nothing of the float that it is made from.
  return !isa<BitcastOp, F2FOp, F2IOp, F2UOp, FrexpExpOp>(op) &&
         (alu.getType().isF32() || op->getOperand(0).getType().isF32()) &&
         llvm::none_of(op->getOperands(), isBeyondHalf);
}

void Narrowing::addInput(Value value, OpOperand &input) {
  if (!input.get().getType().isF32())
    return;
  nodes[value].inputs.push_back(&input);
  users[&input] = value;
}

void Narrowing::collect(Operation *op) {
  for (auto [value, input] : llvm::zip(getReceivers(op), op->getOpOperands()))
    addInput(value, input);

  if (mayRelax(op))
    nodes[op->getResult(0)].isRelaxed = true;
  else if (!isa<SelectOp, FNegOp, FAbsOp>(op) &&
           !(isa<FMinOp, FMaxOp, FLtOp, FGeOp, FEqOp, FNeOp>(op) &&
             !has(AluOp(op).getFlags(), AluFlags::Exact)))
    return;
  for (OpOperand &operand : op->getOpOperands())
    addInput(op->getResult(0), operand);
}

Node *Narrowing::findNarrow(Value value) {
  auto *found = nodes.find(value);
  return found != nodes.end() && found->second.isNarrow ? &found->second
                                                        : nullptr;
}

/// Whether `use` is the constant bound of `<` or `>=`. Among halves, the next
/// half up or down draws the same line.
static bool isThreshold(OpOperand &use) {
  Operation *op = use.getOwner();
  return isa<FLtOp, FGeOp>(op) && getConstantBits(use.get()) &&
         !getConstantBits(op->getOperand(1 - use.getOperandNumber())) &&
         !isBeyondHalf(use.get()) &&
         !std::isnan(decodeFloat(*getConstantBits(use.get()), ScalarType::F32));
}

void Narrowing::findRoundable() {
  SmallVector<Node *> worklist;
  auto keepPrecise = [&](Node &node) {
    if (!node.isRelaxed && std::exchange(node.mayRound, false))
      worklist.push_back(&node);
  };
  for (auto &[value, node] : nodes)
    if (!value.getType().isF32() ||
        llvm::any_of(value.getUses(),
                     [&](OpOperand &use) { return !users.contains(&use); }) ||
        llvm::any_of(node.inputs, [](OpOperand *input) {
          return isBeyondHalf(input->get());
        }))
      keepPrecise(node);
  while (!worklist.empty())
    for (OpOperand *input : worklist.pop_back_val()->inputs)
      if (auto *source = nodes.find(input->get()); source != nodes.end())
        keepPrecise(source->second);
}

void Narrowing::refute() {
  SmallVector<Value> worklist;
  auto widen = [&](Value value) {
    if (Node *node = findNarrow(value); node && !node->mayRound) {
      node->isNarrow = false;
      worklist.push_back(value);
    }
  };
  for (auto &[value, node] : nodes)
    for (OpOperand *input : node.inputs)
      if (!nodes.contains(input->get()) && !holdsHalf(input->get()) &&
          !isThreshold(*input))
        widen(value);
  while (!worklist.empty())
    for (OpOperand &use : worklist.pop_back_val().getUses())
      widen(users.lookup(&use));
}

/// Uniforms are converted once for all invocations, and `nir-narrow-io` folds
/// the conversions of what has no other use.
bool Narrowing::isFreeToNarrow(Value input) {
  if (getOpcode(input) == Opcode::Constant || holdsHalf(input))
    return true;
  auto element = input.getDefiningOp<ExtractOp>();
  Operation *source =
      element ? element.getVector().getDefiningOp() : input.getDefiningOp();
  if (auto load = llvm::dyn_cast_if_present<PtrLoadOp>(source))
    return isReadOnly(getSpace(load.getPointer()));
  if (auto load = llvm::dyn_cast_if_present<LoadOp>(source))
    return isReadOnly(load.getSpace());
  auto varying = llvm::dyn_cast_if_present<LoadInputOp>(source);
  bool isRead = varying ? varying.getInterpolation() != Interpolation::Flat
                        : llvm::isa_and_present<TexOp, ImageLoadOp>(source);
  return isRead && llvm::all_of(input.getUses(), [&](OpOperand &use) {
           return findNarrowUser(use);
         });
}

bool Narrowing::isFreeToWiden(Value value) {
  return llvm::all_of(value.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<VecOp>(user) && user->hasOneUse())
      user = *user->user_begin();
    return findNarrowUser(use) || isa<F2FOp, ImageStoreOp>(user) ||
           (isa<StoreOutputOp>(user) &&
            getShaderInfo(user).stage == Stage::Fragment);
  });
}

void Narrowing::chooseGroups() {
  llvm::IntEqClasses groups(nodes.size());
  for (auto &[value, node] : nodes)
    for (OpOperand *input : node.inputs)
      if (node.isNarrow && findNarrow(input->get()))
        groups.join(getNumber(value), getNumber(input->get()));
  groups.compress();

  SmallVector<int> gain(groups.getNumClasses());
  llvm::DenseSet<std::pair<unsigned, Value>> converted;
  for (auto &[value, node] : nodes) {
    if (!node.isNarrow)
      continue;
    unsigned group = groups[getNumber(value)];
    gain[group] += node.isRelaxed;
    gain[group] -= value.getType().isF32() && !isFreeToWiden(value);
    for (OpOperand *input : node.inputs)
      if (!findNarrow(input->get()) &&
          converted.insert({group, input->get()}).second)
        gain[group] -= !isFreeToNarrow(input->get());
  }
  for (auto &[value, node] : nodes)
    node.isNarrow &= gain[groups[getNumber(value)]] > 0;
}

static Builder buildAfter(Value value) {
  Builder b(mlir::OpBuilder(value.getContext()), value.getLoc());
  b.setInsertionPointAfterValue(value);
  return b;
}

void Narrowing::rewrite() {
  DenseMap<Value, Value> halves;
  for (auto &[value, node] : nodes) {
    for (OpOperand *input : node.inputs) {
      if (!node.isNarrow || findNarrow(input->get()))
        continue;
      if (!node.isRelaxed && isThreshold(*input)) {
        Builder b(input->getOwner());
        input->set(
            b.f2f(input->get(), 16,
                  input->getOperandNumber() ? AluFlags::Rtp : AluFlags::Rtn));
        continue;
      }
      Value &half = halves[input->get()];
      if (!half) {
        Builder b = buildAfter(input->get());
        half = toHalf(b, input->get());
      }
      input->set(half);
    }
  }

  for (auto &[key, node] : nodes) {
    if (!node.isNarrow)
      continue;
    Value value = key;
    if (auto alu = llvm::dyn_cast_if_present<AluOp>(value.getDefiningOp()))
      alu.setFlags(alu.getFlags() & ~AluFlags::Relaxed);
    if (!value.getType().isF32())
      continue;
    value.setType(mlir::Float16Type::get(value.getContext()));
    Value wide;
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      if (findNarrowUser(use))
        continue;
      if (!wide)
        wide = buildAfter(value).f2f(value, 32);
      use.set(wide);
    }
  }
}

void nir::narrowRelaxed(ModuleOp module) {
  bool isWanted = false;
  ir3::forEachOp(module,
                 [&](Operation *op) { isWanted = isWanted || mayRelax(op); });
  if (!isWanted)
    return;
  Narrowing narrowing;
  module.walk([&](Operation *op) { narrowing.collect(op); });
  narrowing.findRoundable();
  narrowing.refute();
  narrowing.chooseGroups();
  narrowing.rewrite();
}
