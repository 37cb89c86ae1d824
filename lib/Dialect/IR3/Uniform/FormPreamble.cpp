//===- FormPreamble.cpp - Compute draw-uniform values once ----------------===//
//
// A value built only from uniforms is the same in every invocation of a draw.
// The preamble can compute it once and leave it in the const file, which ALU
// instructions read directly. PreambleBlocks.cpp moves loops and branches, then
// PreamblePlan.cpp chooses the other values, and this file moves them. With
// uniforms in c0, and c1 free:
//
//   %p = mul.f c0.x, c0.y          preamble:  %p = mul.f c0.x, c0.y
//   %e = exp2 %p             ->               %e = exp2 %p
//   %r = mul.f %e, %input                     stc c1.x, %e
//                                  body:      %r = mul.f c1.x, %input
//
// Both %p and %e move, but only %e is stored, since the body reads no other.
// The idea is that of Mesa's nir_opt_preamble.c. Here it is applied after
// selection, where it is known which operands can be consts.
//
// Requires: phase `selected`, and uniform buffer ranges already placed.
// Ensures:  no load that might fault leaves the branch that guards it.
// Cost:     one walk, and a few over the uniform instructions.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Target/Turnip.h"
#include "Dialect/IR3/Transforms/Passes.h"
#include "Dialect/IR3/Uniform/Passes.h"
#include "Dialect/IR3/Utils/ConstFile.h"
#include "Dialect/IR3/Utils/ConstWriter.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Instructions.h"
#include "PreambleBlocks.h"
#include "PreambleOperands.h"
#include "PreamblePlan.h"

namespace ir3 {
#define GEN_PASS_DEF_FORMPREAMBLEPASS
#include "Dialect/IR3/Uniform/Passes.h.inc"
} // namespace ir3

using namespace ir3;
using adreno::Opcode;
using adreno::Type;
using llvm::SmallVector;
using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;

static bool readsFloats(Operation *op) {
  auto inst = llvm::dyn_cast<InstOp>(op);
  return inst && inst.getInfo().sourceKind == adreno::SourceKind::Float;
}

namespace {
class PreambleBuilder {
public:
  PreambleBuilder(Builder &preamble, const BlockLayout &layout,
                  const adreno::GPU &gpu)
      : preamble(preamble), bodyBuilder(preamble.builder.getContext()),
        body(bodyBuilder, preamble.loc), layout(layout), gpu(gpu) {}

  void build(llvm::ArrayRef<UniformInst> work, adreno::ConstLayout &consts);

private:
  void copyToPreamble(Operation *op);
  void replaceByConst(Value value);
  SmallVector<Value> mergeEqualResults();
  void store(llvm::ArrayRef<Value> values, uint32_t first);

  Builder &preamble;
  mlir::OpBuilder bodyBuilder;
  Builder body;
  const BlockLayout &layout;
  const adreno::GPU &gpu;
  /// What stands for each value of the body in the preamble.
  llvm::DenseMap<Value, Value> copies;
  /// What is to be stored, last first, and the consts that will read each.
  SmallVector<Value> results;
  SmallVector<std::pair<ConstOp, unsigned>> reads;
};
} // namespace

void PreambleBuilder::copyToPreamble(Operation *op) {
  SmallVector<Value, 8> operands;
  for (Value operand : op->getOperands()) {
    Value &copy = copies[operand];
    if (!copy)
      copy = cloneWith(preamble.builder, operand.getDefiningOp(), {})
                 ->getResult(0);
    operands.push_back(copy);
  }
  Operation *clone = cloneWith(preamble.builder, op, operands);
  for (auto [result, copy] : llvm::zip(op->getResults(), clone->getResults()))
    copies[result] = copy;
}

/// Has the users of `value` read a const, whose place is settled later.
///
/// A const has 32 bits, and each reader narrows it by its own type. So a half
/// is widened as a float if only float instructions read it, and a reader that
/// would narrow it otherwise gets a register.
void PreambleBuilder::replaceByConst(Value value) {
  bool half = getRegister(value).half;
  bool isFloat = half && llvm::all_of(value.getUsers(), readsFloats);
  Type narrow = isFloat ? Type::F16 : Type::U16;
  Type wide = isFloat ? Type::F32 : Type::U32;
  unsigned loopDepth = layout[value.getParentBlock()].loopDepth;
  auto wantsRegister = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    // A `mov` that the back end added would be repeated by the loop.
    if (!half && layout[user->getBlock()].loopDepth <= loopDepth)
      return false;
    return needsMove(use, gpu,
                     [&](Value other) {
                       return other == value ? Port::Const : getPort(other);
                     }) ||
           (half && (readsFloats(user) != isFloat ||
                     llvm::cast<InstOp>(user).getOpcode() == Opcode::Mov));
  };

  bodyBuilder.setInsertionPointAfterValue(value);
  body.loc = preamble.loc = value.getLoc();
  auto read = [&](bool asHalf) {
    Value constant = body.constant(0, asHalf);
    reads.emplace_back(constant.getDefiningOp<ConstOp>(), results.size());
    return constant;
  };
  Value constant, loaded;
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
    if (!wantsRegister(use))
      continue;
    if (!loaded)
      loaded =
          half ? body.cov(read(false), wide, narrow) : body.mov(read(false));
    use.set(loaded);
  }
  while (!value.use_empty()) {
    OpOperand &use = *value.use_begin();
    constant = constant ? constant : read(half);
    use.set(constant);
    commuteUniformFactor(use.getOwner());
  }

  Value copy = copies[value];
  preamble.builder.setInsertionPointAfterValue(copy);
  results.push_back(half ? preamble.cov(copy, narrow, wide) : copy);
}

/// The arms of a branch often compute the same, which now need be done once.
/// Returns the distinct results in order, and points `reads` at them.
SmallVector<Value> PreambleBuilder::mergeEqualResults() {
  // As operands, the results follow whatever replaces them.
  mlir::Block *block = preamble.builder.getBlock();
  block->back().setOperands(results);
  mergeEqualInstructions(*block->getParent());
  llvm::DenseMap<Value, unsigned> numbers;
  for (auto [result, merged] : llvm::zip(results, block->back().getOperands()))
    numbers[result = merged] = 0;
  block->back().setOperands({});

  SmallVector<Value> distinct;
  for (Operation &op : block->getParent()->getOps()) {
    for (Value result : op.getResults()) {
      if (auto number = numbers.find(result); number != numbers.end()) {
        number->second = distinct.size();
        distinct.push_back(result);
      }
    }
  }
  for (unsigned &index : llvm::make_second_range(reads))
    index = numbers[results[index]];
  return distinct;
}

/// Stores each run as soon as it is complete, which frees its registers.
void PreambleBuilder::store(llvm::ArrayRef<Value> values, uint32_t first) {
  constexpr uint32_t longestRun = ConstWriter::longestRun;
  mlir::Block *block = preamble.builder.getBlock();
  Operation *previous = nullptr;
  ConstWriter writer(preamble);
  for (uint32_t done = 0; done < values.size(); done += longestRun) {
    llvm::ArrayRef<Value> run = values.drop_front(done).take_front(longestRun);
    Operation *last = run.back().getDefiningOp();
    // What was merged with the work before a loop is stored first.
    if (last->getBlock() != block) {
      if (!done)
        preamble.builder.setInsertionPointToStart(block);
    } else if (std::exchange(previous, last) != last) {
      preamble.builder.setInsertionPointAfter(last);
    }
    preamble.loc = last->getLoc();
    writer.store(run, first + done);
  }
}

void PreambleBuilder::build(llvm::ArrayRef<UniformInst> work,
                            adreno::ConstLayout &consts) {
  for (const UniformInst &each : work)
    if (each.isMoved)
      copyToPreamble(each.inst);

  // Backward, so that the only users left are those that stay.
  for (auto [inst, isMoved, stored] : llvm::reverse(work)) {
    for (mlir::OpResult result : llvm::reverse(inst->getResults()))
      if (stored >> result.getResultNumber() & 1)
        replaceByConst(result);
    if (inst->use_empty())
      eraseWithSources(inst);
  }

  SmallVector<Value> values = mergeEqualResults();
  uint32_t vec4s = llvm::divideCeil(values.size(), 4);
  uint32_t first = consts.allocate(vec4s);
  consts.preambleVec4 += vec4s;
  for (auto [constant, index] : reads)
    constant.setIndex(first + index);
  store(values, first);
}

/// The dwords of the const file that the preamble's results may take.
static unsigned getRoom(const adreno::ProgramInfo &info, const Target &target) {
  // Immediates are pooled later, and each saves a `mov` too.
  constexpr unsigned vec4sForImmediates = 8;
  unsigned limit = getConstLimit(info, target);
  unsigned free = limit - std::min(limit, info.consts.allocatedVec4);
  return 4 * (free - std::min(free / 2, vec4sForImmediates));
}

/// An override cannot turn off Turnip's early preamble, which has no branches.
static bool mustRunEarly(const Target &target) {
  std::optional<TurnipInterface> turnip = getTurnipInterface(target.options);
  return turnip && turnip->isEarly && target.gpu.hasEarlyPreamble;
}

namespace {
struct FormPreamble
    : ShaderPass<impl::FormPreamblePassBase<FormPreamble>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader,
                                  const Target &target) override {
    unsigned room = getRoom(shader.getInfo(), target);
    if (!target.gpu.hasPreamble || target.options.noPreamble || !room)
      return mlir::success();
    if (!mustRunEarly(target))
      moveUniformBlocks(shader, room);
    room = getRoom(shader.getInfo(), target);
    BlockLayout layout(shader.getBody());
    SmallVector<UniformInst> work = planPreamble(shader, layout, target, room);
    if (llvm::none_of(work, [](const auto &each) { return each.isMoved; }))
      return mlir::success();
    extendPreamble(shader, [&](Builder &b) {
      PreambleBuilder(b, layout, target.gpu)
          .build(work, shader.getMutableInfo().consts);
    });
    loadPreambleOperands(shader, target.gpu);
    return mlir::success();
  }
};
} // namespace
