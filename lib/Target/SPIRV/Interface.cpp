//===- Interface.cpp - Inputs, outputs and what else belongs to a stage ---===//
//
// Inputs are read where the shader loads them. Outputs are locals that are sent
// once, at the end or with each emitted vertex; only tessellation control,
// whose invocations share their outputs, reads and writes them in place.
//
//===----------------------------------------------------------------------===//

#include "Importer.h"
#include "Limits.h"

using namespace ir3::spirv;
using nir::Builtin;
using nir::IOFlags;
using nir::Stage;
using nir::SystemValue;
using spv::BuiltIn;

namespace {
struct SystemValueRow {
  BuiltIn builtIn;
  SystemValue kind;
  nir::ScalarType type = nir::ScalarType::I32;
  unsigned length = 1;
};

struct BuiltinRow {
  BuiltIn builtIn;
  Builtin builtin;
  unsigned maxLength;
  ScalarClass scalarClass;
};

/// Consecutive components of one location.
struct Slot {
  Value vertex;
  Value offset;
  Builtin builtin = Builtin::None;
  uint32_t location = 0;
  uint32_t component = 0;
  uint32_t numLocations = 1;
  IOFlags flags = IOFlags::None;
};
} // namespace

using enum nir::ScalarType;

constexpr SystemValueRow systemValues[] = {
    {BuiltIn::GlobalInvocationId, SystemValue::GlobalInvocationId, I32, 3},
    {BuiltIn::LocalInvocationId, SystemValue::LocalInvocationId, I32, 3},
    {BuiltIn::LocalInvocationIndex, SystemValue::LocalInvocationIndex},
    {BuiltIn::WorkgroupId, SystemValue::WorkgroupId, I32, 3},
    {BuiltIn::NumWorkgroups, SystemValue::NumWorkgroups, I32, 3},
    {BuiltIn::WorkgroupSize, SystemValue::WorkgroupSize, I32, 3},
    {BuiltIn::SubgroupSize, SystemValue::SubgroupSize},
    {BuiltIn::SubgroupLocalInvocationId, SystemValue::SubgroupInvocation},
    {BuiltIn::SubgroupId, SystemValue::SubgroupId},
    {BuiltIn::NumSubgroups, SystemValue::NumSubgroups},
    {BuiltIn::SubgroupEqMask, SystemValue::SubgroupEqMask, I32, 4},
    {BuiltIn::SubgroupGeMask, SystemValue::SubgroupGeMask, I32, 4},
    {BuiltIn::SubgroupGtMask, SystemValue::SubgroupGtMask, I32, 4},
    {BuiltIn::SubgroupLeMask, SystemValue::SubgroupLeMask, I32, 4},
    {BuiltIn::SubgroupLtMask, SystemValue::SubgroupLtMask, I32, 4},
    {BuiltIn::VertexIndex, SystemValue::VertexIndex},
    {BuiltIn::InstanceIndex, SystemValue::InstanceIndex},
    {BuiltIn::BaseVertex, SystemValue::BaseVertex},
    {BuiltIn::BaseInstance, SystemValue::BaseInstance},
    {BuiltIn::DrawIndex, SystemValue::DrawIndex},
    {BuiltIn::ViewIndex, SystemValue::ViewIndex},
    {BuiltIn::DeviceIndex, SystemValue::DeviceIndex},
    {BuiltIn::InvocationId, SystemValue::InvocationId},
    {BuiltIn::PrimitiveId, SystemValue::PrimitiveId},
    {BuiltIn::PatchVertices, SystemValue::PatchVertices},
    {BuiltIn::TessCoord, SystemValue::TessCoord, F32, 3},
    {BuiltIn::FragCoord, SystemValue::FragCoord, F32, 4},
    {BuiltIn::FragSizeEXT, SystemValue::FragSize, I32, 2},
    {BuiltIn::FragInvocationCountEXT, SystemValue::FragInvocationCount},
    {BuiltIn::FrontFacing, SystemValue::FrontFacing, I1},
    {BuiltIn::PointCoord, SystemValue::PointCoord, F32, 2},
    {BuiltIn::SampleId, SystemValue::SampleId},
    {BuiltIn::SamplePosition, SystemValue::SamplePosition, F32, 2},
    {BuiltIn::SampleMask, SystemValue::SampleMaskIn},
    {BuiltIn::HelperInvocation, SystemValue::HelperInvocation, I1},
};

constexpr BuiltinRow builtins[] = {
    {BuiltIn::Position, Builtin::Position, 4, Floats},
    {BuiltIn::PointSize, Builtin::PointSize, 1, Floats},
    {BuiltIn::ClipDistance, Builtin::ClipDistance, 8, Floats},
    {BuiltIn::CullDistance, Builtin::CullDistance, 8, Floats},
    {BuiltIn::Layer, Builtin::Layer, 1, Ints},
    {BuiltIn::ViewportIndex, Builtin::ViewportIndex, 1, Ints},
    {BuiltIn::PrimitiveId, Builtin::PrimitiveId, 1, Ints},
    {BuiltIn::TessLevelOuter, Builtin::TessLevelOuter, 4, Floats},
    {BuiltIn::TessLevelInner, Builtin::TessLevelInner, 2, Floats},
    {BuiltIn::FragDepth, Builtin::FragDepth, 1, Floats},
    {BuiltIn::FragStencilRefEXT, Builtin::FragStencilRef, 1, Ints},
    {BuiltIn::SampleMask, Builtin::SampleMask, 1, Ints},
};

template <typename Row, size_t Size>
static const Row *findRow(const Row (&rows)[Size],
                          std::optional<BuiltIn> builtIn) {
  const Row *row = llvm::find_if(
      rows, [&](const Row &row) { return row.builtIn == builtIn; });
  return row == std::end(rows) ? nullptr : row;
}

static const SystemValueRow *findSystemValue(Importer &in,
                                             const Pointer &pointer) {
  // A fragment's primitive id comes from the stage before.
  if (pointer.variable->storage != StorageClass::Input ||
      (pointer.traits.builtIn == BuiltIn::PrimitiveId &&
       in.info.stage == Stage::Fragment))
    return nullptr;
  return findRow(systemValues, pointer.traits.builtIn);
}

static bool isTessLevel(std::optional<BuiltIn> builtIn) {
  return builtIn == BuiltIn::TessLevelOuter ||
         builtIn == BuiltIn::TessLevelInner;
}

static bool hasInputVertices(Stage stage) {
  return stage == Stage::TessControl || stage == Stage::TessEval ||
         stage == Stage::Geometry;
}

static Pointer getInterfacePointer(Importer &in, Variable &variable) {
  Pointer pointer{.root = Pointer::InInterface,
                  .type = variable.type,
                  .variable = &variable};
  pointer.decorate(in.binary.getDecorations(variable.id));
  ArrayRef<ValueType::Member> members = variable.type->withoutArrays().members;
  if (isTessLevel(pointer.traits.builtIn) ||
      (!members.empty() && members[0].decorations->has(Decoration::Patch)))
    pointer.traits.flags |= IOFlags::Patch;

  bool isPerVertex = variable.storage == StorageClass::Input
                         ? hasInputVertices(in.info.stage)
                         : in.info.stage == Stage::TessControl;
  pointer.numOuterArrays = isPerVertex &&
                           variable.type->kind == ValueType::Array &&
                           !nir::has(pointer.traits.flags, IOFlags::Patch);
  return pointer;
}

Pointer ir3::spirv::declareInterface(Importer &in, Variable &variable) {
  if (variable.storage == StorageClass::Input ||
      in.info.stage == Stage::TessControl)
    return getInterfacePointer(in, variable);
  variable.local = &in.createLocal(*variable.type, variable.id);
  return variable.local->getPointer();
}

/// Records the length of the clip or cull distances that `leaf` is one of.
static void countDistances(Importer &in, const Pointer &leaf, Builtin builtin) {
  const ValueType *type = leaf.variable->type;
  for (const ValueType::Member &member : type->withoutArrays().members)
    if (member.decorations->get(Decoration::BuiltIn) ==
        uint32_t(leaf.traits.builtIn.value_or(BuiltIn::Max)))
      type = member.type;
  in.spend(type->withoutArrays().members.size());
  if (type->kind == ValueType::Array && type->element->kind == ValueType::Array)
    type = type->element;
  in.binary.checkLimit(type->length, 8, "the number of clip or cull distances");
  (builtin == Builtin::ClipDistance ? in.info.clipDistances
                                    : in.info.cullDistances) = type->length;
}

static Builtin getBuiltin(Importer &in, const Pointer &leaf) {
  if (!leaf.traits.builtIn)
    return Builtin::None;
  const BuiltinRow *row = findRow(builtins, leaf.traits.builtIn);
  if (!row) {
    in.binary.refuse("built-in " + getName(*leaf.traits.builtIn));
    return Builtin::None;
  }
  if (!leaf.type->is(row->scalarClass) || leaf.type->naturalAlign != 4 ||
      leaf.offset + leaf.type->numScalars > row->maxLength)
    in.binary.fail("built-in " + getName(row->builtIn) + " has the wrong type");
  if ((row->builtin == Builtin::ClipDistance ||
       row->builtin == Builtin::CullDistance) &&
      (leaf.variable->storage == StorageClass::Output ||
       in.info.stage == Stage::Fragment))
    countDistances(in, leaf, row->builtin);
  return row->builtin;
}

/// Calls `visit` for each location that `leaf` has components in, with the
/// index of the first of them and their number. A 64-bit scalar has two.
static void
forEachSlot(Importer &in, const Pointer &leaf,
            llvm::function_ref<void(const Slot &, unsigned, unsigned)> visit) {
  BodyBuilder &b = in.b;
  Slot slot{.builtin = getBuiltin(in, leaf), .flags = leaf.traits.flags};
  if (!in.check(
          leaf.type->is(Numbers) && leaf.type->naturalAlign >= 2,
          "an input or output must be made of numbers of 16 bits or more") ||
      !in.check(in.info.stage != Stage::Compute,
                "a compute shader has no inputs or outputs"))
    return;
  if (leaf.type->isSigned)
    slot.flags |= IOFlags::Signed;
  if (leaf.outerIndex)
    slot.vertex = b.use(leaf.outerIndex);

  uint64_t numLocations = 1;
  for (const Step *step = leaf.steps; step; step = step->previous) {
    Value offset = b.use(step->index);
    if (step->stride != 4)
      offset = b.imul(offset, step->stride / 4);
    slot.offset = slot.offset ? b.iadd(slot.offset, offset) : offset;
    numLocations += uint64_t(step->count - 1) * (step->stride / 4);
  }

  unsigned count =
      leaf.type->numScalars * (leaf.type->naturalAlign == 8 ? 2 : 1);
  for (unsigned first = 0; first < count;) {
    uint64_t position = leaf.offset + first;
    if (!in.binary.checkLimit(position / 4 + numLocations, limits::locations,
                              "the number of locations") ||
        in.failed())
      return;
    slot.location = position / 4;
    slot.component = position % 4;
    slot.numLocations = numLocations;
    unsigned length = std::min(count - first, 4 - slot.component);
    visit(slot, first, length);
    first += length;
  }
}

/// A computed index that no op can express, and so is tried value by value.
/// Only the stages that keep their varyings in memory can index locations.
static const Step *findStepToExpand(Importer &in, const Pointer &leaf) {
  for (const Step *step = leaf.steps; step; step = step->previous)
    if (step->stride % 4 || !hasInputVertices(in.info.stage))
      return step;
  return nullptr;
}

/// `leaf` with the index of `step` fixed.
static Pointer fixStep(Importer &in, Pointer leaf, const Step *step,
                       uint32_t index) {
  const Step *others = nullptr;
  for (const Step *kept = leaf.steps; kept; kept = kept->previous)
    if (kept != step && in.spend(1))
      others = new (in.allocator)
          Step{others, kept->index, kept->stride, kept->count, false};
  leaf.steps = others;
  leaf.offset += uint64_t(index) * step->stride;
  return leaf;
}

static Scalars loadSystemValue(Importer &in, const Pointer &leaf,
                               const SystemValueRow &row) {
  BodyBuilder &b = in.b;
  mlir::Type scalar = nir::getType(b.getContext(), row.type);
  if (leaf.type->scalar != scalar ||
      leaf.offset + leaf.type->numScalars > row.length) {
    in.binary.fail("built-in " + getName(row.builtIn) + " has the wrong type");
    return {};
  }
  if (row.kind == SystemValue::HelperInvocation &&
      in.declares(Capability::DemoteToHelperInvocation))
    return {nir::IsHelperOp::create(b, in.i1)};

  Value value = b.systemValue(row.kind, nir::getVectorOf(scalar, row.length));
  Scalars result;
  for (unsigned index = 0; index < leaf.type->numScalars; ++index)
    result.push_back(b.extract(value, leaf.offset + index));
  return result;
}

static Value loadSlot(Importer &in, const Pointer &leaf, const Slot &slot,
                      mlir::Type type, Value at) {
  mlir::Location location = in.getNamedLocation(leaf.variable->id);
  if (leaf.variable->storage == StorageClass::Output)
    return nir::LoadOutputOp::create(
        in.b, location, type, slot.vertex, slot.offset, slot.builtin,
        slot.location, slot.component, slot.numLocations, slot.flags);
  InterfaceTraits traits = leaf.traits;
  if (in.info.stage != Stage::Fragment || !nir::isFloatLike(type) ||
      traits.interpolation == nir::Interpolation::Flat) {
    traits.interpolation = nir::Interpolation::Flat;
    traits.sampling = nir::Sampling::Center;
    at = {};
  }
  return nir::LoadInputOp::create(in.b, location, type, slot.vertex,
                                  slot.offset, at, slot.builtin, slot.location,
                                  slot.component, slot.numLocations, slot.flags,
                                  traits.interpolation, traits.sampling);
}

/// Gives nothing on failure.
static Scalars loadLeaf(Importer &in, const Pointer &leaf, Value at) {
  BodyBuilder &b = in.b;
  if (const Step *step = findStepToExpand(in, leaf)) {
    Scalars result = loadLeaf(in, fixStep(in, leaf, step, 0), at);
    for (uint32_t index = 1; index < step->count && in.spend(1); ++index) {
      Value isChosen = b.ieq(b.use(step->index), index);
      Scalars other = loadLeaf(in, fixStep(in, leaf, step, index), at);
      for (auto [value, chosen] : llvm::zip(result, other))
        value = b.select(isChosen, chosen, value);
    }
    return result;
  }
  if (const SystemValueRow *row = findSystemValue(in, leaf))
    return loadSystemValue(in, leaf, *row);

  bool isWide = leaf.type->naturalAlign == 8;
  Scalars components;
  forEachSlot(in, leaf, [&](const Slot &slot, unsigned, unsigned length) {
    mlir::Type type =
        nir::getVectorOf(isWide ? in.i32 : leaf.type->scalar, length);
    components.append(b.elements(loadSlot(in, leaf, slot, type, at)));
  });
  if (in.failed())
    return {};
  if (!isWide)
    return components;
  return b.elements(
      b.bitcast(b.vec(components),
                nir::getVectorOf(leaf.type->scalar, leaf.type->numScalars)));
}

Scalars ir3::spirv::loadInterface(Importer &in, const Pointer &pointer,
                                  Value at) {
  Scalars result;
  addToInterface(in, *pointer.variable);
  pointer.forEachLeaf(
      in, [&](const Pointer &leaf) { result.append(loadLeaf(in, leaf, at)); });
  return result;
}

static void storeLeaf(Importer &in, const Pointer &leaf,
                      ArrayRef<Value> value) {
  BodyBuilder &b = in.b;
  if (const Step *step = findStepToExpand(in, leaf)) {
    for (uint32_t index = 0; index < step->count && in.spend(1); ++index) {
      auto branch = nir::IfOp::create(b, mlir::TypeRange(),
                                      b.ieq(b.use(step->index), index));
      for (mlir::Block *block :
           {branch.getThenBlock(), branch.getElseBlock()}) {
        b.enter(block);
        if (block == branch.getThenBlock())
          storeLeaf(in, fixStep(in, leaf, step, index), value);
        nir::YieldOp::create(b);
        b.leave();
      }
    }
    return;
  }

  Scalars components(value);
  if (leaf.type->is(Numbers) && leaf.type->naturalAlign == 8)
    components = b.elements(
        b.bitcast(b.vec(value), nir::getVectorOf(in.i32, value.size() * 2)));
  forEachSlot(in, leaf, [&](const Slot &slot, unsigned first, unsigned length) {
    nir::StoreOutputOp::create(b, in.getNamedLocation(leaf.variable->id),
                               b.vec(ArrayRef(components).slice(first, length)),
                               slot.vertex, slot.offset, slot.builtin,
                               slot.location, slot.component, slot.numLocations,
                               slot.flags, leaf.traits.stream);
  });
}

void ir3::spirv::storeInterface(Importer &in, const Pointer &pointer,
                                ArrayRef<Value> value) {
  if (!in.check(pointer.variable->storage == StorageClass::Output,
                "an input cannot be written"))
    return;
  pointer.forEachLeaf(in, [&](const Pointer &leaf) {
    storeLeaf(in, leaf, value.take_front(leaf.type->numScalars));
    value = value.drop_front(leaf.type->numScalars);
  });
}

/// Sends the components of `variable` that the shader ever stores.
static void sendOutput(Importer &in, Variable &variable, uint32_t stream) {
  Local &local = *variable.local;
  mlir::Location sender = in.b.getLoc();
  if (local.lastStore)
    in.b.setLoc(local.lastStore);
  SmallVector<Pointer, 1> places;
  local.getPointer().forEachLeaf(
      in, [&](const Pointer &leaf) { places.push_back(leaf); });

  const Pointer *place = places.begin();
  getInterfacePointer(in, variable).forEachLeaf(in, [&](const Pointer &leaf) {
    const Pointer &source = *place++;
    auto isStored = [&](unsigned index) {
      return index < leaf.type->numScalars &&
             local.mayHaveBeenStored(source.firstScalar + index);
    };
    if (leaf.traits.stream != stream ||
        llvm::none_of(llvm::seq(leaf.type->numScalars), isStored))
      return;
    Scalars value = load(in, source);
    if (in.failed())
      return;
    for (Value &scalar : value)
      scalar = in.b.use(scalar);
    if (llvm::all_of(llvm::seq(leaf.type->numScalars), isStored) ||
        leaf.type->kind != ValueType::Vector)
      return storeLeaf(in, leaf, value);
    for (unsigned index : llvm::make_filter_range(llvm::seq(4u), isStored)) {
      Pointer element = leaf;
      element.descend(in, int64_t(index));
      storeLeaf(in, element, value[index]);
    }
  });
  in.b.setLoc(sender);
}

/// Lists what transform feedback captures of `pointer`, from byte `offset`.
static void captureOutput(Importer &in, const Pointer &pointer,
                          const Decorations &decorations, uint32_t block) {
  std::optional<uint32_t> offset = decorations.get(Decoration::Offset);
  const Decorations &outer = in.binary.getDecorations(pointer.variable->id);
  auto inherit = [&](Decoration decoration) {
    return decorations.has(decoration) ? decorations.get(decoration)
                                       : outer.get(decoration);
  };
  std::optional<uint32_t> buffer = inherit(Decoration::XfbBuffer);
  if (!offset || !buffer)
    return;
  uint32_t next = *offset;
  pointer.forEachLeaf(in, [&](const Pointer &leaf) {
    if (leaf.type->naturalAlign < 4)
      in.binary.refuse("transform feedback of components under 32 bits");
    next = llvm::alignTo(next, leaf.type->naturalAlign);
    forEachSlot(in, leaf, [&](const Slot &slot, unsigned, unsigned length) {
      in.info.capturedOutputs.push_back(
          {slot.builtin, slot.location, slot.component, length,
           leaf.traits.stream, *buffer + block, next,
           inherit(Decoration::XfbStride).value_or(0)});
      next += length * 4;
    });
  });
}

/// The blocks of an array go to consecutive buffers, which `block` counts.
static void captureBlocks(Importer &in, const Pointer &pointer,
                          uint32_t &block) {
  const ValueType &type = *pointer.type;
  for (uint32_t index = 0; index < type.length && in.spend(1); ++index) {
    Pointer part = pointer;
    part.descend(in, int64_t(index));
    if (type.kind == ValueType::Array)
      captureBlocks(in, part, block);
    else
      captureOutput(in, part, *type.members[index].decorations, block);
  }
  block += type.kind == ValueType::Struct;
}

/// An output that is never written still takes its room in the buffer.
static void captureOutputs(Importer &in, Variable &variable) {
  in.binary.current = in.binary.getDefinition(variable.id);
  if (!in.spend(*variable.type))
    return;
  Pointer pointer = getInterfacePointer(in, variable);
  uint32_t block = 0;
  if (llvm::any_of(variable.type->withoutArrays().members,
                   [](const ValueType::Member &member) {
                     return member.decorations->has(Decoration::Offset);
                   }))
    captureBlocks(in, pointer, block);
  else
    captureOutput(in, pointer, in.binary.getDecorations(variable.id), block);
}

void ir3::spirv::sendOutputs(Importer &in) {
  SmallVector<Variable *, 16> outputs;
  for (Variable *variable : in.variables)
    if (variable->storage == StorageClass::Output && variable->local &&
        variable->local->hasBeenStored())
      outputs.push_back(variable);

  auto forEachOutput = [&](llvm::function_ref<void(Variable &)> visit) {
    for (Variable *variable : outputs) {
      in.binary.current = in.binary.getDefinition(variable->id);
      if (!in.spend(*variable->type))
        return;
      visit(*variable);
    }
  };
  in.b.flags = nir::AluFlags::None;
  for (Variable *variable : in.variables)
    if (in.capturesOutputs && variable->storage == StorageClass::Output &&
        variable->local &&
        (variable->isInInterface || variable->local->hasBeenStored()))
      captureOutputs(in, *variable);
  if (in.info.stage != Stage::Geometry)
    return forEachOutput(
        [&](Variable &variable) { sendOutput(in, variable, 0); });

  // Only now is it known which outputs a loop stores after it emits a vertex.
  forEachOutput([](Variable &variable) { variable.local->getAddress(); });
  mlir::OpBuilder::InsertionGuard guard(in.b);
  for (nir::EmitVertexOp emit : in.emittedVertices) {
    in.b.enter(emit->getBlock());
    in.b.setInsertionPoint(emit);
    in.b.setLoc(emit.getLoc());
    forEachOutput([&](Variable &variable) {
      variable.local->forget();
      sendOutput(in, variable, emit.getStream());
    });
    in.b.leave();
  }
}

static void importDerivative(Importer &in, Instruction inst) {
  using Kind = nir::DerivativeKind;
  BodyBuilder &b = in.b;
  // The opcodes are x, y and width; for the default, fine and coarse.
  constexpr Kind kinds[][2] = {{Kind::X, Kind::Y},
                               {Kind::XFine, Kind::YFine},
                               {Kind::XCoarse, Kind::YCoarse}};
  unsigned number = unsigned(inst.opcode()) - unsigned(Op::OpDPdx);
  const ValueType &type = in.getResultType(inst, Floats);
  Scalars x = in.get(inst[3], type);
  in.defineEach(inst, type, [&](unsigned i) {
    auto derive = [&](unsigned axis) -> Value {
      return nir::DerivativeOp::create(b, type.scalar, kinds[number / 3][axis],
                                       x[i]);
    };
    if (number % 3 < 2)
      return derive(number % 3);
    return b.alu(nir::Opcode::FAdd, {b.fabs(derive(0)), b.fabs(derive(1))});
  });
}

bool ir3::spirv::importStage(Importer &in, Instruction inst) {
  BodyBuilder &b = in.b;
  Op opcode = inst.opcode();
  auto isIn = [&](Stage stage) {
    return in.check(in.info.stage == stage, "the instruction is only for " +
                                                nir::stringifyStage(stage) +
                                                " shaders");
  };
  auto getStream = [&]() -> uint32_t {
    uint64_t stream = inst.size() > 1 ? in.getConstant(inst[1]) : 0;
    in.binary.checkLimit(stream, 3, "the number of a vertex stream");
    return stream;
  };

  if (opcode >= Op::OpDPdx && opcode <= Op::OpFwidthCoarse) {
    if (in.info.stage == Stage::Compute || isIn(Stage::Fragment))
      importDerivative(in, inst);
  } else if (opcode == Op::OpDemoteToHelperInvocation) {
    if (isIn(Stage::Fragment))
      nir::DemoteOp::create(b, b.boolean(true));
  } else if (opcode == Op::OpIsHelperInvocationEXT) {
    if (isIn(Stage::Fragment))
      in.define(inst, Value(nir::IsHelperOp::create(b, in.i1)));
  } else if (opcode == Op::OpEmitVertex || opcode == Op::OpEmitStreamVertex) {
    if (isIn(Stage::Geometry))
      in.emittedVertices.push_back(nir::EmitVertexOp::create(b, getStream()));
  } else if (opcode == Op::OpEndPrimitive ||
             opcode == Op::OpEndStreamPrimitive) {
    if (isIn(Stage::Geometry))
      nir::EndPrimitiveOp::create(b, getStream());
  } else {
    return false;
  }
  return true;
}
