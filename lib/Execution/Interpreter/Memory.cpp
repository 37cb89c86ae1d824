//===- Memory.cpp - Pointers, handles and accesses ------------------------===//
//
// A global pointer is its device address. Any other holds an object's number in
// its high word and an offset in its low one, and a handle is such a number.
//
// Outside an object, an element reads as zero and is not written. A global
// access outside all buffers is an error.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Kernel.h"
#include "Wave.h"

using namespace mlir;
using namespace nir;
using ir3::exec::Wave;

/// Neither zero nor a likely number, so that reliance on it shows.
static constexpr uint8_t undefinedByte = 0xbd;

void Wave::resetMemory() {
  objects.assign(1, Object());
  variables.clear();
  globals.clear();
  descriptors.clear();
  spaces = {};
}

uint64_t Wave::addObject(size_t size, bool perLane, uint8_t fill) {
  Object &object = objects.emplace_back();
  object.storage.assign(perLane ? size * invocations.size() : size, fill);
  object.bytes = object.storage;
  object.bytesPerLane = perLane ? size : 0;
  return objects.size() - 1;
}

uint64_t Wave::getSpaceObject(Space space) {
  uint64_t &number = spaces[static_cast<size_t>(space)];
  if (number)
    return number;
  if (space == Space::Workgroup)
    return number =
               addObject(std::max(info.workgroupMemorySize,
                                  launch->resources->workgroupBytes),
                         false, info.zeroWorkgroupMemory ? 0 : undefinedByte);
  if (!isReadOnly(space))
    return number = addObject(info.privateSize, true, undefinedByte);
  const std::vector<uint8_t> &contents = space == Space::Constant
                                             ? info.constantData
                                             : launch->resources->pushConstants;
  number = addObject(contents.size(), false, 0);
  llvm::copy(contents, objects[number].bytes.begin());
  return number;
}

uint64_t Wave::getGlobalPointer(GlobalOp op) {
  Space space = getSpace(op);
  if (isReadOnly(space))
    return getSpaceObject(space) << 32 | op.getId();
  std::pair key(unsigned(space), op.getId());
  uint64_t &number = globals[key];
  bool isShared = space == Space::Workgroup;
  if (!number)
    number = addObject(
        std::max<size_t>(globalSizes.lookup(key),
                         isShared ? launch->resources->workgroupBytes : 0),
        !isShared, isShared && info.zeroWorkgroupMemory ? 0 : undefinedByte);
  return number << 32;
}

uint64_t Wave::getResourceObject(ResourceOp op, uint32_t element) {
  std::array<uint32_t, 3> binding = {op.getSet(), op.getBinding(), element};
  uint64_t &number = descriptors[binding];
  if (!number) {
    number = objects.size();
    Object &object = objects.emplace_back();
    object.binding = binding;
    object.descriptor =
        launch->resources->find(op.getSet(), op.getBinding(), element);
    if (object.descriptor)
      object.bytes = object.descriptor->buffer.bytes;
  }
  return number;
}

const ir3::exec::Descriptor *Wave::getDescriptor(Operation *op,
                                                 uint64_t handle) {
  if (!handle || handle >= objects.size()) {
    fail(op, "uses an undefined handle or pointer");
    return nullptr;
  }
  const Object &object = objects[handle];
  if (!object.descriptor)
    fail(op, llvm::formatv("uses set {0}, binding {1}, element {2}, where "
                           "nothing is bound",
                           object.binding[0], object.binding[1],
                           object.binding[2]));
  return object.descriptor;
}

static uint64_t advance(Space space, uint64_t pointer, uint64_t bytes) {
  if (space == Space::Global)
    return pointer + bytes;
  return llvm::Make_64(llvm::Hi_32(pointer), pointer + bytes);
}

void Wave::executePointerOp(Operation *op) {
  Value result = op->getResult(0);
  Cells input = at(op->getNumOperands() ? op->getOperand(0) : Value());
  auto set = [&](auto getCell) {
    produce(result, [&](unsigned lane, unsigned) { return getCell(lane); });
  };

  if (auto resource = dyn_cast<ResourceOp>(op)) {
    set([&](unsigned lane) {
      return getResourceObject(resource, input(lane));
    });
  } else if (isa<BufferSizeOp>(op)) {
    unsigned shift = isa<PointerType>(op->getOperand(0).getType()) ? 32 : 0;
    set([&](unsigned lane) {
      const Descriptor *descriptor = getDescriptor(op, input(lane) >> shift);
      return descriptor ? descriptor->buffer.bytes.size() : 0;
    });
  } else if (auto variable = dyn_cast<VariableOp>(op)) {
    uint64_t &number = variables[op];
    if (!number)
      number = addObject(variable.getSize(), true, undefinedByte);
    set([&](unsigned) { return number << 32; });
  } else if (auto global = dyn_cast<GlobalOp>(op)) {
    set([pointer = getGlobalPointer(global)](unsigned) { return pointer; });
  } else if (auto deref = dyn_cast<DerefOp>(op)) {
    Cells index = at(deref.getIndex());
    // A kernel may compare a pointer that lies just before its object.
    Space space = isKernel(op) ? Space::Global : getSpace(result);
    set([&](unsigned lane) {
      uint64_t count = !index                ? 0
                       : deref.getIsSigned() ? index.getSigned(lane)
                                             : index(lane);
      return advance(space, input(lane),
                     count * deref.getStride() + deref.getOffset());
    });
  } else {
    unsigned shift = isa<BufferPtrOp>(op) ? 32 : 0;
    set([&](unsigned lane) { return input(lane) << shift; });
  }
}

uint8_t *Wave::locate(Operation *op, Space space, uint64_t pointer,
                      uint64_t offset, unsigned size, unsigned lane,
                      bool mayFail) {
  pointer = advance(space, pointer, offset);
  if (space == Space::Global) {
    uint8_t *bytes = launch->resources->memory->at(pointer, size);
    if (!bytes && !mayFail)
      fail(op, "reaches address 0x" + Twine::utohexstr(pointer) +
                   ", which is in no buffer");
    return bytes;
  }

  uint64_t number = llvm::Hi_32(pointer);
  bool isBuffer = space == Space::Uniform || space == Space::Storage;
  if ((isBuffer && !mayFail && !getDescriptor(op, number)) ||
      number >= objects.size())
    return nullptr;
  const Object &object = objects[number];
  BufferRange range{0, object.bytes};
  if (object.bytesPerLane)
    range = range.slice(lane * object.bytesPerLane, object.bytesPerLane);
  return range.at(llvm::Lo_32(pointer), size);
}

namespace {
/// What the forms with a pointer and with an offset have in common.
struct Transfer {
  Access access = Access::None;
  Value pointer, value, comparator;
  std::optional<AtomicKind> atomic;

  template <typename OpT>
  explicit Transfer(OpT op) : access(op.getAccess()) {
    if constexpr (requires { op.getPointer(); })
      pointer = op.getPointer();
    if constexpr (requires { op.getValue(); })
      value = op.getValue();
    if constexpr (requires { op.getComparator(); }) {
      comparator = op.getComparator();
      atomic = op.getKind();
    }
  }
};
} // namespace

void Wave::executeAccess(Operation *op) {
  Transfer transfer =
      llvm::TypeSwitch<Operation *, Transfer>(op)
          .Case<PtrLoadOp, PtrStoreOp, PtrAtomicOp, LoadOp, StoreOp, AtomicOp>(
              [](auto access) { return Transfer(access); });
  auto place = dyn_cast<AccessOpInterface>(op);
  Space space = place ? place.getSpace() : getSpace(transfer.pointer);
  Cells root = at(!place              ? transfer.pointer
                  : place.getHandle() ? place.getHandle()
                                      : place.getAddress());
  Cells index = at(place ? place.getOffset() : Value());
  Cells bound = at(place ? place.getBound() : Value());
  uint32_t shift = place ? place.getShift() : 0;
  int64_t base = place ? place.getBase() : 0;
  uint64_t wholeSpace = root ? 0 : getSpaceObject(space) << 32;
  unsigned rootShift = place && space != Space::Global ? 32 : 0;

  Value data = transfer.value ? transfer.value : op->getResult(0);
  unsigned count = getNumElements(data.getType());
  unsigned size = getByteSize(data.getType()) / count;
  Cells value = at(transfer.value), comparator = at(transfer.comparator);
  Cells result = at(op->getNumResults() ? op->getResult(0) : Value());
  bool isOwn = space == Space::Function || space == Space::Private;

  for (unsigned lane : active) {
    uint64_t pointer = root ? root(lane) << rootShift : wholeSpace;
    uint64_t offset = index ? (index(lane) << shift) + base : 0;
    bool isHelper = invocations[lane].isHelper;
    for (unsigned i = 0; i != count; ++i, offset += size) {
      bool isSkipped =
          (value && isHelper && !isOwn) ||
          (bound && uint64_t(llvm::Lo_32(offset)) + size > bound(lane));
      uint8_t *bytes =
          isSkipped
              ? nullptr
              : locate(op, space, pointer, offset, size, lane,
                       isHelper || has(transfer.access, Access::Speculatable));
      uint64_t old = 0;
      if (bytes)
        std::memcpy(&old, bytes, size);
      if (result)
        result(lane, i) = result.type == ScalarType::I1 ? old != 0 : old;
      if (!value || !bytes)
        continue;
      uint64_t updated =
          transfer.atomic
              ? evaluateAtomic(*transfer.atomic, value.type, old, value(lane),
                               comparator ? comparator(lane) : 0)
              : value(lane, i);
      std::memcpy(bytes, &updated, size);
    }
  }
}
