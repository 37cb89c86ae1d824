//===- Layer.cpp - The entry points of VK_LAYER_IR3_compiler --------------===//
//
// Every call reaches the driver as the application made it. Only then is a
// compute pipeline exchanged for one with our code, so the driver's own is at
// hand whenever that fails.
//
//===----------------------------------------------------------------------===//

#include "Log.h"
#include "Objects.h"
#include "Turnip.h"

#include "llvm/ADT/StringSwitch.h"

#include <vulkan/vk_layer.h>

using namespace llvm;
using namespace ir3::layer;

namespace {
struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr getProcAddr = nullptr;
  PFN_vkDestroyInstance destroy = nullptr;
  PFN_vkGetPhysicalDeviceProperties2 getProperties = nullptr;
};

struct Device {
  explicit Device(const VkDeviceCreateInfo &info) : objects(info) {}

  DeviceFunctions next;
  Objects objects;
  uint32_t subgroupSize = 0;
  /// Empty if nothing is captured.
  std::string captureFolder;
  /// Null if nothing is replaced.
  std::unique_ptr<Turnip> turnip;
};

/// Both are found by the loader's table, which a dispatchable handle points to.
struct State {
  HandleMap<void *, Instance> instances;
  HandleMap<void *, Device *> devices;
};
} // namespace

/// Never destroyed, since an application may use Vulkan until its very end.
static State &getState() {
  static State &state = *new State;
  return state;
}

static void *getKey(void *handle) { return *static_cast<void **>(handle); }

static Device &getDevice(VkDevice handle) {
  return *getState().devices.get(getKey(handle));
}

/// Takes this layer's link out of the loader's list.
template <typename Info>
static auto *takeLink(const void *chain, VkStructureType type) {
  const Info *info = findInChain<Info>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO)
    info = findInChain<Info>(info->pNext, type);
  auto *&link = const_cast<Info *>(info)->u.pLayerInfo;
  return std::exchange(link, link->pNext);
}

static VkResult onCreateInstance(const VkInstanceCreateInfo *info,
                                 const VkAllocationCallbacks *allocator,
                                 VkInstance *handle) {
  PFN_vkGetInstanceProcAddr find =
      takeLink<VkLayerInstanceCreateInfo>(
          info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  if (VkResult failure = PFN_vkCreateInstance(
          find(nullptr, "vkCreateInstance"))(info, allocator, handle))
    return failure;
  Instance instance = {
      *handle, find, PFN_vkDestroyInstance(find(*handle, "vkDestroyInstance"))};
  if (info->pApplicationInfo &&
      info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1)
    instance.getProperties = PFN_vkGetPhysicalDeviceProperties2(
        find(*handle, "vkGetPhysicalDeviceProperties2"));
  getState().instances.set(getKey(*handle), instance);
  return VK_SUCCESS;
}

static void onDestroyInstance(VkInstance handle,
                              const VkAllocationCallbacks *allocator) {
  if (!handle)
    return;
  Instance instance = getState().instances.get(getKey(handle));
  getState().instances.erase(getKey(handle));
  instance.destroy(handle, allocator);
}

static VkResult onCreateDevice(VkPhysicalDevice physical,
                               const VkDeviceCreateInfo *info,
                               const VkAllocationCallbacks *allocator,
                               VkDevice *handle) {
  Instance instance = getState().instances.get(getKey(physical));
  VkLayerDeviceLink link = *takeLink<VkLayerDeviceCreateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  VkResult result = VK_ERROR_INITIALIZATION_FAILED;
  auto create = [&](const VkDeviceCreateInfo &actual) {
    result = PFN_vkCreateDevice(
        link.pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"))(
        physical, &actual, allocator, handle);
  };

  auto device = std::make_unique<Device>(*info);
  Properties properties(physical, instance.getProperties);
  Error doubt = Turnip::create(properties).moveInto(device->turnip);
  if (!doubt)
    doubt = Turnip::createDevice(*info, create);
  if (doubt) {
    log("no code is replaced on the device '" +
        Twine(properties.core.deviceName) + "': " + toString(std::move(doubt)));
    device->turnip.reset();
    create(*info);
  }
  if (result != VK_SUCCESS)
    return result;

  device->subgroupSize = properties.subgroupSize;
  device->captureFolder = getVariable("IR3_LAYER_CAPTURE").value_or("");
  DeviceFunctions &next = device->next;
  next.vkGetDeviceProcAddr = link.pfnNextGetDeviceProcAddr;
#define IR3_HOOK(name)                                                         \
  next.vk##name = PFN_vk##name(next.vkGetDeviceProcAddr(*handle, "vk" #name));
#define IR3_CALL IR3_HOOK
#include "Functions.def"
  getState().devices.set(getKey(*handle), device.release());
  return VK_SUCCESS;
}

static void onDestroyDevice(VkDevice handle,
                            const VkAllocationCallbacks *allocator) {
  if (!handle)
    return;
  std::unique_ptr<Device> device(&getDevice(handle));
  getState().devices.erase(getKey(handle));
  device->next.vkDestroyDevice(handle, allocator);
}

#define IR3_REMEMBER(Name, Kind, Info)                                         \
  static VkResult onCreate##Name(VkDevice handle, const Info *info,            \
                                 const VkAllocationCallbacks *allocator,       \
                                 Vk##Kind *object) {                           \
    Device &device = getDevice(handle);                                        \
    VkResult result =                                                          \
        device.next.vkCreate##Name(handle, info, allocator, object);           \
    if (result == VK_SUCCESS)                                                  \
      device.objects.add(*object, *info);                                      \
    return result;                                                             \
  }
// A handle is forgotten before it is destroyed, since another thread may be
// given the same value at once.
#define IR3_TRACK(Kind, map)                                                   \
  IR3_REMEMBER(Kind, Kind, Vk##Kind##CreateInfo)                               \
  static void onDestroy##Kind(VkDevice handle, Vk##Kind object,                \
                              const VkAllocationCallbacks *allocator) {        \
    Device &device = getDevice(handle);                                        \
    device.objects.map.erase(object);                                          \
    device.next.vkDestroy##Kind(handle, object, allocator);                    \
  }
IR3_TRACK(ShaderModule, modules)
IR3_TRACK(DescriptorSetLayout, sets)
IR3_TRACK(PipelineLayout, layouts)
IR3_TRACK(RenderPass, passes)
IR3_REMEMBER(RenderPass2, RenderPass, VkRenderPassCreateInfo2)
IR3_REMEMBER(RenderPass2KHR, RenderPass, VkRenderPassCreateInfo2)
#undef IR3_TRACK
#undef IR3_REMEMBER

static VkResult onCreateSampler(VkDevice handle,
                                const VkSamplerCreateInfo *info,
                                const VkAllocationCallbacks *allocator,
                                VkSampler *sampler) {
  Device &device = getDevice(handle);
  device.objects.add(*info);
  return device.next.vkCreateSampler(handle, info, allocator, sampler);
}

/// This comes before the driver sees the pipeline, in case that is its end.
static void captureIfAsked(const Device &device, const Pipeline &pipeline) {
  if (device.captureFolder.empty() || pipeline.shaders.empty())
    return;
  if (Error error = capture(pipeline, device.captureFolder))
    log(getName(pipeline) + ": not captured: " + toString(std::move(error)));
  else if (!pipeline.layout.doubt.empty())
    log(getName(pipeline) + ": captured without its layout, which has " +
        pipeline.layout.doubt);
}

static VkResult onCreateGraphicsPipelines(
    VkDevice handle, VkPipelineCache cache, uint32_t count,
    const VkGraphicsPipelineCreateInfo *infos,
    const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
  Device &device = getDevice(handle);
  if (!device.captureFolder.empty())
    for (const VkGraphicsPipelineCreateInfo &info : ArrayRef(infos, count))
      captureIfAsked(device, device.objects.describe(info));
  return device.next.vkCreateGraphicsPipelines(handle, cache, count, infos,
                                               allocator, pipelines);
}

static VkResult
onCreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                         const VkComputePipelineCreateInfo *infos,
                         const VkAllocationCallbacks *allocator,
                         VkPipeline *pipelines) {
  Device &device = getDevice(handle);
  std::vector<Pipeline> described;
  for (const VkComputePipelineCreateInfo &info : ArrayRef(infos, count))
    captureIfAsked(device, described.emplace_back(device.objects.describe(
                               info, device.subgroupSize)));
  VkResult result = device.next.vkCreateComputePipelines(
      handle, cache, count, infos, allocator, pipelines);
  for (uint32_t i = 0; device.turnip && result >= 0 && i < count; ++i)
    if (pipelines[i])
      device.turnip->replace(handle, device.next, infos[i], described[i],
                             allocator, pipelines[i]);
  return result;
}

static PFN_vkVoidFunction onGetDeviceProcAddr(VkDevice handle,
                                              const char *name);

static PFN_vkVoidFunction findDeviceHook(StringRef name) {
  return StringSwitch<PFN_vkVoidFunction>(name)
#define IR3_HOOK(name) .Case("vk" #name, PFN_vkVoidFunction(on##name))
#define IR3_CALL(name)
      IR3_HOOK(GetDeviceProcAddr)
#include "Functions.def"
          .Default(nullptr);
}

static PFN_vkVoidFunction onGetDeviceProcAddr(VkDevice handle,
                                              const char *name) {
  Device &device = getDevice(handle);
  bool isNeeded =
      device.turnip || !device.captureFolder.empty() ||
      is_contained<StringRef>({"vkDestroyDevice", "vkGetDeviceProcAddr"}, name);
  PFN_vkVoidFunction next = device.next.vkGetDeviceProcAddr(handle, name);
  PFN_vkVoidFunction hook = next && isNeeded ? findDeviceHook(name) : nullptr;
  return hook ? hook : next;
}

static PFN_vkVoidFunction onGetInstanceProcAddr(VkInstance handle,
                                                const char *name) {
  PFN_vkVoidFunction hook =
      StringSwitch<PFN_vkVoidFunction>(name)
          .Case("vkCreateDevice", PFN_vkVoidFunction(onCreateDevice))
          .Case("vkCreateInstance", PFN_vkVoidFunction(onCreateInstance))
          .Case("vkDestroyInstance", PFN_vkVoidFunction(onDestroyInstance))
          .Case("vkGetInstanceProcAddr",
                PFN_vkVoidFunction(onGetInstanceProcAddr))
          .Default(findDeviceHook(name));
  if (hook || !handle)
    return hook;
  return getState().instances.get(getKey(handle)).getProcAddr(handle, name);
}

/// The library is never unloaded, so this runs when the process exits.
__attribute__((destructor)) static void onExit() { logSummary(); }

VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
  constexpr uint32_t version = 2;
  if (interface->loaderLayerInterfaceVersion < version)
    return VK_ERROR_INITIALIZATION_FAILED;
  interface->loaderLayerInterfaceVersion = version;
  interface->pfnGetInstanceProcAddr = onGetInstanceProcAddr;
  interface->pfnGetDeviceProcAddr = onGetDeviceProcAddr;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
