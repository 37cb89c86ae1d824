//===- Turnip.cpp - A device whose compute pipelines get our code ---------===//

#include "Turnip.h"

#include "Log.h"
#include "OverrideFolder.h"
#include "Replace.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;

Properties::Properties(VkPhysicalDevice device,
                       PFN_vkGetPhysicalDeviceProperties2 query) {
  if (!query)
    return;
  VkPhysicalDeviceSubgroupProperties subgroups = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceDriverProperties driver = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, &subgroups};
  VkPhysicalDeviceProperties2 all = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  query(device, &all);
  core = all.properties;
  subgroupSize = subgroups.subgroupSize;
  isTurnip = driver.driverID == VK_DRIVER_ID_MESA_TURNIP;
  if (!isTurnip)
    return;
  mesa = VersionTuple(VK_API_VERSION_MAJOR(core.driverVersion),
                      VK_API_VERSION_MINOR(core.driverVersion),
                      VK_API_VERSION_PATCH(core.driverVersion));
  all.pNext = &descriptors;
  query(device, &all);
}

Expected<std::unique_ptr<Turnip>> Turnip::create(const Properties &properties) {
  if (!properties.core.apiVersion)
    return createStringError("the application asks for Vulkan 1.0");
  if (!properties.isTurnip)
    return createStringError("its driver is not Turnip");
  if (Error error = checkMesa(properties.mesa))
    return error;

  Expected<Settings> settings = readSettings();
  if (!settings)
    return settings.takeError();
  TargetOptions &target = settings->compiler.target;
  if (Error error =
          findTurnipGPU(properties.core.deviceID).moveInto(target.gpu))
    return error;
  std::unique_ptr<Turnip> turnip(new Turnip(properties, *settings));
  if (Error error =
          Compiler::create(settings->compiler).moveInto(turnip->compiler))
    return error;
  if (!isTested(properties.mesa))
    log("the layer has never been tested on Mesa " +
        properties.mesa.getAsString() + ": check the results");
  return turnip;
}

Error Turnip::createDevice(
    const VkDeviceCreateInfo &info,
    function_ref<void(const VkDeviceCreateInfo &)> create) {
  // Listings come from this extension. Turnip honours a carrier's subgroup size
  // whether or not the application has enabled the feature for that.
  const char *name = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  SmallVector<const char *> extensions(
      ArrayRef(info.ppEnabledExtensionNames, info.enabledExtensionCount));
  if (!is_contained(extensions, StringRef(name)))
    extensions.push_back(name);
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR feature = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      const_cast<void *>(info.pNext), VK_TRUE};

  VkDeviceCreateInfo changed = info;
  changed.enabledExtensionCount = extensions.size();
  changed.ppEnabledExtensionNames = extensions.data();
  if (!findInChain<VkBaseInStructure>(info.pNext, feature.sType))
    changed.pNext = &feature;
  return OverrideFolder::get().announce([&] { create(changed); });
}

namespace {
class VulkanDriver : public Driver {
public:
  VulkanDriver(VkDevice device, const DeviceFunctions &next,
               const Properties &properties,
               const VkComputePipelineCreateInfo &original,
               const VkAllocationCallbacks *allocator)
      : device(device), next(next), properties(properties), original(original),
        allocator(allocator) {}
  ~VulkanDriver() override { next.vkDestroyPipeline(device, last, allocator); }

  Expected<Executable> create(ArrayRef<uint32_t> carrier,
                              unsigned waveSize) override;
  size_t getDescriptorSize(DescriptorKind kind) const override;
  StringMap<uint64_t> getStatistics(VkPipeline pipeline) const;

  VkPipeline last = VK_NULL_HANDLE;

private:
  VkResult createPipeline(ArrayRef<uint32_t> carrier, unsigned waveSize);
  std::string getListing() const;

  VkDevice device;
  const DeviceFunctions &next;
  const Properties &properties;
  const VkComputePipelineCreateInfo &original;
  const VkAllocationCallbacks *allocator;
};
} // namespace

/// Calls a function that is asked for a count, and then for that many items.
template <typename Item, typename Function, typename Info>
static std::vector<Item> list(VkStructureType type, Function function,
                              VkDevice device, const Info &info) {
  uint32_t count = 0;
  function(device, &info, &count, nullptr);
  std::vector<Item> items(count, Item{type});
  function(device, &info, &count, items.data());
  return items;
}

static VkPipelineExecutableInfoKHR getExecutable(VkPipeline pipeline) {
  return {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline};
}

StringMap<uint64_t> VulkanDriver::getStatistics(VkPipeline pipeline) const {
  StringMap<uint64_t> all;
  for (const auto &item : list<VkPipelineExecutableStatisticKHR>(
           VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR,
           next.vkGetPipelineExecutableStatisticsKHR, device,
           getExecutable(pipeline)))
    all[item.name] =
        item.format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR
            ? item.value.b32
            : item.value.u64;
  return all;
}

std::string VulkanDriver::getListing() const {
  auto query = next.vkGetPipelineExecutableInternalRepresentationsKHR;
  VkPipelineExecutableInfoKHR info = getExecutable(last);
  auto items = list<VkPipelineExecutableInternalRepresentationKHR>(
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR, query,
      device, info);
  std::string text;
  for (auto &item : items)
    if (StringRef(item.name) == "IR3 Assembly" && text.empty()) {
      text.resize(item.dataSize);
      item.pData = text.data();
    }
  uint32_t count = items.size();
  query(device, &info, &count, items.data());
  return text.substr(0, text.find('\0'));
}

VkResult VulkanDriver::createPipeline(ArrayRef<uint32_t> carrier,
                                      unsigned waveSize) {
  constexpr uint32_t inherited = VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT |
                                 VK_PIPELINE_CREATE_DISPATCH_BASE_BIT |
                                 VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
  VkShaderModuleCreateInfo code = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = 4 * carrier.size(),
      .pCode = carrier.data()};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      nullptr, waveSize};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = uint32_t(getFlags(original) & inherited) |
               VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
               VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .pNext = &size,
                .flags =
                    VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = original.layout};

  // Asking for the listing makes Turnip compile. It would still return an
  // older entry of the cache, so the cache is an empty one.
  VkPipelineCacheCreateInfo empty = {
      VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  VkPipelineCache cache = VK_NULL_HANDLE;
  scope_exit destroy([&] {
    next.vkDestroyShaderModule(device, info.stage.module, nullptr);
    next.vkDestroyPipelineCache(device, cache, nullptr);
  });
  if (VkResult failure =
          next.vkCreatePipelineCache(device, &empty, nullptr, &cache))
    return failure;
  if (VkResult failure =
          next.vkCreateShaderModule(device, &code, nullptr, &info.stage.module))
    return failure;
  return next.vkCreateComputePipelines(device, cache, 1, &info, allocator,
                                       &last);
}

Expected<Driver::Executable> VulkanDriver::create(ArrayRef<uint32_t> carrier,
                                                  unsigned waveSize) {
  next.vkDestroyPipeline(device, std::exchange(last, VkPipeline()), allocator);
  if (VkResult failure = createPipeline(carrier, waveSize))
    return createStringError("Turnip failed on the carrier, with VkResult " +
                             Twine(int(failure)));
  auto executables = list<VkPipelineExecutablePropertiesKHR>(
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR,
      next.vkGetPipelineExecutablePropertiesKHR, device,
      VkPipelineInfoKHR{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, last});
  if (executables.size() != 1)
    return createStringError("Turnip made several executables of one shader");
  StringMap<uint64_t> statistics = getStatistics(last);
  auto early = statistics.find("Early preamble");
  if (early == statistics.end())
    return createStringError("Turnip does not say when the preamble runs");
  return Executable{getListing(), executables.front().subgroupSize,
                    early->second != 0};
}

size_t VulkanDriver::getDescriptorSize(DescriptorKind kind) const {
  const auto &sizes = properties.descriptors;
  // In the order of the kinds. An inline block has no descriptor.
  const size_t byKind[] = {sizes.uniformBufferDescriptorSize,
                           sizes.storageBufferDescriptorSize,
                           sizes.uniformBufferDescriptorSize,
                           sizes.storageBufferDescriptorSize,
                           0,
                           sizes.samplerDescriptorSize,
                           sizes.sampledImageDescriptorSize,
                           sizes.combinedImageSamplerDescriptorSize,
                           sizes.storageImageDescriptorSize,
                           sizes.uniformTexelBufferDescriptorSize,
                           sizes.storageTexelBufferDescriptorSize,
                           sizes.inputAttachmentDescriptorSize};
  return byKind[unsigned(kind)];
}

void Turnip::replace(VkDevice device, const DeviceFunctions &next,
                     const VkComputePipelineCreateInfo &info,
                     const Pipeline &pipeline,
                     const VkAllocationCallbacks *allocator,
                     VkPipeline &handle) const {
  std::string name = getName(pipeline);
  if (settings.skip.contains(name) ||
      (!settings.only.empty() && !settings.only.contains(name)))
    return noteKept(name, "the settings leave it out");
  if (!next.vkGetPipelineExecutablePropertiesKHR)
    return noteKept(name, "the driver gives no listings");

  VulkanDriver driver(device, next, properties, info, allocator);
  driver.mesa = properties.mesa;
  Expected<adreno::Program> program =
      layer::replace(pipeline, *compiler, driver);
  if (!program)
    return noteKept(name, toString(program.takeError()));

  StringMap<uint64_t> theirs = driver.getStatistics(handle);
  const adreno::Stats &ours = program->stats;
  noteReplaced(name, {ours.instrs, ours.fullRegs, ours.maxWaves},
               {theirs["Instruction Count"], theirs["Registers used"],
                theirs["Max Waves Per Core"]});
  std::swap(handle, driver.last);
}
