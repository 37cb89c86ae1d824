//===- Record.cpp - Hold instructions to the shader's record --------------===//
//
// The driver sets the GPU up from the record alone, so whatever the code uses
// and the record lacks is garbage at run time.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Check/Check.h"
#include "Dialect/IR3/Target/Attribute.h"
#include "Dialect/IR3/Utils/Descriptors.h"

using namespace mlir;
using namespace ir3;
using adreno::DescriptorBinding;
using adreno::Opcode;
using adreno::ProgramInfo;
using adreno::Role;
using adreno::SystemValue;

static bool isSupplied(SystemValue value, const ProgramInfo &info) {
  // A stage that chains to another gets that one's header to hand on.
  Stage stage = info.stage, consumer = info.chainsTo.value_or(stage);
  switch (value) {
  case SystemValue::LocalInvocationId:
  case SystemValue::WorkgroupId:
    return stage == Stage::Compute;
  case SystemValue::VertexIndex:
  case SystemValue::VertexId:
  case SystemValue::InstanceId:
    return stage == Stage::Vertex;
  case SystemValue::ViewIndex:
    return stage != Stage::Compute;
  case SystemValue::PrimitiveId:
    return consumer != Stage::Vertex && stage < Stage::Fragment;
  case SystemValue::TessControlHeader:
    return consumer == Stage::TessControl;
  case SystemValue::GeometryHeader:
    return consumer == Stage::Geometry;
  case SystemValue::RelativePatchId:
    return consumer == Stage::TessControl || stage == Stage::TessEval;
  case SystemValue::TessCoord:
    return stage == Stage::TessEval;
  default:
    return stage == Stage::Fragment;
  }
}

static LogicalResult refuseStage(Operation *op, const ProgramInfo &info,
                                 const Twine &what = "") {
  return op->emitOpError(what)
         << "does not exist in a " << getName(info.stage) << " shader";
}

static LogicalResult checkInput(InputOp input, const ProgramInfo &info) {
  Register reg = getRegister(input->getResult(0));
  bool isWorkgroupId = false;
  if (input.getKind() == InputKind::System) {
    auto value = SystemValue(input.getIndex());
    if (!isSupplied(value, info))
      return refuseStage(input, info, getName(value) + " ");
    bool half = value == SystemValue::Facing || value == SystemValue::SampleId;
    if (reg.half != half)
      return input.emitOpError("must be ") << (half ? "half" : "full");
    isWorkgroupId = value == SystemValue::WorkgroupId;
  } else if (info.stage != (input.getKind() == InputKind::Attribute
                                ? Stage::Vertex
                                : Stage::Fragment)) {
    return refuseStage(input, info, stringifyInputKind(input.getKind()) + " ");
  }
  if (reg.isShared() && !isWorkgroupId)
    return input.emitOpError("differs between lanes, so it cannot be shared");
  return success();
}

static bool existsIn(InstOp inst, Stage stage) {
  unsigned spaces = inst.getInfo().reads | inst.getInfo().writes;
  switch (inst.getOpcode()) {
  case Opcode::Kill:
    return stage == Stage::Fragment || stage == Stage::Geometry;
  case Opcode::Bar:
    return stage == Stage::Compute || stage == Stage::TessControl;
  case Opcode::Dsx:
  case Opcode::Dsy:
  case Opcode::Dsxpp1:
  case Opcode::Dsypp1:
    return stage >= Stage::Fragment;
  default:
    // Some GPUs keep what passes between stages in workgroup memory.
    return spaces == adreno::VaryingMemory     ? stage == Stage::Fragment
           : spaces == adreno::StageMemory     ? stage < Stage::Fragment
           : spaces == adreno::WorkgroupMemory ? stage != Stage::Fragment
                                               : true;
  }
}

/// The key that the record needs for `inst` and lacks, or nothing.
static StringRef findMissingKey(InstOp inst, const ProgramInfo &info) {
  const adreno::OpcodeInfo &opcode = inst.getInfo();
  unsigned spaces = opcode.reads | opcode.writes;
  if (spaces == adreno::PrivateMemory && !info.privateBytes)
    return "privateBytes";
  if (spaces == adreno::WorkgroupMemory && info.stage == Stage::Compute &&
      !info.compute.sharedBytes)
    return "compute.sharedBytes";
  // Tessellation writes its own buffers without saying so.
  if (opcode.writes == adreno::GlobalMemory && !info.writesMemory &&
      info.stage != Stage::TessControl)
    return "writesMemory";
  if (inst.getOpcode() == Opcode::Bar && !info.hasBarrier)
    return "hasBarrier";
  if (inst.getOpcode() == Opcode::Kill && info.stage == Stage::Fragment &&
      !info.fragment.hasKill)
    return "fragment.hasKill";
  return {};
}

static LogicalResult checkConst(Operation *op, uint64_t dword,
                                const ProgramInfo &info) {
  const adreno::PushConstantRange &push = info.consts.pushConstants;
  if (dword / 4 < info.consts.allocatedVec4 ||
      dword - push.constOffset < push.dwords)
    return success();
  return op->emitOpError("reaches c")
         << dword / 4 << ", but the record allocates "
         << info.consts.allocatedVec4 << " vec4s of consts";
}

/// The last dword of the const file that `inst` writes, if that is known.
static std::optional<uint64_t> getLastConstWritten(InstOp inst) {
  Opcode opcode = inst.getOpcode();
  bool countsVec4s = opcode == Opcode::LdcK || opcode == Opcode::LdgK;
  if ((!countsVec4s && opcode != Opcode::Stc) || !inst.fields().count)
    return std::nullopt;
  uint64_t end = uint64_t(inst.fields().count) * (countsVec4s ? 4 : 1);
  for (Role role : {Role::ConstOffset, Role::A1}) {
    Value part = inst.getSource(role);
    if (!part)
      continue;
    InstOp mov = getDefiningInst(part, Opcode::Mov);
    std::optional<uint32_t> bits = getImmediate(mov ? mov.getSource(0U) : part);
    if (!bits)
      return std::nullopt;
    end += *bits;
  }
  return end - 1;
}

namespace {
enum class Use : uint8_t { Sampler, UniformBuffer, Storage, Texture };
} // namespace

static bool serves(const DescriptorBinding &binding, uint32_t slot, Use use) {
  switch (binding.kind) {
  case DescriptorKind::UniformBuffer:
  case DescriptorKind::DynamicUniformBuffer:
  case DescriptorKind::InlineUniformBlock:
    return use == Use::UniformBuffer;
  case DescriptorKind::Sampler:
    return use == Use::Sampler;
  case DescriptorKind::CombinedImageSampler:
    return use == ((slot - binding.slot) % 2 ? Use::Sampler : Use::Texture);
  case DescriptorKind::SampledImage:
  case DescriptorKind::UniformTexelBuffer:
  case DescriptorKind::InputAttachment:
    return use == Use::Texture;
  default:
    return use == Use::Storage || use == Use::Texture;
  }
}

static LogicalResult checkSlot(InstOp inst, DescriptorSlot slot, Use use,
                               const ProgramInfo &info) {
  const DescriptorBinding *found = nullptr;
  for (const DescriptorBinding &binding : info.descriptors) {
    if (binding.base != slot.set || slot.index < binding.slot)
      continue;
    // An unrolled loop may overrun an array, under a guard that never holds.
    if (binding.count != 1 && !inst->getBlock()->isEntryBlock())
      return success();
    if (!binding.count || slot.index - binding.slot <
                              uint64_t(binding.count) * binding.slotsPerElement)
      found = &binding;
  }
  if (found && serves(*found, slot.index, use))
    return success();
  constexpr StringLiteral uses[] = {"a sampler", "a uniform buffer",
                                    "a storage buffer or image", "a texture"};
  InFlightDiagnostic error = inst.emitOpError("takes slot ");
  error << slot.index << " of set " << slot.set << " for "
        << uses[unsigned(use)] << ", but the record has ";
  if (!found)
    return error << "no descriptor there";
  return error << "binding " << found->binding << " there, which is not one";
}

/// The same before a6xx, where the slots are those of the record's tables.
static LogicalResult checkTables(InstOp inst, const NamedDescriptors &named,
                                 const adreno::SlotTables &tables) {
  auto check = [&](ArrayRef<adreno::BoundSlot> table, DescriptorSlot slot,
                   StringRef key) -> LogicalResult {
    if (llvm::is_contained(
            llvm::map_range(table, std::mem_fn(&adreno::BoundSlot::slot)),
            slot.index))
      return success();
    return inst.emitOpError("takes slot ")
           << slot.index << ", which the record's 'slots." << key << "' lacks";
  };
  if (inst.getInfo().category != 5)
    return check(tables.storage, named.resource, "storage");
  return success(
      succeeded(check(tables.textures, named.resource, "textures")) &&
      (!named.sampler ||
       succeeded(check(tables.samplers, *named.sampler, "samplers"))));
}

static LogicalResult checkDescriptors(InstOp inst, const ProgramInfo &info,
                                      const Target &target) {
  std::optional<NamedDescriptors> named = getNamedDescriptors(inst);
  if (named && !target.gpu.hasBindless)
    return checkTables(inst, *named, info.slots);
  const adreno::OpcodeInfo &opcode = inst.getInfo();
  // One with neither results nor writes only warms a cache, and the driver's
  // set of input attachments is not in the record.
  if (!named || !inst.fields().bindless ||
      (!inst->getNumResults() && !opcode.writes) ||
      int(named->resource.set) == target.options.fbReadSet)
    return success();
  Use use = opcode.reads == adreno::UniformMemory ? Use::UniformBuffer
            : opcode.category == 5 || inst.getOpcode() == Opcode::ResinfoB
                ? Use::Texture
                : Use::Storage;
  return success(succeeded(checkSlot(inst, named->resource, use, info)) &&
                 (!named->sampler || succeeded(checkSlot(inst, *named->sampler,
                                                         Use::Sampler, info))));
}

static LogicalResult checkInstruction(InstOp inst, const ProgramInfo &info,
                                      const Target &target) {
  if (!hasOpcode(target.gpu, inst.getOpcode()))
    return inst.emitOpError("does not exist on ") << target.gpu.name;
  if (!existsIn(inst, info.stage))
    return refuseStage(inst, info);
  if (StringRef key = findMissingKey(inst, info); !key.empty())
    return inst.emitOpError("needs '") << key << "' in the record";
  if (std::optional<uint64_t> last = getLastConstWritten(inst);
      last && failed(checkConst(inst, *last, info)))
    return failure();
  return checkDescriptors(inst, info, target);
}

/// Whether a const is one in which a4xx describes a slot of the record.
static bool isStorageState(uint32_t dword, const ProgramInfo &info,
                           const adreno::GPU &gpu) {
  return gpu.storageHasAddresses &&
         llvm::any_of(info.slots.storage, [&](const adreno::BoundSlot &entry) {
           return dword / 4 == gpu.storageTableBase + entry.slot;
         });
}

/// An indexed const is only where counting starts.
static bool isReadDirectly(ConstOp constant) {
  return llvm::any_of(constant->getUsers(), [](Operation *user) {
    auto inst = dyn_cast<InstOp>(user);
    return !inst || !inst.getIndex();
  });
}

LogicalResult ir3::checkRecord(ShaderOp shader) {
  const ProgramInfo &info = shader.getInfo();
  if (info == ProgramInfo())
    return success();
  FailureOr<Target> target = getTarget(shader);
  if (failed(target))
    return failure();
  auto visit = [&](Operation *op) -> WalkResult {
    if (auto inst = dyn_cast<InstOp>(op))
      return checkInstruction(inst, info, *target);
    if (auto input = dyn_cast<InputOp>(op))
      return checkInput(input, info);
    if (auto constant = dyn_cast<ConstOp>(op);
        constant && isReadDirectly(constant) &&
        !isStorageState(constant.getIndex(), info, target->gpu))
      return checkConst(op, constant.getIndex(), info);
    return success();
  };
  return failure(shader->walk(visit).wasInterrupted());
}
