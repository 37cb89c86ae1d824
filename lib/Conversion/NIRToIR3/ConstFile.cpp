//===- ConstFile.cpp - What the driver supplies through the const file ----===//
//
// Space is handed out from c0 upward, as it is first needed. Later passes take
// theirs from the same `ConstLayout::allocate`.
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "Dialect/IR3/Target/Turnip.h"

using namespace ir3;

uint32_t ir3::getConstantDataUbo(Selector &s) {
  adreno::ConstLayout &consts = s.info.consts;
  if (!consts.constantDataUbo) {
    consts.constantData = s.shader.constantData;
    consts.constantDataUbo = s.gpu.hasBindless
                                 ? consts.allocateUbo()
                                 : getFreeSlot(s, Table::UniformBuffers);
  }
  return *consts.constantDataUbo;
}

Value Selector::readDriverBlock(adreno::DriverBlock &block, unsigned dwords,
                                unsigned dword) {
  adreno::ConstLayout &consts = info.consts;
  // An indirect draw has the command processor write these, on every GPU.
  bool isDrawParams =
      info.stage == Stage::Vertex && &block == &consts.driverParams;
  uint32_t vec4s =
      llvm::alignTo(llvm::divideCeil(dwords, 4), gpu.constUploadUnit);
  if (!block.dwords) {
    block.dwords = dwords;
    if (gpu.loadShaderConstsViaPreamble && !isDrawParams) {
      block.ubo = consts.allocateUbo();
      mirrorRange(result, target,
                  {.bindless = false, .slot = *block.ubo, .bytes = 16 * vec4s});
    } else {
      // To that processor, offset 0 means that there are none.
      if (isDrawParams && !consts.allocatedVec4)
        consts.allocate(1);
      block.constOffset = consts.allocate(vec4s, gpu.constUploadUnit);
    }
  }
  if (block.constOffset)
    return constant(*block.constOffset + dword);
  auto mirror = llvm::find_if(consts.uboRanges, [&](const auto &range) {
    return !range.bindless && range.slot == block.ubo;
  });
  return constant(mirror->constOffset + dword);
}

/// Turnip supplies parameters only up to the last that its own code read, and
/// has already chosen their place.
static void takeTurnipParams(Selector &s, const TurnipInterface &turnip,
                             unsigned dword) {
  if (int32_t(dword) >= turnip.paramDwords ||
      (turnip.params < 0 && turnip.paramsUbo < 0))
    return (void)s.unsupported("driver parameter " + llvm::Twine(dword) +
                               ", which Turnip does not supply");
  adreno::DriverBlock &block = s.info.consts.driverParams;
  if (block.dwords)
    return;
  block.dwords = turnip.paramDwords;
  if (turnip.params >= 0) {
    block.constOffset = 4 * turnip.params;
    return;
  }
  block.ubo = turnip.paramsUbo;
  mirrorRange(s.result, s.target,
              {.bindless = false,
               .slot = *block.ubo,
               .bytes = 16 * s.gpu.constUploadUnit});
}

Value Selector::driverParam(unsigned dword) {
  if (auto turnip = getTurnipInterface(target.options);
      turnip && info.stage == Stage::Compute)
    takeTurnipParams(*this, *turnip, dword);
  bool hasWorkgroupId = info.stage == Stage::Compute && !gpu.numSharedRegisters;
  return readDriverBlock(info.consts.driverParams,
                         info.stage == Stage::Vertex ? 8
                         : hasWorkgroupId            ? 16
                                                     : 12,
                         dword);
}

LogicalResult ir3::selectFromConsts(nir::LoadOp load, Selector &s,
                                    int32_t origin) {
  // An operand adds at most 511 to a0.x.
  SplitOffset offset = splitOffset(s, load, 2, 256, 4 * origin);
  std::optional<uint32_t> known = getImmediate(offset.index);
  Value a0 = known ? Value() : s.toA0(s.resize(offset.index, true));
  uint32_t end = std::max(4 * s.info.consts.allocatedVec4,
                          s.info.consts.pushConstants.constOffset +
                              s.info.consts.pushConstants.dwords);
  Values dwords;
  for (unsigned i = 0; i < nir::getNumElements(load.getType()); ++i) {
    uint32_t dword = known.value_or(0) + offset.immediate + i;
    if (known) {
      dwords.push_back(dword < end ? s.constant(dword) : s.imm(0));
      continue;
    }
    dwords.push_back(s.create(Opcode::Mov, fullReg,
                              Source(s.constant(dword), {.relative = true}), {},
                              {}, a0)
                         ->getResult(0));
  }
  return s.define(load, dwords);
}
