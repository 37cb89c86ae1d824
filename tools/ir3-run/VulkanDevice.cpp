//===- VulkanDevice.cpp - The installed Vulkan driver ---------------------===//

#include "VulkanDevice.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::run;

VulkanScope::~VulkanScope() {
  for (unique_function<void()> &cleanup : reverse(cleanups))
    cleanup();
}

bool VulkanScope::check(VkResult result) {
  if (!failed())
    firstFailure = result;
  return !failed();
}

Error VulkanScope::getError() const {
  if (!failed())
    return Error::success();
  return createStringError("the Vulkan driver failed with VkResult " +
                           Twine(int(firstFailure)));
}

/// Calls a function that is asked for a count, and then for that many items.
template <typename Item, typename Function, typename... Arguments>
static std::vector<Item> list(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

bool VulkanDevice::choose(VkInstance instance) {
  for (VkPhysicalDevice candidate :
       list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    vkGetPhysicalDeviceProperties(candidate, &properties);
    auto families = list<VkQueueFamilyProperties>(
        vkGetPhysicalDeviceQueueFamilyProperties, candidate);
    auto computes = find_if(families, [](const auto &family) {
      return family.queueFlags & VK_QUEUE_COMPUTE_BIT;
    });
    if (properties.apiVersion >= VK_API_VERSION_1_3 &&
        computes != families.end()) {
      physical = candidate;
      queueFamily = computes - families.begin();
      return true;
    }
  }
  return false;
}

Error VulkanDevice::open(const exec::amber::Script &script) {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo instanceInfo{.sType =
                                        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
  VkInstance instance = nullptr;
  if (vkCreateInstance(&instanceInfo, nullptr, &instance) == VK_SUCCESS)
    lifetime.defer([=] { vkDestroyInstance(instance, nullptr); });
  if (!instance || !choose(instance))
    return ir3::unsupported("no Vulkan 1.3 driver is installed");

  // An extension that is not listed may belong to the instance or the core.
  auto available = list<VkExtensionProperties>(
      vkEnumerateDeviceExtensionProperties, physical, nullptr);
  std::vector<const char *> extensions;
  for (const VkExtensionProperties &extension : available)
    if (any_of(script.requirements, [&](const auto &requirement) {
          return requirement.name == extension.extensionName;
        }))
      extensions.push_back(extension.extensionName);

  VkPhysicalDeviceVulkan13Features features13{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features features12{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
  VkPhysicalDeviceVulkan11Features features11{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
  VkPhysicalDeviceFeatures2 features{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features11};
  vkGetPhysicalDeviceFeatures2(physical, &features);

  float priority = 1;
  VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = queueFamily,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  VkDeviceCreateInfo deviceInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queueInfo,
                                .enabledExtensionCount =
                                    uint32_t(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  if (!lifetime.check(vkCreateDevice(physical, &deviceInfo, nullptr, &device)))
    return lifetime.getError();
  lifetime.defer([this] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device, queueFamily, 0, &queue);
  return Error::success();
}

VkDeviceMemory VulkanDevice::allocate(VulkanScope &scope,
                                      VkMemoryRequirements needs,
                                      bool mapped) const {
  VkMemoryPropertyFlags wanted = mapped
                                     ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                     : 0;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  // Vulkan promises that there is such a type.
  uint32_t type = 0;
  while (type + 1 < memory.memoryTypeCount &&
         (!(needs.memoryTypeBits >> type & 1) ||
          (memory.memoryTypes[type].propertyFlags & wanted) != wanted))
    ++type;
  VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                  nullptr,
                                  VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return scope.make(
      vkAllocateMemory, vkFreeMemory,
      {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type});
}

VkFormat run::getVulkanFormat(const exec::Format &format) {
  // Vulkan numbers the encodings of each layout consecutively, in the order of
  // `Encoding` but for those that the layout lacks.
  VkFormat first =
      StringSwitch<VkFormat>(StringRef(format.name).split('_').first)
          .Case("R8", VK_FORMAT_R8_UNORM)
          .Case("R8G8", VK_FORMAT_R8G8_UNORM)
          .Case("R8G8B8A8", VK_FORMAT_R8G8B8A8_UNORM)
          .Case("B8G8R8A8", VK_FORMAT_B8G8R8A8_UNORM)
          .Case("R16", VK_FORMAT_R16_UNORM)
          .Case("R16G16", VK_FORMAT_R16G16_UNORM)
          .Case("R16G16B16A16", VK_FORMAT_R16G16B16A16_UNORM)
          .Case("R32", VK_FORMAT_R32_UINT)
          .Case("R32G32", VK_FORMAT_R32G32_UINT)
          .Case("R32G32B32A32", VK_FORMAT_R32G32B32A32_UINT)
          .Default(VK_FORMAT_UNDEFINED);
  const exec::Channel &channel = format.front();
  if (first == VK_FORMAT_UNDEFINED || format.packed)
    return VK_FORMAT_UNDEFINED;
  int place = int(std::min(channel.encoding, exec::Encoding::UFloat));
  return VkFormat(first + place -
                  (channel.bits == 32 ? int(exec::Encoding::UInt) : 0));
}
