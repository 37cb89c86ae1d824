//===- WorkItems.cpp - A kernel's built-in variables ----------------------===//
//
// A `size_t` has 64 bits, but no id or size needs more than 32.
//
//===----------------------------------------------------------------------===//

#include "Unit.h"

using namespace ir3::spirv;
using nir::SystemValue;
using Kind = ir3::KernelArgument::Kind;

static Value getScalar(BodyBuilder &b, SystemValue kind) {
  return b.systemValue(kind, b.getI32Type());
}

static Scalars getVector(BodyBuilder &b, SystemValue kind, unsigned count = 3) {
  return b.elements(
      b.systemValue(kind, nir::getVectorOf(b.getI32Type(), count)));
}

Value ir3::spirv::getWorkgroupInvocations(BodyBuilder &b) {
  Scalars size = getVector(b, SystemValue::WorkgroupSize);
  return b.umul24(b.umul24(size[0], size[1]), size[2]);
}

static Scalars getGlobalSize(BodyBuilder &b) {
  Scalars groups = getVector(b, SystemValue::NumWorkgroups);
  for (auto [count, size] :
       llvm::zip_equal(groups, getVector(b, SystemValue::WorkgroupSize)))
    count = b.imul(count, size);
  return groups;
}

static Scalars getGlobalOffset(Unit &unit) {
  Scalars offset;
  for (unsigned axis = 0; axis < 3; ++axis)
    offset.push_back(unit.program.kernel.noGlobalOffset
                         ? unit.b.i32(0)
                         : unit.program.loadHidden(unit, Kind::GlobalOffset,
                                                   unit.in.i32, 4 * axis));
  return offset;
}

static Scalars compute(Unit &unit, spv::BuiltIn builtIn) {
  using spv::BuiltIn;
  BodyBuilder &b = unit.b;
  switch (builtIn) {
  case BuiltIn::GlobalInvocationId: {
    Scalars id = getVector(b, SystemValue::GlobalInvocationId);
    for (auto [sum, offset] : llvm::zip_equal(id, getGlobalOffset(unit)))
      sum = b.iadd(sum, offset);
    return id;
  }
  case BuiltIn::GlobalLinearId: {
    Scalars id = getVector(b, SystemValue::GlobalInvocationId);
    Scalars size = getGlobalSize(b);
    Value index = b.zext(id[2], 64);
    for (unsigned axis : {1, 0}) {
      index = b.imul(index, b.zext(size[axis], 64));
      index = b.iadd(index, b.zext(id[axis], 64));
    }
    return {index};
  }
  case BuiltIn::GlobalSize:
    return getGlobalSize(b);
  case BuiltIn::GlobalOffset:
    return getGlobalOffset(unit);
  case BuiltIn::WorkDim:
    return {unit.program.loadHidden(unit, Kind::WorkDimensions, unit.in.i32)};
  case BuiltIn::LocalInvocationId:
    return getVector(b, SystemValue::LocalInvocationId);
  case BuiltIn::LocalInvocationIndex:
    return {getScalar(b, SystemValue::LocalInvocationIndex)};
  case BuiltIn::WorkgroupId:
    return getVector(b, SystemValue::WorkgroupId);
  case BuiltIn::NumWorkgroups:
    return getVector(b, SystemValue::NumWorkgroups);
  case BuiltIn::WorkgroupSize:
  case BuiltIn::EnqueuedWorkgroupSize:
    return getVector(b, SystemValue::WorkgroupSize);
  case BuiltIn::SubgroupSize: {
    // The last subgroup may be smaller than the rest.
    Value most = getScalar(b, SystemValue::SubgroupSize);
    Value earlier = b.umul24(getScalar(b, SystemValue::SubgroupId), most);
    return {b.umin(b.isub(getWorkgroupInvocations(b), earlier), most)};
  }
  case BuiltIn::SubgroupMaxSize:
    return {getScalar(b, SystemValue::SubgroupSize)};
  case BuiltIn::NumSubgroups:
  case BuiltIn::NumEnqueuedSubgroups:
    return {getScalar(b, SystemValue::NumSubgroups)};
  case BuiltIn::SubgroupId:
    return {getScalar(b, SystemValue::SubgroupId)};
  case BuiltIn::SubgroupLocalInvocationId:
    return {getScalar(b, SystemValue::SubgroupInvocation)};
  case BuiltIn::SubgroupEqMask:
    return getVector(b, SystemValue::SubgroupEqMask, 4);
  case BuiltIn::SubgroupGeMask:
    return getVector(b, SystemValue::SubgroupGeMask, 4);
  case BuiltIn::SubgroupGtMask:
    return getVector(b, SystemValue::SubgroupGtMask, 4);
  case BuiltIn::SubgroupLeMask:
    return getVector(b, SystemValue::SubgroupLeMask, 4);
  case BuiltIn::SubgroupLtMask:
    return getVector(b, SystemValue::SubgroupLtMask, 4);
  default:
    unit.binary.refuse("built-in " + getName(builtIn) + " in a kernel");
    return {};
  }
}

Scalars ir3::spirv::loadBuiltIn(Unit &unit, spv::BuiltIn builtIn,
                                const ValueType &type) {
  using spv::BuiltIn;
  if ((builtIn >= BuiltIn::SubgroupSize &&
       builtIn <= BuiltIn::SubgroupLocalInvocationId) ||
      (builtIn >= BuiltIn::SubgroupEqMask &&
       builtIn <= BuiltIn::SubgroupLtMask))
    requireSubgroups(unit);
  Scalars values = compute(unit, builtIn);
  if (!unit.in.check(type.is(Ints) && type.numScalars <= values.size(),
                     "the built-in " + getName(builtIn) +
                         " has the wrong type"))
    return {};
  values.truncate(type.numScalars);
  for (Value &value : values)
    value = unit.b.zext(value, type.getBitWidth());
  return values;
}

/// Past the last dimension, OpenCL C gives a size of 1 and an id of 0.
/// Khronos's translator simply indexes the vector.
bool ir3::spirv::importBuiltInElement(Unit &unit, Instruction inst) {
  using enum spv::BuiltIn;
  if (inst.opcode() != Op::OpVectorExtractDynamic)
    return false;
  Importer &in = unit.in;
  Instruction load = in.binary.getDefinition(inst[3]);
  std::optional<uint32_t> builtIn =
      load && load.opcode() == Op::OpLoad
          ? in.binary.getDecorations(load[3]).get(Decoration::BuiltIn)
          : std::nullopt;
  if (!builtIn)
    return false;
  Scalars values = in.get(inst[3], Ints);
  Value index = in.getIndex(inst[4]);
  Value result =
      unit.b.constant(values[0].getType(),
                      llvm::is_contained({GlobalSize, NumWorkgroups,
                                          WorkgroupSize, EnqueuedWorkgroupSize},
                                         spv::BuiltIn(*builtIn)));
  for (auto [axis, value] : llvm::enumerate(values))
    result = unit.b.select(unit.b.ieq(index, axis), value, result);
  in.define(inst, result);
  return true;
}
