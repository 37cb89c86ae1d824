//===- Pointer.cpp - Pointers, as the importer follows them ---------------===//

#include "Importer.h"
#include "Local.h"

using namespace ir3::spirv;
using nir::Access;
using nir::IOFlags;
using nir::Space;

Space ir3::spirv::getSpace(StorageClass storage) {
  switch (storage) {
  case StorageClass::Workgroup:
    return Space::Workgroup;
  case StorageClass::PushConstant:
    return Space::PushConstant;
  case StorageClass::Uniform:
    return Space::Uniform;
  case StorageClass::StorageBuffer:
    return Space::Storage;
  case StorageClass::PhysicalStorageBuffer:
    return Space::Global;
  default:
    return Space::Function;
  }
}

Access ir3::spirv::getAccess(const Decorations &decorations) {
  Access access = Access::None;
  if (decorations.has(Decoration::Coherent))
    access |= Access::Coherent;
  if (decorations.has(Decoration::Volatile))
    access |= Access::Volatile | Access::Coherent;
  if (decorations.has(Decoration::Restrict))
    access |= Access::Restrict;
  return access;
}

void Pointer::decorate(const Decorations &decorations) {
  if (root != InInterface) {
    access |= getAccess(decorations);
    return;
  }
  if (std::optional<uint32_t> location = decorations.get(Decoration::Location))
    offset = uint64_t(*location) * 4;
  offset += decorations.get(Decoration::Component).value_or(0);
  if (std::optional<uint32_t> builtIn = decorations.get(Decoration::BuiltIn)) {
    traits.builtIn = spv::BuiltIn(*builtIn);
    offset = 0;
  }
  traits.stream = decorations.get(Decoration::Stream).value_or(traits.stream);

  if (decorations.has(Decoration::Flat))
    traits.interpolation = nir::Interpolation::Flat;
  else if (decorations.has(Decoration::NoPerspective))
    traits.interpolation = nir::Interpolation::NoPerspective;
  if (decorations.has(Decoration::Sample))
    traits.sampling = nir::Sampling::Sample;
  else if (decorations.has(Decoration::Centroid))
    traits.sampling = nir::Sampling::Centroid;

  if (decorations.has(Decoration::Patch))
    traits.flags |= IOFlags::Patch;
  if (decorations.has(Decoration::RelaxedPrecision))
    traits.flags |= IOFlags::Relaxed;
  if (decorations.has(Decoration::Invariant))
    traits.flags |= IOFlags::Invariant;
  if (decorations.get(Decoration::Index).value_or(0))
    traits.flags |= IOFlags::DualSource;
}

/// The distance between the elements of the vector, matrix or array here.
uint32_t Pointer::getStride() const {
  const ValueType &element = *type->element;
  if (root == InInterface) {
    if (type->kind == ValueType::Vector || traits.builtIn)
      return element.naturalAlign == 8 ? 2 : 1;
    return element.numLocations * 4;
  }
  uint32_t stride = 0;
  if (type->kind == ValueType::Vector)
    stride = componentStride;
  else if (type->kind == ValueType::Matrix && matrixStride)
    stride = isRowMajor ? element.naturalAlign : matrixStride;
  else if (hasExplicitLayout)
    stride = type->explicitStride;
  return stride ? stride : element.naturalSize;
}

void Pointer::enterElement() {
  bool isScattered = type->kind == ValueType::Matrix && isRowMajor;
  componentStride = isScattered ? matrixStride : 0;
  type = type->element;
}

void Pointer::enterMember(uint32_t index) {
  const ValueType::Member &member = type->members[index];
  const Decorations &decorations = *member.decorations;
  type = member.type;
  firstScalar += member.firstScalar;
  if (root == InInterface) {
    offset = (member.hasAbsoluteLocation ? 0 : offset) +
             uint64_t(member.location) * 4;
  } else if (hasExplicitLayout) {
    offset +=
        decorations.get(Decoration::Offset).value_or(member.naturalOffset);
    matrixStride = decorations.get(Decoration::MatrixStride).value_or(0);
    isRowMajor = decorations.has(Decoration::RowMajor);
  } else {
    offset += member.naturalOffset;
    return;
  }
  decorate(decorations);
}

static bool checkHasLength(Importer &in, const Pointer &pointer) {
  return in.check(pointer.type->length || pointer.hasExplicitLayout,
                  "only a buffer can hold a run-time array");
}

void Pointer::descend(Importer &in, int64_t index) {
  if (!in.check(type->isComposite(), "an index goes into a non-composite"))
    return;
  if (numOuterArrays)
    return descend(in, in.b.i32(index));
  if (type->kind == ValueType::Struct) {
    if (in.check(uint64_t(index) < type->length,
                 "an index is past the last member of a struct"))
      enterMember(index);
    return;
  }
  if (!checkHasLength(in, *this))
    return;
  // An index out of range is valid if it is never executed, which is common
  // with specialization constants. Only a buffer has anything to find there.
  if (!hasExplicitLayout && uint64_t(index) >= type->length)
    index = 0;
  offset += uint64_t(index) * getStride();
  firstScalar += type->getFirstScalar(index);
  enterElement();
}

void Pointer::addStep(Importer &in, Value index, uint32_t stride,
                      uint32_t count, bool isSigned) {
  index = in.b.use(index);
  if (space != Space::Global || !index.getType().isInteger(64))
    index = in.b.sext(index, 32);
  steps = new (in.allocator) Step{steps, index, stride, count, isSigned};
}

static std::optional<int64_t> getSignedConstant(Value value) {
  if (std::optional<uint64_t> bits = nir::getConstantBits(value))
    return llvm::SignExtend64(*bits, nir::getBitWidth(value.getType()));
  return std::nullopt;
}

void Pointer::descend(Importer &in, Value index) {
  BodyBuilder &b = in.b;
  if (numOuterArrays) {
    index = b.sext(b.use(index), 32);
    outerIndex = outerIndex
                     ? b.iadd(b.imul(b.use(outerIndex), type->length), index)
                     : index;
    type = type->element;
    --numOuterArrays;
    return;
  }
  if (std::optional<int64_t> constant = getSignedConstant(index))
    return descend(in, *constant);
  if (!in.check(type->isComposite() && type->kind != ValueType::Struct,
                "only an array, a matrix or a vector takes a computed index") ||
      !checkHasLength(in, *this))
    return;
  // Behind a device address, shaders do index before the start of an array.
  addStep(in, index, getStride(), type->length,
          /*isSigned=*/space == Space::Global);
  enterElement();
}

void Pointer::advance(Importer &in, Value index, uint32_t stride) {
  std::optional<int64_t> constant = getSignedConstant(index);
  if (constant == 0)
    return;
  // Stepping a pointer to a whole block moves to another descriptor.
  if (root == InResource && type == &variable->type->withoutArrays() &&
      outerIndex) {
    outerIndex =
        in.b.iadd(in.b.use(outerIndex), in.b.sext(in.b.use(index), 32));
    return;
  }
  if (!in.check(hasExplicitLayout || space == Space::Workgroup,
                "only a pointer to a buffer or to workgroup memory can step"))
    return;
  if (!hasExplicitLayout || !stride)
    stride = type->naturalSize;
  if (constant)
    offset += uint64_t(*constant) * stride;
  else
    addStep(in, index, stride, 0, /*isSigned=*/true);
}

void Pointer::forEachLeaf(
    Importer &in, llvm::function_ref<void(const Pointer &)> visit) const {
  if (!type->numScalars)
    return;
  if (!type->isComposite() ||
      (type->kind == ValueType::Vector && !componentStride))
    return visit(*this);
  for (int64_t index = 0; index < type->length && !in.failed(); ++index) {
    Pointer part = *this;
    part.descend(in, index);
    part.forEachLeaf(in, visit);
  }
}

static Value emitGlobal(Importer &in, const Pointer &pointer) {
  Variable &variable = *pointer.variable;
  uint32_t size = pointer.hasExplicitLayout ? variable.type->explicitSize
                                            : variable.type->naturalSize;
  if (pointer.space == Space::PushConstant)
    in.info.pushConstantSize = std::max(in.info.pushConstantSize, size);
  // Workgroup blocks all name the same bytes, which have the number 0.
  else if (!variable.isUsed && !pointer.hasExplicitLayout)
    variable.number = ++in.numWorkgroupVariables;
  variable.isUsed = true;
  return nir::GlobalOp::create(
      in.b, in.getNamedLocation(variable.id),
      in.b.getPointerType(pointer.space), variable.number, std::max(size, 1u),
      pointer.hasExplicitLayout ? 16 : variable.type->naturalAlign);
}

Value Pointer::emitRoot(Importer &in) const {
  BodyBuilder &b = in.b;
  if (root == InLocal)
    return local->getAddress();
  if (root == InGlobal)
    return emitGlobal(in, *this);
  if (root == Computed && mlir::isa<nir::PointerType>(base.getType()))
    return b.use(base);
  if (root == Computed)
    return nir::AddressToPtrOp::create(b, b.getPointerType(space), b.use(base));
  if (root == InResource && space != Space::Function && !numOuterArrays)
    return nir::BufferPtrOp::create(b, b.getPointerType(space),
                                    emitResource(in, *this, variable->kind));
  in.binary.refuse("use of a pointer to an input, an output, an image or an "
                   "array of descriptors as an address");
  return b.undef(b.getPointerType(space));
}

Value Pointer::emitSteps(Importer &in, Value start) const {
  SmallVector<const Step *, 4> path;
  for (const Step *step = steps; step; step = step->previous)
    path.push_back(step);
  for (const Step *step : llvm::reverse(path))
    if (step->stride)
      start = nir::DerefOp::create(in.b, start.getType(), start,
                                   in.b.use(step->index), step->stride, 0,
                                   step->count, step->isSigned);
  return start;
}

Value Pointer::emit(Importer &in) const {
  return emitOffset(in.b, emitSteps(in, emitRoot(in)), offset);
}

Value ir3::spirv::emitOffset(BodyBuilder &b, Value pointer, uint64_t offset) {
  if (!offset)
    return pointer;
  return nir::DerefOp::create(b, pointer.getType(), pointer, Value(), 0,
                              offset);
}
