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

llvm::Expected<std::array<uint32_t, 3>>
Resources::getWorkgroupSize(std::array<uint32_t, 3> declared) const {
  if (!declared[0] && !workgroupSize[0])
    return llvm::createStringError(
        "the shader leaves its workgroup size to the dispatch, which has none");
  if (declared[0] && workgroupSize[0])
    return llvm::createStringError(
        "the dispatch gives a workgroup size, but the shader has its own");
  return declared[0] ? declared : workgroupSize;
}
