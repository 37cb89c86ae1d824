//===- NoVulkan.cpp - For builds without Vulkan ---------------------------===//

#include "Engine.h"

ir3::run::EngineOrError ir3::run::createVulkanEngine(const Job &job) {
  return ir3::unsupported("this ir3-run was built without IR3_ENABLE_VULKAN");
}
