//===- Reflection.cpp - What a shader reads and writes --------------------===//
//
// Each access is traced back to the buffers that its pointer may come from. A
// device address is traced on to the load that gave it, which makes that field
// a pointer to a block of its own. A wrong guess costs only reach.
//
//===----------------------------------------------------------------------===//

#include "Execution/Inputs/Reflection.h"

#include "Dialect/NIR/Analysis/Layout.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/Kernel.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace nir;
using namespace ir3::exec;
using inputs::Field;
using inputs::Slot;

/// Bounds the work on pointers that have many sources, and the depth of lists.
static constexpr unsigned mostPlaces = 16, mostBlocks = 64, deepest = 24;

Slot::Kind Slot::getKind() const {
  const Kind *used = llvm::find_if(components, [](Kind kind) { return kind; });
  return used == components.end() ? Float : *used;
}

/// The values that `value` merely passes on, if it is a join of control flow.
static SmallVector<Value> getJoined(Value value) {
  if (auto select = value.getDefiningOp<SelectOp>())
    return {select->getOperand(1), select->getOperand(2)};
  SmallVector<Value> sources;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    if (auto loop = dyn_cast<LoopOp>(argument.getOwner()->getParentOp()))
      sources.push_back(loop.getInits()[argument.getArgNumber()]);
    return sources;
  }
  auto result = cast<OpResult>(value);
  if (isa<IfOp>(result.getOwner()))
    for (Region &region : result.getOwner()->getRegions())
      if (auto yield = dyn_cast<YieldOp>(region.front().getTerminator()))
        sources.push_back(yield.getOperand(result.getResultNumber()));
  return sources;
}

/// Adds what `value`, or its element `element`, is compared with.
static void findComparisons(Value value, unsigned element,
                            inputs::Comparisons &found) {
  for (Operation *user : value.getUsers()) {
    if (auto extract = dyn_cast<ExtractOp>(user);
        extract && extract.getIndex() == element)
      findComparisons(extract, 0, found);
    if (!isa<AluOp>(user) || user->getNumOperands() != 2 ||
        !(getElementType(user->getResult(0).getType()).isInteger(1) ||
          isa<IAndOp>(user)))
      continue;
    if (std::optional<uint64_t> bits =
            getConstantBits(user->getOperand(user->getOperand(0) == value)))
      found.landmarks.insert(*bits);
    else
      found.isBound |= isa<ILtOp, IGeOp, ULtOp, UGeOp>(user);
  }
}

namespace {
/// Where a pointer may point. The field has no type yet.
struct Place {
  unsigned block;
  Field field;
};
using Places = SmallVector<Place, 1>;

class Reflector {
public:
  explicit Reflector(ModuleOp module);
  inputs::Reflection run();

private:
  inputs::Resource *findResource(Value handle);
  Places locate(Value pointer, unsigned depth = 0);
  Places locateAccess(Operation *access, unsigned depth);
  Places follow(Value address, unsigned depth);
  void addAccess(Operation *op, Value data);
  void addImage(Value handle, Dim dim, ImageFlags flags, Type texel,
                function_ref<void(inputs::ImageUse &)> more);
  template <typename OpT>
  void addSlots(OpT op, Type type, inputs::Interface &interface);
  void visit(Operation *op);

  ModuleOp module;
  inputs::Reflection result;
  DenseMap<Value, Places> located;
};
} // namespace

Reflector::Reflector(ModuleOp module) : module(module) {
  result.info = getShaderInfo(module);
  result.isKernel = isKernel(module);
  result.blocks.push_back({.isUniform = true});

  std::set<std::tuple<uint32_t, uint32_t, ResourceKind>> uses;
  module.walk([&](ResourceOp op) {
    uses.emplace(op.getSet(), op.getBinding(), op.getKind());
  });
  ShaderInfo used;
  for (const Binding &binding : result.info.bindings)
    if (auto first =
            uses.lower_bound({binding.set, binding.binding, ResourceKind()});
        first != uses.end() && std::get<0>(*first) == binding.set &&
        std::get<1>(*first) == binding.binding &&
        (binding.kind == ResourceKind::CombinedImageSampler ||
         uses.contains({binding.set, binding.binding, binding.kind})))
      used.bindings.push_back(binding);
  for (const ir3::LayoutBinding &binding : reflectLayout(used, 0).bindings) {
    inputs::Resource &resource =
        result.resources.emplace_back(inputs::Resource{binding});
    bool isUniform = binding.kind == ir3::DescriptorKind::UniformBuffer;
    if (isUniform || binding.kind == ir3::DescriptorKind::StorageBuffer) {
      resource.block = result.blocks.size();
      result.blocks.push_back({.isUniform = isUniform});
    }
  }
}

inputs::Resource *Reflector::findResource(Value handle) {
  for (unsigned depth = 0; depth != deepest; ++depth) {
    if (auto op = handle.getDefiningOp<ResourceOp>())
      for (inputs::Resource &resource : result.resources)
        if (resource.binding.set == op.getSet() &&
            resource.binding.binding == op.getBinding())
          return &resource;
    SmallVector<Value> joined = getJoined(handle);
    if (joined.empty())
      break;
    handle = joined.front();
  }
  return nullptr;
}

Places Reflector::locate(Value pointer, unsigned depth) {
  if (auto known = located.find(pointer); known != located.end())
    return known->second;
  Places places;
  if (depth == deepest)
    return places;
  if (auto deref = pointer.getDefiningOp<DerefOp>()) {
    places = locate(deref.getBase(), depth + 1);
    std::optional<uint64_t> index =
        deref.getIndex() ? getConstantBits(deref.getIndex()) : 0;
    for (Place &place : places) {
      place.field.offset += deref.getOffset();
      // A constant index into a short array picks a parameter of its own.
      if (index && (!deref.getIndex() || *index < deref.getCount()))
        place.field.offset += *index * deref.getStride();
      else if (deref.getStride())
        place.field.arrays.push_back({deref.getStride(), deref.getCount()});
    }
  } else if (auto buffer = pointer.getDefiningOp<BufferPtrOp>()) {
    if (inputs::Resource *resource = findResource(buffer.getHandle());
        resource && resource->block)
      places.push_back({resource->block});
  } else if (auto global = pointer.getDefiningOp<GlobalOp>()) {
    if (getSpace(global) == Space::PushConstant)
      places.push_back({0});
  } else if (auto cast = pointer.getDefiningOp<AddressToPtrOp>()) {
    places = follow(cast.getAddress(), depth + 1);
  } else {
    for (Value source : getJoined(pointer))
      places.append(locate(source, depth + 1));
  }
  places.truncate(std::min<size_t>(places.size(), mostPlaces));
  return located[pointer] = places;
}

Places Reflector::locateAccess(Operation *op, unsigned depth) {
  auto access = dyn_cast<AccessOpInterface>(op);
  if (!access)
    return locate(op->getOperand(0), depth);
  Places places;
  if (access.getAddress())
    places = follow(access.getAddress(), depth);
  else if (access.getSpace() == Space::PushConstant)
    places.push_back({0});
  else if (inputs::Resource *resource =
               access.getHandle() ? findResource(access.getHandle()) : nullptr;
           resource && resource->block)
    places.push_back({resource->block});
  std::optional<uint64_t> index = getConstantBits(access.getOffset());
  for (Place &place : places) {
    place.field.offset +=
        access.getBase() + (index.value_or(0) << access.getShift());
    if (!index)
      place.field.arrays.push_back({std::max<uint32_t>(
          1 << access.getShift(), getByteSize(access.getDataType()))});
  }
  return places;
}

/// Looks through the arithmetic that makes an address for the load of its base.
Places Reflector::follow(Value address, unsigned depth) {
  Places places;
  // Each value comes with the element of it that holds the address's low bits.
  llvm::SmallSetVector<std::pair<Value, unsigned>, 8> pending;
  pending.insert({address, 0});
  for (size_t i = 0; i != pending.size() && i != mostBlocks && depth < deepest;
       ++i) {
    auto [value, element] = pending[i];
    Operation *op = value.getDefiningOp();
    for (Value source : getJoined(value))
      pending.insert({source, element});
    if (auto extract = dyn_cast_if_present<ExtractOp>(op))
      pending.insert({extract->getOperand(0), extract.getIndex()});
    else if (isa_and_present<VecOp>(op))
      pending.insert({op->getOperand(element), 0});
    else if (isa_and_present<BitcastOp, PackOp, ISubOp>(op))
      pending.insert({op->getOperand(0), element});
    else if (isa_and_present<IAddOp>(op))
      for (Value term : op->getOperands())
        pending.insert({term, element});
    else if (isa_and_present<PtrToAddressOp>(op))
      places.append(locate(op->getOperand(0), depth + 1));
    if (!isa_and_present<PtrLoadOp, LoadOp>(op) || !isData(value.getType()) ||
        getByteSize(value.getType()) < sizeof(uint64_t))
      continue;
    for (auto [block, field] : locateAccess(op, depth + 1)) {
      field.offset +=
          uint64_t(element) * getByteSize(getElementType(value.getType()));
      field.bytes = sizeof(uint64_t);
      auto [entry, isNew] = result.blocks[block].addresses.try_emplace(
          field, std::min<unsigned>(result.blocks.size(), mostBlocks));
      unsigned pointee = entry->second;
      if (pointee >= result.blocks.size())
        result.blocks.resize(pointee + 1);
      places.push_back({pointee});
    }
  }
  return places;
}

void Reflector::addAccess(Operation *op, Value data) {
  if (!isData(data.getType()))
    return;
  Type element = getElementType(data.getType());
  for (auto [block, field] : locateAccess(op, 0)) {
    // A kernel indexes its buffers by bytes.
    if (result.isKernel)
      for (Field::Array &array : field.arrays)
        array.stride = std::max(array.stride, getByteSize(data.getType()));
    field.bytes = getByteSize(element);
    field.isFloat = isFloatLike(element);
    for (unsigned i = 0; i != getNumElements(data.getType()); ++i) {
      findComparisons(data, i, result.blocks[block].fields[field]);
      field.offset += field.bytes;
    }
  }
}

void Reflector::addImage(Value handle, Dim dim, ImageFlags flags, Type texel,
                         function_ref<void(inputs::ImageUse &)> more) {
  inputs::Resource *resource = handle ? findResource(handle) : nullptr;
  if (!resource)
    return;
  inputs::ImageUse &use = resource->image;
  use.dim = dim;
  use.isArray = has(flags, ImageFlags::Array);
  use.isMultisampled = has(flags, ImageFlags::Multisampled);
  use.isSigned |= has(flags, ImageFlags::Signed);
  use.isInteger |= texel && !isFloatLike(texel);
  more(use);
}

template <typename OpT>
void Reflector::addSlots(OpT op, Type type, inputs::Interface &interface) {
  unsigned words = getNumElements(type) * (getBitWidth(type) == 64 ? 2 : 1);
  unsigned last = op.getLocation() + op.getNumLocations() - 1;
  if (op.getBuiltin() != Builtin::None) {
    unsigned &reached = interface.builtins[op.getBuiltin()];
    reached = std::max(reached, 4 * last + op.getComponent() + words);
    return;
  }
  Slot::Kind kind = isFloatLike(type)                     ? Slot::Float
                    : has(op.getFlags(), IOFlags::Signed) ? Slot::Signed
                                                          : Slot::Unsigned;
  unsigned second = has(op.getFlags(), IOFlags::DualSource);
  for (unsigned location = op.getLocation(); location <= last; ++location)
    for (unsigned i = op.getComponent(); i != op.getComponent() + words; ++i) {
      Slot &slot = interface.slots[location + second + i / 4];
      slot.components[i % 4] = kind;
      slot.isPerPatch = has(op.getFlags(), IOFlags::Patch);
    }
}

void Reflector::visit(Operation *op) {
  ++result.size;
  result.hasBarrier |= isa<BarrierOp>(op);
  auto addStorageImage = [&](auto image, Type texel) {
    addImage(image.getImage(), image.getDim(), image.getFlags(), texel,
             [&](inputs::ImageUse &use) {
               use.format = image.getFormat();
               use.isAtomic |= isa<ImageAtomicOp>(op);
             });
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case<PtrLoadOp, PtrAtomicOp, LoadOp, AtomicOp>(
          [&](auto) { addAccess(op, op->getResult(0)); })
      .Case<PtrStoreOp, StoreOp>(
          [&](auto store) { addAccess(op, store.getValue()); })
      .Case<ImageLoadOp, ImageAtomicOp>(
          [&](auto image) { addStorageImage(image, image.getType()); })
      .Case([&](ImageStoreOp image) {
        addStorageImage(image, image.getValue().getType());
      })
      .Case([&](TexOp tex) {
        Type texel = tex.getKind() < TexKind::QueryLod ? tex.getType() : Type();
        for (Value handle : {Value(tex.getTexture()), Value(tex.getSampler())})
          addImage(handle, tex.getDim(), tex.getFlags(), texel,
                   [&](inputs::ImageUse &use) {
                     use.isSampled |= bool(tex.getSampler());
                     use.isCompared |= bool(tex.getComparator());
                   });
      })
      .Case([&](LoadInputOp load) {
        addSlots(load, load.getType(), result.inputs);
        if (auto index = load.getVertex() ? getConstantBits(load.getVertex())
                                          : std::nullopt)
          result.inputVertices = std::max<uint64_t>(
              result.inputVertices, std::min<uint64_t>(*index + 1, 32));
      })
      .Case([&](StoreOutputOp store) {
        addSlots(store, store.getValue().getType(), result.outputs);
      })
      .Case([&](SystemValueOp value) {
        result.systemValues.insert(value.getKind());
        result.usesSubgroups |= value.getKind() >= SystemValue::SubgroupSize &&
                                value.getKind() <= SystemValue::SubgroupLtMask;
      })
      .Case<BallotOp, ElectOp, VoteOp, ReadFirstOp, ShuffleOp, ScanOp>(
          [&](auto) { result.usesSubgroups = true; });
}

inputs::Reflection Reflector::run() {
  module.walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op); });
  return std::move(result);
}

inputs::Reflection inputs::reflect(ModuleOp module) {
  return Reflector(module).run();
}
