//===- Resources.cpp - What a dispatch or a draw has bound ----------------===//

#include "Execution/Device/Resources.h"

using namespace ir3::exec;

const Binding *Resources::find(uint32_t set, uint32_t binding) const {
  for (const Binding &candidate : bindings)
    if (candidate.set == set && candidate.binding == binding)
      return &candidate;
  return nullptr;
}

const Descriptor *Resources::find(uint32_t set, uint32_t binding,
                                  uint32_t element) const {
  const Binding *found = find(set, binding);
  if (!found || element >= found->elements.size())
    return nullptr;
  return &found->elements[element];
}
