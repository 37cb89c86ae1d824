//===- Ops.cpp - What passes ask of bifrost ops ---------------------------===//

#include "Dialect/Bifrost/IR/Ops.h"

using namespace mlir;

namespace ir3::bifrost {

SmallVector<Region *, 2> ShaderOp::getEntryPoints() {
  SmallVector<Region *, 2> entryPoints;
  for (Region &region : (*this)->getRegions())
    if (!region.empty())
      entryPoints.push_back(&region);
  return entryPoints;
}

//===----------------------------------------------------------------------===//
// Values and registers

void setRegister(Value value, Register reg) {
  value.setType(
      static_cast<BifrostDialect &>(value.getType().getDialect()).getType(reg));
}

Source getSource(Value value) {
  if (Operation *op = value.getDefiningOp(); op && !isa<InstOp>(op)) {
    if (auto imm = dyn_cast<ImmOp>(op))
      return Source::literal(imm.getBits());
    if (auto uniform = dyn_cast<UniformOp>(op))
      return Source::uniform(uniform.getWord());
    if (auto special = dyn_cast<SpecialOp>(op))
      return {Source::SpecialWord, special.getWord()};
    if (isa<UndefOp>(op))
      return Source::ignored();
  }
  return Source::reg(getRegister(value).id);
}

std::optional<unsigned> getFixedRegister(OpOperand &operand) {
  constexpr unsigned secondColor = 4;
  auto inst = dyn_cast<InstOp>(operand.getOwner());
  if (!inst)
    return std::nullopt;
  unsigned index = operand.getOperandNumber();
  if (inst.getOpcode() == Opcode::ATEST && index == 0)
    return coverageRegister;
  if (inst.getOpcode() != Opcode::BLEND || index < inst.getNumSources())
    return std::nullopt;
  index -= inst.getNumSources();
  unsigned numFirst = inst.getStaging().size();
  return index < numFirst ? index : secondColor + index - numFirst;
}

std::optional<unsigned> getFixedRegister(OpResult result) {
  if (auto preload = dyn_cast<PreloadOp>(result.getOwner()))
    return preload.getNumber();
  if (isa<Inst<Opcode::ATEST>, Inst<Opcode::ZS_EMIT>>(result.getOwner()))
    return coverageRegister;
  return std::nullopt;
}

uint64_t getClobbers(Operation *op) {
  return isa<Inst<Opcode::BLEND>>(op) ? 0xffff | Register(returnRegister).mask()
                                      : 0;
}

StagingRegisters getStagingRegisters(InstOp inst) {
  StagingRegisters staging;
  for (Value value : inst->getOperands().drop_front(inst.getNumSources()))
    staging.reads |= getRegister(value).mask();
  if (inst.hasResultRun())
    for (Value value : inst->getResults())
      staging.writes |= getRegister(value).mask();
  if (uint64_t all = staging.reads | staging.writes)
    staging.first = llvm::countr_zero(all);
  return staging;
}

//===----------------------------------------------------------------------===//
// Effects

static uint8_t getMemory(Segment segment) {
  if (segment == Segment::Ubo)
    return 0;
  if (segment == Segment::Tl)
    return PrivateMemory;
  return segment == Segment::Wls ? WorkgroupMemory : GlobalMemory;
}

/// As if the instruction were not `reorderable`.
static MemoryAccess getPlainAccess(InstOp inst) {
  constexpr uint8_t shared = GlobalMemory | WorkgroupMemory;
  switch (inst.getOpcode()) {
  case Opcode::DISCARD_F32:
    return {0, LaneState};
  case Opcode::CLPER_I32:
  case Opcode::CLPER_OLD_I32:
  case Opcode::WMASK:
    return {LaneState, 0};
  case Opcode::LD_ATTR_TEX:
    return {GlobalMemory | LaneState, 0};
  case Opcode::LD_TILE:
    return {TileMemory, 0};
  default:
    break;
  }
  uint8_t memory = getMemory(inst.modifiers().segment());
  switch (infoOf(inst.getShape().add).message) {
  case Message::Load:
    // A lane that was discarded may have an address that faults.
    return {uint8_t(memory ? memory | LaneState : 0), 0};
  case Message::Store:
    return {LaneState, memory};
  case Message::Atomic:
    // SEG_ADD makes global addresses of the workgroup's memory.
    return {LaneState, memory == GlobalMemory ? shared : memory};
  case Message::Barrier:
  case Message::Job:
    return {LaneState, shared};
  case Message::Blend:
  case Message::Tile:
  case Message::DepthStencil:
  case Message::AlphaTest:
    return {0, TileMemory | LaneState};
  default:
    return {uint8_t(needsHelpers(inst) ? LaneState : 0), 0};
  }
}

MemoryAccess getMemoryAccess(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return {0, uint8_t(isa<FenceOp>(op) ? GlobalMemory | WorkgroupMemory : 0)};
  MemoryAccess access = getPlainAccess(inst);
  if (inst.desc().reorderable)
    return {uint8_t(access.reads & LaneState),
            uint8_t(access.writes & LaneState)};
  if (inst.desc().isVolatile)
    access.writes |= access.reads & ~LaneState;
  return access;
}

static bool isDualDescriptor(uint32_t descriptor) {
  return (descriptor & 0x80c) == 4;
}

bool isDualTexture(InstOp inst) {
  return inst.getOpcode() == Opcode::TEXC &&
         isDualDescriptor(getImmediate(inst.getSource(2)).value_or(0));
}

bool needsHelpers(InstOp inst) {
  switch (inst.getOpcode()) {
  case Opcode::CLPER_I32:
  case Opcode::CLPER_OLD_I32:
  case Opcode::TEXS_CUBE_F16:
  case Opcode::TEXS_CUBE_F32:
    return true;
  case Opcode::TEXC: {
    // docs/bifrost-isa.md has the fields of a descriptor.
    constexpr unsigned levelFromQuad = 5, sample = 7, bias = 5, implicit = 7;
    uint32_t descriptor = getImmediate(inst.getSource(2)).value_or(0);
    unsigned operation = descriptor >> 12 & 7, level = descriptor >> 20 & 7;
    return isDualDescriptor(descriptor) || operation == levelFromQuad ||
           (operation == sample && (level == bias || level == implicit));
  }
  default:
    return inst.modifiers().computedLod();
  }
}

bool isRemovable(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return isFree(op) || isa<PreloadOp>(op);
  return op->getNumResults() && !inst.desc().isVolatile &&
         !(inst.isMessage() && getPlainAccess(inst).writes);
}

bool isMovable(Operation *op) {
  auto inst = dyn_cast<InstOp>(op);
  if (!inst)
    return isFree(op);
  if (!isRemovable(op))
    return false;
  // `retrieve` takes the position that the last varying stored.
  if (inst.modifiers().update() == Update::Retrieve)
    return false;
  uint8_t reads = getMemoryAccess(op).reads;
  return !reads || (reads == LaneState && inst.desc().reorderable &&
                    inst.isMessage() && !needsHelpers(inst));
}

void InstOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  // Once a result has its register, moving or merging it could overwrite
  // another.
  bool isPlaced = getNumResults() && getRegister(getResult(0)) != Register();
  if (!isPlaced && isMovable(*this))
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  if (isPlaced || !isRemovable(*this))
    effects.emplace_back(MemoryEffects::Write::get());
  else
    // Other lanes may write, or be active, in between: each read gives a new
    // value, but an unused one can go.
    effects.emplace_back(MemoryEffects::Allocate::get(),
                         getOperation()->getResult(0));
}

//===----------------------------------------------------------------------===//
// Control flow

Phase getPhaseAround(Operation *op) {
  auto shader = dyn_cast_if_present<ShaderOp>(op->getParentOp());
  return shader ? shader.getPhase() : Phase::Selected;
}

MutableOperandRange getSuccessorArguments(Operation *terminator,
                                          unsigned index) {
  auto branch = dyn_cast<BranchOp>(terminator);
  if (!branch)
    return MutableOperandRange(terminator);
  return index ? branch.getOtherwiseArgumentsMutable()
               : branch.getTakenArgumentsMutable();
}

bool isBranchInstruction(Operation *terminator) {
  Block *next = terminator->getBlock()->getNextNode();
  if (auto jump = dyn_cast<GotoOp>(terminator))
    return jump.getTarget() != next;
  return next || isa<BranchOp>(terminator);
}

/// MLIR may put a value that is passed to a block in the place of the block's
/// argument. After selection that could break a rule of the phase, so the
/// terminator then says that it produces the arguments itself.
static SuccessorOperands describeEdge(Operation *terminator, unsigned index) {
  MutableOperandRange values = getSuccessorArguments(terminator, index);
  if (getPhaseAround(terminator) == Phase::Selected)
    return SuccessorOperands(values);
  return {values.size(), values.slice(values.size(), 0)};
}

SuccessorOperands GotoOp::getSuccessorOperands(unsigned index) {
  return describeEdge(*this, index);
}
SuccessorOperands BranchOp::getSuccessorOperands(unsigned index) {
  return describeEdge(*this, index);
}

// The shader's verifier compares the registers.
bool GotoOp::areTypesCompatible(Type, Type) { return true; }
bool BranchOp::areTypesCompatible(Type, Type) { return true; }

} // namespace ir3::bifrost
