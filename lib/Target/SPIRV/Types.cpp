//===- Types.cpp - SPIR-V's types, and where their parts lie --------------===//

#include "Importer.h"
#include "Limits.h"

using namespace ir3::spirv;

const ValueType &ValueType::withoutArrays() const {
  const ValueType *type = this;
  while (type->kind == Array)
    type = type->element;
  return *type;
}

void ValueType::appendScalarTypes(
    llvm::SmallVectorImpl<mlir::Type> &types) const {
  if (scalar)
    return types.append(numScalars, scalar);
  for (uint32_t index = 0; numScalars && index < length; ++index)
    getPart(index).appendScalarTypes(types);
}

static ValueType makeLeaf(ValueType::Kind kind, mlir::Type scalar,
                          unsigned count = 1) {
  unsigned size = nir::getByteSize(scalar);
  return {.kind = kind,
          .scalar = scalar,
          .numScalars = count,
          .naturalSize = size * count,
          .naturalAlign = size};
}

ValueType ir3::spirv::makeScalarType(mlir::Type scalar) {
  ValueType type = makeLeaf(ValueType::Scalar, scalar);
  type.scalarClass = nir::isFloatLike(scalar) ? Floats
                     : nir::isIntLike(scalar) ? Ints
                                              : Bools;
  return type;
}

static uint32_t saturate(uint64_t count) {
  return std::min<uint64_t>(count, limits::typeBytes);
}

static bool checkSize(Importer &in, uint64_t size) {
  return in.binary.checkLimit(size, limits::typeBytes,
                              "the size of a type in bytes");
}

static ValueType readInt(Importer &in, Instruction inst) {
  uint32_t width = inst[2];
  if (!in.check(llvm::is_contained({8u, 16u, 32u, 64u}, width),
                "an integer must have 8, 16, 32 or 64 bits"))
    return {};
  ValueType type = makeScalarType(in.b.getIntegerType(width));
  type.isSigned = inst[3];
  return type;
}

static ValueType readFloat(Importer &in, Instruction inst) {
  uint32_t width = inst[2];
  if (inst.size() > 3)
    in.binary.refuse("float encoding " + Twine(inst[3]));
  if (!in.check(llvm::is_contained({16u, 32u, 64u}, width),
                "a float must have 16, 32 or 64 bits"))
    return {};
  return makeScalarType(nir::getFloatLike(in.f32, width));
}

static ValueType repeat(Importer &in, ValueType::Kind kind,
                        const ValueType &element, uint64_t length) {
  if (!checkSize(in, length) || !checkSize(in, length * element.naturalSize))
    return {};
  return {.kind = kind,
          .scalar = kind == ValueType::Array ? nullptr : element.scalar,
          .isSigned = element.isSigned,
          .element = &element,
          .length = uint32_t(length),
          .numScalars = uint32_t(length * element.numScalars),
          .numParts = saturate(length * element.numParts + 1),
          .numLocations = saturate(length * element.numLocations),
          .naturalSize = uint32_t(length * element.naturalSize),
          .naturalAlign = element.naturalAlign,
          .nesting = element.nesting + 1};
}

static ValueType readVector(Importer &in, Instruction inst) {
  const ValueType &element = in.getType(inst[2]);
  if (!in.check(element.kind == ValueType::Scalar && inst[3] >= 2 &&
                    inst[3] <= 4,
                "a vector must have 2 to 4 scalars"))
    return {};
  ValueType type = repeat(in, ValueType::Vector, element, inst[3]);
  type.scalarClass = element.scalarClass;
  type.numParts = 1;
  type.numLocations = type.naturalSize > 16 ? 2 : 1;
  return type;
}

static ValueType readMatrix(Importer &in, Instruction inst) {
  const ValueType &column = in.getType(inst[2]);
  if (!in.check(column.kind == ValueType::Vector && column.is(Floats) &&
                    inst[3] >= 2 && inst[3] <= 4,
                "a matrix must have 2 to 4 vectors of floats"))
    return {};
  return repeat(in, ValueType::Matrix, column, inst[3]);
}

static ValueType readArray(Importer &in, Instruction inst) {
  const ValueType &element = in.getType(inst[2]);
  in.check(element.kind != ValueType::Void, "an array cannot hold void");
  uint64_t length = 0;
  if (inst.opcode() == Op::OpTypeArray) {
    length = in.getConstant(inst[3]);
    in.check(length > 0, "an array cannot have a length of 0");
  }
  return repeat(in, ValueType::Array, element, length);
}

static uint64_t getExplicitSize(const ValueType &type,
                                const Decorations &member) {
  switch (type.kind) {
  case ValueType::Struct:
    return type.explicitSize;
  case ValueType::Array:
    return uint64_t(type.length) * (type.explicitStride
                                        ? type.explicitStride
                                        : type.element->naturalSize);
  case ValueType::Matrix:
    if (std::optional<uint32_t> stride = member.get(Decoration::MatrixStride))
      return uint64_t(*stride) * (member.has(Decoration::RowMajor)
                                      ? type.element->length
                                      : type.length);
    return type.naturalSize;
  default:
    return type.naturalSize;
  }
}

static ValueType readStruct(Importer &in, Instruction inst) {
  ValueType type{.kind = ValueType::Struct, .numLocations = 0};
  SmallVector<ValueType::Member, 8> members;
  uint64_t size = 0;
  uint32_t location = 0;
  bool isAbsolute = false;
  for (Id memberType : inst.from(2)) {
    const ValueType &member = in.getType(memberType);
    const Decorations &decorations =
        in.binary.getDecorations(inst[1], members.size());
    if (std::optional<uint32_t> given = decorations.get(Decoration::Location)) {
      location = *given;
      isAbsolute = true;
    }
    size = llvm::alignTo(size, member.naturalAlign);
    members.push_back({&member, &decorations, type.numScalars, uint32_t(size),
                       location, isAbsolute});

    uint64_t end = decorations.get(Decoration::Offset).value_or(size) +
                   getExplicitSize(member, decorations);
    size += member.naturalSize;
    if (!in.check(member.kind != ValueType::Void,
                  "a struct cannot hold void") ||
        !checkSize(in, std::max(size, end)))
      return {};
    location = saturate(uint64_t(location) + member.numLocations);
    type.numScalars += member.numScalars;
    type.numParts = saturate(uint64_t(type.numParts) + member.numParts);
    type.numLocations =
        saturate(uint64_t(type.numLocations) + member.numLocations);
    type.naturalAlign = std::max(type.naturalAlign, member.naturalAlign);
    type.explicitSize = std::max<uint32_t>(type.explicitSize, end);
    type.nesting = std::max(type.nesting, member.nesting + 1);
  }
  type.naturalSize = llvm::alignTo(size, type.naturalAlign);
  type.length = members.size();
  type.members = ArrayRef(members).copy(in.allocator);
  return type;
}

/// A forward declaration leaves the pointee null.
static ValueType readPointer(Importer &in, Instruction inst) {
  auto storage = StorageClass(inst[2]);
  ValueType type = makeLeaf(ValueType::Pointer,
                            storage == StorageClass::PhysicalStorageBuffer
                                ? in.b.getI64Type()
                                : in.b.getPointerType(getSpace(storage)));
  type.storage = storage;
  if (inst.opcode() == Op::OpTypePointer)
    type.element = &in.getType(inst[3]);
  return type;
}

static ValueType readOpaque(Importer &in, Instruction inst) {
  mlir::Type handle = nir::HandleType::get(in.b.getContext());
  if (inst.opcode() == Op::OpTypeSampler)
    return makeLeaf(ValueType::Sampler, handle);

  bool isImage = inst.opcode() == Op::OpTypeImage;
  ValueType type = isImage ? makeLeaf(ValueType::Image, handle)
                           : makeLeaf(ValueType::SampledImage, handle, 2);
  type.element = &in.getType(inst[2]);
  if (isImage)
    in.check(inst.size() >= 9, "OpTypeImage has too few operands");
  else
    in.check(type.element->kind == ValueType::Image,
             "a sampled image must be made of an image");
  return type;
}

static std::optional<ValueType> readType(Importer &in, Instruction inst) {
  switch (inst.opcode()) {
  case Op::OpTypeVoid:
  case Op::OpTypeFunction:
    return ValueType();
  case Op::OpTypeBool:
    return makeScalarType(in.i1);
  case Op::OpTypeInt:
    return readInt(in, inst);
  case Op::OpTypeFloat:
    return readFloat(in, inst);
  case Op::OpTypeVector:
    return readVector(in, inst);
  case Op::OpTypeMatrix:
    return readMatrix(in, inst);
  case Op::OpTypeArray:
  case Op::OpTypeRuntimeArray:
    return readArray(in, inst);
  case Op::OpTypeStruct:
    return readStruct(in, inst);
  case Op::OpTypePointer:
  case Op::OpTypeForwardPointer:
    return readPointer(in, inst);
  case Op::OpTypeImage:
  case Op::OpTypeSampler:
  case Op::OpTypeSampledImage:
    return readOpaque(in, inst);
  default:
    return std::nullopt;
  }
}

bool ir3::spirv::importType(Importer &in, Instruction inst) {
  std::optional<ValueType> type = readType(in, inst);
  if (!type)
    return false;
  type->id = inst[1];
  type->explicitStride = in.binary.getDecorations(type->id)
                             .get(Decoration::ArrayStride)
                             .value_or(0);
  in.binary.checkLimit(type->nesting, limits::typeNesting,
                       "the nesting of types");
  in.defineType(*type);
  return true;
}
