//===- Device.cpp - The installed Vulkan driver ---------------------------===//

#include "Device.h"

#include "Support/Unsupported.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <tuple>

using namespace llvm;
using namespace ir3::run;
using namespace ir3::run::vulkan;

namespace {

/// Lists of names are apart by spaces.
struct FeatureStructure {
  VkStructureType type;
  size_t size;
  /// Empty for the core's.
  const char *extension;
  const char *members;
};

struct Permission {
  uint32_t number;
  const char *name;
  /// Any one of them will do.
  const char *offers;
};

} // namespace

/// The first is VkPhysicalDeviceFeatures2.
constexpr FeatureStructure featureStructures[] = {
#define VULKAN_FEATURES(Type, tag, extension, members)                         \
  {tag, sizeof(Type), extension, members},
#include "VulkanTables.inc"
};

constexpr const char *usefulExtensions[] = {
#define VULKAN_EXTENSION(name) name,
#include "VulkanTables.inc"
};

constexpr Permission capabilities[] = {
#define SPIRV_CAPABILITY(number, name, offers) {number, name, offers},
#include "VulkanTables.inc"
};

constexpr Permission spirvExtensions[] = {
#define SPIRV_EXTENSION(name, offers) {0, name, offers},
#include "VulkanTables.inc"
};

/// Calls a function that is asked for a count, and then for that many items.
template <typename Item, typename Function, typename... Arguments>
static std::vector<Item> list(Function function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  function(arguments..., &count, items.data());
  return items;
}

bool Device::choose() {
  VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS)
    return false;

  for (VkPhysicalDevice candidate :
       list<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance)) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    auto families = list<VkQueueFamilyProperties>(
        vkGetPhysicalDeviceQueueFamilyProperties, candidate);
    auto family = find_if(families, [](const VkQueueFamilyProperties &family) {
      return family.queueFlags & VK_QUEUE_COMPUTE_BIT &&
             family.queueFlags & VK_QUEUE_GRAPHICS_BIT;
    });
    if (properties.apiVersion >= VK_API_VERSION_1_3 &&
        family != families.end()) {
      physical = candidate;
      queueFamily = family - families.begin();
      name = properties.deviceName;
      limits = properties.limits;
      return true;
    }
  }
  return false;
}

void Device::readProperties() {
  offered.insert("core");
  for (const VkExtensionProperties &extension : list<VkExtensionProperties>(
           vkEnumerateDeviceExtensionProperties, physical, nullptr))
    offered.insert(extension.extensionName);

  VkPhysicalDeviceProperties2 all{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties11};
  properties11.pNext = &properties12;
  properties12.pNext = &properties13;
  if (offers(VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME))
    properties13.pNext = &feedback;
  vkGetPhysicalDeviceProperties2(physical, &all);

  std::tuple byType(properties11, properties12);
#define VULKAN_PROPERTY(Type, member, value, name)                             \
  if (std::get<Type>(byType).member & (value))                                 \
    offered.insert(name);
#include "VulkanTables.inc"
}

VkResult Device::create() {
  std::vector<const char *> extensions;
  copy_if(usefulExtensions, std::back_inserter(extensions),
          [&](StringRef extension) { return offers(extension); });

  // After its header, each structure is an array of VkBool32.
  std::vector<std::pair<std::vector<VkBaseOutStructure>, StringRef>> chain;
  for (auto [type, size, extension, members] : featureStructures) {
    if (*extension && !offers(extension))
      continue;
    std::vector<VkBaseOutStructure> storage(
        divideCeil(size, sizeof(VkBaseOutStructure)));
    storage.front().sType = type;
    if (!chain.empty())
      chain.back().first.front().pNext = storage.data();
    chain.emplace_back(std::move(storage), members);
  }
  void *features = chain.front().first.data();
  vkGetPhysicalDeviceFeatures2(
      physical, static_cast<VkPhysicalDeviceFeatures2 *>(features));
  for (const auto &[storage, members] : chain) {
    const auto *value = reinterpret_cast<const VkBool32 *>(&storage[1]);
    for (StringRef member : split(members, ' '))
      if (*value++)
        offered.insert(member);
  }

  float priority = 1;
  VkDeviceQueueCreateInfo queueInfo{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueFamilyIndex = queueFamily,
      .queueCount = 1,
      .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .pNext = features,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queueInfo,
                          .enabledExtensionCount = uint32_t(extensions.size()),
                          .ppEnabledExtensionNames = extensions.data()};
  VkResult result = vkCreateDevice(physical, &info, nullptr, &handle);
  if (result == VK_SUCCESS)
    vkGetDeviceQueue(handle, queueFamily, 0, &queue);
  return result;
}

Expected<const Device &> Device::get() {
  // Never destroyed, since at exit the driver may be gone before we are.
  static Device &device = *new Device;
  static VkResult result = [] {
    if (!device.choose())
      return VK_ERROR_INCOMPATIBLE_DRIVER;
    setBugReportMsg("This is a fault in IR3 or, if the stack below is inside "
                    "it, in the Vulkan driver.\n");
    device.readProperties();
    return device.create();
  }();
  if (!device.physical)
    return unsupported("no Vulkan 1.3 driver is installed");
  if (result != VK_SUCCESS)
    return createStringError("opening " + device.name +
                             " failed with VkResult " + Twine(int(result)));
  return device;
}

bool Device::meets(StringRef requirement) const {
  auto [group, member] = requirement.split('.');
  if (group == "SubgroupSupportedStages")
    return properties11.subgroupSupportedStages &
           StringSwitch<VkShaderStageFlags>(member)
               .Case("vertex", VK_SHADER_STAGE_VERTEX_BIT)
               .Case("tessellationControl",
                     VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
               .Case("tessellationEvaluation",
                     VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT)
               .Case("geometry", VK_SHADER_STAGE_GEOMETRY_BIT)
               .Case("fragment", VK_SHADER_STAGE_FRAGMENT_BIT)
               .Case("compute", VK_SHADER_STAGE_COMPUTE_BIT)
               .Default(0);
  if (group == "SubgroupSupportedOperations")
    return offers("VK_SUBGROUP_FEATURE_" +
                  StringRef(convertToSnakeFromCamelCase(member)).upper() +
                  "_BIT");
  // This one belongs to the instance, and is part of Vulkan 1.1.
  return group == "VK_KHR_get_physical_device_properties2" ||
         offers(member.empty() ? group : member);
}

static bool isGranted(const Permission &permission, const Device &device) {
  return any_of(split(permission.offers, ' '),
                [&](StringRef name) { return device.offers(name); });
}

bool Device::allowsCapability(uint32_t capability) const {
  return any_of(capabilities, [&](const Permission &permission) {
    return permission.number == capability && isGranted(permission, *this);
  });
}

bool Device::allowsSPIRVExtension(StringRef name) const {
  return any_of(spirvExtensions, [&](const Permission &permission) {
    return permission.name == name && isGranted(permission, *this);
  });
}

Device::FormatFeatures Device::getFeatures(VkFormat format) const {
  if (format == VK_FORMAT_UNDEFINED)
    return {};
  VkFormatProperties3 wide{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
  VkFormatProperties2 all{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &wide};
  vkGetPhysicalDeviceFormatProperties2(physical, format, &all);
  return {wide.optimalTilingFeatures, wide.bufferFeatures};
}

VkResult Device::execute(VkCommandBuffer commands) const {
  std::scoped_lock lock(queueLock);
  VkSubmitInfo work{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .commandBufferCount = 1,
                    .pCommandBuffers = &commands};
  VkResult result = vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE);
  return result == VK_SUCCESS ? vkQueueWaitIdle(queue) : result;
}

std::string vulkan::getCapabilityName(uint32_t capability) {
  for (const Permission &permission : capabilities)
    if (permission.number == capability)
      return permission.name;
  return utostr(capability);
}

VkFormat vulkan::getFormat(StringRef name) {
  static constexpr std::pair<VkFormat, StringLiteral> formats[] = {
#define VULKAN_FORMAT(format, text) {format, text},
#include "VulkanTables.inc"
  };
  for (auto [format, text] : formats)
    if (text == name)
      return format;
  return VK_FORMAT_UNDEFINED;
}
