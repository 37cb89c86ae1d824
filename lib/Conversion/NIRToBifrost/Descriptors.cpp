//===- Descriptors.cpp - Sets, and the tables that instructions index -----===//
//
// A handle is its index in its binding. The binding itself is read from the
// `nir.resource` that defines the handle.
//
// A set is an array of descriptors in memory, which code reads for a buffer's
// address and for sizes. Everything else goes through a table of the shader's
// own, which lists what it uses.
//
//===----------------------------------------------------------------------===//

#include "Common.h"
#include "Dialect/NIR/Analysis/Layout.h"

#include "llvm/Support/FormatVariadic.h"

namespace ir3::bifrost {

/// The descriptors of a set that the hardware reaches as a uniform buffer.
static constexpr uint32_t maxNearDescriptors = 65536 / descriptor_field::size;
/// The sets whose addresses the driver's block has.
static constexpr uint32_t numAddressedSets = 4;

llvm::Expected<std::vector<DescriptorBinding>>
placeDescriptors(const PipelineLayout &layout) {
  std::vector<DescriptorBinding> placed;
  uint64_t next = 0;
  for (const LayoutBinding &given : sortBindings(layout.bindings)) {
    const char *problem = nullptr;
    if (placed.empty() || placed.back().set != given.set)
      next = 0;
    else if (placed.back().binding == given.binding)
      problem = "is in the pipeline layout twice";
    else if (!placed.back().count)
      problem = "follows an array of unknown length";

    bool isInline = given.kind == DescriptorKind::InlineUniformBlock;
    DescriptorBinding &place = placed.emplace_back(DescriptorBinding{
        given.set, given.binding, given.kind, isInline ? 1 : given.count});
    if (!place.isDynamic()) {
      place.index = next;
      next += uint64_t(place.count) * place.getStride();
    }
    if (!llvm::isUInt<31>(next * descriptor_field::size))
      problem = "makes its descriptor set larger than 2 GiB";
    if (problem)
      return llvm::createStringError(llvm::formatv(
          "set {0}, binding {1} {2}", given.set, given.binding, problem));
  }
  return placed;
}

static const DescriptorBinding *findBinding(const ProgramInfo &info,
                                            nir::ResourceOp op) {
  auto found = llvm::find_if(info.descriptors, [&](const DescriptorBinding &b) {
    return b.set == op.getSet() && b.binding == op.getBinding();
  });
  return found == info.descriptors.end() ? nullptr : &*found;
}

static LogicalResult selectResource(nir::ResourceOp op, Selector &s) {
  std::optional<LayoutBinding> given;
  if (const DescriptorBinding *binding = findBinding(s.info, op))
    given = {binding->set, binding->binding, binding->kind, binding->count};
  if (llvm::Error error =
          nir::checkBinding(op, s.shader, given ? &*given : nullptr))
    return s.error(llvm::toString(std::move(error)));
  return s.define(op, s.get(op.getIndex()));
}

Descriptor Selector::getDescriptor(Value handle) {
  auto resource = llvm::cast<nir::ResourceOp>(handle.getDefiningOp());
  Descriptor descriptor = {findBinding(info, resource), get(handle)};
  // Any index but zero would be out of range.
  if (descriptor.binding->count == 1)
    descriptor.index = imm(0);
  descriptor.element = getImmediate(descriptor.index);
  descriptor.nonUniform = resource.getNonUniform() && !descriptor.element;
  return descriptor;
}

Value Selector::tableIndex(ResourceTable &table, const Descriptor &descriptor) {
  const DescriptorBinding &binding = *descriptor.binding;
  ResourceRef first = {ResourceSpace::Bound, binding.set, binding.binding,
                       descriptor.element.value_or(0)};
  if (descriptor.element)
    return imm(addToTable(table, first));
  return add(descriptor.index,
             addToTable(table, first,
                        binding.count ? binding.count : unsizedArrayLength));
}

Values Selector::readDescriptor(const Descriptor &descriptor, uint32_t offset,
                                unsigned count) {
  constexpr uint32_t size = descriptor_field::size;
  const DescriptorBinding &binding = *descriptor.binding;
  ResourceRef buffer = {ResourceSpace::Set, binding.set};
  Value index = descriptor.index;
  uint64_t end = 0;
  if (binding.isDynamic()) {
    buffer = {ResourceSpace::DynamicBuffers};
    index = tableIndex(info.dynamicBuffers, descriptor);
  } else {
    offset += binding.index * size;
    uint64_t elements = descriptor.element ? *descriptor.element + 1ULL
                        : binding.count    ? binding.count
                                           : UINT32_MAX;
    end = binding.index + elements * binding.getStride();
  }
  Value scaled = multiply(index, imm(size * binding.getStride()));

  if (end <= maxNearDescriptors) {
    if (std::optional<uint32_t> known = getImmediate(scaled))
      return readWords(buffer, *known + offset, count);
    return loadWords(buffer, add(scaled, offset), count);
  }
  if (binding.set >= numAddressedSets) {
    (void)unsupported("more than 2,048 descriptors in a set beyond the fourth");
    return Values(count, undef());
  }
  Values set = readWords({ResourceSpace::DriverBlock},
                         8 * binding.set + (info.stage == Stage::Compute
                                                ? driver_block::computeSets
                                                : driver_block::graphicsSets),
                         2);
  InstOp words = load(
      Segment::None, addToAddress({set[0], set[1]}, scaled, offset), 4 * count);
  words.desc().reorderable = true;
  return words->getResults();
}

static LogicalResult selectBufferSize(nir::BufferSizeOp op, Selector &s) {
  if (!op.getBuffer().getDefiningOp<nir::ResourceOp>())
    return s.refuse("its buffer is no nir.resource");
  return s.define(op, s.readDescriptor(s.getDescriptor(op.getBuffer()),
                                       descriptor_field::bufferBytes));
}

void populateDescriptorPatterns(SelectionPatterns &patterns) {
  patterns.add("select-resource", selectResource);
  patterns.add("select-buffer-size", selectBufferSize);
}

} // namespace ir3::bifrost
