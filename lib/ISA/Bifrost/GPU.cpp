//===- GPU.cpp - The table of Bifrost GPUs --------------------------------===//

#include "ISA/Bifrost/GPU.h"
#include "../GPUTable.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace ir3::bifrost {

static constexpr uint16_t g31Ids[] = {0x7093}, g51Ids[] = {0x7090},
                          g52Ids[] = {0x7212, 0x7402}, g71Ids[] = {0x6000},
                          g72Ids[] = {0x6221}, g76Ids[] = {0x7211};

static constexpr GPU architecture6(StringRef name, ArrayRef<uint16_t> ids,
                                   bool first) {
  return {.name = name,
          .ids = ids,
          .architecture = 6,
          .warpSize = 4,
          .hasHalfRegisterFile = false,
          .hasMessagePreload = false,
          .hasFirstClauseWaits = false,
          .hasFullClper = false,
          .hasFp32Transcendentals = !first,
          .limitsStageSwizzles = !first};
}

static constexpr GPU gpus[] = {
    {.name = "g31", .ids = g31Ids, .hasFullClper = false},
    {.name = "g51", .ids = g51Ids, .hasFullClper = false},
    {.name = "g52", .ids = g52Ids},
    architecture6("g71", g71Ids, /*first=*/true),
    architecture6("g72", g72Ids, /*first=*/false),
    {.name = "g76", .ids = g76Ids},
};

static constexpr Feature features[] = {
    {"half_register_file", "A shader with 32 registers has twice the threads",
     &GPU::hasHalfRegisterFile, true},
    {"message_preload", "Two messages run before a fragment shader starts",
     &GPU::hasMessagePreload, true},
    {"first_clause_waits", "The driver can make the first clause wait",
     &GPU::hasFirstClauseWaits, true},
    {"fp32_transcendentals", "FRCP, FRSQ, FEXP and FLOGD of 32 bits",
     &GPU::hasFp32Transcendentals, true},
    {"inferred_forms", "Forms that Mesa never emits, but whose meaning follows",
     &GPU::inferredForms, true},
    {"full_clper", "CLPER instead of CLPER_OLD", &GPU::hasFullClper, false},
    {"stage_swizzle_quirk", "Some instructions cannot swizzle t",
     &GPU::limitsStageSwizzles, false},
};

static constexpr GPUTable<GPU, Feature> table = {
    .rows = gpus, .features = features, .offered = &GPU::inferredForms};

ArrayRef<GPU> allGPUs() { return gpus; }
ArrayRef<Feature> allFeatures() { return features; }
const GPU &defaultGPU() { return *findGPU("g52"); }
const GPU *findGPU(StringRef name) { return table.find(name); }

const GPU *findProduct(unsigned id) {
  for (const GPU &gpu : gpus)
    if (llvm::is_contained(gpu.ids, id))
      return &gpu;
  return nullptr;
}

llvm::Expected<GPU> lookupGPU(StringRef name, ArrayRef<std::string> features) {
  return table.lookup(name, features);
}

llvm::Error applyFeatures(GPU &gpu, StringRef changes) {
  return table.apply(gpu, changes);
}

void printGPUTable(llvm::raw_ostream &os) {
  table.print(os, {{"architecture", &GPU::architecture},
                   {"warp_size", &GPU::warpSize},
                   {"threads", &GPU::threads}});
  os << llvm::left_justify("product_id", 29);
  for (const GPU &gpu : gpus)
    os << ' ' << llvm::format_hex(gpu.ids.front(), 6);
  os << '\n';
}

} // namespace ir3::bifrost
