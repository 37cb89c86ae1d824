//===- Atomics.cpp - A kernel's atomics and barriers ----------------------===//
//
// Unoptimized code may compute a scope or an order. We then take the strongest.
//
//===----------------------------------------------------------------------===//

#include "Unit.h"

using namespace ir3::spirv;
using nir::Access;
using nir::AtomicKind;
using nir::Scope;
using nir::Semantics;

constexpr auto ordering = Semantics::Acquire | Semantics::Release;

static std::optional<uint64_t> findNumber(Importer &in, Id id) {
  return nir::getConstantBits(in.get(id, Ints, 1)[0]);
}

static Scope getScope(Importer &in, Id id) {
  switch (spv::Scope(uint32_t(findNumber(in, id).value_or(0)))) {
  case spv::Scope::Invocation:
    return Scope::None;
  case spv::Scope::Subgroup:
    return Scope::Subgroup;
  case spv::Scope::Workgroup:
    return Scope::Workgroup;
  default:
    return Scope::Device;
  }
}

static Semantics getSemantics(Importer &in, Id id) {
  using Mask = spv::MemorySemanticsMask;
  constexpr std::pair<Mask, Semantics> meanings[] = {
      {Mask::Acquire, Semantics::Acquire},
      {Mask::Release, Semantics::Release},
      {Mask::AcquireRelease, ordering},
      {Mask::SequentiallyConsistent, ordering},
      {Mask::CrossWorkgroupMemory, Semantics::Buffer},
      {Mask::WorkgroupMemory, Semantics::Shared},
      {Mask::ImageMemory, Semantics::Image}};
  uint64_t mask = findNumber(in, id).value_or(~uint64_t(0));
  Semantics semantics = Semantics::None;
  for (auto [bit, meaning] : meanings)
    if (mask & uint64_t(bit))
      semantics |= meaning;
  return semantics;
}

static void emitBarrier(BodyBuilder &b, Scope execution, Scope memory,
                        Semantics semantics) {
  if (memory == Scope::None || !nir::has(semantics, ordering) ||
      !nir::has(semantics, ~ordering)) {
    memory = Scope::None;
    semantics = Semantics::None;
  }
  if (execution != Scope::None || memory != Scope::None)
    nir::BarrierOp::create(b, execution, memory, semantics);
}

/// Producers leave the order out of OpenCL 1.2's fences, which have both.
static Semantics getFenceSemantics(Importer &in, Id id) {
  Semantics semantics = getSemantics(in, id);
  return nir::has(semantics, ordering) ? semantics : semantics | ordering;
}

Value ir3::spirv::emitAtomic(Unit &unit, const Place &place, AtomicKind kind,
                             Value value, Value comparator) {
  BodyBuilder &b = unit.b;
  mlir::Type type = value.getType();
  const TargetFeatures &target = unit.in.options.target;
  if (nir::getBitWidth(type) == 64 && !target.int64Atomics)
    unit.binary.refuse("capability Int64Atomics on " + target.name);
  else if (nir::getBitWidth(type) < 32)
    unit.binary.refuse("atomic of " + Twine(nir::getBitWidth(type)) + " bits");
  if (kind < AtomicKind::Fadd) {
    value = b.asInt(value);
    comparator = comparator ? b.asInt(comparator) : comparator;
  }
  return b.bitcast(nir::PtrAtomicOp::create(b, value.getType(), kind,
                                            place.pointer, value, comparator),
                   type);
}

static std::optional<AtomicKind> getKind(Op opcode) {
  constexpr std::pair<Op, AtomicKind> kinds[] = {
      {Op::OpAtomicLoad, AtomicKind::Exchange},
      {Op::OpAtomicStore, AtomicKind::Exchange},
      {Op::OpAtomicFlagClear, AtomicKind::Exchange},
      {Op::OpAtomicFlagTestAndSet, AtomicKind::Exchange},
      {Op::OpAtomicExchange, AtomicKind::Exchange},
      {Op::OpAtomicCompareExchange, AtomicKind::CompareExchange},
      {Op::OpAtomicCompareExchangeWeak, AtomicKind::CompareExchange},
      {Op::OpAtomicIIncrement, AtomicKind::Add},
      {Op::OpAtomicIDecrement, AtomicKind::Add},
      {Op::OpAtomicIAdd, AtomicKind::Add},
      {Op::OpAtomicISub, AtomicKind::Add},
      {Op::OpAtomicSMin, AtomicKind::Smin},
      {Op::OpAtomicUMin, AtomicKind::Umin},
      {Op::OpAtomicSMax, AtomicKind::Smax},
      {Op::OpAtomicUMax, AtomicKind::Umax},
      {Op::OpAtomicAnd, AtomicKind::And},
      {Op::OpAtomicOr, AtomicKind::Or},
      {Op::OpAtomicXor, AtomicKind::Xor},
      {Op::OpAtomicFAddEXT, AtomicKind::Fadd},
      {Op::OpAtomicFMinEXT, AtomicKind::Fmin},
      {Op::OpAtomicFMaxEXT, AtomicKind::Fmax}};
  for (auto [known, kind] : kinds)
    if (known == opcode)
      return kind;
  return std::nullopt;
}

/// Null if the instruction has no result. Loads and stores are plain ones that
/// skip the caches.
static Value emitAccess(Unit &unit, Instruction inst, Place place,
                        AtomicKind kind) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  Op opcode = inst.opcode();
  place.access = Access::Coherent | Access::Volatile;
  if (opcode == Op::OpAtomicFlagTestAndSet)
    return b.ine(emitAtomic(unit, place, kind, b.i32(1)), 0);
  if (opcode == Op::OpAtomicFlagClear || opcode == Op::OpAtomicStore) {
    Value value =
        opcode == Op::OpAtomicStore ? in.get(inst[4], Numbers, 1)[0] : b.i32(0);
    place.align = nir::getByteSize(value.getType());
    unit.store(place, value);
    return {};
  }

  ScalarClass wanted = kind >= AtomicKind::Fadd       ? Floats
                       : kind >= AtomicKind::Exchange ? Numbers
                                                      : Ints;
  mlir::Type type = in.getResultType(inst, wanted).scalar;
  switch (opcode) {
  case Op::OpAtomicLoad:
    place.align = nir::getByteSize(type);
    return unit.load(place, type, 1)[0];
  case Op::OpAtomicIIncrement:
    return emitAtomic(unit, place, kind, b.constant(type, 1));
  case Op::OpAtomicIDecrement:
    return emitAtomic(unit, place, kind, b.constant(type, ~uint64_t(0)));
  case Op::OpAtomicISub:
    return emitAtomic(unit, place, kind, b.ineg(in.getScalar(inst[6], type)));
  case Op::OpAtomicCompareExchange:
  case Op::OpAtomicCompareExchangeWeak: {
    Value value = in.getScalar(inst[7], type);
    return emitAtomic(unit, place, kind, value, in.getScalar(inst[8], type));
  }
  default:
    return emitAtomic(unit, place, kind, in.getScalar(inst[6], type));
  }
}

static void importAtomic(Unit &unit, Instruction inst, AtomicKind kind) {
  Importer &in = unit.in;
  bool hasResult = inst.opcode() != Op::OpAtomicStore &&
                   inst.opcode() != Op::OpAtomicFlagClear;
  unsigned first = hasResult ? 3 : 1;
  Place place = unit.getPlace(inst[first]);
  Scope scope = getScope(in, inst[first + 1]);

  // The order always covers the memory that the atomic itself is in.
  Semantics semantics = getSemantics(in, inst[first + 2]);
  if (nir::getSpace(place.pointer) != nir::Space::Global)
    semantics |= Semantics::Shared;
  if (nir::getSpace(place.pointer) != nir::Space::Workgroup)
    semantics |= Semantics::Buffer;
  emitBarrier(unit.b, Scope::None, scope, semantics & ~Semantics::Acquire);
  Value old = emitAccess(unit, inst, place, kind);
  emitBarrier(unit.b, Scope::None, scope, semantics & ~Semantics::Release);
  if (hasResult)
    in.define(inst, old);
}

bool ir3::spirv::importKernelAtomic(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  if (inst.opcode() == Op::OpControlBarrier) {
    Scope execution = std::min(getScope(in, inst[1]), Scope::Workgroup);
    Scope memory = getScope(in, inst[2]);
    emitBarrier(unit.b, execution, memory, getFenceSemantics(in, inst[3]));
    return true;
  }
  if (inst.opcode() == Op::OpMemoryBarrier) {
    Scope memory = getScope(in, inst[1]);
    emitBarrier(unit.b, Scope::None, memory, getFenceSemantics(in, inst[2]));
    return true;
  }
  std::optional<AtomicKind> kind = getKind(inst.opcode());
  if (kind)
    importAtomic(unit, inst, *kind);
  return kind.has_value();
}
