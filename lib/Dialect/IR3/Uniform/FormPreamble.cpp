//===- FormPreamble.cpp - Compute draw-uniform values once ----------------===//
//
// A value built only from uniforms is the same in every invocation of a draw.
// The preamble can compute it once and leave it in the const file, which ALU
// instructions read directly. PreamblePlan.cpp chooses the values, and this
// file moves them.
//
// Requires: phase `selected`, and uniform buffer ranges already placed.
// Ensures:  no load that might fault leaves the branch that guards it.
// Cost:     one walk, and a few over the uniform instructions.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Backend/ShaderPass.h"
#include "Dialect/IR3/Uniform/Passes.h"
#include "Dialect/IR3/Utils/ConstFile.h"
#include "Instructions.h"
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

  /// Stores `count` dwords from `first` on.
  void build(llvm::ArrayRef<UniformInst> work, uint32_t first, unsigned count);

private:
  void copyToPreamble(Operation *op);
  Value replaceByConst(Value value, uint32_t dword);
  void store(llvm::ArrayRef<Value> run, uint32_t dword);

  Builder &preamble;
  mlir::OpBuilder bodyBuilder;
  Builder body;
  const BlockLayout &layout;
  const adreno::GPU &gpu;
  /// What stands for each value of the body in the preamble.
  llvm::DenseMap<Value, Value> copies;
  /// The op that completed the last run.
  Operation *lastStored = nullptr;
  /// The last a1.x that a store has used.
  Value page;
  uint32_t pageStart = 0;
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

/// Has the users of `value` read `dword`, and returns what to store there.
///
/// A const has 32 bits, and each reader narrows it by its own type. So a half
/// is widened as a float if only float instructions read it, and a reader that
/// would narrow it otherwise gets a register.
Value PreambleBuilder::replaceByConst(Value value, uint32_t dword) {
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
  Value constant, loaded;
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
    if (!wantsRegister(use))
      continue;
    if (!loaded)
      loaded = half ? body.cov(body.constant(dword), wide, narrow)
                    : body.mov(body.constant(dword));
    use.set(loaded);
  }
  while (!value.use_empty()) {
    OpOperand &use = *value.use_begin();
    constant = constant ? constant : body.constant(dword, half);
    use.set(constant);
    commuteUniformFactor(use.getOwner());
  }

  Value copy = copies[value];
  // Results are visited last to first, so this keeps their order.
  preamble.builder.setInsertionPointAfterValue(copy);
  return half ? preamble.cov(copy, narrow, wide) : copy;
}

/// Stores a run as soon as it is complete, which frees its registers.
void PreambleBuilder::store(llvm::ArrayRef<Value> run, uint32_t dword) {
  constexpr uint32_t reach = 256;
  Value last = run.back();
  if (std::exchange(lastStored, last.getDefiningOp()) != last.getDefiningOp())
    preamble.builder.setInsertionPointAfterValue(last);
  preamble.loc = last.getLoc();
  if (dword - pageStart >= reach) {
    pageStart = dword;
    page = preamble.mov(preamble.imm(dword, true), Register::a1());
  }
  preamble.inst(Opcode::Stc, {}, 0,
                {run, preamble.imm(dword - pageStart), page},
                {.count = uint16_t(run.size())});
}

void PreambleBuilder::build(llvm::ArrayRef<UniformInst> work, uint32_t first,
                            unsigned count) {
  constexpr unsigned longestStore = 4;
  for (const UniformInst &each : work)
    if (each.isMoved)
      copyToPreamble(each.inst);

  // Backward, so that the only users left are those that stay.
  SmallVector<Value, 32> values(count);
  for (auto [inst, isMoved, stored] : llvm::reverse(work)) {
    for (mlir::OpResult result : llvm::reverse(inst->getResults())) {
      if (stored >> result.getResultNumber() & 1) {
        --count;
        values[count] = replaceByConst(result, first + count);
      }
    }
    if (inst->use_empty())
      eraseWithSources(inst);
  }

  for (unsigned done = 0; done < values.size(); done += longestStore)
    store(llvm::ArrayRef(values).drop_front(done).take_front(longestStore),
          first + done);
}

/// The dwords of the const file that the preamble's results may take.
static unsigned getRoom(const adreno::ProgramInfo &info, const Target &target) {
  // Immediates are pooled later, and each saves a `mov` too.
  constexpr unsigned vec4sForImmediates = 8;
  unsigned limit = getConstLimit(info, target);
  unsigned free = limit - std::min(limit, info.consts.allocatedVec4);
  return 4 * (free - std::min(free / 2, vec4sForImmediates));
}

namespace {
struct FormPreamble
    : ShaderPass<impl::FormPreamblePassBase<FormPreamble>, Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader,
                                  const Target &target) override {
    unsigned room = getRoom(shader.getInfo(), target);
    if (!target.gpu.hasPreamble || target.options.noPreamble || !room)
      return mlir::success();
    BlockLayout layout(shader.getBody());
    SmallVector<UniformInst> work =
        planPreamble(shader.getBody(), layout, target.gpu, room);
    unsigned count = 0;
    for (const UniformInst &each : work)
      count += llvm::popcount(each.stored);
    if (!count)
      return mlir::success();

    adreno::ConstLayout &consts = shader.getMutableInfo().consts;
    uint32_t vec4s = llvm::divideCeil(count, 4);
    uint32_t first = consts.allocate(vec4s);
    consts.preambleVec4 += vec4s;
    extendPreamble(shader, [&](Builder &b) {
      PreambleBuilder(b, layout, target.gpu).build(work, first, count);
    });
    return mlir::success();
  }
};
} // namespace
