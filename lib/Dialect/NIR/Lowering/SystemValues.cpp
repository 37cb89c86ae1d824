//===- SystemValues.cpp - System values that follow from others -----------===//
//
// Deriving `subgroup_id` or `subgroup_invocation` assumes that invocations fill
// subgroups in the order that `ShaderInfo::getLaunchTile` describes.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

using Size = std::array<uint32_t, 3>;

static Value readScalar(Builder &b, SystemValue kind) {
  return b.systemValue(kind, b.getI32Type());
}

static SmallVector<Value, 4> readTriple(Builder &b, SystemValue kind) {
  return b.elements(b.systemValue(kind, getVectorOf(b.getI32Type(), 3)));
}

static SmallVector<Value, 4> getWorkgroupSize(Builder &b, Size size) {
  if (!size[0])
    return readTriple(b, SystemValue::WorkgroupSize);
  return {b.i32(size[0]), b.i32(size[1]), b.i32(size[2])};
}

/// x * size + y, where neither factor has more than 24 bits.
static Value scaleAndAdd(Builder &b, Value x, Value size, Value y) {
  if (getConstantBits(x) == 0)
    return y;
  Value scaled = getConstantBits(size) == 1 ? x : b.umul24(x, size);
  return getConstantBits(y) == 0 ? scaled : b.iadd(scaled, y);
}

static SmallVector<Value, 4> getLocalId(Builder &b, Size size) {
  SmallVector<Value, 4> id = readTriple(b, SystemValue::LocalInvocationId);
  for (unsigned i = 0; i != 3; ++i)
    if (size[i] == 1)
      id[i] = b.i32(0);
  return id;
}

static Value deriveLocalIndex(Builder &b, Size known) {
  SmallVector<Value, 4> id = getLocalId(b, known);
  SmallVector<Value, 4> size = getWorkgroupSize(b, known);
  return scaleAndAdd(b, scaleAndAdd(b, id[2], size[1], id[1]), size[0], id[0]);
}

/// How many invocations of the workgroup are launched before this one. With
/// `wholeTiles`, only those of earlier tiles count.
static Value deriveLaunchIndex(Builder &b, const ShaderInfo &info,
                               bool wholeTiles) {
  std::optional<std::array<uint32_t, 2>> tile = info.getLaunchTile();
  if (!tile)
    return readScalar(b, SystemValue::LocalInvocationIndex);
  auto [width, height] = *tile;
  Size size = info.workgroupSize;
  SmallVector<Value, 4> id = getLocalId(b, size);
  Value x = id[0], y = id[1];
  Value row = scaleAndAdd(b, id[2], b.i32(size[1]), b.iand(y, -height));
  Value index =
      scaleAndAdd(b, row, b.i32(size[0]), b.umul24(b.iand(x, -width), height));
  if (wholeTiles)
    return index;
  Value quad = b.iadd(b.umul24(b.iand(y, height - 2), width),
                      b.ishl(b.iand(x, width - 2), 1));
  Value lane = b.iadd(b.ishl(b.iand(y, 1), 1), b.iand(x, 1));
  return b.iadd(index, b.iadd(quad, lane));
}

static Value deriveGlobalId(Builder &b, Size known) {
  SmallVector<Value, 4> id = getLocalId(b, known);
  SmallVector<Value, 4> size = getWorkgroupSize(b, known);
  SmallVector<Value, 4> group = readTriple(b, SystemValue::WorkgroupId);
  for (unsigned i = 0; i != 3; ++i)
    id[i] = known[i] == 1 ? group[i] : b.iadd(b.imul(group[i], size[i]), id[i]);
  return b.vec(id);
}

static Value divideBySubgroupSize(Builder &b, Value x) {
  return b.ushr(x, b.ufindMsb(readScalar(b, SystemValue::SubgroupSize)));
}

/// One word of the mask of the lanes below `lane`.
static Value getLanesBelow(Builder &b, Value lane, unsigned word) {
  Value partial = b.inot(b.ishl(-1, lane));
  Value reached = word ? b.select(b.ult(lane, 32 * word), 0, partial) : partial;
  return b.select(b.uge(lane, 32 * word + 32), -1, reached);
}

static Value deriveMask(Builder &b, SystemValueOp op, unsigned ballotSize) {
  using enum SystemValue;
  SystemValue kind = op.getKind();
  Value lane = readScalar(b, SubgroupInvocation);
  if (kind == SubgroupLeMask || kind == SubgroupGtMask)
    lane = b.iadd(lane, 1);

  SmallVector<Value, 4> words;
  for (unsigned i = 0; i != getByteSize(op.getType()) / 4; ++i) {
    if (ballotSize && 32 * i >= ballotSize) {
      words.push_back(b.i32(0));
    } else if (kind == SubgroupEqMask) {
      words.push_back(b.ishl(b.zext(b.ieq(b.ushr(lane, 5), i), 32), lane));
    } else if (kind == SubgroupLtMask || kind == SubgroupLeMask) {
      words.push_back(getLanesBelow(b, lane, i));
    } else {
      Value all = getLanesBelow(b, readScalar(b, SubgroupSize), i);
      words.push_back(b.ixor(all, getLanesBelow(b, lane, i)));
    }
  }
  return b.bitcast(b.vec(words), op.getType());
}

static Value derive(Builder &b, SystemValueOp op,
                    const LoweringOptions &options) {
  using enum SystemValue;
  const ShaderInfo &info = getShaderInfo(op);
  Size size = info.workgroupSize;
  switch (op.getKind()) {
  case WorkgroupSize:
    return b.vec(getWorkgroupSize(b, size));
  case LocalInvocationIndex:
    return deriveLocalIndex(b, size);
  case GlobalInvocationId:
    return deriveGlobalId(b, size);
  case SubgroupId:
    // A tile has at most 16 lanes, so no larger subgroup divides one.
    return divideBySubgroupSize(
        b, deriveLaunchIndex(b, info, options.subgroupSize >= 16));
  case SubgroupInvocation: {
    Value index = deriveLaunchIndex(b, info, /*wholeTiles=*/false);
    return b.iand(index, b.isub(readScalar(b, SubgroupSize), 1));
  }
  case NumSubgroups: {
    SmallVector<Value, 4> sides = getWorkgroupSize(b, size);
    Value total = b.umul24(b.umul24(sides[0], sides[1]), sides[2]);
    return b.iadd(divideBySubgroupSize(b, b.isub(total, 1)), 1);
  }
  case VertexIndex: {
    Value id = readScalar(b, VertexId);
    return b.iadd(id, readScalar(b, BaseVertex));
  }
  case InstanceIndex: {
    Value id = readScalar(b, InstanceId);
    return b.alu(Opcode::IAdd, {id, readScalar(b, BaseInstance)},
                 AluFlags::Nuw);
  }
  case DeviceIndex:
    return b.i32(0);
  default:
    return deriveMask(b, op, options.ballotSize);
  }
}

bool nir::hasDerivation(SystemValue kind) {
  using enum SystemValue;
  return llvm::is_contained({WorkgroupSize, LocalInvocationIndex,
                             GlobalInvocationId, SubgroupId, SubgroupInvocation,
                             NumSubgroups, VertexIndex, InstanceIndex,
                             DeviceIndex, SubgroupEqMask, SubgroupGeMask,
                             SubgroupGtMask, SubgroupLeMask, SubgroupLtMask},
                            kind);
}

void nir::populateSystemValuePatterns(RewritePatternSet &patterns,
                                      const LoweringOptions &options) {
  addExpansion<SystemValueOp>(
      patterns, "derive-system-value",
      [=](SystemValueOp op) {
        return options.derives(op.getKind()) &&
               (op.getKind() != SystemValue::WorkgroupSize ||
                getShaderInfo(op).workgroupSize[0]);
      },
      [=](Builder &b, SystemValueOp op) {
        // A vector may be read without its last elements.
        SmallVector<Value, 4> all = b.elements(derive(b, op, options));
        return b.vec(ArrayRef(all).take_front(getNumElements(op.getType())));
      });
}
