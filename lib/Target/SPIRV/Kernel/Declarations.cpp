//===- Declarations.cpp - A kernel's types, constants and variables -------===//
//
// Types have OpenCL C's layout. Each declaration is read when an instruction
// first wants it, and a value once more in each function.
//
//===----------------------------------------------------------------------===//

#include "../Limits.h"
#include "Unit.h"

using namespace ir3::spirv;
using nir::Space;

Unit::Unit(Program &program, Importer &in)
    : program(program), in(in), b(in.b), binary(in.binary) {
  in.resolve = [this](Id id) { resolve(id); };
  readAnnotations();
}

void Unit::readAnnotations() {
  auto isId = [&](Id id) { return id < binary.getBound(); };
  for (Instruction inst : binary.instructions()) {
    if (inst.opcode() == Op::OpFunction) {
      firstFunctionOffset = inst.offset();
      return;
    }
    if (inst.opcode() == Op::OpGroupDecorate && isId(inst[1])) {
      Annotation group = annotations.lookup(inst[1]);
      for (Id id : llvm::make_filter_range(inst.from(2), isId)) {
        annotations[id].attributes |= group.attributes;
        annotations[id].align = std::max(annotations[id].align, group.align);
      }
    }
    if (inst.opcode() != Op::OpDecorate || inst.size() < 4 || !isId(inst[1]))
      continue;
    auto decoration = Decoration(inst[2]);
    if (decoration == Decoration::FuncParamAttr && inst[3] < 32)
      annotations[inst[1]].attributes |= 1u << inst[3];
    if (decoration == Decoration::Alignment && llvm::has_single_bit(inst[3]))
      annotations[inst[1]].align = std::min(inst[3], limits::variableBytes);
    if (decoration == Decoration::LinkageAttributes)
      annotations[inst[1]].name = inst.text(3);
  }
}

Id Unit::findExport(StringRef name) {
  for (const auto &[id, annotation] : annotations)
    if (annotation.name == name)
      return id;
  return 0;
}

// Types

Op Unit::getOpcode(const ValueType &type) {
  Instruction definition = binary.getDefinition(type.id);
  return definition ? definition.opcode() : Op::OpNop;
}

/// Found only now, since a struct may hold a pointer to itself.
const ValueType &Unit::getPointee(const ValueType &pointer) {
  if (!in.check(pointer.kind == ValueType::Pointer, "expected a pointer"))
    return pointer;
  return in.getType(binary.getDefinition(pointer.id)[3]);
}

static ValueType makeOpaque(ValueType::Kind kind, mlir::Type scalar) {
  return {.kind = kind,
          .scalar = scalar,
          .numScalars = 1,
          .naturalSize = 8,
          .naturalAlign = 8};
}

static ValueType makeArray(Importer &in, const ValueType &element,
                           uint64_t length) {
  uint64_t size = llvm::SaturatingMultiply<uint64_t>(
      length, std::max(element.naturalSize, 1u));
  if (!in.binary.checkLimit(size, limits::typeBytes,
                            "the size of a type in bytes"))
    return {};
  return {.kind = ValueType::Array,
          .element = &element,
          .length = uint32_t(length),
          .numScalars = uint32_t(length * element.numScalars),
          .numParts = uint32_t(std::min<uint64_t>(length * element.numParts + 1,
                                                  limits::typeBytes)),
          .naturalSize = uint32_t(length * element.naturalSize),
          .naturalAlign = element.naturalAlign,
          .nesting = element.nesting + 1};
}

/// LLVM's back end writes vectors of one.
static ValueType makeVector(Importer &in, const ValueType &element,
                            uint32_t length) {
  if (!in.check(element.kind == ValueType::Scalar &&
                    llvm::is_contained({1u, 2u, 3u, 4u, 8u, 16u}, length),
                "a vector must have 2, 3, 4, 8 or 16 scalars"))
    return {};
  ValueType type = makeArray(in, element, length);
  type.kind = ValueType::Vector;
  type.scalar = element.scalar;
  type.scalarClass = element.scalarClass;
  type.naturalAlign = type.naturalSize = llvm::bit_ceil(type.naturalSize);
  return type;
}

static ValueType makeStruct(Importer &in, ArrayRef<const ValueType *> fields,
                            bool isPacked) {
  ValueType type{.kind = ValueType::Struct, .length = uint32_t(fields.size())};
  SmallVector<ValueType::Member, 8> members;
  uint64_t size = 0;
  for (const ValueType *field : fields) {
    uint32_t align = isPacked ? 1 : field->naturalAlign;
    size = llvm::alignTo(size, align);
    members.push_back({field, nullptr, type.numScalars, uint32_t(size)});
    size += field->naturalSize;
    if (!in.binary.checkLimit(size, limits::typeBytes,
                              "the size of a type in bytes"))
      return {};
    type.numScalars += field->numScalars;
    type.numParts = std::min<uint64_t>(
        uint64_t(type.numParts) + field->numParts, limits::typeBytes);
    type.naturalAlign = std::max(type.naturalAlign, align);
    type.nesting = std::max(type.nesting, field->nesting + 1);
  }
  type.naturalSize = llvm::alignTo(size, type.naturalAlign);
  type.members = ArrayRef(members).copy(in.allocator);
  return type;
}

/// Constant memory is global memory that nothing writes.
static ValueType makePointer(Importer &in, StorageClass storage) {
  Space space = Space::Function;
  if (storage == StorageClass::CrossWorkgroup ||
      storage == StorageClass::UniformConstant)
    space = Space::Global;
  else if (storage == StorageClass::Workgroup)
    space = Space::Workgroup;
  else if (storage == StorageClass::Generic)
    space = Space::Generic;
  else if (storage != StorageClass::Function && storage != StorageClass::Input)
    in.binary.refuse("storage class " + getName(storage));
  ValueType type = makeOpaque(ValueType::Pointer, in.b.getPointerType(space));
  type.storage = storage;
  return type;
}

/// Nothing for the types that shaders have in the same form.
static std::optional<ValueType> readType(Importer &in, Instruction inst) {
  auto keep = [&](const ValueType &type) {
    return new (in.allocator) ValueType(type);
  };
  auto makeHandle = [&] {
    return makeOpaque(ValueType::Sampler, in.b.getType<nir::HandleType>());
  };
  switch (inst.opcode()) {
  case Op::OpTypeBool: {
    ValueType type = makeScalarType(in.i1);
    type.naturalSize = type.naturalAlign = 1;
    return type;
  }
  case Op::OpTypeFloat:
    if (inst[2] == 64)
      in.binary.refuse("type double (cl_khr_fp64, capability Float64)");
    return std::nullopt;
  case Op::OpTypeVector:
    return makeVector(in, in.getType(inst[2]), inst[3]);
  case Op::OpTypeArray:
    return makeArray(in, in.getType(inst[2]), in.getConstant(inst[3]));
  case Op::OpTypeRuntimeArray:
    return makeArray(in, in.getType(inst[2]), 0);
  case Op::OpTypeStruct:
  case Op::OpTypeOpaque: {
    SmallVector<const ValueType *> fields;
    if (inst.opcode() == Op::OpTypeStruct)
      for (Id id : inst.from(2))
        fields.push_back(&in.getType(id));
    return makeStruct(
        in, fields, in.binary.getDecorations(inst[1]).has(Decoration::CPacked));
  }
  case Op::OpTypePointer:
    return makePointer(in, StorageClass(inst[2]));
  case Op::OpTypeSampler:
    return makeHandle();
  case Op::OpTypeImage: {
    // With its handle go its channel order and its data type.
    const ValueType *word = keep(makeScalarType(in.i32));
    in.check(inst.size() >= 9, "OpTypeImage has too few operands");
    return makeStruct(in, {keep(makeHandle()), word, word}, /*isPacked=*/false);
  }
  case Op::OpTypeSampledImage:
    return makeStruct(in, {&in.getType(inst[2]), keep(makeHandle())},
                      /*isPacked=*/false);
  case Op::OpTypeEvent:
    return makeScalarType(in.b.getI64Type());
  case Op::OpTypePipe:
  case Op::OpTypePipeStorage:
  case Op::OpTypeReserveId:
    in.binary.refuse("feature: pipes");
    return ValueType();
  case Op::OpTypeQueue:
  case Op::OpTypeDeviceEvent:
    in.binary.refuse("feature: device-side enqueue");
    return ValueType();
  case Op::OpTypeMatrix:
    in.binary.fail("a kernel has no matrices");
    return ValueType();
  default:
    return std::nullopt;
  }
}

// Constant data

std::optional<uint64_t> Unit::findData(Value pointer) const {
  uint64_t offset = 0;
  while (!dataPointers.contains(pointer)) {
    auto deref = pointer.getDefiningOp<nir::DerefOp>();
    if (!deref || deref.getIndex())
      return std::nullopt;
    offset += deref.getOffset();
    pointer = deref.getBase();
  }
  return offset + dataPointers.lookup(pointer);
}

/// A table may be long, so its numbers are not made values on the way.
void Unit::writeData(uint64_t offset, const ValueType &type, Id id) {
  Instruction inst = binary.getDefinition(id);
  // LLVM's back end mixes pointers of several types in one array.
  bool isPointer = type.kind == ValueType::Pointer;
  if (!in.spend(1) ||
      !in.check(inst && inst.size() > 2 && (isPointer || inst[1] == type.id),
                "an initializer has the wrong type"))
    return;
  if (inst.opcode() == Op::OpConstantNull || inst.opcode() == Op::OpUndef)
    return;
  if (type.isComposite()) {
    if (inst.opcode() != Op::OpConstantComposite &&
        inst.opcode() != Op::OpSpecConstantComposite)
      return binary.refuse("initializer " + getName(inst.opcode()));
    for (uint32_t index = 0; index < type.length && !in.failed(); ++index)
      writeData(offset + (type.kind == ValueType::Struct
                              ? type.members[index].naturalOffset
                              : index * type.element->naturalSize),
                type.getPart(index), inst[3 + index]);
    return;
  }

  std::optional<uint64_t> bits;
  if (inst.opcode() == Op::OpConstant) {
    bits = llvm::Make_64(type.naturalSize > 4 ? inst[4] : 0, inst[3]);
  } else if (!isPointer) {
    bits = in.getConstant(id);
  } else if (Value pointer = getPlace(id).pointer; (bits = findData(pointer))) {
    program.kernel.relocations.push_back(offset);
  } else if (auto made = pointer.getDefiningOp<nir::AddressToPtrOp>()) {
    bits = nir::getConstantBits(made.getAddress());
  }
  if (!bits)
    return binary.refuse("initializer that points outside constant memory");
  for (unsigned byte = 0; byte < type.naturalSize; ++byte)
    program.kernel.constantData[offset + byte] = *bits >> 8 * byte;
}

// Values

/// In a constant, LLVM's back end writes an offset in bytes as if it were an
/// index into the array. Only the type of the result tells.
static bool countsBytes(Unit &unit, Instruction chain) {
  Importer &in = unit.in;
  return chain.opcode() == Op::OpInBoundsPtrAccessChain && chain.size() == 6 &&
         unit.getPointee(in.getType(chain[1])).naturalSize == 1 &&
         unit.getPointee(in.getTypeOf(chain[3])).kind == ValueType::Array &&
         in.getConstant(chain[4]) == 0;
}

void Unit::importVariable(Instruction inst) {
  Id id = inst[2];
  const ValueType &pointer = in.getType(inst[1]), &type = getPointee(pointer);
  uint32_t size = type.naturalSize, align = getAlignment(id, type);
  if (!binary.checkLimit(size, limits::variableBytes,
                         "the size of a variable in bytes") ||
      in.failed())
    return;

  if (auto builtIn = binary.getDecorations(id).get(Decoration::BuiltIn)) {
    Value variable = createVariable(size, align);
    Scalars value = loadBuiltIn(*this, spv::BuiltIn(*builtIn), type);
    store({variable, align}, type, value);
    return in.define(inst, variable);
  }
  if (pointer.storage == StorageClass::Workgroup) {
    if (!offsets.contains(id))
      offsets[id] = program.allocateLocal(size, align);
    return in.define(inst, program.getLocal(*this, offsets[id], size));
  }
  if (pointer.storage != StorageClass::UniformConstant)
    return binary.refuse("variable of the program in the storage class " +
                         getName(pointer.storage));
  if (!in.check(inst.size() > 4, "the constant " + binary.describe(id) +
                                     " is declared, but not defined"))
    return;

  std::vector<uint8_t> &data = program.kernel.constantData;
  auto [entry, isNew] = offsets.try_emplace(
      id, llvm::alignTo(data.size(), std::min(align, KernelInfo::dataAlign)));
  uint32_t offset = entry->second;
  Value start = emitOffset(
      b,
      nir::BufferAtOp::create(
          b, pointer.scalar,
          program.loadHidden(*this, KernelArgument::Kind::ConstantData,
                             b.getI64Type())),
      offset);
  dataPointers[start] = offset;
  in.define(inst, start);
  if (isNew && binary.checkLimit(uint64_t(offset) + size, limits::variableBytes,
                                 "the size of the constant data in bytes")) {
    data.resize(offset + size);
    writeData(offset, type, inst[4]);
  }
}

static void importNull(Importer &in, Instruction inst) {
  const ValueType &type = in.getType(inst[1]);
  if (!in.spend(type))
    return;
  SmallVector<mlir::Type, 16> types;
  type.appendScalarTypes(types);
  in.defineEach(inst, type, [&](unsigned index) -> Value {
    mlir::Type scalar = types[index];
    if (mlir::isa<nir::PointerType>(scalar))
      return nir::AddressToPtrOp::create(in.b, scalar, in.b.i64(0));
    return nir::isScalar(scalar) ? in.b.constant(scalar, 0)
                                 : in.b.undef(scalar);
  });
}

void Unit::importDeclaration(Instruction inst) {
  if (std::optional<ValueType> type = readType(in, inst)) {
    type->id = inst[1];
    return in.defineType(*type);
  }
  switch (inst.opcode()) {
  case Op::OpVariable:
    return importVariable(inst);
  case Op::OpConstantNull:
    return importNull(in, inst);
  case Op::OpConstantSampler: {
    using Addressing = KernelSampler::Addressing;
    if (in.check(inst[3] <= unsigned(Addressing::MirroredRepeat),
                 "the addressing mode is unknown"))
      in.define(inst,
                program.getConstantSampler(
                    *this, {Addressing(inst[3]), inst[4] != 0, inst[5] != 0}));
    return;
  }
  case Op::OpSpecConstantOp: {
    // The wrapped instruction is this one without its word 3.
    SmallVector<uint32_t, 8> words = {0, inst[1], inst[2]};
    llvm::append_range(words, inst.from(4));
    words[0] =
        words.size() << spv::WordCountShift | (inst[3] & spv::OpCodeMask);
    Instruction wrapped(&binary, words.data());
    if (countsBytes(*this, wrapped))
      in.define(inst, step(getPlace(wrapped[3]).pointer,
                           in.get(wrapped[5], Ints, 1)[0], 1));
    else if (in.check(wrapped.opcode() != Op::OpFunctionCall,
                      "a constant cannot call a function"))
      importInstruction(wrapped);
    return;
  }
  default:
    return spirv::importDeclaration(in, inst);
  }
}

void Unit::resolve(Id id) {
  Instruction inst = binary.getDefinition(id);
  if (!inst || inst.offset() >= firstFunctionOffset || in.failed() ||
      !in.check(beingResolved.insert(id).second,
                binary.describe(id) + " is defined by itself") ||
      !binary.checkLimit(beingResolved.size(), limits::typeNesting,
                         "the nesting of declarations"))
    return;
  mlir::OpBuilder::InsertionGuard guard(b);
  nir::AluFlags flags = std::exchange(b.flags, nir::AluFlags::None);
  Instruction user = std::exchange(binary.current, inst);
  b.setInsertionPointToEnd(prologue);
  importDeclaration(inst);
  if (inst[1] != id)
    copied.push_back(id);
  // What we refuse is best blamed on the instruction that has a source line.
  if (in.failed() && binary.error->isRefusal)
    binary.error->at = user;
  binary.current = user;
  b.flags = flags;
  beingResolved.erase(id);
}
