//===- Memory.cpp - Loads, stores, atomics and barriers -------------------===//

#include "Importer.h"

#include "llvm/Support/Alignment.h"

using namespace ir3::spirv;
using nir::Access;
using nir::AtomicKind;
using nir::Scope;
using nir::Semantics;
using nir::Space;

static bool isBuffer(Space space) {
  return space == Space::Storage || space == Space::Global;
}

/// Refuses a narrow value in a buffer if the target cannot reach it there.
static void checkStorage(Importer &in, const Pointer &leaf) {
  if (!leaf.hasExplicitLayout || leaf.space == Space::Workgroup ||
      leaf.type->naturalAlign > 2)
    return;
  bool isByte = leaf.type->naturalAlign == 1;
  if (leaf.space == Space::PushConstant)
    in.require(isByte ? Capability::StoragePushConstant8
                      : Capability::StoragePushConstant16);
  else if (leaf.space == Space::Uniform)
    in.require(isByte ? Capability::UniformAndStorageBuffer8BitAccess
                      : Capability::UniformAndStorageBuffer16BitAccess);
  else
    in.require(isByte ? Capability::StorageBuffer8BitAccess
                      : Capability::StorageBuffer16BitAccess);
}

static Access getLeafAccess(Importer &in, const Pointer &leaf) {
  Access access = leaf.access;
  if (leaf.root == Pointer::InResource)
    access |= getResourceAccess(in, leaf.variable->set, leaf.variable->binding);
  if (nir::has(access, Access::Coherent | Access::Volatile))
    access &= ~Access::Readonly;
  if (isBuffer(leaf.space))
    return access;
  return leaf.space == Space::Workgroup ? access & Access::Volatile
                                        : Access::None;
}

/// What `align`, which holds for `whole`, adds to what is known of `leaf`.
static uint32_t getLeafAlign(const Pointer &whole, const Pointer &leaf,
                             uint32_t align) {
  if (!llvm::has_single_bit(align))
    return 0;
  align = llvm::MinAlign(align, leaf.offset - whole.offset);
  return align > leaf.type->naturalAlign ? align : 0;
}

static bool checkLeaf(Importer &in, const Pointer &leaf) {
  checkStorage(in, leaf);
  return in.check(leaf.space == Space::Function || leaf.type->scalarClass ||
                      leaf.type->kind == ValueType::Pointer,
                  "an image or a sampler cannot be kept in this memory");
}

Scalars ir3::spirv::emitLoads(Importer &in, const Pointer &pointer, Value start,
                              uint32_t align) {
  BodyBuilder &b = in.b;
  Scalars result;
  pointer.forEachLeaf(in, [&](const Pointer &leaf) {
    if (!checkLeaf(in, leaf))
      return;
    const ValueType &type = *leaf.type;
    if (type.kind != ValueType::Vector) {
      for (uint64_t index = 0; index < type.numScalars; ++index)
        result.push_back(nir::PtrLoadOp::create(
            b, type.scalar,
            emitOffset(b, start, leaf.offset + index * type.naturalAlign),
            getLeafAccess(in, leaf), getLeafAlign(pointer, leaf, align)));
      return;
    }
    result.append(b.elements(nir::PtrLoadOp::create(
        b, nir::getVectorOf(type.scalar, type.length),
        emitOffset(b, start, leaf.offset), getLeafAccess(in, leaf),
        getLeafAlign(pointer, leaf, align))));
  });
  return result;
}

void ir3::spirv::emitStores(Importer &in, const Pointer &pointer, Value start,
                            ArrayRef<Value> value, uint32_t align) {
  BodyBuilder &b = in.b;
  pointer.forEachLeaf(in, [&](const Pointer &leaf) {
    if (!checkLeaf(in, leaf))
      return;
    const ValueType &type = *leaf.type;
    Scalars parts(value.take_front(type.numScalars));
    value = value.drop_front(type.numScalars);
    if (type.kind == ValueType::Vector)
      parts = {b.vec(parts)};
    for (auto [index, part] : llvm::enumerate(parts))
      nir::PtrStoreOp::create(
          b, emitOffset(b, start, leaf.offset + index * type.naturalAlign),
          part, getLeafAccess(in, leaf) & ~Access::Readonly,
          getLeafAlign(pointer, leaf, align));
  });
}

Scalars ir3::spirv::load(Importer &in, const Pointer &pointer, uint32_t align) {
  if (!in.spend(*pointer.type) || !pointer.type->numScalars)
    return {};
  if (pointer.root == Pointer::InLocal)
    return pointer.local->load(pointer);
  if (pointer.root == Pointer::InInterface)
    return loadInterface(in, pointer);
  if (pointer.root == Pointer::InResource && pointer.space == Space::Function)
    return loadHandles(in, pointer);
  return emitLoads(in, pointer, pointer.emitSteps(in, pointer.emitRoot(in)),
                   align);
}

static bool checkWritable(Importer &in, const Pointer &pointer) {
  return in.check(!nir::isReadOnly(pointer.space),
                  "a uniform buffer or a push constant cannot be written");
}

void ir3::spirv::store(Importer &in, const Pointer &pointer,
                       ArrayRef<Value> value, uint32_t align) {
  if (!in.spend(*pointer.type) ||
      !in.check(in.fits(value, *pointer.type),
                "the stored value has the wrong type") ||
      !checkWritable(in, pointer) || value.empty())
    return;
  if (pointer.root == Pointer::InLocal) {
    pointer.local->lastStore = in.b.getLoc();
    return pointer.local->store(pointer, value);
  }

  Scalars usable(value);
  for (Value &scalar : usable)
    scalar = in.b.use(scalar);
  if (pointer.root == Pointer::InInterface)
    return storeInterface(in, pointer, usable);
  emitStores(in, pointer, pointer.emitSteps(in, pointer.emitRoot(in)), usable,
             align);
}

void ir3::spirv::initialize(Importer &in, Instruction variable) {
  Pointer pointer = in.getPointer(variable[2]);
  store(in, pointer, in.getParts(variable[4]));
  if (pointer.local &&
      in.binary.getDecorations(variable[2]).has(Decoration::NonWritable))
    pointer.local->freeze();
}

/// Applies the memory operands at `word` to `pointer`, moves `word` past them,
/// and returns the alignment that they give, or 0.
static uint32_t readMemoryOperands(Instruction inst, unsigned &word,
                                   Pointer &pointer) {
  using Mask = spv::MemoryAccessMask;
  if (word >= inst.size())
    return 0;
  uint32_t mask = inst[word++];
  auto has = [&](Mask bit) { return (mask & uint32_t(bit)) != 0; };
  if (has(Mask::Volatile))
    pointer.access |= Access::Volatile | Access::Coherent;
  if (has(Mask::Nontemporal))
    pointer.access |= Access::Nontemporal;
  // Available and visible pointers are always non-private too.
  if (has(Mask::NonPrivatePointer))
    pointer.access |= Access::Coherent;
  uint32_t align = has(Mask::Aligned) ? inst[word++] : 0;
  word += has(Mask::MakePointerAvailable) + has(Mask::MakePointerVisible);
  return align;
}

static void importLoad(Importer &in, Instruction inst) {
  Pointer pointer = in.getPointer(inst[3]);
  pointer.isNonUniform |=
      in.binary.getDecorations(inst[2]).has(Decoration::NonUniform);
  unsigned word = 4;
  uint32_t align = readMemoryOperands(inst, word, pointer);
  in.define(inst, load(in, pointer, align));
}

static void importStore(Importer &in, Instruction inst) {
  Pointer pointer = in.getPointer(inst[1]);
  unsigned word = 3;
  uint32_t align = readMemoryOperands(inst, word, pointer);
  store(in, pointer, in.getParts(inst[2]), align);
}

static void importCopy(Importer &in, Instruction inst) {
  Pointer target = in.getPointer(inst[1]), source = in.getPointer(inst[2]);
  unsigned word = 3;
  uint32_t targetAlign = readMemoryOperands(inst, word, target);
  // One set of operands serves both sides.
  if (word >= inst.size())
    word = 3;
  uint32_t sourceAlign = readMemoryOperands(inst, word, source);
  store(in, target, in.keep(load(in, source, sourceAlign)), targetAlign);
}

static void importVariable(Importer &in, Instruction inst) {
  const ValueType &type = in.getType(inst[1]);
  if (!in.check(type.kind == ValueType::Pointer && type.element &&
                    type.storage == StorageClass::Function,
                "a variable in a function must have the class Function"))
    return;
  in.define(inst, in.createLocal(*type.element, inst[2]).getPointer());
  if (inst.size() > 4)
    initialize(in, inst);
}

static void importAccessChain(Importer &in, Instruction inst, bool steps) {
  Pointer pointer = in.getPointer(inst[3]);
  for (Id id : inst.from(4)) {
    const Definition &index = in.lookUp(id);
    if (!in.check(index.type->kind == ValueType::Scalar && index.type->is(Ints),
                  "an index must be an integer"))
      return;
    if (pointer.numOuterArrays)
      pointer.isNonUniform |=
          in.binary.getDecorations(id).has(Decoration::NonUniform);
    if (std::exchange(steps, false))
      pointer.advance(in, index.scalars[0],
                      in.getTypeOf(inst[3]).explicitStride);
    else
      pointer.descend(in, index.scalars[0]);
  }
  in.define(inst, pointer);
}

/// Vulkan has no such cast, but MLIR's conversion of `vector.load` and
/// `vector.store` makes one from a scalar to a vector, and Mesa takes it.
static void importPointerCast(Importer &in, Instruction inst) {
  Pointer pointer = in.getPointer(inst[3]);
  const ValueType &to = in.getType(inst[1]);
  if (!in.check(
          pointer.space != Space::Function && to.element &&
              to.storage == in.getTypeOf(inst[3]).storage &&
              pointer.type->kind == ValueType::Scalar &&
              pointer.type->is(Numbers) && to.element->is(Numbers) &&
              to.element->naturalAlign == pointer.type->naturalAlign,
          "a logical pointer can be cast only from a number in a buffer or in "
          "workgroup memory to numbers of that width"))
    return;
  pointer.type = to.element;
  pointer.componentStride = 0;
  in.define(inst, pointer);
}

static bool isLogicalPointer(const ValueType &type) {
  return type.kind == ValueType::Pointer &&
         type.storage != StorageClass::PhysicalStorageBuffer;
}

static void importArrayLength(Importer &in, Instruction inst) {
  BodyBuilder &b = in.b;
  Pointer pointer = in.getPointer(inst[3]);
  pointer.descend(in, int64_t(inst[4]));
  if (!in.check(pointer.space == Space::Storage &&
                    pointer.type->kind == ValueType::Array &&
                    pointer.type->explicitStride,
                "only an array in a storage buffer has a run-time length"))
    return;
  Value size = nir::BufferSizeOp::create(b, in.i32, pointer.emitRoot(in));
  if (pointer.offset)
    size = b.usubSat(size, pointer.offset);
  in.define(inst, b.zext(b.udiv(size, pointer.type->explicitStride),
                         in.getResultType(inst, Ints).getBitWidth()));
}

static void importPointerComparison(Importer &in, Instruction inst) {
  BodyBuilder &b = in.b;
  auto getAddress = [&](Id id) -> Value {
    return nir::PtrToAddressOp::create(b, b.getI64Type(),
                                       in.getPointer(id).emit(in));
  };
  Value lhs = getAddress(inst[3]), rhs = getAddress(inst[4]);
  if (inst.opcode() == Op::OpPtrEqual)
    return in.define(inst, b.ieq(lhs, rhs));
  if (inst.opcode() == Op::OpPtrNotEqual)
    return in.define(inst, b.ine(lhs, rhs));

  Pointer pointer = in.getPointer(inst[3]);
  uint32_t stride = in.getTypeOf(inst[3]).explicitStride;
  if (!stride || !pointer.hasExplicitLayout)
    stride = pointer.type->naturalSize;
  Value bytes =
      b.sext(b.isub(lhs, rhs), pointer.space == Space::Global ? 64 : 32);
  in.define(inst, b.sext(b.idiv(bytes, stride),
                         in.getResultType(inst, Ints).getBitWidth()));
}

static Scope getScope(Importer &in, Id id) {
  switch (spv::Scope(uint32_t(in.getConstant(id)))) {
  case spv::Scope::Invocation:
    return Scope::None;
  case spv::Scope::Subgroup:
    return Scope::Subgroup;
  case spv::Scope::Workgroup:
    return Scope::Workgroup;
  case spv::Scope::QueueFamily:
    return Scope::QueueFamily;
  default:
    return Scope::Device;
  }
}

constexpr auto ordering = Semantics::Acquire | Semantics::Release;
constexpr auto anyMemory = Semantics::Buffer | Semantics::Shared |
                           Semantics::Image | Semantics::Output;

static Semantics getSemantics(Importer &in, Id id) {
  using Mask = spv::MemorySemanticsMask;
  constexpr std::pair<Mask, Semantics> meanings[] = {
      {Mask::Acquire, Semantics::Acquire},
      {Mask::Release, Semantics::Release},
      {Mask::AcquireRelease, ordering},
      {Mask::SequentiallyConsistent, ordering},
      {Mask::UniformMemory, Semantics::Buffer},
      {Mask::WorkgroupMemory, Semantics::Shared},
      {Mask::ImageMemory, Semantics::Image},
      {Mask::OutputMemory, Semantics::Output},
      {Mask::MakeAvailable, Semantics::MakeAvailable},
      {Mask::MakeVisible, Semantics::MakeVisible}};
  uint64_t mask = in.getConstant(id);
  Semantics semantics = Semantics::None;
  for (auto [bit, meaning] : meanings)
    if (mask & uint64_t(bit))
      semantics |= meaning;
  return semantics;
}

static void emitBarrier(Importer &in, Scope execution, Scope memory,
                        Semantics semantics) {
  if (memory == Scope::None || !nir::has(semantics, ordering) ||
      !nir::has(semantics, anyMemory)) {
    memory = Scope::None;
    semantics = Semantics::None;
  }
  if (execution != Scope::None || memory != Scope::None)
    nir::BarrierOp::create(in.b, execution, memory, semantics);
}

static void importControlBarrier(Importer &in, Instruction inst) {
  Scope execution = getScope(in, inst[1]), memory = getScope(in, inst[2]);
  Semantics semantics = getSemantics(in, inst[3]);
  // A tessellation barrier covers the outputs without saying so, and so did
  // early glslang's barrier() the workgroup's memory.
  bool isTessellation = in.info.stage == nir::Stage::TessControl;
  if (isTessellation ||
      (execution == Scope::Workgroup && semantics == Semantics::None &&
       !in.declares(Capability::VulkanMemoryModel))) {
    semantics |=
        ordering | (isTessellation ? Semantics::Output : Semantics::Shared);
    memory = std::max(memory, Scope::Workgroup);
  }
  emitBarrier(in, execution, memory, semantics);
}

static std::optional<AtomicKind> getAtomicKind(Op opcode) {
  switch (opcode) {
  case Op::OpAtomicLoad:
  case Op::OpAtomicIIncrement:
  case Op::OpAtomicIDecrement:
  case Op::OpAtomicIAdd:
  case Op::OpAtomicISub:
    return AtomicKind::Add;
  case Op::OpAtomicStore:
  case Op::OpAtomicExchange:
    return AtomicKind::Exchange;
  case Op::OpAtomicCompareExchange:
    return AtomicKind::CompareExchange;
  case Op::OpAtomicSMin:
    return AtomicKind::Smin;
  case Op::OpAtomicUMin:
    return AtomicKind::Umin;
  case Op::OpAtomicSMax:
    return AtomicKind::Smax;
  case Op::OpAtomicUMax:
    return AtomicKind::Umax;
  case Op::OpAtomicAnd:
    return AtomicKind::And;
  case Op::OpAtomicOr:
    return AtomicKind::Or;
  case Op::OpAtomicXor:
    return AtomicKind::Xor;
  default:
    return std::nullopt;
  }
}

static Value getAtomicOperand(Importer &in, Instruction inst, mlir::Type type) {
  switch (inst.opcode()) {
  case Op::OpAtomicLoad:
    return in.b.constant(type, 0);
  case Op::OpAtomicIIncrement:
    return in.b.constant(type, 1);
  case Op::OpAtomicIDecrement:
    return in.b.constant(type, ~uint64_t(0));
  case Op::OpAtomicISub:
    return in.b.ineg(in.getScalar(inst[6], type));
  case Op::OpAtomicStore:
    return in.getScalar(inst[4], type);
  case Op::OpAtomicCompareExchange:
    return in.getScalar(inst[7], type);
  default:
    return in.getScalar(inst[6], type);
  }
}

/// Loads and stores of memory are plain ones that skip the caches. Those of
/// texels are an add of 0 and an exchange.
static Value emitAtomic(Importer &in, Instruction inst, Pointer pointer,
                        AtomicKind kind) {
  BodyBuilder &b = in.b;
  mlir::Type type = pointer.type->scalar;
  Value value = getAtomicOperand(in, inst, type);
  bool isTexel = pointer.root == Pointer::Texel;
  if (!isTexel && (inst.opcode() == Op::OpAtomicLoad ||
                   inst.opcode() == Op::OpAtomicStore)) {
    pointer.access |= Access::Coherent | Access::Volatile;
    if (inst.opcode() == Op::OpAtomicStore)
      store(in, pointer, in.keep(value));
    else if (Scalars loaded = load(in, pointer); !loaded.empty())
      return loaded[0];
    return value;
  }

  Value comparator = kind == AtomicKind::CompareExchange
                         ? in.getScalar(inst[8], type)
                         : Value();
  value = b.asInt(value);
  if (isTexel)
    return b.bitcast(
        emitTexelAtomic(in, pointer.texel, kind, value, comparator), type);
  in.check(isBuffer(pointer.space) || pointer.space == Space::Workgroup,
           "an atomic needs a storage buffer, an image or workgroup memory");
  return b.bitcast(
      nir::PtrAtomicOp::create(b, value.getType(), kind, pointer.emit(in),
                               value, comparator,
                               getLeafAccess(in, pointer) & ~Access::Readonly),
      type);
}

static void importAtomic(Importer &in, Instruction inst, AtomicKind kind) {
  bool isStore = inst.opcode() == Op::OpAtomicStore;
  unsigned first = isStore ? 1 : 3;
  Pointer pointer = in.getPointer(inst[first]);
  bool movesBits =
      kind == AtomicKind::Exchange || inst.opcode() == Op::OpAtomicLoad;
  if (!in.check(pointer.type->kind == ValueType::Scalar &&
                    pointer.type->is(movesBits ? Numbers : Ints) &&
                    pointer.type->naturalSize >= 4,
                "an atomic must be on an integer of 32 or 64 bits"))
    return;
  if (pointer.type->naturalSize == 8)
    in.require(Capability::Int64Atomics);

  // The ordering always covers the memory that the atomic itself is in.
  Scope scope = getScope(in, inst[first + 1]);
  Semantics semantics =
      getSemantics(in, inst[first + 2]) |
      (pointer.root == Pointer::Texel      ? Semantics::Image
       : pointer.space == Space::Workgroup ? Semantics::Shared
                                           : Semantics::Buffer);
  emitBarrier(in, Scope::None, scope,
              semantics & ~(Semantics::Acquire | Semantics::MakeVisible));
  Value old = emitAtomic(in, inst, pointer, kind);
  emitBarrier(in, Scope::None, scope,
              semantics & ~(Semantics::Release | Semantics::MakeAvailable));
  if (!isStore)
    in.define(inst, old);
}

static void importTexelPointer(Importer &in, Instruction inst) {
  const ValueType &type = in.getType(inst[1]);
  if (in.check(type.kind == ValueType::Pointer && type.element,
               "the result must be a pointer"))
    in.define(inst,
              {.root = Pointer::Texel, .type = type.element, .texel = inst});
}

bool ir3::spirv::importMemory(Importer &in, Instruction inst) {
  switch (inst.opcode()) {
  case Op::OpVariable:
    importVariable(in, inst);
    return true;
  case Op::OpLoad:
    importLoad(in, inst);
    return true;
  case Op::OpStore:
    importStore(in, inst);
    return true;
  case Op::OpCopyMemory:
    importCopy(in, inst);
    return true;
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
    importAccessChain(in, inst, /*steps=*/false);
    return true;
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain:
    importAccessChain(in, inst, /*steps=*/true);
    return true;
  case Op::OpImageTexelPointer:
    importTexelPointer(in, inst);
    return true;
  case Op::OpBitcast:
    if (!isLogicalPointer(in.getType(inst[1])) ||
        !isLogicalPointer(in.getTypeOf(inst[3])))
      return false;
    importPointerCast(in, inst);
    return true;
  case Op::OpArrayLength:
    importArrayLength(in, inst);
    return true;
  case Op::OpPtrEqual:
  case Op::OpPtrNotEqual:
  case Op::OpPtrDiff:
    importPointerComparison(in, inst);
    return true;
  case Op::OpControlBarrier:
    importControlBarrier(in, inst);
    return true;
  case Op::OpMemoryBarrier:
    emitBarrier(in, Scope::None, getScope(in, inst[1]),
                getSemantics(in, inst[2]));
    return true;
  default:
    std::optional<AtomicKind> kind = getAtomicKind(inst.opcode());
    if (kind)
      importAtomic(in, inst, *kind);
    return kind.has_value();
  }
}
