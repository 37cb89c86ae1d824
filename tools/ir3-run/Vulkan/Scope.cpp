//===- Scope.cpp - Vulkan objects that live and fail together -------------===//

#include "Scope.h"

#include "Support/Unsupported.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace ir3::run;
using namespace ir3::run::vulkan;

Scope::~Scope() {
  for (unique_function<void()> &cleanup : reverse(cleanups))
    cleanup();
}

bool Scope::expect(bool holds, const Twine &message) {
  if (!holds && !failed())
    failure = message.str();
  return !failed();
}

bool Scope::check(VkResult result) {
  return expect(result == VK_SUCCESS,
                "the Vulkan driver failed with VkResult " + Twine(int(result)));
}

bool Scope::check(Error error) {
  if (!error)
    return !failed();
  return expect(false, toString(std::move(error)));
}

bool Scope::need(bool holds, const Twine &what) {
  isUnsupported |= !holds && !failed();
  return expect(holds, "the Vulkan driver lacks " + what);
}

bool Scope::needAtMost(uint64_t amount, uint64_t limit, const Twine &name) {
  return need(amount <= limit, "a " + name + " of " + Twine(amount) +
                                   "; it has " + Twine(limit));
}

bool Scope::needMultiple(uint64_t offset, uint64_t limit, const Twine &name) {
  return need(offset % limit == 0, "a " + name + " that divides " +
                                       Twine(offset) + "; it has " +
                                       Twine(limit));
}

Error Scope::getError() const {
  if (!failed())
    return Error::success();
  return isUnsupported ? unsupported(failure) : createStringError(failure);
}

template <auto &Create, typename Info>
static VkResult createOne(VkDevice device, const Info *info,
                          const VkAllocationCallbacks *allocator,
                          VkPipeline *result) {
  return Create(device, VK_NULL_HANDLE, 1, info, allocator, result);
}

VkPipeline Scope::makePipeline(const VkComputePipelineCreateInfo &info) {
  return make(createOne<vkCreateComputePipelines, VkComputePipelineCreateInfo>,
              vkDestroyPipeline, info);
}

VkPipeline Scope::makePipeline(const VkGraphicsPipelineCreateInfo &info) {
  return make(
      createOne<vkCreateGraphicsPipelines, VkGraphicsPipelineCreateInfo>,
      vkDestroyPipeline, info);
}

VkShaderModule Scope::makeModule(ArrayRef<uint32_t> words) {
  return make(vkCreateShaderModule, vkDestroyShaderModule,
              {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
               .codeSize = words.size() * sizeof(uint32_t),
               .pCode = words.data()});
}

std::vector<VkDescriptorSet>
Scope::makeSets(ArrayRef<VkDescriptorSetLayout> layouts,
                std::vector<VkDescriptorPoolSize> sizes) {
  // A pool cannot be empty.
  sizes.push_back({VK_DESCRIPTOR_TYPE_SAMPLER, 1});
  VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
      nullptr, uint32_t(sizes.size())};
  uint32_t count = layouts.size();
  VkDescriptorSetAllocateInfo info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
      make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, &blocks, 0, count,
            uint32_t(sizes.size()), sizes.data()}),
      count, layouts.data()};
  std::vector<VkDescriptorSet> sets(count);
  if (!failed())
    check(vkAllocateDescriptorSets(device.handle, &info, sets.data()));
  return sets;
}

VkDeviceMemory Scope::allocate(VkMemoryRequirements needs,
                               VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(device.physical, &memory);
  // Vulkan promises that there is such a type.
  uint32_t type = 0;
  while (type + 1 < memory.memoryTypeCount &&
         (!(needs.memoryTypeBits >> type & 1) ||
          (memory.memoryTypes[type].propertyFlags & wanted) != wanted))
    ++type;
  VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                  nullptr,
                                  VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return make(
      vkAllocateMemory, vkFreeMemory,
      {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type});
}

Scope::HostBuffer Scope::makeBuffer(uint64_t size, VkFormat texels) {
  VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
      VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  VkFormatFeatureFlags2 features = device.getFeatures(texels).buffer;
  if (features & VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT)
    usage |= VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
  if (features & VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT)
    usage |= VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
  if (device.offers("transformFeedback"))
    usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT;
  VkBuffer buffer = make(vkCreateBuffer, vkDestroyBuffer,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = std::max<uint64_t>(size, 1),
                          .usage = usage});
  if (failed())
    return {};
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle, buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                          VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  void *mapped = nullptr;
  if (failed() ||
      !check(vkBindBufferMemory(device.handle, buffer, memory, 0)) ||
      !check(vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped)))
    return {};
  std::memset(mapped, 0, needs.size);
  return {buffer, {static_cast<uint8_t *>(mapped), size}};
}

VkImage Scope::makeImage(const VkImageCreateInfo &info) {
  VkImage image = make(vkCreateImage, vkDestroyImage, info);
  if (failed())
    return image;
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device.handle, image, &needs);
  if (VkDeviceMemory memory = allocate(needs, /*wanted=*/0))
    check(vkBindImageMemory(device.handle, image, memory, 0));
  return image;
}

void Scope::execute(function_ref<void(VkCommandBuffer)> record) {
  VkCommandBufferAllocateInfo allocation{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
      make(vkCreateCommandPool, vkDestroyCommandPool,
           {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
            device.queueFamily}),
      VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands = nullptr;
  if (failed() ||
      !check(vkAllocateCommandBuffers(device.handle, &allocation, &commands)) ||
      !check(vkBeginCommandBuffer(commands, &begin)))
    return;
  record(commands);
  waitForAll(commands);
  if (check(vkEndCommandBuffer(commands)))
    check(device.execute(commands));
}

void vulkan::waitForAll(VkCommandBuffer commands,
                        ArrayRef<VkImageMemoryBarrier> transitions) {
  VkMemoryBarrier barrier{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(
      commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
      &barrier, 0, nullptr, transitions.size(), transitions.data());
}
