//===- Effects.cpp - What an op reads, writes and risks -------------------===//
//
// One switch on the opcode.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Effects.h"

#include "Dialect/NIR/IR/ShaderInfo.h"

using namespace mlir;
using namespace nir;

State nir::getState(Space space) {
  switch (space) {
  case Space::Function:
  case Space::Private:
    return State::Private;
  case Space::Workgroup:
    return State::Workgroup;
  case Space::Storage:
  case Space::Global:
    return State::Device;
  case Space::Generic:
    return State::Private | State::Workgroup | State::Device;
  default:
    return State::None;
  }
}

static Effects reading(State state, Access access) {
  if (has(access, Access::Volatile))
    return {State::Memory, State::Memory};
  return {has(access, Access::Readonly) ? State::None : state};
}

static Effects getForeignEffects(Operation *op) {
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (!interface || op->getNumRegions())
    return {~State::None, ~State::None};
  SmallVector<MemoryEffects::EffectInstance, 4> instances;
  interface.getEffects(instances);
  Effects effects;
  for (const MemoryEffects::EffectInstance &instance : instances)
    (isa<MemoryEffects::Read>(instance.getEffect()) ? effects.reads
                                                    : effects.writes) |=
        isa<ActiveLanes>(instance.getResource()) ? State::Lanes : State::Memory;
  return effects;
}

Effects nir::getEffects(Operation *op) {
  auto updating = [](State state) { return Effects{state, state}; };
  auto pointee = [&] { return getState(getSpace(op->getOperand(0))); };

  switch (getOpcode(op)) {
  case Opcode::Foreign:
    return getForeignEffects(op);
  case Opcode::PtrLoad:
    return reading(pointee(), cast<PtrLoadOp>(op).getAccess());
  case Opcode::PtrStore:
    return {State::None, pointee()};
  case Opcode::PtrAtomic:
    return updating(pointee());
  case Opcode::Load: {
    auto load = cast<LoadOp>(op);
    return reading(getState(load.getSpace()), load.getAccess());
  }
  case Opcode::Store:
    return {State::None, getState(cast<StoreOp>(op).getSpace())};
  case Opcode::Atomic:
    return updating(getState(cast<AtomicOp>(op).getSpace()));
  case Opcode::ImageLoad: {
    auto load = cast<ImageLoadOp>(op);
    return reading(load.getDim() == Dim::Subpass ? State::None : State::Device,
                   load.getAccess());
  }
  case Opcode::ImageStore:
    return {State::None, State::Device};
  case Opcode::ImageAtomic:
    return updating(State::Device);
  case Opcode::Barrier: {
    State shared = State::Memory & ~State::Private;
    return {shared | State::Lanes, shared};
  }
  case Opcode::LoadOutput:
    return {State::Output};
  case Opcode::StoreOutput:
    return {State::None, State::Output};
  case Opcode::EmitVertex:
  case Opcode::EndPrimitive:
    return updating(State::Output);
  case Opcode::Demote:
  case Opcode::Terminate:
    // Whether a write happens depends on its side of this op.
    return {State::Device, State::Device | State::Lanes};
  case Opcode::Break:
  case Opcode::Continue:
  case Opcode::Goto:
  case Opcode::GotoIf:
    return {State::None, State::Lanes};
  case Opcode::Tex:
    return {cast<TexOp>(op).takesDerivatives() ? State::Lanes : State::None};
  case Opcode::Ballot:
  case Opcode::Derivative:
  case Opcode::Elect:
  case Opcode::IsHelper:
  case Opcode::ReadFirst:
  case Opcode::ReadWhere:
  case Opcode::Scan:
  case Opcode::Shuffle:
  case Opcode::Vote:
    return {State::Lanes};
  default:
    return {};
  }
}

bool nir::isAlwaysWritten(Value handle) {
  auto resource = handle.getDefiningOp<ResourceOp>();
  if (!resource)
    return false;
  const Binding *binding = getShaderInfo(resource).findBinding(
      resource.getSet(), resource.getBinding());
  return getConstantBits(resource.getIndex()) == 0 &&
         (!binding || (binding->count == 1 && !binding->partiallyBound));
}

/// Reads of push constants and constant data stay on the chip. A uniform buffer
/// is checked against its descriptor, which is sound if the handle is.
static bool cannotFault(Space space, Access access, Value handle) {
  if (has(access, Access::Speculatable) || space == Space::PushConstant ||
      space == Space::Constant)
    return true;
  return space == Space::Uniform && handle && isAlwaysWritten(handle);
}

/// The handle of the buffer that `pointer` is in, if that is plain to see.
static Value findHandle(Value pointer) {
  while (auto deref = pointer.getDefiningOp<DerefOp>())
    pointer = deref.getBase();
  auto start = pointer.getDefiningOp<BufferPtrOp>();
  return start ? Value(start.getHandle()) : Value();
}

bool nir::isSpeculatable(Operation *op) {
  Opcode opcode = getOpcode(op);
  if (isAlu(opcode))
    return true;
  if (!getEffects(op).isPure())
    return false;

  switch (opcode) {
  case Opcode::Foreign:
    return mlir::isSpeculatable(op);
  case Opcode::Load: {
    auto load = cast<LoadOp>(op);
    return cannotFault(load.getSpace(), load.getAccess(), load.getHandle());
  }
  case Opcode::PtrLoad: {
    auto load = cast<PtrLoadOp>(op);
    return cannotFault(getSpace(load.getPointer()), load.getAccess(),
                       findHandle(load.getPointer()));
  }
  case Opcode::LoadInput:
    return !cast<LoadInputOp>(op).getVertex();
  case Opcode::Resource: {
    // An index that is uniform under its guard need not be so outside.
    auto resource = cast<ResourceOp>(op);
    return resource.getNonUniform() || getConstantBits(resource.getIndex());
  }
  case Opcode::BufferSize:
  case Opcode::If:
  case Opcode::ImageLoad:
  case Opcode::Loop:
  case Opcode::Tex:
  case Opcode::Variable:
  case Opcode::Yield:
    return false;
  default:
    return true;
  }
}
