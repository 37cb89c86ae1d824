//===- Uniforms.cpp - Push constants, uniform buffers and tables ----------===//
//
// A word at a fixed place is pushed: the driver copies it to the FAU, where any
// instruction reads it for nothing. Words get their places in the order in
// which they are first read. Once all 128 are taken, and for any word whose
// place is computed, the buffer enters the table of uniform buffers and is read
// with a LOAD.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/Bifrost/Transforms/Passes.h"
#include "Dialect/NIR/Analysis/Layout.h"

namespace ir3::bifrost {

static std::optional<unsigned> findPushed(const ProgramInfo &info,
                                          const ResourceRef &buffer,
                                          uint32_t offset) {
  for (const PushedRange &range : info.pushed)
    if (offset - range.offset < 4 * range.count && range.buffer == buffer)
      return range.word + (offset - range.offset) / 4;
  return std::nullopt;
}

static unsigned getNextWord(const ProgramInfo &info) {
  return info.pushed.empty()
             ? 0
             : info.pushed.back().word + info.pushed.back().count;
}

static unsigned push(ProgramInfo &info, unsigned word,
                     const ResourceRef &buffer, uint32_t offset) {
  appendPushedWord(info.pushed, {word, 1, buffer, offset});
  return word;
}

Values Selector::readWords(const ResourceRef &buffer, uint32_t offset,
                           unsigned count, uint64_t used) {
  SmallVector<std::optional<unsigned>, 4> words;
  unsigned missing = 0;
  for (unsigned index : llvm::seq(count)) {
    words.push_back(findPushed(info, buffer, offset + 4 * index));
    missing += !words.back() && used >> index & 1;
  }
  unsigned next = getNextWord(info);
  if (count == 2 && missing == 2)
    next = llvm::alignTo(next, 2);
  if (next + missing > maxPushedWords || offset % 4 ||
      offset > maxUniformBufferBytes - 4 * count)
    return loadWords(buffer, imm(offset), count);

  Values values(count, undef());
  for (auto [index, word] : llvm::enumerate(words))
    if (used >> index & 1)
      values[index] = uniform(
          word ? *word : push(info, next++, buffer, offset + 4 * index));
  return values;
}

Values Selector::loadWords(const ResourceRef &buffer, Value offset,
                           unsigned count) {
  Value index = imm(addToTable(info.uniformBuffers, buffer));
  return load(Segment::Ubo, {offset, index}, 4 * count)->getResults();
}

static LogicalResult selectUniformLoad(nir::LoadOp op, Selector &s) {
  unsigned count = nir::getNumElements(op.getType());
  if (!nir::isReadOnly(op.getSpace()) || op.getBound() || getWidth(op) != 32 ||
      count > 4)
    return s.refuse("it is no load of up to four uniform words");
  Value offset = s.add(getScaledOffset(s, op), op.getBase());
  std::optional<uint32_t> known = getImmediate(offset);

  ResourceRef buffer = {ResourceSpace::DriverBlock};
  if (op.getSpace() == nir::Space::Uniform) {
    Descriptor descriptor = s.getDescriptor(op.getHandle());
    const DescriptorBinding &binding = *descriptor.binding;
    if (!known || !descriptor.element) {
      Value index = s.tableIndex(s.info.uniformBuffers, descriptor);
      return s.define(
          op, s.load(Segment::Ubo, {offset, index}, 4 * count)->getResults());
    }
    buffer = {ResourceSpace::Bound, binding.set, binding.binding,
              *descriptor.element};
  } else if (op.getSpace() == nir::Space::Constant) {
    if (s.shader.constantData.size() > maxUniformBufferBytes)
      return s.unsupported("constant tables of more than 64 KiB");
    buffer = {ResourceSpace::ConstantData};
    if (s.info.constantData.empty())
      s.info.constantData = s.shader.constantData;
  } else if (s.target.options.layout) {
    if (llvm::Error error =
            nir::checkPushConstants(op, *s.target.options.layout))
      return s.error(llvm::toString(std::move(error)));
  }
  return s.define(
      op, known ? s.readWords(buffer, *known, count, getUsedElements(op))
                : s.loadWords(buffer, offset, count));
}

void populateUniformPatterns(SelectionPatterns &patterns) {
  patterns.add("select-uniform-load", selectUniformLoad);
}

} // namespace ir3::bifrost
