//===- Groups.cpp - Collectives and asynchronous copies -------------------===//
//
// A subgroup has ops for these. A workgroup first combines within each
// subgroup, and then exchanges those results through workgroup memory.
//
// An asynchronous copy is shared among the invocations and done at once, so
// waiting for it is a barrier.
//
//===----------------------------------------------------------------------===//

#include "Unit.h"

using namespace ir3::spirv;
using nir::Opcode;
using nir::Reduction;
using nir::ScanKind;
using nir::Semantics;
using nir::SystemValue;

constexpr uint32_t slotBytes = 8;

namespace {

struct Combiner {
  Op instruction;
  Reduction reduction;
  Opcode opcode;
};

} // namespace

constexpr Combiner combiners[] = {
    {Op::OpGroupIAdd, Reduction::Add, Opcode::IAdd},
    {Op::OpGroupFAdd, Reduction::Fadd, Opcode::FAdd},
    {Op::OpGroupFMin, Reduction::Fmin, Opcode::FMin},
    {Op::OpGroupUMin, Reduction::Umin, Opcode::UMin},
    {Op::OpGroupSMin, Reduction::Smin, Opcode::IMin},
    {Op::OpGroupFMax, Reduction::Fmax, Opcode::FMax},
    {Op::OpGroupUMax, Reduction::Umax, Opcode::UMax},
    {Op::OpGroupSMax, Reduction::Smax, Opcode::IMax},
    {Op::OpGroupAll, Reduction::Umin, Opcode::UMin},
    {Op::OpGroupAny, Reduction::Umax, Opcode::UMax}};

void ir3::spirv::requireSubgroups(Unit &unit) {
  const TargetFeatures &target = unit.in.options.target;
  if (!target.subgroups)
    unit.binary.refuse("feature on " + target.name + ": subgroups");
}

static bool isForWorkgroup(Importer &in, Id scope) {
  uint64_t number = in.getConstant(scope);
  in.check(number == uint64_t(spv::Scope::Workgroup) ||
               number == uint64_t(spv::Scope::Subgroup),
           "a group operation must have the scope Workgroup or Subgroup");
  return number == uint64_t(spv::Scope::Workgroup);
}

static void synchronize(BodyBuilder &b, Semantics memory = Semantics::Shared) {
  nir::BarrierOp::create(b, nir::Scope::Workgroup, nir::Scope::Workgroup,
                         Semantics::Acquire | Semantics::Release | memory);
}

static Value getNumber(BodyBuilder &b, SystemValue kind) {
  return b.systemValue(kind, b.getI32Type());
}

static Value combineInWorkgroup(Unit &unit, const Combiner &combiner,
                                ScanKind kind, Value x) {
  BodyBuilder &b = unit.b;
  mlir::Type type = x.getType();
  auto scan = [&](ScanKind how) -> Value {
    return nir::ScanOp::create(b, type, how, combiner.reduction, x, 0);
  };
  Value scratch = unit.program.getScratch(unit);
  auto getSlot = [&](Value index) {
    return Place{unit.step(scratch, index, slotBytes), slotBytes};
  };
  Value subgroup = getNumber(b, SystemValue::SubgroupId);
  Value part = scan(ScanKind::Reduce);
  b.ifThen(nir::ElectOp::create(b, b.getI1Type()),
           [&] { unit.store(getSlot(subgroup), part); });
  synchronize(b);

  // Every invocation of a reduction sums in one order, to get the same bits.
  bool isWhole = kind == ScanKind::Reduce;
  Value first = isWhole ? unit.load(getSlot(b.i32(0)), type, 1)[0] : scan(kind);
  Value start = b.i32(isWhole);
  Value end = isWhole ? getNumber(b, SystemValue::NumSubgroups) : subgroup;
  Value result =
      unit.emitLoop(start, end, b.i32(1), first, [&](Value index, Value sum) {
        return b.alu(combiner.opcode,
                     {sum, unit.load(getSlot(index), type, 1)[0]});
      });
  synchronize(b);
  return result;
}

static void importVote(Unit &unit, Instruction inst, const Combiner &combiner) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  Value x = in.getScalar(inst[4], in.i1);
  if (isForWorkgroup(in, inst[3]))
    return in.define(inst,
                     b.ine(combineInWorkgroup(unit, combiner, ScanKind::Reduce,
                                              b.zext(x, 32)),
                           0));
  nir::VoteKind kind =
      inst.opcode() == Op::OpGroupAll ? nir::VoteKind::All : nir::VoteKind::Any;
  in.define(inst, Value(nir::VoteOp::create(b, in.i1, kind, x)));
}

static void importScan(Unit &unit, Instruction inst, const Combiner &combiner) {
  Importer &in = unit.in;
  bool isWide = isForWorkgroup(in, inst[3]);
  constexpr ScanKind kinds[] = {ScanKind::Reduce, ScanKind::Inclusive,
                                ScanKind::Exclusive};
  if (inst[4] >= std::size(kinds))
    return in.binary.refuse("group operation " + Twine(inst[4]));
  ScanKind kind = kinds[inst[4]];
  Scalars values =
      in.get(inst[5], combiner.reduction >= Reduction::Fadd ? Floats : Ints);
  for (Value &x : values)
    x = isWide ? combineInWorkgroup(unit, combiner, kind, x)
               : nir::ScanOp::create(unit.b, x.getType(), kind,
                                     combiner.reduction, x, 0);
  in.define(inst, values);
}

static void importBroadcast(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  Scalars values = in.get(inst[4], AnyData), source = in.get(inst[5], Ints);
  if (!isForWorkgroup(in, inst[3])) {
    for (Value &x : values)
      x = nir::ShuffleOp::create(b, x.getType(), nir::ShuffleKind::Broadcast, x,
                                 b.zext(source[0], 32), 0);
    return in.define(inst, values);
  }

  Value isSource = b.boolean(true);
  for (auto [own, wanted] :
       llvm::zip(b.elements(b.systemValue(SystemValue::LocalInvocationId,
                                          nir::getVectorOf(in.i32, 3))),
                 source))
    isSource = b.iand(isSource, b.ieq(own, b.zext(wanted, 32)));
  Place slot{unit.program.getScratch(unit), slotBytes};
  for (Value &x : values) {
    b.ifThen(isSource, [&] { unit.store(slot, x); });
    synchronize(b);
    x = unit.load(slot, x.getType(), 1)[0];
    synchronize(b);
  }
  in.define(inst, values);
}

static void importAsyncCopy(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  BodyBuilder &b = unit.b;
  if (!isForWorkgroup(in, inst[3]))
    return in.binary.refuse("asynchronous copy by a subgroup");
  Place to = unit.getPlace(inst[4]), from = unit.getPlace(inst[5]);
  // LLVM's back end passes a whole array for its first element.
  const ValueType *element = &unit.getPointee(in.getTypeOf(inst[4]));
  while (element->kind == ValueType::Array)
    element = element->element;
  const ValueType &type = *element;
  Value count = in.getIndex(inst[6]), stride = in.getIndex(inst[7]);
  if (in.failed())
    return;

  // The stride is that of the global side.
  auto at = [&](Place place, Value index) {
    if (nir::getSpace(place.pointer) == nir::Space::Global)
      index = b.imul(index, stride);
    place.pointer = unit.step(place.pointer, index, type.naturalSize);
    place.align = type.naturalAlign;
    return place;
  };
  Value first = getNumber(b, SystemValue::LocalInvocationIndex);
  unit.emitLoop(first, count, getWorkgroupInvocations(b), {},
                [&](Value index, Value) {
                  Place target = at(to, index);
                  unit.copy(target, at(from, index), type);
                  return Value();
                });
  in.define(inst, b.i64(1));
}

bool ir3::spirv::importKernelGroup(Unit &unit, Instruction inst) {
  Op opcode = inst.opcode();
  const Combiner *combiner = llvm::find_if(combiners, [&](const Combiner &row) {
    return row.instruction == opcode;
  });
  if (opcode == Op::OpGroupAll || opcode == Op::OpGroupAny)
    importVote(unit, inst, *combiner);
  else if (combiner != std::end(combiners))
    importScan(unit, inst, *combiner);
  else if (opcode == Op::OpGroupBroadcast)
    importBroadcast(unit, inst);
  else if (opcode == Op::OpGroupAsyncCopy)
    importAsyncCopy(unit, inst);
  else if (opcode == Op::OpGroupWaitEvents)
    synchronize(unit.b, Semantics::Shared | Semantics::Buffer);
  else
    return false;
  return true;
}
