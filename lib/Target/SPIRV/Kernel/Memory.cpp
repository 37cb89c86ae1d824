//===- Memory.cpp - A kernel's pointers, loads, stores and copies ---------===//
//
// nir's pointers are untyped, so a cast within one space is nothing, and an
// access chain is a sum of strides.
//
//===----------------------------------------------------------------------===//

#include "../Limits.h"
#include "Unit.h"

#include "Dialect/NIR/IR/Kernel.h"

using namespace ir3::spirv;
using nir::Access;
using nir::Space;

constexpr uint32_t wordBytes = 4;
/// A longer copy is a loop.
constexpr uint32_t maxCopiedScalars = 256;

Place Unit::getPlace(Id pointer) {
  const ValueType &type = in.getTypeOf(pointer);
  if (!in.check(type.kind == ValueType::Pointer,
                binary.describe(pointer) + " is not a pointer"))
    return {b.undef(b.getPointerType(Space::Function)), 1};
  return {in.getParts(pointer)[0], getPointee(type).naturalAlign,
          type.storage == StorageClass::UniformConstant ? Access::Readonly
                                                        : Access::None};
}

Place Unit::advance(Place place, int64_t bytes) {
  return {emitOffset(b, place.pointer, bytes),
          uint32_t(llvm::MinAlign(place.align, bytes)), place.access};
}

Value Unit::step(Value pointer, Value index, uint32_t stride) {
  unsigned width = nir::getBitWidth(index.getType());
  if (std::optional<uint64_t> bits = nir::getConstantBits(index))
    return emitOffset(b, pointer,
                      uint64_t(llvm::SignExtend64(*bits, width)) * stride);
  if (!stride)
    return pointer;
  if (width < 32 || nir::getSpace(pointer) < Space::Global)
    index = b.sext(index, 32);
  return nir::DerefOp::create(b, pointer.getType(), pointer, index, stride, 0,
                              0, /*isSigned=*/true);
}

// Loads and stores

/// The type as which `count` numbers are best moved: in smaller pieces if they
/// are not aligned, and bytes in words if those are.
static mlir::Type getMovedType(const Place &place, mlir::Type scalar,
                               unsigned count) {
  uint32_t size = nir::getByteSize(scalar), unit = size;
  Space space = nir::getSpace(place.pointer);
  if (place.align < std::min(size, wordBytes))
    unit = place.align;
  else if (size == 1 && place.align >= wordBytes && count % wordBytes == 0 &&
           space != Space::Function && space != Space::Generic)
    unit = wordBytes;
  return nir::getVectorOf(unit == size ? scalar
                                       : nir::getIntLike(scalar, 8 * unit),
                          count * size / unit);
}

static uint32_t getStatedAlign(const Place &place, mlir::Type moved) {
  return place.align > nir::getByteSize(nir::getElementType(moved))
             ? std::min(place.align, 16u)
             : 0;
}

/// Empty unless `place` is plainly among the program's constants.
static Scalars foldLoad(Unit &unit, const Place &place, mlir::Type scalar,
                        unsigned count) {
  const ir3::KernelInfo &kernel = unit.program.kernel;
  uint64_t size = nir::getByteSize(scalar);
  std::optional<uint64_t> offset = unit.findData(place.pointer);
  Scalars values;
  if (!offset || !kernel.relocations.empty() ||
      llvm::SaturatingAdd(*offset, count * size) > kernel.constantData.size())
    return values;
  for (unsigned index = 0; index < count; ++index) {
    uint64_t bits = 0;
    std::memcpy(&bits, &kernel.constantData[*offset + index * size], size);
    values.push_back(unit.b.constant(scalar, bits));
  }
  return values;
}

Scalars Unit::load(const Place &place, mlir::Type scalar, unsigned count) {
  if (scalar == in.i1) {
    Scalars bytes = load(place, b.getI8Type(), count);
    for (Value &byte : bytes)
      byte = b.ine(byte, 0);
    return bytes;
  }
  if (!nir::isScalar(scalar)) {
    if (place.align < wordBytes && mlir::isa<nir::PointerType>(scalar))
      return {nir::AddressToPtrOp::create(b, scalar,
                                          load(place, b.getI64Type(), 1)[0])};
    return {nir::PtrLoadOp::create(b, scalar, place.pointer, place.access)};
  }
  if (Scalars known = foldLoad(*this, place, scalar, count); !known.empty())
    return known;
  mlir::Type moved = getMovedType(place, scalar, count);
  Value value = nir::PtrLoadOp::create(b, moved, place.pointer, place.access,
                                       getStatedAlign(place, moved));
  return b.elements(b.bitcast(value, nir::getVectorOf(scalar, count)));
}

void Unit::store(const Place &place, ArrayRef<Value> scalars) {
  if (!in.check(!nir::has(place.access, Access::Readonly),
                "constant memory cannot be written"))
    return;
  // Producers store a vector of three as four. The simulators would take an
  // undefined fourth for a fault of ours.
  Scalars defined(scalars);
  if (defined.size() == 4 && !defined[0].getDefiningOp<nir::UndefOp>() &&
      defined[3].getDefiningOp<nir::UndefOp>())
    defined[3] = b.constant(defined[3].getType(), 0);
  Value value = b.vec(defined);
  if (nir::isBoolLike(value.getType()))
    value = b.zext(value, 8);
  if (mlir::isa<nir::PointerType>(value.getType()) && place.align < wordBytes)
    value = toAddress(value);
  uint32_t align = 0;
  if (nir::isData(value.getType())) {
    value = b.bitcast(value,
                      getMovedType(place, nir::getElementType(value.getType()),
                                   scalars.size()));
    align = getStatedAlign(place, value.getType());
  }
  nir::PtrStoreOp::create(b, place.pointer, value, place.access, align);
}

/// Visits each scalar, vector, pointer and handle, with its offset.
static void
forEachLeaf(const ValueType &type, uint64_t offset,
            llvm::function_ref<void(const ValueType &, uint64_t)> visit) {
  if (type.scalar)
    return visit(type, offset);
  for (uint32_t index = 0; type.numScalars && index < type.length; ++index)
    forEachLeaf(type.getPart(index),
                offset + (type.kind == ValueType::Struct
                              ? type.members[index].naturalOffset
                              : index * type.element->naturalSize),
                visit);
}

Scalars Unit::load(const Place &place, const ValueType &type) {
  Scalars value;
  if (in.spend(type))
    forEachLeaf(type, 0, [&](const ValueType &leaf, uint64_t offset) {
      value.append(load(advance(place, offset), leaf.scalar, leaf.numScalars));
    });
  return value;
}

void Unit::store(const Place &place, const ValueType &type,
                 ArrayRef<Value> value) {
  if (!in.spend(type))
    return;
  forEachLeaf(type, 0, [&](const ValueType &leaf, uint64_t offset) {
    store(advance(place, offset), value.take_front(leaf.numScalars));
    value = value.drop_front(leaf.numScalars);
  });
}

// Copies

static void copyBytes(Unit &unit, const Place &to, const Place &from,
                      Value size) {
  BodyBuilder &b = unit.b;
  std::optional<uint64_t> known = nir::getConstantBits(size);
  uint32_t piece =
      llvm::MinAlign(to.align | from.align | wordBytes, known.value_or(1));
  auto move = [&](const Place &target, const Place &source) {
    unit.store(target, unit.load(source, b.getIntegerType(8 * piece), 1));
  };
  if (known && *known / piece <= maxCopiedScalars) {
    for (uint64_t offset = 0; offset < *known; offset += piece)
      move(unit.advance(to, offset), unit.advance(from, offset));
    return;
  }
  Value count = b.ushr(b.zext(size, 32), llvm::Log2_32(piece));
  unit.emitLoop(b.i32(0), count, b.i32(1), {}, [&](Value index, Value) {
    auto at = [&](const Place &start) {
      return Place{unit.step(start.pointer, index, piece), piece, start.access};
    };
    Place target = at(to);
    move(target, at(from));
    return Value();
  });
}

/// A variable becomes values only if it is copied in the pieces in which it is
/// used. The padding of a union may hold another member.
void Unit::copy(const Place &to, const Place &from, const ValueType &type) {
  if (std::max(type.numScalars, type.numParts / 2) > maxCopiedScalars)
    return copyBytes(*this, to, from, b.i32(type.naturalSize));
  uint64_t done = 0;
  auto fillUpTo = [&](uint64_t end) {
    if (done == end)
      return;
    Place target = advance(to, done);
    copyBytes(*this, target, advance(from, done), b.i32(end - done));
  };
  forEachLeaf(type, 0, [&](const ValueType &leaf, uint64_t offset) {
    fillUpTo(offset);
    Scalars value = load(advance(from, offset), leaf.scalar, leaf.numScalars);
    store(advance(to, offset), value);
    done = offset + (leaf.element ? leaf.length * leaf.element->naturalSize
                                  : leaf.naturalSize);
  });
  fillUpTo(type.naturalSize);
}

/// Producers cast both sides of a copy to bytes. This finds a type of `size`
/// that `pointer` had before.
static const ValueType *findCopiedType(Unit &unit, Id pointer, uint64_t size) {
  constexpr unsigned maxCasts = 4;
  for (unsigned casts = 0; casts < maxCasts && !unit.in.failed(); ++casts) {
    const ValueType &type = unit.in.getTypeOf(pointer);
    if (type.kind != ValueType::Pointer)
      break;
    if (unit.getPointee(type).naturalSize == size)
      return &unit.getPointee(type);
    Instruction made = unit.binary.getDefinition(pointer);
    if (!made || !llvm::is_contained({Op::OpBitcast, Op::OpPtrCastToGeneric},
                                     made.opcode()))
      break;
    pointer = made[3];
  }
  return nullptr;
}

/// Applies the memory operands at `word`, and moves `word` past them.
static void readMemoryOperands(Instruction inst, unsigned &word, Place &place) {
  using Mask = spv::MemoryAccessMask;
  uint32_t mask = word < inst.size() ? inst[word++] : 0;
  if (mask & uint32_t(Mask::Volatile) &&
      !nir::has(place.access, Access::Readonly))
    place.access |= Access::Volatile | Access::Coherent;
  if (mask & uint32_t(Mask::Aligned))
    if (uint32_t align = inst[word++]; llvm::has_single_bit(align))
      place.align = align;
}

static void importCopy(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  bool isSized = inst.opcode() == Op::OpCopyMemorySized;
  Place to = unit.getPlace(inst[1]), from = unit.getPlace(inst[2]);
  unsigned word = 3 + isSized;
  readMemoryOperands(inst, word, to);
  // One set of operands serves both sides.
  if (word >= inst.size())
    word = 3 + isSized;
  readMemoryOperands(inst, word, from);
  if (!isSized)
    return unit.copy(to, from, unit.getPointee(in.getTypeOf(inst[1])));

  Value size = in.get(inst[3], Ints, 1)[0];
  if (std::optional<uint64_t> known = nir::getConstantBits(size))
    for (Id side : {inst[1], inst[2]})
      if (const ValueType *type = findCopiedType(unit, side, *known); type)
        return unit.copy(to, from, *type);
  copyBytes(unit, to, from, size);
}

// Pointers

static void importAccessChain(Unit &unit, Instruction inst, bool steps) {
  Importer &in = unit.in;
  Value pointer = unit.getPlace(inst[3]).pointer;
  const ValueType *type = &unit.getPointee(in.getTypeOf(inst[3]));
  for (Id id : inst.from(4)) {
    Value index = in.get(id, Ints, 1)[0];
    if (std::exchange(steps, false)) {
      pointer = unit.step(pointer, index, type->naturalSize);
      continue;
    }
    if (!in.check(type->isComposite(), "an index goes into a non-composite"))
      return;
    if (type->kind != ValueType::Struct) {
      type = type->element;
      pointer = unit.step(pointer, index, type->naturalSize);
      continue;
    }
    uint64_t member = in.getConstant(id);
    if (!in.check(member < type->length,
                  "an index is past the last member of a struct"))
      return;
    pointer = emitOffset(in.b, pointer, type->members[member].naturalOffset);
    type = type->members[member].type;
  }
  in.define(inst, pointer);
}

static Value getTag(Unit &unit, Value pointer) {
  return unit.b.ushr(unit.b.unpackHigh(unit.toAddress(pointer)),
                     nir::genericTagShift - 32);
}

/// Whether a generic pointer leads to `space`.
static Value leadsTo(Unit &unit, Value pointer, Space space) {
  BodyBuilder &b = unit.b;
  Value tag = getTag(unit, pointer);
  if (space == Space::Global)
    return b.uge(b.isub(tag, 1), 2);
  return b.ieq(tag, space == Space::Workgroup ? nir::workgroupTag
                                              : nir::functionTag);
}

void ir3::spirv::importCheckedCast(Unit &unit, Instruction inst, Id source) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  const ValueType &to = in.getType(inst[1]);
  Value pointer = unit.getPlace(source).pointer;
  if (!in.check(to.kind == ValueType::Pointer &&
                    nir::getSpace(pointer) == Space::Generic,
                "this must cast a generic pointer") ||
      in.failed())
    return;
  Value result = nir::PtrCastOp::create(b, to.scalar, pointer);
  Value fits = leadsTo(unit, pointer, nir::getSpace(result));
  Value null = nir::AddressToPtrOp::create(b, to.scalar, b.i64(0));
  in.define(inst, b.alu(nir::Opcode::Select, to.scalar, {fits, result, null}));
}

static void importCast(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  const ValueType &to = in.getType(inst[1]), &from = in.getTypeOf(inst[3]);
  if (to.kind != ValueType::Pointer) {
    Value address = unit.toAddress(unit.getPlace(inst[3]).pointer);
    const ValueType &type = in.expect(to, Ints);
    if (type.numScalars == 1)
      return in.define(inst, b.zext(address, type.getBitWidth()));
    if (in.check(type.getBitWidth() * type.numScalars == 64,
                 "a bitcast must be between types of one size"))
      in.define(inst,
                b.elements(b.bitcast(
                    address, nir::getVectorOf(type.scalar, type.numScalars))));
    return;
  }
  if (from.kind != ValueType::Pointer) {
    Value number = b.vec(in.get(inst[3], Ints));
    if (!in.check(from.numScalars == 1 ||
                      nir::getByteSize(number.getType()) == 8,
                  "a bitcast must be between types of one size") ||
        in.failed())
      return;
    Value pointer = nir::AddressToPtrOp::create(
        b, to.scalar,
        from.numScalars == 1 ? b.zext(number, 64)
                             : b.bitcast(number, b.getI64Type()));
    return in.define(inst, pointer);
  }

  Value pointer = unit.getPlace(inst[3]).pointer;
  if (to.scalar == from.scalar)
    return in.define(inst, pointer);
  if (!in.check(to.storage == StorageClass::Generic ||
                    from.storage == StorageClass::Generic,
                "a pointer can change its class only to or from Generic"))
    return;
  if (inst.opcode() == Op::OpGenericCastToPtrExplicit)
    return importCheckedCast(unit, inst, inst[3]);
  in.define(inst, Value(nir::PtrCastOp::create(b, to.scalar, pointer)));
}

static void importComparison(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  Value lhs = unit.toAddress(unit.getPlace(inst[3]).pointer);
  Value rhs = unit.toAddress(unit.getPlace(inst[4]).pointer);
  if (inst.opcode() != Op::OpPtrDiff)
    return in.define(inst, inst.opcode() == Op::OpPtrEqual ? b.ieq(lhs, rhs)
                                                           : b.ine(lhs, rhs));
  uint32_t stride = unit.getPointee(in.getTypeOf(inst[3])).naturalSize;
  in.define(inst, b.sext(b.idiv(b.isub(lhs, rhs), stride),
                         in.getResultType(inst, Ints).getBitWidth()));
}

static void importVariable(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  const ValueType &type = unit.getPointee(in.getType(inst[1]));
  if (!in.binary.checkLimit(type.naturalSize, limits::variableBytes,
                            "the size of a variable in bytes"))
    return;
  uint32_t align = unit.getAlignment(inst[2], type);
  Value variable = unit.createVariable(type.naturalSize, align);
  variable.setLoc(in.getNamedLocation(inst[2]));
  in.define(inst, variable);
  if (inst.size() > 4 && in.check(in.fits(in.getParts(inst[4]), type),
                                  "an initializer has the wrong type"))
    unit.store({variable, align}, type, in.getParts(inst[4]));
}

static void importLoad(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  const ValueType &type = in.getType(inst[1]);
  if (auto builtIn = in.binary.getDecorations(inst[3]).get(Decoration::BuiltIn))
    return in.define(inst, loadBuiltIn(unit, spv::BuiltIn(*builtIn), type));
  Place place = unit.getPlace(inst[3]);
  unsigned word = 4;
  readMemoryOperands(inst, word, place);
  in.define(inst, unit.load(place, type));
}

bool ir3::spirv::importKernelMemory(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  switch (inst.opcode()) {
  case Op::OpVariable:
    importVariable(unit, inst);
    return true;
  case Op::OpLoad:
    importLoad(unit, inst);
    return true;
  case Op::OpStore: {
    Place place = unit.getPlace(inst[1]);
    unsigned word = 3;
    readMemoryOperands(inst, word, place);
    unit.store(place, in.getTypeOf(inst[2]), in.getParts(inst[2]));
    return true;
  }
  case Op::OpCopyMemory:
  case Op::OpCopyMemorySized:
    importCopy(unit, inst);
    return true;
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
    importAccessChain(unit, inst, /*steps=*/false);
    return true;
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain:
    importAccessChain(unit, inst, /*steps=*/true);
    return true;
  case Op::OpBitcast:
    if (in.getType(inst[1]).kind != ValueType::Pointer &&
        in.getTypeOf(inst[3]).kind != ValueType::Pointer)
      return false;
    [[fallthrough]];
  case Op::OpConvertPtrToU:
  case Op::OpConvertUToPtr:
  case Op::OpPtrCastToGeneric:
  case Op::OpGenericCastToPtr:
  case Op::OpGenericCastToPtrExplicit:
    importCast(unit, inst);
    return true;
  case Op::OpGenericPtrMemSemantics: {
    using Mask = spv::MemorySemanticsMask;
    Value isLocal =
        leadsTo(unit, unit.getPlace(inst[3]).pointer, Space::Workgroup);
    in.define(inst, in.b.select(isLocal, unsigned(Mask::WorkgroupMemory),
                                unsigned(Mask::CrossWorkgroupMemory)));
    return true;
  }
  case Op::OpPtrEqual:
  case Op::OpPtrNotEqual:
  case Op::OpPtrDiff:
    importComparison(unit, inst);
    return true;
  case Op::OpLifetimeStart:
  case Op::OpLifetimeStop:
    return true;
  default:
    return false;
  }
}
