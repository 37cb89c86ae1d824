//===- PoolImmediates.cpp - Keep immediates in the const file -------------===//
//
// cat2 has room for small integers and twelve floats, and cat3 for nothing.
// Any other immediate costs a `mov` and a register, unless it is a const.
//
// Requires: the phase `selected`. It takes what is left of the const file, so
//           it should follow the passes that have better uses for that.
// Cost:     one walk.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/IR3/Utils/ConstFile.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "Dialect/IR3/Utils/Turnip.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Endian.h"

namespace ir3 {
#define GEN_PASS_DEF_POOLIMMEDIATES
#include "Dialect/IR3/Transforms/Passes.h.inc"
} // namespace ir3

using namespace ir3;

/// The operands that would read each dword. The key is wider than the dword
/// because a DenseMap reserves two values.
using Pool =
    llvm::SmallMapVector<uint64_t, llvm::SmallVector<mlir::OpOperand *, 2>, 16>;

/// The dword that a const in this slot must hold, if one would save a move.
static std::optional<uint32_t> getWantedDword(InstOp inst, unsigned slot) {
  const adreno::OpcodeInfo &info = inst.getInfo();
  Value value = inst.getSource(slot);
  std::optional<uint32_t> bits = getImmediate(value);
  bool half = getRegister(value).half;
  if (!bits || !info.srcs[slot].constant || inst.getRun(slot).size() != 1 ||
      adreno::fitsImmediate(inst.getOpcode(), slot, *bits, half))
    return std::nullopt;
  if (info.category == 2 && info.numSrcs == 2 &&
      !isInRegister(inst.getSource(1 - slot)))
    return std::nullopt;
  if (!half || info.sourceKind != adreno::SourceKind::Float)
    return bits;
  // A float instruction narrows the const that it reads.
  llvm::APFloat number(llvm::APFloat::IEEEhalf(), llvm::APInt(16, *bits));
  return llvm::bit_cast<uint32_t>(number.convertToFloat());
}

static Pool gather(mlir::Region &body, size_t capacity) {
  Pool pool;
  for (InstOp inst : body.getOps<InstOp>()) {
    if (inst.getInfo().category != 2 && inst.getInfo().category != 3)
      continue;
    for (unsigned slot = 0; slot < inst.getInfo().numSrcs; ++slot) {
      std::optional<uint32_t> dword = getWantedDword(inst, slot);
      if (dword && (pool.size() < capacity || pool.contains(*dword)))
        pool[*dword].push_back(&inst.getSourceOperands(slot).front());
    }
  }
  return pool;
}

/// Has the driver upload the pool, and returns its first dword.
static uint32_t upload(const Pool &pool, adreno::ConstLayout &consts) {
  consts.immediatesOffset = consts.allocate(llvm::divideCeil(pool.size(), 4));
  llvm::append_range(consts.immediates, pool.keys());
  return consts.immediatesOffset;
}

/// Has the pool copied from the constant data, and returns its first dword.
static uint32_t copyFromData(const Pool &pool, ShaderOp shader,
                             const Target &target) {
  unsigned unit = 16 * target.gpu.constUploadUnit;
  adreno::ConstLayout &consts = shader.getMutableInfo().consts;
  if (!consts.constantDataUbo)
    consts.constantDataUbo = consts.allocateUbo();
  adreno::UboRange range = {
      .bindless = false,
      .slot = *consts.constantDataUbo,
      .firstByte = uint32_t(llvm::alignTo(consts.constantData.size(), unit)),
      .bytes = uint32_t(llvm::alignTo(4 * pool.size(), unit))};
  consts.constantData.resize(range.firstByte + range.bytes);
  for (auto [index, dword] : llvm::enumerate(pool.keys()))
    llvm::support::endian::write32le(
        &consts.constantData[range.firstByte + 4 * index], dword);
  return mirrorRange(shader, target, range);
}

/// Has the preamble write the pool, and returns its first dword.
static uint32_t store(const Pool &pool, ShaderOp shader) {
  uint32_t first =
      shader.getMutableInfo().consts.allocate(llvm::divideCeil(pool.size(), 4));
  storeConsts(shader, first, llvm::to_vector_of<uint32_t>(pool.keys()));
  return first;
}

static void poolImmediates(ShaderOp shader, const Target &target) {
  // The moves that a copy must save, with a preamble to join and without.
  constexpr size_t worthACopy = 1, worthAPreamble = 3;
  adreno::ConstLayout &consts = shader.getMutableInfo().consts;
  uint64_t limit = llvm::alignDown(getConstLimit(shader.getInfo(), target),
                                   target.gpu.constUploadUnit);
  uint64_t taken =
      llvm::alignTo(consts.allocatedVec4, target.gpu.constUploadUnit);
  if (taken >= limit || !consts.immediates.empty())
    return;
  Pool pool = gather(shader.getBody(), 4 * (limit - taken));
  std::optional<TurnipInterface> turnip = getTurnipInterface(target.options);
  bool isStored = turnip && turnip->immediates < 0;
  bool isCopied = isStored || target.gpu.loadShaderConstsViaPreamble;
  if (pool.size() < (!isCopied                      ? 1
                     : shader.getPreamble().empty() ? worthAPreamble
                                                    : worthACopy))
    return;

  uint32_t dword = isStored   ? store(pool, shader)
                   : isCopied ? copyFromData(pool, shader, target)
                              : upload(pool, consts);
  auto builder = mlir::OpBuilder::atBlockBegin(&shader.getBody().front());
  Builder b(builder, shader.getLoc());
  for (const auto &uses : pool.values()) {
    std::array<Value, 2> bySize;
    for (mlir::OpOperand *use : uses) {
      Value immediate = use->get();
      bool half = getRegister(immediate).half;
      if (!bySize[half])
        bySize[half] = b.constant(dword, half);
      use->set(bySize[half]);
    }
    ++dword;
  }
}

namespace {
struct PoolImmediatesPass
    : ShaderPass<impl::PoolImmediatesBase<PoolImmediatesPass>,
                 Phase::Selected> {
  mlir::LogicalResult runOnShader(ShaderOp shader,
                                  const Target &target) override {
    poolImmediates(shader, target);
    return mlir::success();
  }
};
} // namespace
