//===- PromoteUniforms.cpp - Choose what is read from the const file ------===//
//
// A const is a free operand, where an `ldc` costs an instruction, a register
// and a wait. So the parts of uniform buffers and constant tables that a shader
// reads are copied to the const file once for each draw. The idea is that of
// Mesa's ir3_nir_analyze_ubo_ranges.c.
//
// Copies go by blocks of 64 bytes, or 128 on a3xx. Loads claim their blocks
// smallest first, until three quarters of the file are taken: the rest is for
// the preamble's results and for immediates. Each run of claimed blocks is then
// one copy. So loads of the bytes 0, 140 and 1024 claim the blocks 0, 2 and 16,
// which makes one copy of the blocks 0 to 2 and one of block 16.
//
// The loads stay as they are, and selection finds the copy that covers each.
//
// Requires: ir3-lower-memory.
// Ensures:  no copy reads a descriptor that may be unwritten.
// Cost:     one walk, and a sort of the uniform loads.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/DescriptorLayout.h"
#include "Conversion/NIRToIR3/Passes.h"
#include "Support/Walk.h"
#include "Uniforms.h"

#include <bitset>

namespace ir3 {
#define GEN_PASS_DEF_PROMOTEUNIFORMSPASS
#include "Conversion/NIRToIR3/Passes.h.inc"
} // namespace ir3

using namespace ir3;

namespace {
/// What one walk over the shader finds.
struct Survey {
  explicit Survey(mlir::func::FuncOp function) {
    bool mayHaveEnded = false;
    forEachOp(function, [&](Operation *op) {
      mayHaveEnded |= llvm::isa<nir::TerminateOp>(op);
      hasCopies |= llvm::isa<CopyUniformsOp, CopyTablesOp>(op);
      auto load = llvm::dyn_cast<nir::LoadOp>(op);
      if (!load)
        return;
      readsPushConstants |= load.getSpace() == nir::Space::PushConstant;
      if (load.getSpace() == nir::Space::Uniform ||
          load.getSpace() == nir::Space::Constant)
        loads.push_back({load, !mayHaveEnded && op->getParentOp() == function});
    });
  }

  struct Load {
    nir::LoadOp op;
    /// Whether every invocation reaches it.
    bool isUnguarded;
  };
  SmallVector<Load, 32> loads;
  bool readsPushConstants = false, hasCopies = false;
};

struct ClaimedBlocks {
  UniformRead buffer;
  uint32_t blockBytes;
  std::bitset<maxUniformBytes / uniformBlockBytes> blocks;
};
} // namespace

/// Orders the buffers by their descriptors, after the tables.
static std::tuple<bool, uint32_t, uint32_t> getBuffer(const UniformRead &read) {
  if (!read.binding)
    return {};
  return {true, read.binding->base, read.getSlot()};
}

/// The reads that may be promoted, those of a vec4 or less first.
static SmallVector<UniformRead, 32> getReads(const Survey &survey,
                                             const adreno::ProgramInfo &info,
                                             const Target &target) {
  // A descriptor that may be unwritten is sure to be valid only once a wave has
  // started that will use it. A Vulkan driver would copy before that.
  bool waitsForWave = copiesInPreamble(target) || target.options.computerator;
  SmallVector<UniformRead, 32> reads;
  for (auto [load, isUnguarded] : survey.loads)
    if (auto read = getUniformRead(load, info, target.options))
      if (!read->binding || read->binding->isAlwaysWritten() ||
          (waitsForWave && isUnguarded))
        reads.push_back(*read);

  auto getRank = [](const UniformRead &read) {
    return std::tuple(std::max(read.bytes, 16U), getBuffer(read),
                      read.firstByte, read.bytes);
  };
  llvm::sort(reads, [&](const UniformRead &a, const UniformRead &b) {
    return getRank(a) < getRank(b);
  });
  return reads;
}

/// Claims the blocks of `read`, if those that are new fit in `budget`.
static void claim(ClaimedBlocks &claimed, const UniformRead &read,
                  uint32_t &budget) {
  auto wanted = llvm::seq<uint32_t>(
      read.firstByte / claimed.blockBytes,
      llvm::divideCeil(read.firstByte + read.bytes, claimed.blockBytes));
  uint32_t cost = llvm::count_if(
      wanted, [&](uint32_t block) { return !claimed.blocks[block]; });
  if (cost > budget)
    return;
  budget -= cost;
  for (uint32_t block : wanted)
    claimed.blocks.set(block);
}

/// Copies each run of claimed blocks.
static void copyRuns(mlir::ImplicitLocOpBuilder &b,
                     const ClaimedBlocks &claimed, uint32_t &budget) {
  // Reading across this many blocks is cheaper than starting another copy.
  constexpr uint32_t longestGap = 2;
  uint32_t first = 0, end = 0;
  auto copy = [&] {
    uint32_t firstByte = first * claimed.blockBytes;
    uint32_t bytes = (end - first) * claimed.blockBytes;
    const adreno::DescriptorBinding *binding = claimed.buffer.binding;
    if (bytes && binding)
      CopyUniformsOp::create(b, binding->set, binding->binding,
                             claimed.buffer.element, firstByte, bytes);
    else if (bytes)
      CopyTablesOp::create(b, firstByte, bytes);
  };
  for (uint32_t block = 0, left = claimed.blocks.count(); left; ++block) {
    if (!claimed.blocks[block])
      continue;
    --left;
    if (end && block - end <= std::min(longestGap, budget)) {
      budget -= block - end;
    } else {
      copy();
      first = block;
    }
    end = block + 1;
  }
  copy();
}

static void promote(mlir::func::FuncOp function, const Survey &survey,
                    const Target &target) {
  const nir::ShaderInfo &shader = nir::getShaderInfo(function);
  adreno::ProgramInfo info = describeShader(shader, target);
  // Selection reports a layout that the GPU cannot have.
  if (errorToBool(
          placeDescriptors(shader, target).moveInto(info.descriptors)) ||
      errorToBool(placeDriverUniforms(
          info, shader, target, [&] { return survey.readsPushConstants; })))
    return;

  uint32_t vec4s = getConstLimit(info, target) * 3 / 4;
  vec4s -= std::min(vec4s, info.consts.allocatedVec4);
  uint32_t blockBytes = 16 * target.gpu.constUploadUnit;
  uint32_t budget = vec4s * 16 / blockBytes;
  SmallVector<ClaimedBlocks, 2> buffers;
  for (const UniformRead &read : getReads(survey, info, target)) {
    ClaimedBlocks *claimed = llvm::find_if(buffers, [&](const auto &other) {
      return getBuffer(other.buffer) == getBuffer(read);
    });
    if (claimed == buffers.end()) {
      if (!budget)
        continue;
      claimed = &buffers.emplace_back(ClaimedBlocks{read, blockBytes, {}});
    }
    claim(*claimed, read, budget);
  }

  auto b = mlir::ImplicitLocOpBuilder::atBlockBegin(function.getLoc(),
                                                    &function.front());
  for (const ClaimedBlocks &claimed : buffers)
    copyRuns(b, claimed, budget);
}

namespace {
struct PromoteUniforms : impl::PromoteUniformsPassBase<PromoteUniforms> {
  void runOnOperation() override {
    mlir::func::FuncOp function = getSelectableEntry(getOperation());
    if (!function)
      return signalPassFailure();
    Survey survey(function);
    if (survey.loads.empty() || survey.hasCopies)
      return;
    mlir::FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    if (!target->options.noUboOpt)
      promote(function, survey, *target);
  }
};
} // namespace
