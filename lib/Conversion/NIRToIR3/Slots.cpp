//===- Slots.cpp - The tables of resources before a6xx --------------------===//
//
// Slots are handed out in the order of first use, so a large layout costs only
// what the shader touches. An array with a computed index is entered whole.
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

using namespace ir3;
using adreno::BoundSlot;

namespace {
struct TableInfo {
  std::vector<BoundSlot> &entries;
  unsigned size;
  llvm::StringRef contents;
};

/// The sets and bindings that have a computed index somewhere.
using IndexedBindings = llvm::SmallDenseSet<std::pair<uint64_t, uint64_t>>;
} // namespace

static TableInfo getInfo(Selector &s, Table table) {
  adreno::SlotTables &slots = s.info.slots;
  switch (table) {
  case Table::UniformBuffers:
    return {slots.uniformBuffers, s.gpu.maxUniformSlots, "uniform buffers"};
  case Table::Textures:
    return {slots.textures, s.gpu.maxTextureSlots, "textures"};
  case Table::Samplers:
    return {slots.samplers, s.gpu.maxTextureSlots, "samplers"};
  case Table::Storage:
    return {slots.storage, s.gpu.maxStorageSlots, "storage buffers and images"};
  }
  llvm_unreachable("unknown table");
}

static bool isIndexed(Selector &s, uint32_t set, uint32_t binding) {
  auto &indexed = s.getState<std::optional<IndexedBindings>>();
  if (!indexed) {
    indexed.emplace();
    s.function.walk([&](nir::ResourceOp op) {
      if (!op->use_empty() && !nir::getConstantBits(op.getIndex()))
        indexed->insert({op.getSet(), op.getBinding()});
    });
  }
  return indexed->contains({set, binding});
}

/// The elements of a binding, or 0 if that is unknown.
static uint32_t getLength(Selector &s, uint32_t set, uint32_t binding) {
  const nir::Binding *declared = s.shader.findBinding(set, binding);
  if (declared && declared->count)
    return declared->count;
  const adreno::DescriptorBinding *given = findBinding(s.info, set, binding);
  return given ? given->count : 0;
}

uint32_t ir3::getFreeSlot(Selector &s, Table table) {
  TableInfo info = getInfo(s, table);
  uint32_t slot = info.entries.size() + (table == Table::UniformBuffers &&
                                         s.info.consts.constantDataUbo);
  if (slot < info.size)
    return slot;
  (void)s.unsupported(info.size ? "more than " + llvm::Twine(info.size) + " " +
                                      info.contents + " in one stage"
                                : llvm::Twine(info.contents));
  return 0;
}

uint32_t ir3::getSlot(Selector &s, Table table, uint32_t set, uint32_t binding,
                      uint32_t element) {
  // An unrolled loop may overrun an array, under a guard that never holds.
  uint32_t length = getLength(s, set, binding);
  element = std::min(element, length - 1);
  std::vector<BoundSlot> &entries = getInfo(s, table).entries;
  for (const BoundSlot &entry : entries)
    if (entry.set == set && entry.binding == binding &&
        entry.element == element)
      return entry.slot;

  if (table == Table::Storage && s.info.stage == Stage::Vertex)
    (void)s.unsupported("storage buffers and images in a vertex shader");
  bool isWhole = isIndexed(s, set, binding);
  if (isWhole && !length)
    (void)s.unsupported("an array of descriptors that has no size");
  uint32_t first = isWhole ? 0 : element, slot = getFreeSlot(s, table);
  for (uint32_t index = 0; index < (isWhole ? length : 1) && !s.hasFailed();
       ++index)
    entries.push_back({getFreeSlot(s, table), set, binding, first + index});
  return slot + (element - first);
}

Value ir3::getSlot(Selector &s, Table table, Value handle, bool mayIndex) {
  auto resource = llvm::cast<nir::ResourceOp>(handle.getDefiningOp());
  Value index = s.get(resource.getIndex());
  std::optional<uint32_t> known = getImmediate(index);
  uint32_t slot = getSlot(s, table, resource.getSet(), resource.getBinding(),
                          known.value_or(0));
  if (known)
    return s.imm(slot);
  if (resource.getNonUniform())
    (void)s.unsupported("a descriptor index that differs between lanes");
  else if (!mayIndex)
    (void)s.unsupported("a computed descriptor index in this access");
  return s.add(index, slot);
}
