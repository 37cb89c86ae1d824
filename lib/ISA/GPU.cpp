//===- GPU.cpp - Look up a GPU, and what limits occupancy -----------------===//

#include "ISA/GPU.h"

#include "GPUTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace adreno;
using namespace llvm;

ArrayRef<Feature> adreno::allFeatures() {
  static constexpr Feature features[] = {
#define ADRENO_FEATURE(member, initial, optional, text, summary)               \
  {text, summary, &GPU::member, optional},
#include "ISA/Features.def"
  };
  return features;
}

static void dropDependentFeatures(GPU &gpu) {
  gpu.hasScalarAlu &= gpu.hasSharedRegfile;
  gpu.hasEarlyPreamble &= gpu.hasPreamble && gpu.hasScalarAlu;
  gpu.hasDescriptorPrefetch &= gpu.hasPreamble;
  gpu.hasIsamV &= gpu.hasIsamSsbo;
}

static ir3::GPUTable<GPU, Feature> getTable(ArrayRef<GPU> rows = allGPUs()) {
  return {rows, allFeatures(), dropDependentFeatures};
}

const GPU &adreno::defaultGPU() {
  static const GPU &row = *getTable().find("a750");
  return row;
}

Expected<GPU> adreno::lookupGPU(StringRef name,
                                ArrayRef<std::string> features) {
  // Every pass asks, so the table is cut down to the row that has the name.
  static const auto rows = [] {
    StringMap<const GPU *> byName;
    for (const GPU &gpu : allGPUs())
      byName[gpu.name] = &gpu;
    return byName;
  }();
  const GPU *row = rows.lookup(name);
  if (row && all_of(features, std::mem_fn(&std::string::empty)))
    return *row;
  return getTable(row ? ArrayRef(*row) : allGPUs()).lookup(name, features);
}

Error adreno::applyFeatures(GPU &gpu, StringRef changes) {
  return getTable().apply(gpu, changes);
}

static void printColumns(raw_ostream &os, ArrayRef<GPU> gpus) {
  static constexpr std::pair<StringLiteral, unsigned GPU::*> numbers[] = {
      {"generation", &GPU::generation},
      {"threadsize_base", &GPU::threadSizeBase},
      {"reg_size_vec4", &GPU::regSizeVec4},
      {"wave_granularity", &GPU::waveGranularity},
      {"max_waves", &GPU::maxWaves},
      {"branchstack_size", &GPU::branchStackSize},
      {"local_mem_size", &GPU::localMemSize},
      {"local_buffer_size", &GPU::localBufferSize},
      {"max_variable_workgroup_size", &GPU::maxVariableWorkgroupSize},
      {"instr_align", &GPU::instrAlign},
      {"branch_offset_bits", &GPU::branchOffsetBits},
      {"pvtmem_per_fiber_align", &GPU::pvtMemPerFiberAlign},
      {"max_private_bytes", &GPU::maxPrivateBytes},
      {"bool_bits", &GPU::boolBits},
      {"num_predicates", &GPU::numPredicates},
      {"num_shared_registers", &GPU::numSharedRegisters},
      {"max_attributes", &GPU::maxAttributes},
      {"max_varyings", &GPU::maxVaryings},
      {"max_color_targets", &GPU::maxColorTargets},
      {"max_sets", &GPU::maxSets},
      {"max_uniform_slots", &GPU::maxUniformSlots},
      {"max_texture_slots", &GPU::maxTextureSlots},
      {"max_storage_slots", &GPU::maxStorageSlots},
      {"storage_size_unit", &GPU::storageSizeUnit},
      {"storage_table_base", &GPU::storageTableBase},
      {"const_upload_unit", &GPU::constUploadUnit},
      {"constlen_unit", &GPU::constlenUnit},
      {"max_const_pipeline", &GPU::maxConstPipeline},
      {"max_const_geom", &GPU::maxConstGeom},
      {"max_const_frag", &GPU::maxConstFrag},
      {"max_const_safe", &GPU::maxConstSafe},
      {"max_const_compute", &GPU::maxConstCompute},
      {"min_const_vertex", &GPU::minConstVertex},
      {"shared_consts_base", &GPU::sharedConstsBase},
      {"shared_consts_size", &GPU::sharedConstsSize},
      {"geom_shared_consts_size", &GPU::geomSharedConstsSize},
      {"nops_after_prede", &GPU::nopsAfterPrede},
      {"nops_after_second_pred", &GPU::nopsAfterSecondPred}};
  getTable(gpus).print(os, numbers, &GPU::chipId);
}

void adreno::printGPUTable(raw_ostream &os) {
  constexpr size_t widest = 10;
  ListSeparator blankLine("\n");
  for (ArrayRef<GPU> rest = allGPUs(); !rest.empty();) {
    ArrayRef<GPU> gpus = rest.take_front(widest).take_while(
        [&](const GPU &gpu) { return gpu.generation == rest[0].generation; });
    printColumns(os << blankLine, gpus);
    rest = rest.drop_front(gpus.size());
  }
}

/// The local buffer holds a copy of the consts for each wave that is launched
/// together, and can be divided at only a few places. From Mesa after 24.3.
static unsigned constsBeside(const GPU &gpu, unsigned workgroupBytes) {
  unsigned left =
      gpu.localBufferSize - std::min(workgroupBytes, gpu.localMemSize);
  for (unsigned vec4s : {512, 256, 192})
    if (16 * vec4s * gpu.waveGranularity <= left)
      return vec4s;
  return 128;
}

unsigned adreno::leastConstlen(const GPU &gpu, Stage stage) {
  if (stage == Stage::Vertex)
    return gpu.minConstVertex;
  return stage == Stage::Fragment && gpu.fsConstlenQuirk ? gpu.constUploadUnit
                                                         : 0;
}

unsigned adreno::constLimit(const GPU &gpu, Stage stage, bool sharedPushConsts,
                            bool safe, unsigned workgroupBytes) {
  unsigned shared = sharedPushConsts ? gpu.sharedConstsSize : 0;
  unsigned sharedInGeometry = sharedPushConsts ? gpu.geomSharedConstsSize : 0;
  if (stage == Stage::Compute)
    return std::min(gpu.maxConstCompute, constsBeside(gpu, workgroupBytes)) -
           shared;
  if (safe) {
    // Four geometry stages, or five stages in all, split the loss.
    unsigned share =
        std::max(divideCeil(sharedInGeometry, 4), divideCeil(shared, 5));
    return gpu.maxConstSafe - alignTo(share, gpu.constUploadUnit);
  }
  if (stage == Stage::Fragment)
    return gpu.maxConstFrag - shared;
  return gpu.maxConstGeom - sharedInGeometry;
}

/// The register file, in vec4s for each lane.
static unsigned fileSize(const GPU &gpu, bool doubled) {
  return gpu.regSizeVec4 / (doubled ? 2 : 1);
}

/// The waves of one workgroup, rounded up to the unit in which they launch.
static unsigned workgroupWaves(const GPU &gpu, const ResourceUse &use,
                               bool doubled) {
  unsigned invocations =
      use.workgroupSize ? use.workgroupSize : gpu.maxVariableWorkgroupSize;
  return alignTo(divideCeil(invocations, waveSize(gpu, doubled)),
                 gpu.waveGranularity);
}

static bool needsWholeWorkgroup(const ResourceUse &use) {
  return use.stage == Stage::Compute && use.hasBarrier;
}

bool adreno::canDoubleWaveSize(const GPU &gpu, const ResourceUse &use) {
  return gpu.supportsDoubleThreadSize &&
         (use.stage == Stage::Fragment || use.stage == Stage::Compute) &&
         use.registers <= fileSize(gpu, true) &&
         std::min(use.branchStack, waveSize(gpu, true)) <= gpu.branchStackSize;
}

bool adreno::shouldDoubleWaveSize(const GPU &gpu, const ResourceUse &use) {
  if (!canDoubleWaveSize(gpu, use))
    return false;
  unsigned singleWaves = gpu.prefersDoubleCompute ? 1 : gpu.maxWaves;
  return use.stage != Stage::Compute || use.workgroupSize == 0 ||
         use.workgroupSize > singleWaves * gpu.threadSizeBase;
}

unsigned adreno::occupancy(const GPU &gpu, const ResourceUse &use,
                           bool doubled) {
  constexpr unsigned workgroupMemoryUnit = 1024;
  unsigned waves = gpu.maxWaves;
  if (use.registers)
    waves = std::min(waves, fileSize(gpu, doubled) / use.registers *
                                gpu.waveGranularity);
  if (use.branchStack)
    waves = std::min(waves, gpu.branchStackSize / use.branchStack *
                                gpu.waveGranularity);
  if (use.stage == Stage::Compute && use.workgroupBytes && use.workgroupSize) {
    unsigned workgroups =
        gpu.localMemSize / alignTo(use.workgroupBytes, workgroupMemoryUnit);
    waves = std::min(waves, workgroups * workgroupWaves(gpu, use, doubled));
  }
  return waves;
}

unsigned adreno::registersForWaves(const GPU &gpu, unsigned waves,
                                   bool doubled) {
  constexpr unsigned nameable = 48;
  unsigned groups = divideCeil(std::max(waves, 1U), gpu.waveGranularity);
  return std::min(nameable, fileSize(gpu, doubled) / groups);
}

unsigned adreno::registerLimit(const GPU &gpu, const ResourceUse &use,
                               bool doubled) {
  return registersForWaves(
      gpu, needsWholeWorkgroup(use) ? workgroupWaves(gpu, use, doubled) : 1,
      doubled);
}

bool adreno::isResident(const GPU &gpu, const ResourceUse &use, bool doubled) {
  return occupancy(gpu, use, doubled) >=
         (needsWholeWorkgroup(use) ? workgroupWaves(gpu, use, doubled) : 1);
}

unsigned adreno::paddedLength(const GPU &gpu, unsigned words) {
  // Four nops in a row tell a debugger that the code has ended.
  return std::max<unsigned>(alignTo(words, gpu.instrAlign), words + 4);
}
