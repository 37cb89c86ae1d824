//===- Absent.cpp - For builds without Vulkan -----------------------------===//

#include "../Engine.h"

using namespace ir3;

static llvm::Error refuse() {
  return unsupported("this ir3-run was built without IR3_ENABLE_VULKAN");
}

run::EngineOrError run::createVulkanEngine(const Job &job) { return refuse(); }

llvm::Expected<unsigned> run::getVulkanSubgroupSize() { return refuse(); }
