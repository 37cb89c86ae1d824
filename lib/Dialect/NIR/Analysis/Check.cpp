//===- Check.cpp - Hold nir to its shader info ----------------------------===//
//
// A valid shader must pass at every step, which limits what can be asked. An
// unrolled loop may leave an index out of range under a guard that never holds,
// and the API lets an index be uniform without our being able to prove it. So
// those two are faults only where every invocation commits them.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Analysis/Check.h"

#include "Dialect/NIR/IR/Ops.h"
#include "Dialect/NIR/IR/ShaderInfo.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace nir;

namespace {
/// Sets of stages.
enum Stages : uint8_t {
  Vertex = 1 << unsigned(Stage::Vertex),
  Control = 1 << unsigned(Stage::TessControl),
  Evaluation = 1 << unsigned(Stage::TessEval),
  Geometry = 1 << unsigned(Stage::Geometry),
  Fragment = 1 << unsigned(Stage::Fragment),
  Compute = 1 << unsigned(Stage::Compute),
  Tessellation = Control | Evaluation,
  /// Those that take whole primitives.
  Primitives = Tessellation | Geometry,
  Graphics = Vertex | Primitives | Fragment,
};
} // namespace

static unsigned getStages(SystemValue kind) {
  switch (kind) {
  case SystemValue::LocalInvocationId:
  case SystemValue::LocalInvocationIndex:
  case SystemValue::GlobalInvocationId:
  case SystemValue::WorkgroupId:
  case SystemValue::BaseWorkgroupId:
  case SystemValue::NumWorkgroups:
  case SystemValue::WorkgroupSize:
  case SystemValue::SubgroupId:
  case SystemValue::NumSubgroups:
    return Compute;
  case SystemValue::VertexIndex:
  case SystemValue::InstanceIndex:
  case SystemValue::VertexId:
  case SystemValue::InstanceId:
  case SystemValue::BaseVertex:
  case SystemValue::BaseInstance:
  case SystemValue::DrawIndex:
    return Vertex;
  case SystemValue::InvocationId:
    return Control | Geometry;
  case SystemValue::PrimitiveId:
    return Primitives | Fragment;
  case SystemValue::PatchVertices:
    return Tessellation;
  case SystemValue::TessCoord:
    return Evaluation;
  case SystemValue::OutputVertex:
    return Geometry;
  case SystemValue::FragCoord:
  case SystemValue::FrontFacing:
  case SystemValue::PointCoord:
  case SystemValue::SampleId:
  case SystemValue::SamplePosition:
  case SystemValue::SampleMaskIn:
  case SystemValue::HelperInvocation:
  case SystemValue::ShadingRate:
  case SystemValue::FragSize:
  case SystemValue::FragInvocationCount:
    return Fragment;
  default:
    return Graphics | Compute;
  }
}

static unsigned getStages(Builtin builtin, bool isInput) {
  switch (builtin) {
  case Builtin::None:
    return Graphics;
  case Builtin::Position:
  case Builtin::PointSize:
    return Primitives | (isInput ? 0 : Vertex);
  case Builtin::ClipDistance:
  case Builtin::CullDistance:
  case Builtin::Layer:
  case Builtin::ViewportIndex:
  case Builtin::PrimitiveId:
    return Primitives | (isInput ? Fragment : Vertex);
  case Builtin::TessLevelOuter:
  case Builtin::TessLevelInner:
    return isInput ? Evaluation : Control;
  case Builtin::FragDepth:
  case Builtin::FragStencilRef:
  case Builtin::SampleMask:
    return isInput ? 0 : Fragment;
  case Builtin::ShadingRate:
    return isInput ? Fragment : Vertex | Geometry;
  case Builtin::VertexFlags:
    return isInput ? 0 : Geometry;
  }
  llvm_unreachable("not a built-in");
}

/// The resources that `handle` may be, as far as values show.
static SmallVector<ResourceOp, 1> getResources(Value handle) {
  SmallVector<ResourceOp, 1> resources;
  llvm::SmallSetVector<Value, 4> values;
  values.insert(handle);
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    if (auto resource = value.getDefiningOp<ResourceOp>())
      resources.push_back(resource);
    if (auto select = value.getDefiningOp<SelectOp>())
      values.insert_range(select->getOperands().drop_front());
    if (auto branch = value.getDefiningOp<IfOp>())
      for (Block *arm : {branch.getThenBlock(), branch.getElseBlock()})
        if (auto yield = dyn_cast<YieldOp>(arm->back()))
          values.insert(
              yield->getOperand(cast<OpResult>(value).getResultNumber()));
  }
  return resources;
}

static bool provides(const Binding &binding, ResourceOp op) {
  ResourceKind kind = op.getKind();
  return binding.set == op.getSet() && binding.binding == op.getBinding() &&
         (binding.kind == kind ||
          (binding.kind == ResourceKind::CombinedImageSampler &&
           (kind == ResourceKind::SampledImage ||
            kind == ResourceKind::Sampler)));
}

namespace {
class Checker {
public:
  explicit Checker(ModuleOp module)
      : info(getShaderInfo(module)), hasInfo(hasShaderInfo(module)),
        entry(hasInfo ? getEntryPoint(module) : nullptr) {}

  /// These return whether the op is sound, and report it if not.
  bool check(Operation *op);

private:
  bool existsIn(Operation *op, unsigned stages, const Twine &what = "");
  bool checkHandle(Operation *op, Value handle, ArrayRef<ResourceKind> kinds);
  bool checkBuffer(Operation *op, Value handle, Space space);
  bool checkBinding(ResourceOp op);
  bool checkSpace(Operation *op, Space space, uint64_t end);
  bool checkAccess(AccessOpInterface op);
  bool checkTexture(TexOp op);
  bool checkUniform(Operation *op, Value value, StringRef what);
  template <typename Op>
  bool checkImage(Op op);
  template <typename Op>
  bool checkSlot(Op op, bool isInput);

  bool alwaysRuns(Operation *op) { return entry && op->getParentOp() == entry; }
  bool numbersLanes(Value value);

  const ShaderInfo &info;
  bool hasInfo;
  func::FuncOp entry;
};
} // namespace

bool Checker::existsIn(Operation *op, unsigned stages, const Twine &what) {
  if (!hasInfo || stages >> unsigned(info.stage) & 1)
    return true;
  std::string subject = what.str();
  op->emitOpError() << subject << (subject.empty() ? "" : " ")
                    << "does not exist in a " << getName(info.stage)
                    << " shader";
  return false;
}

/// Whether `value` is certain to differ between neighbouring lanes.
bool Checker::numbersLanes(Value value) {
  while (llvm::isa_and_present<IAddOp, ISubOp, IXorOp>(value.getDefiningOp()) &&
         getConstantBits(value.getDefiningOp()->getOperand(1)))
    value = value.getDefiningOp()->getOperand(0);
  auto extract = value.getDefiningOp<ExtractOp>();
  if (extract && extract.getIndex() == 0)
    value = extract.getVector();
  auto source = value.getDefiningOp<SystemValueOp>();
  return source &&
         (info.stage != Stage::Compute || info.workgroupSize[0] > 1) &&
         llvm::is_contained(
             {SystemValue::LocalInvocationId, SystemValue::LocalInvocationIndex,
              SystemValue::GlobalInvocationId, SystemValue::SubgroupInvocation},
             source.getKind());
}

bool Checker::checkUniform(Operation *op, Value value, StringRef what) {
  if (!alwaysRuns(op) || !numbersLanes(value))
    return true;
  op->emitOpError("has ") << what << " that differs between lanes";
  return false;
}

bool Checker::checkHandle(Operation *op, Value handle,
                          ArrayRef<ResourceKind> kinds) {
  for (ResourceOp resource : getResources(handle)) {
    if (llvm::is_contained(kinds, resource.getKind()))
      continue;
    InFlightDiagnostic error = op->emitOpError("needs a handle of kind ");
    llvm::interleave(
        kinds, [&](ResourceKind kind) { error << stringifyResourceKind(kind); },
        [&] { error << " or "; });
    error << ", not " << stringifyResourceKind(resource.getKind());
    error.attachNote(resource.getLoc()) << "the handle is made here";
    return false;
  }
  auto resource = handle.getDefiningOp<ResourceOp>();
  // A pointer may be made ahead of the guard of its accesses.
  if (!resource || isa<BufferPtrOp>(op) || !alwaysRuns(op))
    return true;
  if (std::optional<uint64_t> index = getConstantBits(resource.getIndex());
      index && llvm::none_of(info.bindings, [&](const Binding &binding) {
        return provides(binding, resource) &&
               (!binding.count || *index < binding.count);
      })) {
    op->emitOpError("uses element ") << *index << ", which its binding lacks";
    return false;
  }
  return resource.getNonUniform() ||
         checkUniform(op, resource.getIndex(),
                      "a handle without 'non_uniform'");
}

bool Checker::checkBuffer(Operation *op, Value handle, Space space) {
  return checkHandle(op, handle,
                     space == Space::Uniform ? ResourceKind::UniformBuffer
                                             : ResourceKind::StorageBuffer);
}

bool Checker::checkBinding(ResourceOp op) {
  if (!hasInfo || llvm::any_of(info.bindings, [&](const Binding &binding) {
        return provides(binding, op);
      }))
    return true;
  op.emitOpError("names set ") << op.getSet() << ", binding " << op.getBinding()
                               << ", where 'nir.shader' declares no "
                               << stringifyResourceKind(op.getKind());
  return false;
}

/// `end` is a number of bytes that the space must have.
bool Checker::checkSpace(Operation *op, Space space, uint64_t end) {
  if (space == Space::Workgroup && !existsIn(op, Compute, "workgroup memory"))
    return false;
  uint64_t size = space == Space::Workgroup      ? info.workgroupMemorySize
                  : space == Space::Private      ? info.privateSize
                  : space == Space::PushConstant ? info.pushConstantSize
                  : space == Space::Constant     ? info.constantData.size()
                                                 : end;
  if (!hasInfo || end <= size)
    return true;
  InFlightDiagnostic error = op->emitOpError();
  if (size)
    error << "needs " << end << " bytes of " << stringifySpace(space)
          << " memory, but 'nir.shader' declares " << size;
  else
    error << "uses " << stringifySpace(space)
          << " memory, but 'nir.shader' declares none";
  return false;
}

bool Checker::checkAccess(AccessOpInterface op) {
  if (op.getHandle())
    return checkBuffer(op, op.getHandle(), op.getSpace());
  uint64_t end = 1;
  // A load may have been moved out of its guard.
  if (std::optional<uint64_t> offset = getConstantBits(op.getOffset());
      offset && alwaysRuns(op) && !op.getBound() && !isa<LoadOp>(*op))
    end = uint64_t(uint32_t((*offset << op.getShift()) + op.getBase())) +
          getByteSize(op.getDataType());
  return checkSpace(op, op.getSpace(), end);
}

bool Checker::checkTexture(TexOp op) {
  bool isBuffer = op.getDim() == Dim::Buffer;
  SmallVector<ResourceKind, 3> kinds = {
      isBuffer ? ResourceKind::UniformTexelBuffer : ResourceKind::SampledImage};
  if (op.getKind() >= TexKind::QuerySize)
    kinds.push_back(isBuffer ? ResourceKind::StorageTexelBuffer
                             : ResourceKind::StorageImage);
  return checkHandle(op, op.getTexture(), kinds) &&
         (!op.getSampler() ||
          checkHandle(op, op.getSampler(), ResourceKind::Sampler));
}

template <typename Op>
bool Checker::checkImage(Op op) {
  if (op.getDim() != Dim::Subpass)
    return checkHandle(op, op.getImage(),
                       op.getDim() == Dim::Buffer
                           ? ResourceKind::StorageTexelBuffer
                           : ResourceKind::StorageImage);
  return existsIn(op, std::is_same_v<Op, ImageLoadOp> ? Fragment : 0,
                  "on an input attachment") &&
         checkHandle(op, op.getImage(), ResourceKind::InputAttachment);
}

template <typename Op>
bool Checker::checkSlot(Op op, bool isInput) {
  Builtin builtin = op.getBuiltin();
  return existsIn(op, Graphics) &&
         existsIn(op, getStages(builtin, isInput), stringifyBuiltin(builtin)) &&
         (!op.getVertex() ||
          existsIn(op, isInput ? Primitives : Control, "with a vertex")) &&
         (!has(op.getFlags(), IOFlags::Patch) ||
          existsIn(op, isInput ? Evaluation : Control, "for a patch")) &&
         (!has(op.getFlags(), IOFlags::DualSource) ||
          existsIn(op, isInput ? 0 : Fragment, "for dual-source blending"));
}

bool Checker::check(Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case([&](SystemValueOp value) {
        return existsIn(op, getStages(value.getKind()),
                        stringifySystemValue(value.getKind()));
      })
      .Case([&](LoadInputOp load) {
        return checkSlot(load, true) &&
               (!load.getAt() || existsIn(op, Fragment, "at a position"));
      })
      .Case([&](LoadOutputOp load) {
        return existsIn(op, Control) && checkSlot(load, false);
      })
      .Case([&](StoreOutputOp store) {
        return checkSlot(store, false) &&
               (!store.getStream() || existsIn(op, Geometry, "with a stream"));
      })
      .Case([&](DerivativeOp) {
        if (info.derivativeGroup != DerivativeGroup::None)
          return existsIn(op, Fragment | Compute);
        return existsIn(op, Fragment, "without a derivative group");
      })
      // A lowered geometry shader demotes the lanes that have no vertex.
      .Case([&](DemoteOp) { return existsIn(op, Fragment | Geometry); })
      .Case<TerminateOp, IsHelperOp>(
          [&](Operation *) { return existsIn(op, Fragment); })
      .Case<EmitVertexOp, EndPrimitiveOp>(
          [&](Operation *) { return existsIn(op, Geometry); })
      .Case([&](BarrierOp barrier) {
        return barrier.getExecutionScope() < Scope::Workgroup ||
               existsIn(op, Compute | Control, "for a workgroup");
      })
      .Case([&](ShuffleOp shuffle) {
        return shuffle.getKind() != ShuffleKind::Broadcast ||
               checkUniform(op, shuffle.getLane(), "a lane to broadcast");
      })
      .Case([&](ResourceOp resource) { return checkBinding(resource); })
      .Case([&](BufferPtrOp pointer) {
        return checkBuffer(op, pointer.getHandle(),
                           getSpace(pointer.getResult()));
      })
      .Case([&](BufferSizeOp size) {
        return checkHandle(
            op, size.getBuffer(),
            {ResourceKind::UniformBuffer, ResourceKind::StorageBuffer});
      })
      .Case([&](GlobalOp global) {
        // The other spaces are yet to be laid out.
        Space space = getSpace(global.getResult());
        return checkSpace(op, space,
                          isReadOnly(space)
                              ? uint64_t(global.getId()) + global.getSize()
                              : 0);
      })
      .Case([&](AccessOpInterface access) { return checkAccess(access); })
      .Case([&](TexOp tex) { return checkTexture(tex); })
      .Case<ImageLoadOp, ImageStoreOp, ImageAtomicOp>(
          [&](auto image) { return checkImage(image); })
      .Default([](Operation *) { return true; });
}

LogicalResult nir::checkShader(ModuleOp module) {
  Checker checker(module);
  auto visit = [&](Operation *op) {
    auto inner = dyn_cast<ModuleOp>(op);
    if (inner && inner != module)
      return failed(checkShader(inner)) ? WalkResult::interrupt()
                                        : WalkResult::skip();
    return WalkResult(success(isAlu(getOpcode(op)) || checker.check(op)));
  };
  return failure(module->walk<WalkOrder::PreOrder>(visit).wasInterrupted());
}
