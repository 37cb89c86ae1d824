//===- Uniforms.cpp - Push constants, uniform buffers and tables ----------===//
//
// Push constants and inline blocks are in the const file, which ALU
// instructions read directly. Other uniforms are loaded by `ldc`, which reads
// within one vec4, unless ir3-promote-uniforms has them copied there too.
//
//===----------------------------------------------------------------------===//

#include "Uniforms.h"
#include "Dialect/IR3/Target/Turnip.h"
#include "Dialect/NIR/Analysis/Layout.h"

using namespace ir3;
using adreno::PushConstantMode;
using nir::Space;

static bool isDwordLoad(nir::LoadOp op, Space space) {
  return op.getSpace() == space && !op.getBound() &&
         nir::getBitWidth(op.getType()) == 32;
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

static llvm::Error placePushConstants(adreno::ConstLayout &consts,
                                      const nir::ShaderInfo &shader,
                                      const Target &target,
                                      llvm::function_ref<bool()> isRead) {
  constexpr uint32_t mostBytes = 256;
  const AdrenoOptions &options = target.options;
  const adreno::GPU &gpu = target.gpu;
  uint32_t bytes = options.layout ? options.layout->pushConstantBytes
                                  : shader.pushConstantSize;
  if (bytes > mostBytes)
    return llvm::createStringError(llvm::Twine(bytes) +
                                   " bytes of push constants; the limit is " +
                                   llvm::Twine(mostBytes));
  adreno::PushConstantRange &range = consts.pushConstants;
  uint32_t dwords = llvm::divideCeil(bytes, 4);
  // Shared ones take their room from every stage, whether it reads them or not.
  if (bytes && options.sharedPushConsts && gpu.generation < 7 &&
      bytes <= 16 * gpu.sharedConstsSize) {
    range = {PushConstantMode::Shared, 0, dwords, 4 * gpu.sharedConstsBase};
  } else if (bytes && isRead()) {
    range.dwords = dwords;
    range.constOffset = consts.allocate(
        llvm::alignTo(llvm::divideCeil(dwords, 4), gpu.constUploadUnit));
    if (gpu.generation >= 7 && gpu.hasPreamble && options.sharedPushConsts)
      range.mode = PushConstantMode::Preamble;
  }
  return llvm::Error::success();
}

/// Keeps clear of the consts and the buffer that Turnip has given away.
static void yieldToTurnip(adreno::ConstLayout &consts,
                          const TurnipInterface &turnip,
                          const adreno::GPU &gpu) {
  int32_t paramsEnd =
      turnip.params < 0 ? 0 : turnip.params + gpu.constUploadUnit;
  consts.allocatedVec4 = std::max<int32_t>(
      {int32_t(consts.allocatedVec4), paramsEnd, turnip.immediates});
  consts.numDriverUbos = std::max(turnip.paramsUbo, 0);
}

llvm::Error
ir3::placeDriverUniforms(adreno::ProgramInfo &info,
                         const nir::ShaderInfo &shader, const Target &target,
                         llvm::function_ref<bool()> readsPushConstants) {
  adreno::ConstLayout &consts = info.consts;
  if (llvm::Error error =
          placePushConstants(consts, shader, target, readsPushConstants))
    return error;
  if (auto turnip = getTurnipInterface(target.options))
    yieldToTurnip(consts, *turnip, target.gpu);
  if (!target.options.layout)
    return llvm::Error::success();
  for (const LayoutBinding &binding : target.options.layout->bindings) {
    if (binding.kind != adreno::DescriptorKind::InlineUniformBlock ||
        !shader.findBinding(binding.set, binding.binding))
      continue;
    if (!target.gpu.hasBindless)
      return llvm::createStringError("inline uniform blocks");
    adreno::InlineUniform block = {
        binding.set, binding.binding,
        uint32_t(llvm::divideCeil(binding.count, 4))};
    uint32_t vec4s = llvm::alignTo(llvm::divideCeil(binding.count, 16),
                                   target.gpu.constUploadUnit);
    if (consts.allocatedVec4 + vec4s > getConstLimit(info, target))
      return llvm::createStringError(
          "inline uniform blocks that overflow the const file");
    if (!target.gpu.loadInlineUniformsViaPreamble)
      block.constOffset = consts.allocate(vec4s, target.gpu.constUploadUnit);
    consts.inlineUniforms.push_back(block);
  }
  return llvm::Error::success();
}

static bool reads(Selector &s, Space space) {
  return s.function
      .walk([&](nir::LoadOp load) {
        return load.getSpace() == space ? mlir::WalkResult::interrupt()
                                        : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

static void layOutUniforms(Selector &s) {
  if (llvm::Error error = placeDriverUniforms(s.info, s.shader, s.target, [&] {
        return reads(s, Space::PushConstant);
      }))
    return (void)s.unsupported(llvm::toString(std::move(error)));
  // The tables take the first bindful buffer, before the driver's blocks.
  if (!s.shader.constantData.empty() && reads(s, Space::Constant))
    getConstantDataUbo(s);

  const adreno::PushConstantRange &range = s.info.consts.pushConstants;
  if (range.mode != PushConstantMode::Preamble)
    return;
  // The unit of the count is in doubt, and whole vec4s are all that is proven.
  extendPreamble(s.result, [&](Builder &b) {
    b.inst(Opcode::Stsc, {}, 0, {Source(), b.imm(range.constOffset)},
           {.count = uint16_t(llvm::alignTo(range.dwords, 4))});
  });
}

//===----------------------------------------------------------------------===//
// Push constants
//===----------------------------------------------------------------------===//

static LogicalResult selectPushConstant(nir::LoadOp op, Selector &s) {
  if (!isDwordLoad(op, Space::PushConstant))
    return s.refuse("it reads no dwords of push constants");
  const adreno::PushConstantRange &range = s.info.consts.pushConstants;
  if (s.target.options.layout)
    if (llvm::Error error =
            nir::checkPushConstants(op, *s.target.options.layout))
      return s.error(llvm::toString(std::move(error)));
  return selectFromConsts(op, s, range.constOffset);
}

//===----------------------------------------------------------------------===//
// Inline uniform blocks
//===----------------------------------------------------------------------===//

namespace {
/// The first dword of each inline block that the preamble has copied.
struct InlineCopies {
  llvm::SmallDenseMap<unsigned, uint32_t> constOffsets;
};
} // namespace

/// Has the preamble copy inline block number `index`, if ldg.k can.
static std::optional<uint32_t> copyInlineBlock(Selector &s, unsigned index) {
  constexpr uint32_t reachableVec4s = 64;
  auto &copies = s.getState<InlineCopies>().constOffsets;
  if (copies.contains(index))
    return copies[index];
  adreno::ConstLayout &consts = s.info.consts;
  uint32_t vec4s = llvm::divideCeil(consts.inlineUniforms[index].dwords, 4);
  if (!s.gpu.hasPreamble || s.target.options.noUboOpt ||
      consts.allocatedVec4 + vec4s >= reachableVec4s)
    return std::nullopt;

  uint32_t first = copies[index] = consts.allocate(vec4s);
  extendPreamble(s.result, [&](Builder &b) {
    Values address(b.inst(Opcode::Ldc, fullReg, 2,
                          {b.imm(index / 2), b.imm(index % 2 * 2),
                           b.imm(*consts.inlineUniformAddresses.ubo)},
                          {.count = 2})
                       .getDsts());
    b.inst(Opcode::LdgK, {}, 0, {address, Source(), b.imm(first)},
           {.count = uint16_t(vec4s)});
  });
  return first;
}

static InstOp emitLdc(Selector &s, const Descriptor &buffer, Value vec4,
                      unsigned component, unsigned count) {
  InstDesc desc = buffer.describe();
  desc.fields.count = count;
  desc.reorderable = true;
  // The descriptor bounds the access, so only a wrong descriptor can fault.
  std::optional<uint32_t> slot = getImmediate(buffer.slot);
  desc.speculatable =
      slot && (!buffer.bindless || s.info.isAlwaysWritten(buffer.base, *slot));
  return s.emit(Opcode::Ldc, fullReg, count,
                {{Role::Address, vec4},
                 {Role::Offset, component ? s.imm(component) : Value()},
                 {Role::Descriptor, buffer.slot}},
                desc);
}

static LogicalResult selectInlineUniform(nir::LoadOp op, Selector &s) {
  adreno::ConstLayout &consts = s.info.consts;
  if (consts.inlineUniforms.empty() || !isDwordLoad(op, Space::Uniform))
    return s.refuse("it reads no dwords of inline uniforms");
  auto resource = llvm::cast<nir::ResourceOp>(op.getHandle().getDefiningOp());
  auto block = llvm::find_if(consts.inlineUniforms, [&](const auto &candidate) {
    return candidate.set == resource.getSet() &&
           candidate.binding == resource.getBinding();
  });
  if (block == consts.inlineUniforms.end())
    return s.refuse("the binding is no inline uniform block");
  if (block->constOffset)
    return selectFromConsts(op, s, *block->constOffset);

  adreno::DriverBlock &addresses = consts.inlineUniformAddresses;
  if (!addresses.ubo)
    addresses = {uint32_t(2 * consts.inlineUniforms.size()), std::nullopt,
                 consts.allocateUbo()};
  unsigned index = block - consts.inlineUniforms.begin();
  if (std::optional<uint32_t> first = copyInlineBlock(s, index))
    return selectFromConsts(op, s, *first);

  Values address(
      emitLdc(s, {s.imm(*addresses.ubo)}, s.imm(index / 2), index % 2 * 2, 2)
          .getDsts());
  InstDesc desc = {.reorderable = true};
  desc.fields.count = nir::getNumElements(op.getType());
  desc.speculatable = nir::getConstantBits(op.getOffset()).has_value();
  return s.define(op, emitGlobalAccess(s, op, address, desc).getDsts());
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

/// The dword of its vec4 at which `op` starts, if that is known.
static std::optional<unsigned> getFirstComponent(nir::LoadOp op) {
  if (std::optional<uint64_t> known = nir::getConstantBits(op.getOffset()))
    return ((*known << op.getShift()) + op.getBase()) / 4 % 4;
  if (op.getShift() >= 4)
    return uint32_t(op.getBase()) / 4 % 4;
  if (op.getAlign() >= 16)
    return 0;
  return std::nullopt;
}

/// Loads the vec4 around dword `index` of `op`, and picks the dword from it.
static Value loadAnyDword(nir::LoadOp op, Selector &s, const Descriptor &buffer,
                          unsigned index) {
  Value dword = splitOffset(s, op, 2, 1, 4 * index).index;
  mlir::ResultRange all =
      emitLdc(s, buffer, s.shift(dword, -2), 0, 4).getDsts();
  Value isOdd = s.alu(Opcode::AndB, {dword, s.imm(1)});
  Value high = s.select(isOdd, all[3], all[2]);
  Value low = s.select(isOdd, all[1], all[0]);
  return s.select(s.alu(Opcode::AndB, {dword, s.imm(2)}), high, low);
}

/// The small constant by which `op` scales its first operand, or zero.
static uint32_t getSmallFactor(Operation *op) {
  constexpr unsigned factorBits = 12;
  if (!llvm::isa_and_present<nir::IShlOp, nir::IMul24Op>(op))
    return 0;
  uint64_t constant = nir::getConstantBits(op->getOperand(1)).value_or(0);
  if (llvm::isa<nir::IShlOp>(op))
    return constant && constant < factorBits ? 1U << constant : 0;
  return llvm::isUInt<factorBits>(constant) ? constant : 0;
}

/// The vec4 that holds byte `extra` of `op`. An instance's record is at
/// (id + first) * size, which is one instruction from the id once the preamble
/// has scaled the rest. Both terms fit 24 bits if the load is in bounds, since
/// the sum does not wrap and no negative base makes up for a large one.
static Value getVec4(nir::LoadOp op, Selector &s, int32_t extra) {
  Operation *scaling = op.getOffset().getDefiningOp();
  uint32_t size = getSmallFactor(scaling);
  auto sum = size ? scaling->getOperand(0).getDefiningOp<nir::IAddOp>()
                  : nir::IAddOp();
  if (!sum || !nir::has(sum.getFlags(), nir::AluFlags::Nuw) ||
      !s.get(sum.getRhs()).getDefiningOp<ConstOp>() || op.getShift() != 4 ||
      int32_t(op.getBase()) < 0 || !s.gpu.hasPreamble ||
      !s.target.options.optLevel || s.target.options.robustBufferAccess2)
    return splitOffset(s, op, 4, 1, extra).index;
  Value rest = s.alu(Opcode::MulU24, {s.get(sum.getRhs()), s.imm(size)});
  return s.alu(Opcode::MadU24,
               {s.imm(size), s.get(sum.getLhs()),
                s.add(rest, uint32_t((op.getBase() + extra) >> 4))});
}

static LogicalResult selectBufferLoad(nir::LoadOp op, Selector &s) {
  bool isTable = isDwordLoad(op, Space::Constant);
  if (!isTable && !isDwordLoad(op, Space::Uniform))
    return s.refuse("it reads no dwords of a uniform buffer or table");
  if (!s.gpu.hasBindless)
    return s.refuse(lacksSets);
  Descriptor buffer = isTable ? Descriptor{s.imm(getConstantDataUbo(s))}
                              : getDescriptor(s, op.getHandle());
  std::optional<unsigned> first = getFirstComponent(op);
  unsigned count = nir::getNumElements(op.getType());
  Values dwords;
  while (dwords.size() < count) {
    unsigned done = dwords.size();
    if (!first) {
      dwords.push_back(loadAnyDword(op, s, buffer, done));
      continue;
    }
    unsigned component = (*first + done) % 4;
    Value vec4 = getVec4(op, s, 4 * done);
    InstOp ldc = emitLdc(s, buffer, vec4, component,
                         std::min(count - done, 4 - component));
    llvm::append_range(dwords, ldc.getDsts());
  }
  return s.define(op, dwords);
}

void ir3::populateUniformPatterns(SelectionPatterns &patterns) {
  patterns.addPrologue(layOutUniforms);
  patterns.add("select-push-constant", selectPushConstant);
  patterns.add("select-buffer-load", selectBufferLoad);
  patterns.add("select-inline-uniform", selectInlineUniform);
}
