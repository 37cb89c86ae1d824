//===- Memory.cpp - Buffers, workgroup and private memory, barriers -------===//
//
//   space      load           store    atomic      the offset counts
//   storage    ldib.b, isam   stib.b   atomic.b    elements
//   global     ldg, ldg.a     stg(.a)  atomic.g    bytes (dwords on a6xx)
//   workgroup  ldl            stl      atomic      bytes
//   private    ldp            stp                  bytes
//
// Before a6xx, storage buffers are left to SlotAccesses.cpp.
//
//===----------------------------------------------------------------------===//

#include "Access.h"
#include "Conversion/NIRToIR3/DescriptorLayout.h"
#include "Support/Remarks.h"

using namespace ir3;
using nir::Space;

/// The immediates of ldl, stl, ldp and stp, of ldib.b and stib.b, and of
/// isam.v.
static constexpr uint32_t localLimit = 4096, bufferLimit = 128, isamLimit = 256;

/// Whether one instruction can move the data of `access`.
static bool isNative(nir::AccessOpInterface access, Space space) {
  mlir::Type type = access.getDataType();
  return access.getSpace() == space && !access.getBound() &&
         nir::getBitWidth(type) <= 32 && nir::getNumElements(type) <= 4;
}

static void setData(InstDesc &desc, nir::AccessOpInterface access) {
  desc.fields.type = getBitsType(access.getDataType());
  desc.fields.count = nir::getNumElements(access.getDataType());
  if (llvm::isa<nir::LoadOp>(access))
    setLoadFlags(desc, access.getAccess());
}

static InstDesc describeData(nir::AccessOpInterface access) {
  InstDesc desc;
  setData(desc, access);
  return desc;
}

static ArrayRef<Value> getStoredData(Operation *op, Selector &s) {
  auto store = llvm::dyn_cast<nir::StoreOp>(op);
  return store ? s.getAll(store.getValue()) : ArrayRef<Value>();
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

static SelectionPatterns::Pattern local(Space space, Opcode opcode) {
  return [=](Operation *op, Selector &s) {
    auto access = llvm::cast<nir::AccessOpInterface>(op);
    if (!isNative(access, space))
      return s.refuse("it is in another space, or not native");
    SplitOffset offset = splitOffset(s, access, 0, localLimit);
    InstDesc desc = describeData(access);
    InstOp inst = s.emit(opcode, s.getElementRegister(access.getDataType()),
                         op->getNumResults() * desc.fields.count,
                         {{Role::Address, offset.index},
                          {Role::Offset, offset.getOffset(s)},
                          {Role::Data, getStoredData(op, s)}},
                         desc);
    return s.define(op, inst.getDsts());
  };
}

static LogicalResult selectGlobal(Operation *op, Selector &s) {
  auto access = llvm::cast<nir::AccessOpInterface>(op);
  if (!isNative(access, Space::Global))
    return s.refuse("it is in another space, or not native");
  if (!s.gpu.is64Bit)
    return s.unsupported("addresses of 64 bits");
  // The one test vector for a5xx takes bytes from a full register.
  if (!hasOpcode(s.gpu, Opcode::LdgA) &&
      nir::getBitWidth(access.getDataType()) == 8)
    return s.unsupported("single bytes at a device address");
  s.info.writesMemory |= llvm::isa<nir::StoreOp>(op);
  InstOp inst = emitGlobalAccess(s, access, s.getAll(access.getAddress()),
                                 describeData(access), getStoredData(op, s));
  return s.define(op, inst.getDsts());
}

/// A storage buffer has a descriptor for each size of element that its first
/// cannot serve: for words on a650, and for bytes.
static Descriptor getBuffer(Selector &s, nir::AccessOpInterface access) {
  Descriptor buffer = getDescriptor(s, access.getHandle());
  unsigned width = nir::getBitWidth(access.getDataType());
  if (width == 8 || width == 32)
    buffer.slot =
        s.add(buffer.slot, hasWordDescriptor(s.target) + (width == 8));
  return buffer;
}

static LogicalResult selectStorage(Operation *op, Selector &s) {
  auto access = llvm::cast<nir::AccessOpInterface>(op);
  unsigned width = nir::getBitWidth(access.getDataType());
  if (!isNative(access, Space::Storage) ||
      (width == 8 && nir::isVector(access.getDataType())))
    return s.refuse("it is in another space, or not native");
  if (!s.gpu.hasBindless)
    return s.refuse(lacksSets);
  if (width == 8 ? !s.gpu.storage8Bit
                 : width == 16 && !has16BitStorage(s.target))
    return s.unsupported(llvm::Twine(width) + "-bit storage buffer access");

  Descriptor buffer = getBuffer(s, access);
  InstDesc desc = buffer.describe();
  setData(desc, access);
  unsigned numResults = op->getNumResults() * desc.fields.count;
  Values data(getStoredData(op, s));
  if (width == 8) {
    // Bytes are texels. A store takes four channels, and saturates the one that
    // it writes.
    desc.fields.type = Type::U16;
    desc.fields.typed = true;
    if (!data.empty()) {
      data[0] = s.alu(Opcode::AndB, {data[0], s.imm(0xff, true)});
      data.resize(desc.fields.count = 4, s.undef(halfReg));
    }
  }
  SplitOffset offset = splitOffset(s, access, llvm::Log2_32(width / 8),
                                   s.gpu.hasSsboImmOffsets ? bufferLimit : 1);
  // These offsets lie where stsc has its opcode. Mesa cannot tell the two words
  // apart, and nothing shows that the hardware can.
  if (!data.empty() && offset.immediate % 32 == 29)
    offset = {s.add(offset.index, 1), offset.immediate - 1};
  s.info.writesMemory |= !data.empty();
  InstOp inst = s.emit(data.empty() ? Opcode::LdibB : Opcode::StibB,
                       s.getElementRegister(access.getDataType()), numResults,
                       {{Role::Address, offset.index},
                        {Role::Offset, offset.getOffset(s)},
                        {Role::Descriptor, buffer.slot},
                        {Role::Data, data}},
                       desc);
  return s.define(op, inst.getDsts());
}

/// The reason is the one that `nir-infer-readonly` has noted.
static void remarkOnUncached(nir::LoadOp op) {
  auto buffer = op.getHandle().getDefiningOp<nir::ResourceOp>();
  if (llvm::StringRef reason = getDecision(op); buffer && !reason.empty())
    emitRemark(op.getLoc())
        << "the buffer at set " << buffer.getSet() << ", binding "
        << buffer.getBinding() << " is read uncached, because " << reason;
}

/// The texture cache does not see stores, but is so much quicker that it pays
/// even where each element takes an instruction.
static LogicalResult selectReadOnlyStorage(nir::LoadOp op, Selector &s) {
  InstDesc desc;
  setLoadFlags(desc, op.getAccess());
  unsigned width = nir::getBitWidth(op.getType());
  unsigned count = nir::getNumElements(op.getType());
  if (!isNative(op, Space::Storage) || !s.gpu.hasIsamSsbo ||
      width < (has16BitStorage(s.target) ? 16 : 32))
    return s.refuse("isam cannot read it");
  if (!desc.reorderable) {
    if (wantsRemarks(op))
      remarkOnUncached(op);
    return s.refuse("the buffer may be written");
  }

  Descriptor buffer = getBuffer(s, op);
  SplitOffset offset = splitOffset(s, op, llvm::Log2_32(width / 8),
                                   s.gpu.hasIsamV ? isamLimit : 1);
  desc.fields.type = getBitsType(op.getType());
  desc.fields.vector = s.gpu.hasIsamV;
  desc.fields.writeMask =
      llvm::maskTrailingOnes<uint8_t>(s.gpu.hasIsamV ? count : 1);
  Values elements;
  while (elements.size() < count) {
    TextureSources sources = {{offset.index}, {}, offset.getOffset(s)};
    if (!elements.empty())
      sources.address[0] =
          s.alu(Opcode::AddU, {offset.index, s.imm(elements.size())});
    if (!s.gpu.hasIsamV)
      sources.address.push_back(s.imm(0));
    llvm::append_range(elements,
                       emitTexture(s, Opcode::Isam, desc, sources, buffer));
  }
  return s.define(op, elements);
}

static LogicalResult selectBufferSize(nir::BufferSizeOp op, Selector &s) {
  auto resource = op.getBuffer().getDefiningOp<nir::ResourceOp>();
  if (!resource || resource.getKind() != nir::ResourceKind::StorageBuffer)
    return s.refuse("it is no storage buffer");
  if (!s.gpu.hasBindless)
    return s.refuse(lacksSets);
  Value elements = emitSizeQuery(s, getDescriptor(s, resource), 1)[0];
  return s.define(op, s.shift(elements, has16BitStorage(s.target) ? 1 : 2));
}

//===----------------------------------------------------------------------===//
// Atomics
//===----------------------------------------------------------------------===//

#define ATOMIC(Name)                                                           \
  Opcode::Atomic##Name, Opcode::AtomicG##Name, Opcode::AtomicB##Name,          \
      Opcode::AtomicS##Name
static constexpr Atomic atomics[] = {
    {nir::AtomicKind::Add, ATOMIC(Add)},
    {nir::AtomicKind::Smin, ATOMIC(Min), Type::S32},
    {nir::AtomicKind::Umin, ATOMIC(Min)},
    {nir::AtomicKind::Smax, ATOMIC(Max), Type::S32},
    {nir::AtomicKind::Umax, ATOMIC(Max)},
    {nir::AtomicKind::And, ATOMIC(And)},
    {nir::AtomicKind::Or, ATOMIC(Or)},
    {nir::AtomicKind::Xor, ATOMIC(Xor)},
    {nir::AtomicKind::Exchange, ATOMIC(Xchg)},
    {nir::AtomicKind::CompareExchange, ATOMIC(Cmpxchg)},
};
#undef ATOMIC

std::optional<Atomic> ir3::findAtomic(Selector &s, nir::AtomicKind kind,
                                      mlir::Type type, bool allowsWide) {
  const Atomic *found =
      llvm::find_if(atomics, [&](const Atomic &a) { return a.kind == kind; });
  if (found == std::end(atomics))
    return std::nullopt;
  Atomic atomic = *found;
  unsigned width = nir::getBitWidth(type);
  if (width == 32)
    return atomic;
  if (width != 64 || !allowsWide || !s.gpu.has64BitSsboAtomics) {
    (void)s.unsupported(llvm::Twine(width) + "-bit atomics on this memory");
    return std::nullopt;
  }
  atomic.type = Type::U64;
  if (kind == nir::AtomicKind::Exchange ||
      kind == nir::AtomicKind::CompareExchange)
    return atomic;
  return std::nullopt;
}

Values ir3::getAtomicData(Selector &s, Value value, Value comparator) {
  Values data(s.getAll(value));
  if (comparator)
    llvm::append_range(data, s.getAll(comparator));
  return data;
}

LogicalResult ir3::emitBindlessAtomic(Selector &s, Operation *op,
                                      nir::AtomicKind kind, Value value,
                                      Value comparator, ArrayRef<Value> address,
                                      const Descriptor &descriptor,
                                      bool typed) {
  std::optional<Atomic> atomic = findAtomic(s, kind, value.getType(), !typed);
  if (!atomic)
    return s.refuse("the GPU has no such atomic");
  // The result overwrites the start of the run.
  size_t words = s.getAll(value).size();
  Values data(words, s.undef());
  llvm::append_range(data, getAtomicData(s, value, comparator));
  InstDesc desc = descriptor.describe();
  desc.fields.type = atomic->type;
  desc.fields.typed = typed;
  desc.fields.dimensions = address.size();
  s.info.writesMemory = true;
  InstOp inst = s.emit(atomic->bindless, fullReg, data.size(),
                       {{Role::Address, address},
                        {Role::Descriptor, descriptor.slot},
                        {Role::Data, data}},
                       desc);
  return s.define(op, ValueRange(inst.getDsts()).take_front(words));
}

static LogicalResult selectAtomic(nir::AtomicOp op, Selector &s) {
  if (op.getBound())
    return s.refuse("it has a bound that is yet to be lowered");
  if (op.getSpace() == Space::Storage) {
    if (!s.gpu.hasBindless)
      return s.refuse(lacksSets);
    // A 64-bit atomic counts the descriptor's own elements.
    bool countsHalves =
        nir::getBitWidth(op.getType()) == 64 && has16BitStorage(s.target);
    Value index = splitOffset(s, op, countsHalves ? 1 : 2, 1).index;
    return emitBindlessAtomic(s, op, op.getKind(), op.getValue(),
                              op.getComparator(), index, getBuffer(s, op),
                              false);
  }

  bool isGlobal = op.getSpace() == Space::Global;
  if (isGlobal && !hasOpcode(s.gpu, Opcode::AtomicGAdd))
    return s.unsupported("atomics at a device address");
  std::optional<Atomic> atomic =
      findAtomic(s, op.getKind(), op.getType(), isGlobal);
  if (!atomic || (!isGlobal && op.getSpace() != Space::Workgroup))
    return s.refuse("the GPU has no such atomic");
  Values address = isGlobal ? getGlobalAddress(s, op)
                            : Values{splitOffset(s, op, 0, 1).index};
  s.info.writesMemory |= isGlobal;
  InstOp inst = s.emit(
      isGlobal ? atomic->global : atomic->local, fullReg,
      s.getAll(op.getValue()).size(),
      {{Role::Address, address},
       {Role::Data, getAtomicData(s, op.getValue(), op.getComparator())}},
      {.fields = {.type = atomic->type}});
  return s.define(op, inst.getDsts());
}

//===----------------------------------------------------------------------===//
// Barriers
//===----------------------------------------------------------------------===//

static void emitFence(nir::BarrierOp op, Selector &s) {
  using nir::Semantics;
  Semantics semantics = op.getSemantics();
  bool device = nir::has(semantics, Semantics::Buffer | Semantics::Image);
  // Tessellation control outputs need none: a patch stays within one wave.
  if (!nir::has(semantics, Semantics::Acquire | Semantics::Release) ||
      !(device || nir::has(semantics, Semantics::Shared)))
    return;
  // The texture cache may hold what another workgroup has since overwritten.
  bool invalidates = s.gpu.generation >= 7 && device &&
                     op.getMemoryScope() > nir::Scope::Workgroup &&
                     nir::has(semantics, Semantics::Acquire);
  s.inst(Opcode::Fence, {}, 0, {},
         {.global = device,
          .local = (device && !invalidates) || s.gpu.localBarrierQuirk,
          .read = !invalidates,
          .write = true});
  if (invalidates)
    s.inst(Opcode::Ccinv, {}, 0, {});
}

/// Whether the workgroup is one subgroup at any size of wave. Its lanes then
/// run in step, and a barrier is one of the subgroup, which needs only a fence.
static bool fitsOneWave(Selector &s) {
  auto [x, y, z] = s.shader.workgroupSize;
  return s.gpu.hasSubgroups && s.target.options.optLevel > 0 && x &&
         uint64_t(x) * y * z <= s.gpu.threadSizeBase;
}

static LogicalResult selectBarrier(nir::BarrierOp op, Selector &s) {
  emitFence(op, s);
  if (op.getExecutionScope() < nir::Scope::Workgroup ||
      s.info.stage != Stage::Compute || fitsOneWave(s))
    return success();
  s.inst(Opcode::Bar, {}, 0, {},
         {.global = true, .local = s.gpu.localBarrierQuirk});
  s.info.hasBarrier = true;
  return success();
}

void ir3::populateMemoryPatterns(SelectionPatterns &patterns) {
  patterns.addFor<nir::LoadOp>("select-private",
                               local(Space::Private, Opcode::Ldp));
  patterns.addFor<nir::StoreOp>("select-private",
                                local(Space::Private, Opcode::Stp));
  patterns.addFor<nir::LoadOp>("select-workgroup",
                               local(Space::Workgroup, Opcode::Ldl));
  patterns.addFor<nir::StoreOp>("select-workgroup",
                                local(Space::Workgroup, Opcode::Stl));
  patterns.addFor<nir::LoadOp, nir::StoreOp>("select-global", selectGlobal);
  patterns.addFor<nir::LoadOp, nir::StoreOp>("select-storage", selectStorage);
  patterns.add("select-read-only-storage", selectReadOnlyStorage);
  patterns.add("select-buffer-size", selectBufferSize);
  patterns.add("select-atomic", selectAtomic);
  patterns.add("select-barrier", selectBarrier);
}
