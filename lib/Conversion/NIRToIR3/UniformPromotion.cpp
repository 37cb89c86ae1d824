//===- UniformPromotion.cpp - Read uniform buffers from the const file ----===//
//
// A const is a free operand, where an `ldc` costs an instruction, a register
// and a wait. So the parts of uniform buffers and constant tables that a shader
// reads are copied to the const file once for each draw, by `ldc.k`.
//
// Copies go by blocks of 64 bytes. Loads claim their blocks smallest first,
// until three quarters of the file are taken: the rest is for the preamble's
// results and for immediates. Each run of claimed blocks is then one copy.
//
//===----------------------------------------------------------------------===//

#include "Access.h"

#include <bitset>

using namespace ir3;

static constexpr uint32_t blockBytes = 64;
static constexpr uint32_t maxBlocks = 65536 / blockBytes;

namespace {
/// The first op of the function's own block that may end an invocation.
struct FirstKill {
  std::optional<Operation *> op;
};
} // namespace

/// Whether every invocation reaches `load`.
static bool isUnguarded(nir::LoadOp load, Selector &s) {
  Block &body = s.function.front();
  std::optional<Operation *> &kill = s.getState<FirstKill>().op;
  if (!kill) {
    kill = nullptr;
    s.function.walk([&](nir::TerminateOp op) {
      kill = body.findAncestorOpInBlock(*op);
      return mlir::WalkResult::interrupt();
    });
  }
  return load->getBlock() == &body && (!*kill || load->isBeforeInBlock(*kill));
}

/// The bytes that `load` may read, if it can be promoted.
static std::optional<adreno::UboRange> getReadRange(nir::LoadOp load,
                                                    Selector &s) {
  bool isTable = load.getSpace() == nir::Space::Constant;
  if ((!isTable && load.getSpace() != nir::Space::Uniform) || load.getBound() ||
      nir::getBitWidth(load.getType()) != 32)
    return std::nullopt;

  uint64_t first = load.getRangeStart(), bytes = load.getRangeSize();
  if (std::optional<uint64_t> known = nir::getConstantBits(load.getOffset())) {
    first = uint32_t((*known << load.getShift()) + load.getBase());
    bytes = nir::getByteSize(load.getType());
  } else if (!isTable && s.target.options.robustBufferAccess2) {
    // Only `ldc` checks an index against the bounds.
    return std::nullopt;
  }
  if (!bytes || first + bytes > uint64_t(maxBlocks) * blockBytes)
    return std::nullopt;

  adreno::UboRange range = {.bindless = !isTable,
                            .firstByte = uint32_t(first),
                            .bytes = uint32_t(bytes)};
  if (isTable) {
    range.slot = getConstantDataUbo(s);
    return range;
  }
  auto resource = load.getHandle().getDefiningOp<nir::ResourceOp>();
  const adreno::DescriptorBinding *binding =
      resource ? findBinding(s, resource) : nullptr;
  if (!binding || binding->kind == adreno::DescriptorKind::InlineUniformBlock)
    return std::nullopt;
  std::optional<uint64_t> element = nir::getConstantBits(resource.getIndex());
  if (!element)
    return std::nullopt;
  // A descriptor that may be unwritten is sure to be valid only once a wave has
  // started that will use it. A Vulkan driver would copy before that.
  bool waitsForWave =
      copiesInPreamble(s.target) || s.target.options.computerator;
  if (!binding->isAlwaysWritten() && !(waitsForWave && isUnguarded(load, s)))
    return std::nullopt;
  range.base = binding->base;
  range.slot = binding->slot + *element * binding->slotsPerElement;
  return range;
}

static auto getBuffer(const adreno::UboRange &range) {
  return std::tuple(range.bindless, range.base, range.slot);
}

namespace {
struct ClaimedBlocks {
  adreno::UboRange buffer;
  std::bitset<maxBlocks> blocks;
};
} // namespace

/// Claims the blocks in [first, end), if those that are new fit in `budget`.
static void claim(ClaimedBlocks &claimed, uint32_t first, uint32_t end,
                  uint32_t &budget) {
  uint32_t cost = llvm::count_if(llvm::seq(first, end), [&](uint32_t block) {
    return !claimed.blocks[block];
  });
  if (cost > budget)
    return;
  budget -= cost;
  for (uint32_t block = first; block < end; ++block)
    claimed.blocks.set(block);
}

/// Copies each run of claimed blocks. Reading across a short gap is cheaper
/// than starting another copy.
static void copyRuns(Selector &s, ClaimedBlocks &claimed, uint32_t &budget) {
  constexpr uint32_t longestGap = 2;
  adreno::UboRange run = claimed.buffer;
  run.bytes = 0;
  for (uint32_t block = 0, left = claimed.blocks.count(); left; ++block) {
    if (!claimed.blocks[block])
      continue;
    --left;
    uint32_t gap = block - (run.firstByte + run.bytes) / blockBytes;
    if (run.bytes && gap <= std::min(longestGap, budget)) {
      budget -= gap;
      run.bytes += (gap + 1) * blockBytes;
      continue;
    }
    if (run.bytes)
      mirrorRange(s.result, s.target, run);
    run.firstByte = block * blockBytes;
    run.bytes = blockBytes;
  }
  if (run.bytes)
    mirrorRange(s.result, s.target, run);
}

static void promoteRanges(Selector &s) {
  if (s.target.options.noUboOpt || s.target.options.optLevel == 0)
    return;
  SmallVector<adreno::UboRange, 32> reads;
  s.function.walk([&](nir::LoadOp load) {
    if (std::optional<adreno::UboRange> range = getReadRange(load, s))
      reads.push_back(*range);
  });
  llvm::sort(reads, [](const auto &a, const auto &b) {
    return std::tuple(std::max(a.bytes, 16u), getBuffer(a), a.firstByte,
                      a.bytes) < std::tuple(std::max(b.bytes, 16u),
                                            getBuffer(b), b.firstByte, b.bytes);
  });

  uint32_t room = getConstLimit(s.info, s.target) * 3 / 4;
  room -= std::min(room, s.info.consts.allocatedVec4);
  uint32_t budget = room * 16 / blockBytes;
  SmallVector<ClaimedBlocks, 2> buffers;
  for (const adreno::UboRange &read : reads) {
    ClaimedBlocks *claimed = llvm::find_if(buffers, [&](const auto &other) {
      return getBuffer(other.buffer) == getBuffer(read);
    });
    if (claimed == buffers.end()) {
      if (!budget)
        continue;
      claimed = &buffers.emplace_back(ClaimedBlocks{read, {}});
    }
    claim(*claimed, read.firstByte / blockBytes,
          llvm::divideCeil(read.firstByte + read.bytes, blockBytes), budget);
  }
  for (ClaimedBlocks &claimed : buffers)
    copyRuns(s, claimed, budget);
}

static LogicalResult selectPromotedLoad(nir::LoadOp op, Selector &s) {
  std::optional<adreno::UboRange> read = getReadRange(op, s);
  if (!read)
    return failure();
  for (const adreno::UboRange &copy : s.info.consts.uboRanges)
    if (getBuffer(copy) == getBuffer(*read) &&
        copy.firstByte <= read->firstByte &&
        read->firstByte + read->bytes <= copy.firstByte + copy.bytes)
      return selectFromConsts(op, s, copy.constOffset - copy.firstByte / 4);
  return failure();
}

void ir3::populateUniformPromotionPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(promoteRanges);
  patterns.add(selectPromotedLoad);
}
