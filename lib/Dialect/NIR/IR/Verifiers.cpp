//===- Verifiers.cpp - Verifiers and effects of non-ALU ops ---------------===//
//
// Which operands go with which kind of op, and what each kind of read depends
// on.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Kernel.h"
#include "Dialect/NIR/IR/Ops.h"

using namespace mlir;
using namespace nir;

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

/// Checks that an optional operand is there exactly when it is `needed`.
static LogicalResult verifyPresence(Operation *op, Value operand, bool needed,
                                    StringRef name, const Twine &user) {
  if (static_cast<bool>(operand) == needed)
    return success();
  return op->emitOpError() << user << (needed ? " needs " : " cannot have ")
                           << name;
}

static LogicalResult verifyAlignment(Operation *op, uint32_t align) {
  if (!llvm::isPowerOf2_32(align))
    return op->emitOpError("alignment must be a power of two");
  return success();
}

static LogicalResult verifyAtMostFour(Operation *op, Type type) {
  if (getNumElements(type) > 4)
    return op->emitOpError("has at most four components");
  return success();
}

LogicalResult ExtractOp::verify() {
  if (getIndex() >= getNumElements(getVector().getType()))
    return emitOpError("index is out of range");
  return success();
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

static bool isBuffer(Space space) {
  return space == Space::Uniform || space == Space::Storage;
}

static void getReadEffects(Effects &effects, Access access, bool isConstant) {
  if (has(access, Access::Volatile))
    effects.emplace_back(MemoryEffects::Write::get());
  if (has(access, Access::Volatile) ||
      !(isConstant || has(access, Access::Readonly)))
    effects.emplace_back(MemoryEffects::Read::get());
}

static LogicalResult verifyWritable(Operation *op, Space space) {
  if (isReadOnly(space))
    return op->emitOpError("cannot write to the ")
           << stringifySpace(space) << " space";
  return success();
}

template <typename Op>
static LogicalResult verifyAtomic(Op op) {
  AtomicKind kind = op.getKind();
  Type type = op.getType();
  bool moves =
      kind == AtomicKind::Exchange || kind == AtomicKind::CompareExchange;
  if (isBoolLike(type) ||
      (!moves && (kind >= AtomicKind::Fadd) != isFloatLike(type)))
    return op.emitOpError("cannot apply ")
           << stringifyAtomicKind(kind) << " to " << type;
  return verifyPresence(op, op.getComparator(),
                        kind == AtomicKind::CompareExchange, "a comparator",
                        stringifyAtomicKind(kind));
}

LogicalResult ResourceOp::verify() {
  if (getKind() == ResourceKind::CombinedImageSampler)
    return emitOpError("must name the image or the sampler of the pair");
  return success();
}

LogicalResult BufferSizeOp::verify() {
  if (isa<PointerType>(getBuffer().getType()) &&
      !isBuffer(getSpace(getBuffer())))
    return emitOpError("needs a pointer into a uniform or storage buffer");
  return success();
}

LogicalResult VariableOp::verify() {
  if (getSpace(getResult()) != Space::Function)
    return emitOpError("must be in the function space");
  return verifyAlignment(*this, getAlign());
}

LogicalResult GlobalOp::verify() {
  Space space = getSpace(getResult());
  if (space == Space::Function || space >= Space::Global || isBuffer(space))
    return emitOpError("cannot be in the ")
           << stringifySpace(space) << " space";
  return verifyAlignment(*this, getAlign());
}

LogicalResult BufferPtrOp::verify() {
  if (!isBuffer(getSpace(getResult())))
    return emitOpError("must be in the uniform or storage space");
  return success();
}

LogicalResult AddressToPtrOp::verify() {
  if (getSpace(getResult()) != Space::Global &&
      getConstantBits(getAddress()) != 0 && !isKernel(*this))
    return emitOpError("can only make a null pointer outside the global space");
  return success();
}

LogicalResult BufferAtOp::verify() {
  if (getSpace(getResult()) != Space::Global)
    return emitOpError("must be in the global space");
  return success();
}

LogicalResult PtrCastOp::verify() {
  Space from = getSpace(getPointer()), to = getSpace(getResult());
  if (std::max(from, to) != Space::Generic ||
      !llvm::is_contained({Space::Function, Space::Workgroup, Space::Global},
                          std::min(from, to)))
    return emitOpError("must be between the generic space and the function, "
                       "workgroup or global space");
  return success();
}

LogicalResult PtrLoadOp::verify() {
  return getAlign() ? verifyAlignment(*this, getAlign()) : success();
}

void PtrLoadOp::getEffects(Effects &effects) {
  getReadEffects(effects, getAccess(), isReadOnly(getSpace(getPointer())));
}

LogicalResult PtrStoreOp::verify() {
  if (getAlign() && failed(verifyAlignment(*this, getAlign())))
    return failure();
  return verifyWritable(*this, getSpace(getPointer()));
}

LogicalResult PtrAtomicOp::verify() {
  return success(succeeded(verifyWritable(*this, getSpace(getPointer()))) &&
                 succeeded(verifyAtomic(*this)));
}

static LogicalResult verifyPlace(AccessOpInterface op) {
  Space space = op.getSpace();
  StringRef name = stringifySpace(space);
  if (space == Space::Generic)
    return op.emitOpError("cannot be in the generic space");
  if (failed(verifyPresence(op, op.getHandle(), isBuffer(space), "a handle",
                            "in the " + name + " space")) ||
      failed(verifyPresence(op, op.getAddress(), space == Space::Global,
                            "an address", "in the " + name + " space")))
    return failure();
  if (op.getShift() >= 32)
    return op.emitOpError("shift must be less than 32");
  return verifyAlignment(op, op.getAlign());
}

LogicalResult LoadOp::verify() { return verifyPlace(*this); }

void LoadOp::getEffects(Effects &effects) {
  getReadEffects(effects, getAccess(), isReadOnly(getSpace()));
}

LogicalResult StoreOp::verify() {
  return success(succeeded(verifyPlace(*this)) &&
                 succeeded(verifyWritable(*this, getSpace())));
}

LogicalResult AtomicOp::verify() {
  return success(succeeded(verifyPlace(*this)) &&
                 succeeded(verifyWritable(*this, getSpace())) &&
                 succeeded(verifyAtomic(*this)));
}

//===----------------------------------------------------------------------===//
// Images
//===----------------------------------------------------------------------===//

static unsigned getNumDimensions(Dim dim) {
  if (dim == Dim::Dim1d || dim == Dim::Buffer)
    return 1;
  return dim == Dim::Dim3d || dim == Dim::Cube ? 3 : 2;
}

static LogicalResult verifyCoordinate(Operation *op, Value coord,
                                      unsigned needed) {
  if (coord && getNumElements(coord.getType()) < needed)
    return op->emitOpError("needs a coordinate of ") << needed << " elements";
  return success();
}

LogicalResult TexOp::verify() {
  TexKind kind = getKind();
  auto check = [&](Value operand, bool needed, StringRef name) {
    return succeeded(
        verifyPresence(*this, operand, needed, name, stringifyTexKind(kind)));
  };
  bool hasCoord = kind <= TexKind::QueryLod;
  bool hasGradients = kind == TexKind::SampleGrad;
  if (!check(getCoord(), hasCoord, "a coordinate") ||
      !check(getDdx(), hasGradients, "ddx") ||
      !check(getDdy(), hasGradients, "ddy"))
    return failure();
  if (hasCoord && kind != TexKind::Fetch &&
      !check(getSampler(), true, "a sampler"))
    return failure();
  if (kind <= TexKind::SampleGrad &&
      !check(getLod(), !hasGradients && kind != TexKind::Sample, "a lod"))
    return failure();
  if (getComponent() > 3)
    return emitOpError("component must be less than 4");
  bool hasLayer =
      has(getFlags(), ImageFlags::Array) && kind != TexKind::QueryLod;
  if (failed(verifyCoordinate(*this, getCoord(),
                              getNumDimensions(getDim()) + hasLayer)))
    return failure();
  return verifyAtMostFour(*this, getType());
}

void TexOp::getEffects(Effects &effects) {
  if (takesDerivatives())
    effects.emplace_back(MemoryEffects::Read::get(), ActiveLanes::get());
}

template <typename Op>
static LogicalResult verifyTexel(Op op, Type data) {
  bool hasLayer =
      has(op.getFlags(), ImageFlags::Array) && op.getDim() != Dim::Cube;
  if (failed(verifyCoordinate(op, op.getCoord(),
                              getNumDimensions(op.getDim()) + hasLayer)))
    return failure();
  return verifyAtMostFour(op, data);
}

LogicalResult ImageLoadOp::verify() { return verifyTexel(*this, getType()); }

void ImageLoadOp::getEffects(Effects &effects) {
  getReadEffects(effects, getAccess(), getDim() == Dim::Subpass);
}

LogicalResult ImageStoreOp::verify() {
  return verifyTexel(*this, getValue().getType());
}

LogicalResult ImageAtomicOp::verify() {
  return success(succeeded(verifyTexel(*this, getType())) &&
                 succeeded(verifyAtomic(*this)));
}

//===----------------------------------------------------------------------===//
// Stages
//===----------------------------------------------------------------------===//

static bool isBallotType(Type type) {
  return type.isInteger(64) ||
         (getElementType(type).isInteger(32) && getNumElements(type) <= 4);
}

/// Whether a system value may have `type`. A vector may lack its last elements.
static bool fits(SystemValue kind, Type type) {
  auto is = [&](ScalarType element, unsigned count) {
    return getScalarType(type) == element && getNumElements(type) <= count;
  };
  switch (kind) {
  case SystemValue::LocalInvocationId:
  case SystemValue::GlobalInvocationId:
  case SystemValue::WorkgroupId:
  case SystemValue::BaseWorkgroupId:
  case SystemValue::NumWorkgroups:
  case SystemValue::WorkgroupSize:
    return is(ScalarType::I32, 3);
  case SystemValue::SubgroupEqMask:
  case SystemValue::SubgroupGeMask:
  case SystemValue::SubgroupGtMask:
  case SystemValue::SubgroupLeMask:
  case SystemValue::SubgroupLtMask:
    return isBallotType(type);
  case SystemValue::TessCoord:
    return is(ScalarType::F32, 3);
  case SystemValue::FragCoord:
    return is(ScalarType::F32, 4);
  case SystemValue::PointCoord:
  case SystemValue::SamplePosition:
    return is(ScalarType::F32, 2);
  case SystemValue::FrontFacing:
  case SystemValue::HelperInvocation:
    return is(ScalarType::I1, 1);
  case SystemValue::FragSize:
    return is(ScalarType::I32, 2);
  default:
    return is(ScalarType::I32, 1);
  }
}

LogicalResult SystemValueOp::verify() {
  if (!fits(getKind(), getType()))
    return emitOpError() << stringifySystemValue(getKind())
                         << " cannot have the type " << getType();
  return success();
}

template <typename Op>
static LogicalResult verifySlot(Op op, Type data) {
  if (op.getComponent() > 3)
    return op.emitOpError("component must be less than 4");
  if (op.getNumLocations() == 0)
    return op.emitOpError("must cover at least one location");
  return verifyAtMostFour(op, data);
}

LogicalResult LoadInputOp::verify() {
  bool isExplicit = getSampling() == Sampling::AtSample ||
                    getSampling() == Sampling::AtOffset;
  if (failed(verifyPresence(*this, getAt(), isExplicit, "a position",
                            "sampling " + stringifySampling(getSampling()))))
    return failure();
  return verifySlot(*this, getType());
}

LogicalResult LoadOutputOp::verify() { return verifySlot(*this, getType()); }

LogicalResult StoreOutputOp::verify() {
  return verifySlot(*this, getValue().getType());
}

//===----------------------------------------------------------------------===//
// Subgroups
//===----------------------------------------------------------------------===//

static LogicalResult verifyCluster(Operation *op, uint32_t size, bool allowed) {
  if (size && !allowed)
    return op->emitOpError("of this kind has no cluster");
  if (size && !llvm::isPowerOf2_32(size))
    return op->emitOpError("cluster size must be a power of two");
  return success();
}

LogicalResult BallotOp::verify() {
  if (!isBallotType(getType()))
    return emitOpError("must give an i64, or one to four i32");
  return success();
}

LogicalResult VoteOp::verify() {
  if (getKind() != VoteKind::Equal && !getInput().getType().isInteger(1))
    return emitOpError() << stringifyVoteKind(getKind()) << " takes an i1";
  return success();
}

LogicalResult ShuffleOp::verify() {
  return verifyCluster(*this, getClusterSize(),
                       getKind() == ShuffleKind::Rotate);
}

LogicalResult ScanOp::verify() {
  if ((getReduction() >= Reduction::Fadd) != isFloatLike(getType()))
    return emitOpError("cannot apply ")
           << stringifyReduction(getReduction()) << " to " << getType();
  return verifyCluster(*this, getClusterSize(), getKind() == ScanKind::Reduce);
}
