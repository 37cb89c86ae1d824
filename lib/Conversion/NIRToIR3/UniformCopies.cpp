//===- UniformCopies.cpp - Read uniform buffers from the const file -------===//
//
// Each copy that ir3-promote-uniforms has chosen gets its place in the const
// file and its `ldc.k` in the preamble. A load within a copy then reads consts.
//
//===----------------------------------------------------------------------===//

#include "Conversion/NIRToIR3/DescriptorLayout.h"
#include "Slots.h"
#include "Uniforms.h"

using namespace ir3;

std::optional<UniformRead> ir3::getUniformRead(nir::LoadOp load,
                                               const adreno::ProgramInfo &info,
                                               const TargetOptions &options) {
  bool isTable = load.getSpace() == nir::Space::Constant;
  if ((!isTable && load.getSpace() != nir::Space::Uniform) || load.getBound() ||
      nir::getBitWidth(load.getType()) != 32)
    return std::nullopt;

  uint64_t first = load.getRangeStart(), bytes = load.getRangeSize();
  if (std::optional<uint64_t> known = nir::getConstantBits(load.getOffset())) {
    first = uint32_t((*known << load.getShift()) + load.getBase());
    bytes = nir::getByteSize(load.getType());
  } else if (!isTable && options.robustBufferAccess2) {
    // Only `ldc` checks an index against the bounds.
    return std::nullopt;
  }
  if (!bytes || first + bytes > maxUniformBytes)
    return std::nullopt;

  UniformRead read = {.firstByte = uint32_t(first), .bytes = uint32_t(bytes)};
  if (isTable)
    return read;
  auto resource = load.getHandle().getDefiningOp<nir::ResourceOp>();
  if (resource)
    read.binding = findBinding(info, resource.getSet(), resource.getBinding());
  if (!read.binding ||
      read.binding->kind == adreno::DescriptorKind::InlineUniformBlock)
    return std::nullopt;
  std::optional<uint64_t> element = nir::getConstantBits(resource.getIndex());
  if (!element)
    return std::nullopt;
  read.element = *element;
  return read;
}

/// `read` in the terms of the record.
static adreno::UboRange getRange(Selector &s, const UniformRead &read) {
  if (read.binding && !s.gpu.hasBindless)
    return {.bindless = false,
            .slot = getSlot(s, Table::UniformBuffers, read.binding->set,
                            read.binding->binding, read.element),
            .firstByte = read.firstByte,
            .bytes = read.bytes};
  return {.bindless = read.binding != nullptr,
          .base = read.binding ? read.binding->base : 0,
          .slot = read.binding ? read.getSlot() : getConstantDataUbo(s),
          .firstByte = read.firstByte,
          .bytes = read.bytes};
}

static LogicalResult copy(Selector &s, UniformRead read) {
  uint32_t unit = 16 * s.gpu.constUploadUnit;
  read.bytes = llvm::alignTo(read.firstByte % unit + read.bytes, unit);
  read.firstByte -= read.firstByte % unit;
  if (llvm::alignTo(s.info.consts.allocatedVec4, s.gpu.constUploadUnit) +
          read.bytes / 16 >
      getConstLimit(s.info, s.target))
    return s.error("the copy overflows the const file");
  mirrorRange(s.result, s.target, getRange(s, read));
  return success();
}

static LogicalResult selectCopy(CopyUniformsOp op, Selector &s) {
  // If the binding is missing or of another kind, the loads that asked for the
  // copy say so, at their place in the source.
  const adreno::DescriptorBinding *binding =
      findBinding(s.info, op.getSet(), op.getBinding());
  if (!binding ||
      !nir::provides(binding->kind, nir::ResourceKind::UniformBuffer) ||
      binding->kind == adreno::DescriptorKind::InlineUniformBlock)
    return success();
  return copy(s, {binding, op.getElement(), op.getFirstByte(), op.getBytes()});
}

static LogicalResult selectTableCopy(CopyTablesOp op, Selector &s) {
  return copy(s, {.firstByte = op.getFirstByte(), .bytes = op.getBytes()});
}

static LogicalResult selectCopiedLoad(nir::LoadOp op, Selector &s) {
  std::optional<UniformRead> read =
      getUniformRead(op, s.info, s.target.options);
  if (!read)
    return s.refuse("it reads nothing that can be copied");
  adreno::UboRange range = getRange(s, *read);
  for (const adreno::UboRange &copy : s.info.consts.uboRanges)
    if (std::tie(copy.bindless, copy.base, copy.slot) ==
            std::tie(range.bindless, range.base, range.slot) &&
        copy.firstByte <= range.firstByte &&
        range.firstByte + range.bytes <= copy.firstByte + copy.bytes)
      return selectFromConsts(op, s, copy.constOffset - copy.firstByte / 4);
  return s.refuse("no copy holds what it reads");
}

void ir3::populateUniformPromotionPatterns(SelectionPatterns &patterns) {
  patterns.add("select-copy", selectCopy);
  patterns.add("select-table-copy", selectTableCopy);
  patterns.add("select-copied-load", selectCopiedLoad);
}
