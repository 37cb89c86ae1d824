//===- ProgramInfo.cpp - The tables of a Mali shader's record -------------===//

#include "ISA/Bifrost/ProgramInfo.h"

#include <algorithm>

using namespace ir3;
using namespace ir3::bifrost;

uint32_t bifrost::addToTable(ResourceTable &table, const ResourceRef &first,
                             uint32_t count) {
  uint32_t end = 0;
  for (const TableRange &range : table) {
    ResourceRef same = range.resource;
    same.element = first.element;
    uint32_t skipped = first.element - range.resource.element;
    if (same == first && skipped < range.count &&
        count <= range.count - skipped)
      return range.index + skipped;
    end = std::max(end, range.index + range.count);
  }
  table.push_back({end, count, first});
  return end;
}

std::optional<ResourceRef> bifrost::findInTable(const ResourceTable &table,
                                                uint32_t index) {
  for (const TableRange &range : table)
    if (index >= range.index && index - range.index < range.count) {
      ResourceRef found = range.resource;
      found.element += index - range.index;
      return found;
    }
  return std::nullopt;
}
