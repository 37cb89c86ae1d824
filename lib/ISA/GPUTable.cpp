//===- GPUTable.cpp - A row for each Adreno -------------------------------===//
//
// Each class of GPUs is written as its changes to a neighbour, outward from
// a630. The facts are those of Mesa 24.3's freedreno_devices.py, ir3_compiler.c
// and OpenGL driver, with later corrections where a comment says so.
//
//===----------------------------------------------------------------------===//

#include "ISA/GPU.h"

#include "llvm/ADT/STLExtras.h"

using namespace adreno;
using namespace llvm;

static GPU getA5xx() {
  GPU gpu;
  gpu.generation = 5;
  gpu.threadSizeBase = 32;
  gpu.regSizeVec4 = 48;
  gpu.numPredicates = 1;
  gpu.maxAttributes = gpu.maxVaryings = 16;
  gpu.maxSets = 0;
  // Push constants and constant tables each take a slot beside 15 buffers.
  gpu.maxUniformSlots = 17;
  gpu.maxTextureSlots = 16;
  gpu.maxStorageSlots = 48;
  gpu.storageSizeUnit = 1;

  // Later Mesa stops the consts below the table, on a5xx too.
  gpu.storageTableBase = 448;
  gpu.maxConstGeom = gpu.maxConstFrag = gpu.maxConstCompute = 448;
  gpu.maxConstSafe = 256;
  gpu.minConstVertex = 0;
  gpu.sharedConstsBase = gpu.sharedConstsSize = gpu.geomSharedConstsSize = 0;
  // Workgroup memory is not known to take room from the consts.
  gpu.localBufferSize = 48 * 1024;

  gpu.hasPreamble = gpu.hasPredication = gpu.hasBranchAndOr = false;
  gpu.bitopsCanWritePredicates = gpu.hasRptBaryF = gpu.hasShfl = false;
  gpu.hasIsamSsbo = gpu.hasFsTexPrefetch = gpu.hasBindless = false;
  gpu.hasGeometryStages = gpu.hasMultiview = gpu.hasSubgroups = false;
  gpu.hasDemote = gpu.hasSampleShading = gpu.hasDualSourceBlend = false;
  gpu.hasNopField = gpu.hasHelperEnd = gpu.hasRelativeAlu = false;
  gpu.mergedRegisters = gpu.hasClipCull = gpu.vertexIdHasBase = false;
  gpu.binningSharesInputs = gpu.prefersDoubleCompute = false;
  gpu.samgqQuirk = gpu.flatEndInputQuirk = gpu.halfToSharedMovQuirk = false;
  gpu.jumpToEndQuirk = gpu.localBarrierQuirk = gpu.integerTextureQuirk = true;
  return gpu;
}

static GPU getA4xx() {
  GPU gpu = getA5xx();
  gpu.generation = 4;
  gpu.branchOffsetBits = 20;
  gpu.boolBits = 32;
  gpu.maxPrivateBytes = gpu.numSharedRegisters = 0;
  gpu.storageSizeUnit = 4;
  // The driver divides the const file at a fixed place.
  gpu.maxConstGeom = 264;
  gpu.maxConstFrag = gpu.maxConstSafe = 248;

  gpu.hasSharedRegfile = gpu.is64Bit = gpu.hasPvtMem = false;
  gpu.hasMultisampling = gpu.hasClipDistances = gpu.hasStreamOutput = false;
  gpu.hasConvertingAlu = gpu.hasHalfFloats = false;
  gpu.hasIndexedStorage = gpu.hasLdib = gpu.jumpToEndQuirk = false;
  gpu.hasFullCbits = gpu.storageHasAddresses = true;
  gpu.endInputQuirk = gpu.integerGatherQuirk = true;
  return gpu;
}

static GPU getA3xx() {
  GPU gpu = getA4xx();
  gpu.generation = 3;
  gpu.threadSizeBase = 8;
  gpu.regSizeVec4 = 96;
  gpu.instrAlign = 4;
  gpu.branchOffsetBits = 16;
  gpu.pvtMemPerFiberAlign = 128;
  gpu.maxColorTargets = 4;
  gpu.maxStorageSlots = gpu.storageSizeUnit = gpu.storageTableBase = 0;
  gpu.constUploadUnit = 8;
  gpu.constlenUnit = 1;
  gpu.maxConstGeom = gpu.maxConstFrag = gpu.maxConstCompute = 512;
  gpu.maxConstSafe = 256;

  gpu.hasCompute = gpu.hasGather = gpu.hasIndexedTextures = false;
  gpu.flatBypass = gpu.arrayIndexAddHalf = gpu.storageHasAddresses = false;
  gpu.integerGatherQuirk = false;
  gpu.hasDualSourceBlend = gpu.hasConvertingAlu = gpu.hasProjection = true;
  gpu.fetchLevelQuirk = gpu.queryCountQuirk = true;
  return gpu;
}

static GPU getA610(unsigned registers) {
  GPU gpu;
  gpu.regSizeVec4 = registers;
  gpu.waveGranularity = 1;
  gpu.localMemSize = 16 * 1024;
  gpu.localBufferSize = 20 * 1024;
  gpu.maxAttributes = 16;
  gpu.supportsDoubleThreadSize = gpu.hasFsTexPrefetch = false;
  gpu.hasMultiview = false;
  return gpu;
}

static GPU getA640() {
  GPU gpu;
  gpu.supportsMultiviewMask = true;
  return gpu;
}

static GPU getA650() {
  GPU gpu = getA640();
  gpu.regSizeVec4 = 64;
  gpu.hasScalarAlu = gpu.hasDp2Acc = gpu.hasEarlyPreamble = true;
  gpu.storage16Bit = gpu.tessUseShared = true;
  gpu.nopsAfterPrede = 6;
  return gpu;
}

static GPU getA660() {
  GPU gpu = getA650();
  gpu.hasGetFiberId = gpu.hasDp4Acc = true;
  gpu.hasIsamV = gpu.hasSsboImmOffsets = true;
  gpu.hasEarlyPreamble = false; // rcp misbehaves in one.
  gpu.nopsAfterSecondPred = 4;
  return gpu;
}

static GPU getA730() {
  GPU gpu = getA660();
  gpu.generation = 7;
  gpu.regSizeVec4 = 96;
  gpu.maxSets = 8;
  gpu.maxConstCompute = 512;
  gpu.sharedConstsBase = gpu.sharedConstsSize = gpu.geomSharedConstsSize = 0;
  gpu.hasEarlyPreamble = gpu.hasDescriptorPrefetch = true;
  gpu.hasShortDelays = true;
  gpu.hasComputeQuads = gpu.earlyA1Quirk = true;
  gpu.computeLockQuirk = gpu.fsConstlenQuirk = true;
  return gpu;
}

static GPU getA740() {
  GPU gpu = getA730();
  gpu.has64BitSsboAtomics = gpu.stscDuplicationQuirk = true;
  return gpu;
}

static GPU getX1() {
  GPU gpu = getA740();
  gpu.maxConstCompute = 256;
  return gpu;
}

static GPU getA750() {
  GPU gpu = getA740();
  gpu.stscDuplicationQuirk = gpu.fsConstlenQuirk = false;
  gpu.hasCompliantDp4Acc = gpu.storage8Bit = true;
  gpu.loadShaderConstsViaPreamble = gpu.loadInlineUniformsViaPreamble = true;
  return gpu;
}

static std::vector<GPU> makeTable() {
  std::vector<GPU> table;
  auto add = [&](StringRef name, uint32_t chipId, const GPU &like) {
    GPU &gpu = table.emplace_back(like);
    gpu.name = name;
    gpu.chipId = chipId;
  };

  GPU a3xx = getA3xx(), a4xx = getA4xx(), a5xx = getA5xx();
  add("a305", 0x030005ff, a3xx);
  add("a305b", 0x03000512, a3xx);
  add("a306a", 0x03000620, a3xx);
  add("a307", 0x030007ff, a3xx);
  add("a320", 0x030200ff, a3xx);
  add("a330", 0x030300ff, a3xx);

  add("a405", 0x040005ff, a4xx);
  add("a420", 0x040200ff, a4xx);
  add("a430", 0x040300ff, a4xx);

  add("a505", 0x050005ff, a5xx);
  add("a506", 0x050006ff, a5xx);
  add("a508", 0x050008ff, a5xx);
  add("a509", 0x050009ff, a5xx);
  add("a510", 0x050100ff, a5xx);
  add("a512", 0x050102ff, a5xx);
  add("a530", 0x050300ff, a5xx);
  add("a540", 0x050400ff, a5xx);

  // The two smaller register files are from later Mesa.
  GPU a630, a640 = getA640(), a650 = getA650(), a660 = getA660();
  add("a605", 0x060005ff, getA610(48));
  add("a608", 0x060008ff, getA610(32));
  add("a610", 0x060100ff, getA610(48));
  add("a612", 0x060102ff, getA610(32));
  add("a615", 0x060105ff, a630);
  add("a616", 0x060106ff, a630);
  add("a618", 0x060108ff, a630);
  add("a619", 0x060109ff, a630);
  add("a620", 0x060200ff, a630);
  add("a621", 0x06020100, a650);
  add("a630", 0x060300ff, a630);
  add("a635", 0x06030500, a660);
  add("a640", 0x060400ff, a640);
  add("a643", 0x06030500, a660); // A speed bin of a635.
  add("a644", 0x06060201, a660);
  add("a650", 0x060500ff, a650);
  add("a660", 0x060600ff, a660);
  add("a663", 0x06060300, a660);
  add("a680", 0x060800ff, a640);
  add("a690", 0x060900ff, a660);

  GPU a730 = getA730(), a740 = getA740();
  add("a725", 0x07030002, a730);
  add("a730", 0x07030001, a730);
  add("a735", 0x43030b00, a740);
  add("a740", 0x43050a01, a740);
  add("a740v3", 0x43050b00, a740);
  add("a32", 0x43050a00, a740);
  add("x1-85", 0x43050c01, getX1());
  add("a750", 0x43051401, getA750());
  return table;
}

ArrayRef<GPU> adreno::allGPUs() {
  static const std::vector<GPU> table = makeTable();
  return table;
}

const GPU *adreno::findChip(uint64_t chipId) {
  // Linux numbers a307 as a306, and development kernels numbered a740 by name.
  auto id = uint32_t(chipId);
  if (id == 0x03000600)
    id = 0x030007ff;
  else if ((id | 0xff) == 0x070400ff)
    id = 0x43050a01;

  for (uint32_t wanted : {id, id | 0xff})
    for (const GPU &gpu : allGPUs())
      if (gpu.chipId == wanted)
        return &gpu;
  return nullptr;
}
