//===- Legalize.cpp - Add the nops, (ss) and (sy) -------------------------===//
//
// Blocks are visited in layout order, each with all that may be in flight at
// its start. A loop is first rehearsed, changing nothing, until its header has
// heard of everything that comes round the back edge.
//
// Each wait goes as late as it can, unless it would then also wait for newer
// results. Idle slots ride on the instruction before as (nopN) where they fit,
// and so does an (ss) that has no room on its own.
//
// Requires: phase `linear`.
// Cost:     one walk, and a few more over each loop.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/IR/Builder.h"
#include "Dialect/IR3/Legalize/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Outstanding.h"

namespace ir3 {
#define GEN_PASS_DEF_LEGALIZEPASS
#include "Dialect/IR3/Legalize/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::Field;
using adreno::Opcode;
using adreno::Stage;

static constexpr unsigned longestNop = 6, mostFoldedNops = 3;

/// How many more idle slots `inst` can carry after itself.
static unsigned getRoomForNops(InstOp inst, const adreno::GPU &gpu) {
  const adreno::Fields &fields = inst.fields();
  if (inst.getOpcode() == Opcode::Nop)
    return longestNop - std::min(longestNop, 1U + fields.repeat);
  // (nopN) shares its bits with (r).
  if (!gpu.hasNopField || !inst.getInfo().has(Field::Nops) || fields.repeat ||
      inst.getInfo().reads || inst.modifiers(0).advance ||
      inst.modifiers(1).advance)
    return 0;
  return mostFoldedNops - std::min<unsigned>(mostFoldedNops, fields.nops);
}

/// Creates an instruction like `inst` after it, which takes over its results.
static InstOp reissue(InstOp inst, Opcode opcode) {
  OpBuilder builder(inst->getNextNode());
  SmallVector<SmallVector<Value>> runs;
  SmallVector<Source> sources;
  for (unsigned slot = 0; slot < inst.getInfo().numSrcs; ++slot)
    runs.emplace_back(inst.getRun(slot));
  for (auto [slot, run] : llvm::enumerate(runs))
    sources.emplace_back(ArrayRef(run), inst.modifiers(slot));
  InstOp copy =
      ir3::Builder(builder, inst.getLoc())
          .create(opcode, llvm::map_to_vector(inst->getResults(), getRegister),
                  sources, inst.desc());
  inst->replaceAllUsesWith(copy);
  return copy;
}

static adreno::Fields &withoutFlags(InstOp inst) {
  adreno::Fields &fields = inst.fields();
  fields.ss = fields.sy = fields.jp = false;
  return fields;
}

namespace {
class Legalizer {
public:
  Legalizer(ShaderOp shader, const Target &target)
      : shader(shader), target(target), builder(shader.getContext()),
        b(builder, shader.getLoc()), state(target.gpu, shader.getInfo().stage) {
    for (Block &block : shader.getBody()) {
      positions[&block] = blocks.size();
      blocks.push_back({&block, state});
      auto first = block.op_begin<InstOp>();
      blocks.back().resumes =
          first != block.op_end<InstOp>() && (*first).fields().jp;
    }
    for (auto [position, info] : llvm::enumerate(blocks))
      for (Block *successor : info.block->getSuccessors())
        if (unsigned header = positions[successor]; header <= position)
          blocks[header].loopEnd = position + 1;
  }

  void run() {
    Stage stage = shader.getInfo().stage;
    if (stage == Stage::TessControl || stage == Stage::Geometry)
      blocks.front().entry.fence();
    unsigned rehearsed = 0;
    for (unsigned position = 0; position < blocks.size(); ++position) {
      if (position >= rehearsed && blocks[position].loopEnd)
        rehearsed = rehearse(position);
      visit(position, /*commit=*/true);
    }
  }

private:
  struct BlockInfo {
    Block *block;
    Outstanding entry;
    /// For a loop's header, the position after its last block.
    unsigned loopEnd = 0;
    bool resumes = false;
    /// The last block that has jumped here, and all that the blocks after that
    /// one have heard from such jumps.
    unsigned lastJump = 0;
    std::unique_ptr<Outstanding> passed = nullptr;
  };

  /// Returns the position after the loop.
  unsigned rehearse(unsigned header) {
    unsigned end = blocks[header].loopEnd;
    for (bool changed = true; std::exchange(changed, false);)
      for (unsigned position = header; position < end; ++position) {
        end = std::max(end, blocks[position].loopEnd);
        changed |= visit(position, /*commit=*/false);
      }
    return end;
  }

  /// Returns whether a back edge brought news.
  bool visit(unsigned position, bool commit) {
    Block &block = *blocks[position].block;
    state = blocks[position].entry;
    previous = nullptr;
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (auto inst = dyn_cast<InstOp>(op))
        visit(inst, commit);
      else if (auto input = dyn_cast<InputOp>(op);
               input && input.getKind() == InputKind::Prefetch)
        llvm::for_each(input.getValues(), [&](Value v) { state.expect(v); });
    }

    bool changed = false;
    for (Block *successor : block.getSuccessors()) {
      unsigned to = positions[successor];
      // A loop's waits are placed for its later trips.
      if (to > position && blocks[to].loopEnd)
        state.forgetTime();
      changed |= blocks[to].entry.join(state) && to <= position;
      if (to > position + 1)
        jumpOver(position, to);
    }
    return changed;
  }

  /// The wave may stop for parked lanes wherever it jumps over some.
  void jumpOver(unsigned from, unsigned to) {
    Outstanding shared = state.getShared();
    BlockInfo &landing = blocks[to];
    if (from < std::exchange(landing.lastJump, from) || !landing.passed)
      landing.passed =
          std::make_unique<Outstanding>(target.gpu, shader.getInfo().stage);
    if (landing.passed->join(shared))
      for (unsigned crossed = from + 1; crossed < to; ++crossed)
        if (blocks[crossed].resumes)
          blocks[crossed].entry.join(shared);
  }

  Wait getWait(InstOp inst, Pipe pipe) {
    Opcode opcode = inst.getOpcode();
    ValueRange outputs;
    if (opcode == Opcode::End || opcode == Opcode::Chmask)
      outputs = shader.getBody().back().back().getOperands();
    Wait wait = state.getWait(inst, pipe, outputs);
    bool drains = opcode == Opcode::Bar || opcode == Opcode::Shpe ||
                  opcode == Opcode::Lock;
    wait.ss |= drains || inst.fields().ss;
    wait.sy |= drains || inst.fields().sy;
    if ((pipe == Pipe::Long && !wait.sy) || (pipe == Pipe::Short && !wait.ss))
      (pipe == Pipe::Long ? wait.sy : wait.ss) =
          state.paysToWaitFirst(inst, pipe, wait.slots);
    if (target.options.fullNop && previous &&
        previous.getInfo().timing == adreno::Timing::Alu)
      wait.slots = longestNop;
    return wait;
  }

  void visit(InstOp inst, bool commit) {
    Pipe pipe = getPipe(inst, target.gpu);
    Wait wait = getWait(inst, pipe);
    const adreno::OpcodeInfo &info = inst.getInfo();
    bool needsCarrier =
        (wait.ss && !info.has(Field::SS)) || (wait.sy && !info.has(Field::SY));
    if (wait.ss && info.category == 7 && inst.getOpcode() != Opcode::Lock)
      needsCarrier = true;
    if (needsCarrier && !(previous && canWaitFor(previous, wait)))
      wait.slots = std::max(wait.slots, 1U);

    if (commit)
      insertWait(inst, wait, needsCarrier, pipe != Pipe::Scalar);
    state.pass(wait);
    state.issue(inst, pipe);
    if (target.options.fullSync && pipe != Pipe::Vector && pipe != Pipe::Flow &&
        info.category != 7)
      state.fence();
    previous = inst;

    if (unsigned count = getNopsAfter(inst)) {
      state.pass({.slots = count});
      if (commit)
        previous = insertNop(inst->getNextNode(), count);
    } else if (commit && info.category >= 5) {
      applyQuirks(inst);
    }
  }

  /// Whether a flag on `inst` would serve the instruction after it.
  bool canWaitFor(InstOp inst, Wait wait) const {
    return !wait.slots && !inst.modifiers(0).advance &&
           getPipe(inst, target.gpu) == Pipe::Vector;
  }

  unsigned getNopsAfter(InstOp inst) {
    switch (inst.getOpcode()) {
    case Opcode::Predt:
    case Opcode::Predf:
      return std::exchange(isPredicated, true) ? target.gpu.nopsAfterSecondPred
                                               : 0;
    case Opcode::Prede:
      isPredicated = false;
      return target.gpu.nopsAfterPrede;
    default:
      return 0;
    }
  }

  InstOp insertNop(Operation *before, unsigned count) {
    builder.setInsertionPoint(before);
    b.loc = before->getLoc();
    InstDesc desc;
    desc.fields.repeat = count - 1;
    return b.create(Opcode::Nop, {}, {}, desc);
  }

  void insertWait(InstOp inst, Wait wait, bool needsCarrier, bool mayFold) {
    if (previous && mayFold &&
        wait.slots <= getRoomForNops(previous, target.gpu) &&
        (!needsCarrier || previous.getOpcode() == Opcode::Nop ||
         getPipe(previous, target.gpu) == Pipe::Vector)) {
      adreno::Fields &fields = previous.fields();
      (previous.getOpcode() == Opcode::Nop ? fields.repeat : fields.nops) +=
          std::exchange(wait.slots, 0);
    }
    while (wait.slots) {
      unsigned count = std::min(wait.slots, longestNop);
      previous = insertNop(inst, count);
      previous.fields().jp = std::exchange(inst.fields().jp, false);
      wait.slots -= count;
      needsCarrier |= wait.atOnce;
    }

    bool ownsSY =
        inst.getInfo().has(Field::SY) && !(needsCarrier && wait.atOnce);
    (needsCarrier ? previous : inst).fields().ss |= wait.ss;
    if (wait.sy)
      (ownsSY ? inst : previous).fields().sy = true;
  }

  /// The parts of one instruction do not wait for each other's writes.
  void applyQuirks(InstOp inst) {
    Stage stage = shader.getInfo().stage;
    Opcode opcode = inst.getOpcode();
    if (opcode == Opcode::Dsxpp1 || opcode == Opcode::Dsypp1) {
      previous = reissue(inst, opcode);
      withoutFlags(previous).projected = true;
    } else if (opcode == Opcode::Stsc && target.gpu.stscDuplicationQuirk) {
      previous = reissue(inst, opcode);
      withoutFlags(previous);
      insertNop(previous, 1).fields().ss = true;
    } else if (opcode == Opcode::Samgq && target.gpu.samgqQuirk &&
               stage != Stage::Fragment && stage != Stage::Compute) {
      previous = reissue(inst, Opcode::Samgp0);
      inst.erase();
      for (Opcode part : {Opcode::Samgp1, Opcode::Samgp2, Opcode::Samgp3}) {
        previous = reissue(previous, part);
        withoutFlags(previous).sy = part != Opcode::Samgp1;
      }
    }
  }

  ShaderOp shader;
  const Target &target;
  OpBuilder builder;
  ir3::Builder b;
  std::vector<BlockInfo> blocks;
  DenseMap<Block *, unsigned> positions;

  Outstanding state;
  /// The last instruction of this block so far.
  InstOp previous;
  bool isPredicated = false;
};

struct Legalize
    : ShaderPass<ir3::impl::LegalizePassBase<Legalize>, Phase::Linear> {
  LogicalResult runOnShader(ShaderOp shader, const Target &target) override {
    Legalizer(shader, target).run();
    shader.setPhase(Phase::Legal);
    return success();
  }
};
} // namespace
