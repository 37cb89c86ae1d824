//===- Grammar.cpp - SPIR-V's numbers and their names ---------------------===//

#include "Grammar.h"

#include "llvm/ADT/Twine.h"

// One string for each enumeration, taken from SPIRV-Headers by CMake. Each is
// a list of "NAME=VALUE," that costs nothing until a message needs it.
#include "Enumerants.inc"

static std::string findName(llvm::StringRef enumerants, llvm::StringRef kind,
                            unsigned value) {
  size_t end = enumerants.find(("=" + llvm::Twine(value) + ",").str());
  if (end == llvm::StringRef::npos)
    return (kind + llvm::Twine(value)).str();
  return enumerants.slice(enumerants.rfind(',', end) + 1, end).str();
}

std::string ir3::spirv::getName(Op opcode) {
  return findName(namesOfOp, "opcode ", unsigned(opcode));
}

std::string ir3::spirv::getName(Capability capability) {
  return findName(namesOfCapability, "number ", unsigned(capability));
}

std::string ir3::spirv::getName(StorageClass storageClass) {
  return findName(namesOfStorageClass, "number ", unsigned(storageClass));
}

std::string ir3::spirv::getName(spv::BuiltIn builtIn) {
  return findName(namesOfBuiltIn, "number ", unsigned(builtIn));
}

std::string ir3::spirv::getName(spv::ExecutionMode mode) {
  return findName(namesOfExecutionMode, "number ", unsigned(mode));
}

std::string ir3::spirv::getName(spv::ExecutionModel model) {
  return findName(namesOfExecutionModel, "number ", unsigned(model));
}
