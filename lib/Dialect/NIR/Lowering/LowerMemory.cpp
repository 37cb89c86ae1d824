//===- LowerMemory.cpp - Replace pointers by spaces and offsets -----------===//
//
// A forward walk gives each pointer a symbolic `Address` and each access its
// explicit form. A variable gets its place when it is first met in use.
//
// A pointer or handle that passes through a select, control flow or memory
// becomes an i64. In the global space that is the device address. Otherwise the
// low word is the offset, and the high word numbers the binding (from 1, so
// that only null is 0) above the descriptor's index. Which bindings escape like
// that is known only after the walk, so the users of such handles are then
// copied into a branch for each binding of the right kind.
//
// Requires: inlined functions.
// Ensures:  no pointers; each handle is a `nir.resource` or an argument.
// Cost:     one walk, and one pass over the ops that it found.
//
//===----------------------------------------------------------------------===//

#include "Address.h"
#include "Dialect/NIR/IR/Kernel.h"
#include "Support/Diagnostics.h"
#include "Support/Walk.h"
#include "llvm/ADT/MapVector.h"

using namespace nir;

static constexpr unsigned descriptorIndexBits = 20;
static constexpr unsigned maxEscapedBindings =
    (1 << (32 - descriptorIndexBits)) - 1;
static constexpr uint64_t maxSpaceSize = 1 << 30;

static bool isReference(Type type) {
  return isa<PointerType, HandleType>(type);
}

static bool isBuffer(Space space) {
  return space == Space::Uniform || space == Space::Storage;
}

namespace {
class MemoryLowering {
public:
  MemoryLowering(ModuleOp module, bool useMul24, uint32_t maxWorkgroups)
      : module(module), info(getShaderInfo(module)), b(module),
        ranges(module, maxWorkgroups), useMul24(useMul24),
        privateSize(info.privateSize), workgroupSize(info.workgroupMemorySize) {
  }

  LogicalResult run();

private:
  struct Object {
    uint32_t size = 0, align = 1;
    std::optional<uint32_t> offset;
  };
  using BindingKey = std::tuple<ResourceKind, uint32_t, uint32_t>;

  LogicalResult collect();
  void lower(Operation *op);
  void lowerCarrier(Operation *op);
  void lowerLoad(PtrLoadOp op);
  void lowerStore(PtrStoreOp op);
  void lowerAtomic(PtrAtomicOp op);

  Object &getObject(GlobalOp op) {
    return objects[{unsigned(getSpace(op.getResult())), op.getId()}];
  }
  Address allocate(Space space, Object &object);
  const Address &getAddress(Value pointer) {
    return addresses.find(pointer)->second;
  }
  void define(Value pointer, Address address) {
    addresses.try_emplace(pointer, std::move(address));
  }

  Value encode(Value reference);
  Value encodeHandle(Value handle);
  void decode(Value reference, Value bits);
  void retype(Value reference);
  void branchOnHandle(OpOperand &use, Value code);

  void zeroWorkgroupMemory(func::FuncOp entry);

  ModuleOp module;
  const ShaderInfo &info;
  Builder b;
  Ranges ranges;
  bool useMul24;
  /// Added to an offset, so that the first variable is not null. A kernel sees
  /// the sum, so there it keeps any alignment and leaves room below.
  uint32_t bias = isKernel(module) ? maxSpaceSize : 1;
  bool hasFailed = false;
  uint64_t privateSize, workgroupSize;

  SmallVector<Operation *> worklist, dead;
  DenseMap<std::pair<unsigned, uint32_t>, Object> objects;
  DenseMap<Value, Address> addresses;
  SmallVector<BindingKey> escaped;
  /// For each stand-in for a handle chosen at run time, its high word.
  llvm::MapVector<Value, Value> handleCodes;
};
} // namespace

LogicalResult MemoryLowering::collect() {
  bool isRefused = false;
  ir3::forEachOp(module, [&](Operation *op) {
    if (isRefused)
      return;
    bool isRelevant = false;
    switch (Opcode opcode = getOpcode(op)) {
    case Opcode::Foreign: {
      auto function = dyn_cast<func::FuncOp>(op);
      if (llvm::any_of(op->getOperandTypes(), isReference) ||
          llvm::any_of(op->getResultTypes(), isReference) ||
          (function && llvm::any_of(function.getArgumentTypes(),
                                    llvm::IsaPred<PointerType>))) {
        op->emitError("lowering memory requires that no pointer is passed "
                      "between functions; run nir-inline first");
        isRefused = true;
      }
      break;
    }
    case Opcode::BufferAt:
    case Opcode::PtrCast:
    case Opcode::Goto:
    case Opcode::GotoIf:
      op->emitOpError("must be gone before memory is lowered");
      isRefused = true;
      break;
    case Opcode::Global: {
      auto global = cast<GlobalOp>(op);
      Object &object = getObject(global);
      object.size = std::max(object.size, global.getSize());
      object.align = std::max(object.align, global.getAlign());
      isRelevant = true;
      break;
    }
    case Opcode::Resource:
    case Opcode::Tex:
    case Opcode::ImageLoad:
    case Opcode::ImageStore:
    case Opcode::ImageAtomic:
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Atomic:
      break;
    default:
      isRelevant = (!isAlu(opcode) || opcode == Opcode::Select) &&
                   (llvm::any_of(op->getOperandTypes(), isReference) ||
                    llvm::any_of(op->getResultTypes(), isReference));
    }
    if (isRelevant)
      worklist.push_back(op);
  });
  return failure(isRefused);
}

Address MemoryLowering::allocate(Space space, Object &object) {
  uint64_t &used = space == Space::Workgroup ? workgroupSize : privateSize;
  if (!object.offset) {
    // Vectors of words can then be moved at once.
    used =
        llvm::alignTo(used, std::max(object.align, object.size < 16 ? 1u : 16));
    object.offset = used;
    used += object.size;
    if (used > maxSpaceSize && !std::exchange(hasFailed, true))
      ir3::emitRefusal(b.getLoc())
          << "unsupported size of " << stringifySpace(space) << " memory: over "
          << maxSpaceSize << " bytes";
  }
  return Address(space, {}, *object.offset, object.size);
}

//===----------------------------------------------------------------------===//
// Pointers and handles as numbers
//===----------------------------------------------------------------------===//

Value MemoryLowering::encodeHandle(Value handle) {
  if (Value code = handleCodes.lookup(handle))
    return code;
  auto resource = handle.getDefiningOp<ResourceOp>();
  if (resource) {
    BindingKey key(resource.getKind(), resource.getSet(),
                   resource.getBinding());
    size_t number = llvm::find(escaped, key) - escaped.begin();
    if (number < maxEscapedBindings) {
      if (number == escaped.size())
        escaped.push_back(key);
      return b.iadd(resource.getIndex(), (number + 1) << descriptorIndexBits);
    }
  }
  if (!std::exchange(hasFailed, true))
    ir3::emitRefusal(b.getLoc())
        << "unsupported choice of a descriptor at run time: it must "
        << "come from one of at most " << maxEscapedBindings << " bindings";
  return b.i32(0);
}

Value MemoryLowering::encode(Value reference) {
  if (isa<HandleType>(reference.getType()))
    return b.pack(b.i32(0), encodeHandle(reference));
  const Address &address = getAddress(reference);
  if (address.getSpace() == Space::Global)
    return address.buildDeviceAddress(b);
  Value offset = address.buildByteOffset(b);
  if (address.getRoot())
    return b.pack(offset, encodeHandle(address.getRoot()));
  return b.zext(b.iadd(offset, bias), 64);
}

/// Gives `reference` the meaning of the i64 `bits`.
void MemoryLowering::decode(Value reference, Value bits) {
  auto decodeHandle = [&] {
    Value handle = UndefOp::create(b, b.getType<HandleType>());
    handleCodes[handle] = b.unpackHigh(bits);
    return handle;
  };
  if (isa<HandleType>(reference.getType()))
    return reference.replaceAllUsesWith(decodeHandle());

  Space space = getSpace(reference);
  if (space == Space::Global)
    return define(reference, Address(space, bits));
  Address address(space == Space::Function ? Space::Private : space,
                  isBuffer(space) ? decodeHandle() : Value());
  Value offset = b.unpackLow(bits);
  address.addBytes(isBuffer(space) ? offset : b.isub(offset, bias));
  define(reference, std::move(address));
}

/// Makes an i64 of a result or argument. Its users get a decoded stand-in.
void MemoryLowering::retype(Value reference) {
  if (!isReference(reference.getType()))
    return;
  auto standIn = UndefOp::create(b, reference.getType());
  reference.replaceAllUsesWith(standIn);
  reference.setType(b.getI64Type());
  decode(standIn, reference);
  dead.push_back(standIn);
}

void MemoryLowering::lowerCarrier(Operation *op) {
  for (OpOperand &operand : op->getOpOperands())
    if (isReference(operand.get().getType()))
      operand.set(encode(operand.get()));
  b.setInsertionPointAfter(op);
  for (Value result : op->getResults())
    retype(result);
  if (auto loop = dyn_cast<LoopOp>(op)) {
    b.setInsertionPointToStart(loop.getBody());
    for (Value argument : loop.getBody()->getArguments())
      retype(argument);
  }
}

static bool accepts(OpOperand &use, ResourceKind kind) {
  using enum ResourceKind;
  Operation *op = use.getOwner();
  if (auto access = dyn_cast<AccessOpInterface>(op))
    return kind == (access.getSpace() == Space::Uniform ? UniformBuffer
                                                        : StorageBuffer);
  if (isa<BufferSizeOp>(op))
    return kind == StorageBuffer;
  auto tex = dyn_cast<TexOp>(op);
  if (!tex)
    return kind == StorageImage || kind == StorageTexelBuffer ||
           (kind == InputAttachment && isa<ImageLoadOp>(op));
  if (&use != &tex.getTextureMutable())
    return kind == Sampler;
  bool isQuery = tex.getKind() == TexKind::QuerySize ||
                 tex.getKind() == TexKind::QuerySamples;
  if (tex.getDim() == Dim::Buffer)
    return kind == UniformTexelBuffer ||
           (isQuery && kind == StorageTexelBuffer);
  return kind == SampledImage || (isQuery && kind == StorageImage);
}

/// Replaces the user of a handle by a copy for each binding that `code` might
/// name. The copies are side by side, so nesting does not grow with their
/// number.
void MemoryLowering::branchOnHandle(OpOperand &use, Value code) {
  Operation *op = use.getOwner();
  b.moveBefore(op);
  Value number = b.ushr(code, descriptorIndexBits);
  Value index = b.iand(code, (1 << descriptorIndexBits) - 1);
  SmallVector<Value> results;
  for (Type type : op->getResultTypes())
    results.push_back(b.undef(type));

  for (auto [i, key] : llvm::enumerate(escaped)) {
    if (!accepts(use, std::get<0>(key)))
      continue;
    auto copyUser = [&, &key = key] {
      auto [kind, set, binding] = key;
      const Binding *declared = info.findBinding(set, binding);
      bool isArray = !declared || declared->count != 1;
      Value handle = ResourceOp::create(b, kind, set, binding,
                                        isArray ? index : b.i32(0), isArray);
      Operation *copy = b.clone(*op);
      copy->setOperand(use.getOperandNumber(), handle);
      return SmallVector<Value>(copy->getResults());
    };
    results = b.ifElse(b.ieq(number, i + 1), copyUser, [&] { return results; });
  }
  op->replaceAllUsesWith(results);
  op->erase();
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

static Type getMemoryType(Type type) {
  if (isReference(type))
    return mlir::IntegerType::get(type.getContext(), 64);
  return isBoolLike(type) ? getIntLike(type, 32) : type;
}

void MemoryLowering::lowerLoad(PtrLoadOp op) {
  Type type = getMemoryType(op.getType());
  Place at =
      getAddress(op.getPointer()).buildPlace(b, type, op.getAlign(), useMul24);
  Value value = LoadOp::create(
      b, type, at.space, at.handle, at.address, at.offset, /*bound=*/Value(),
      at.shift, at.base, at.align, op.getAccess(), at.rangeStart, at.rangeSize);
  if (isReference(op.getType()))
    decode(op.getResult(), value);
  else
    op.replaceAllUsesWith(isBoolLike(op.getType()) ? b.ine(value, 0) : value);
}

void MemoryLowering::lowerStore(PtrStoreOp op) {
  Value value = op.getValue();
  if (isReference(value.getType()))
    value = encode(value);
  else if (isBoolLike(value.getType()))
    value = b.zext(value, 32);
  Place at = getAddress(op.getPointer())
                 .buildPlace(b, value.getType(), op.getAlign(), useMul24);
  StoreOp::create(b, value, at.space, at.handle, at.address, at.offset,
                  /*bound=*/Value(), at.shift, at.base, at.align,
                  op.getAccess());
}

void MemoryLowering::lowerAtomic(PtrAtomicOp op) {
  Place at =
      getAddress(op.getPointer()).buildPlace(b, op.getType(), 0, useMul24);
  Value old = AtomicOp::create(b, op.getType(), op.getKind(), op.getValue(),
                               op.getComparator(), at.space, at.handle,
                               at.address, at.offset, /*bound=*/Value(),
                               at.shift, at.base, at.align, op.getAccess());
  op.replaceAllUsesWith(old);
}

void MemoryLowering::lower(Operation *op) {
  b.moveBefore(op);
  Value result = op->getNumResults() ? op->getResult(0) : Value();
  switch (getOpcode(op)) {
  case Opcode::Variable: {
    auto variable = cast<VariableOp>(op);
    Object object{variable.getSize(), variable.getAlign()};
    if (!result.use_empty())
      define(result, allocate(Space::Private, object));
    break;
  }
  case Opcode::Global: {
    auto global = cast<GlobalOp>(op);
    Space space = getSpace(result);
    if (isReadOnly(space))
      define(result, Address(space, {}, global.getId(), global.getSize()));
    else if (!result.use_empty())
      define(result, allocate(space, getObject(global)));
    break;
  }
  case Opcode::BufferPtr:
    define(result, Address(getSpace(result), op->getOperand(0)));
    break;
  case Opcode::Deref: {
    Address address = getAddress(op->getOperand(0));
    address.apply(b, cast<DerefOp>(op), ranges);
    define(result, std::move(address));
    break;
  }
  case Opcode::AddressToPtr:
    decode(result, op->getOperand(0));
    break;
  case Opcode::Undef:
    decode(result, b.i64(0));
    break;
  case Opcode::PtrToAddress:
    result.replaceAllUsesWith(encode(op->getOperand(0)));
    break;
  case Opcode::BufferSize:
    if (isa<PointerType>(op->getOperand(0).getType()))
      op->setOperand(0, getAddress(op->getOperand(0)).getRoot());
    return;
  case Opcode::PtrLoad:
    lowerLoad(cast<PtrLoadOp>(op));
    break;
  case Opcode::PtrStore:
    lowerStore(cast<PtrStoreOp>(op));
    break;
  case Opcode::PtrAtomic:
    lowerAtomic(cast<PtrAtomicOp>(op));
    break;
  default:
    return lowerCarrier(op);
  }
  dead.push_back(op);
}

/// The invocations clear 16 bytes each, in turns.
void MemoryLowering::zeroWorkgroupMemory(func::FuncOp entry) {
  workgroupSize = llvm::alignTo(workgroupSize, 16);
  b.moveBefore(&entry.front().front());
  Type i32 = b.getI32Type();
  SmallVector<Value, 4> sides = b.elements(
      b.systemValue(SystemValue::WorkgroupSize, getVectorOf(i32, 3)));
  Value step = b.ishl(b.imul(b.imul(sides[0], sides[1]), sides[2]), 4);
  Value start =
      b.ishl(b.systemValue(SystemValue::LocalInvocationIndex, i32), 4);

  auto loop = LoopOp::create(b, TypeRange(), start);
  b.setInsertionPointToEnd(loop.getBody());
  Value offset = loop.getBody()->getArgument(0);
  breakIf(b, b.uge(offset, workgroupSize), {});
  StoreOp::create(b, b.constant(getVectorOf(i32, 4), 0), Space::Workgroup,
                  /*handle=*/Value(), /*address=*/Value(), offset,
                  /*bound=*/Value(), /*shift=*/0, /*base=*/0, /*align=*/16);
  ContinueOp::create(b, b.iadd(offset, step));
  b.setInsertionPointAfter(loop);
  BarrierOp::create(b, Scope::Workgroup, Scope::Workgroup,
                    Semantics::Acquire | Semantics::Release |
                        Semantics::Shared);
}

LogicalResult MemoryLowering::run() {
  if (failed(collect()))
    return failure();
  for (Operation *op : worklist)
    lower(op);
  for (Operation *op : llvm::reverse(dead))
    op->erase();
  for (auto [handle, code] : handleCodes) {
    while (!handle.use_empty())
      branchOnHandle(*handle.use_begin(), code);
    handle.getDefiningOp()->erase();
  }

  bool zeroes = info.zeroWorkgroupMemory && workgroupSize;
  if (func::FuncOp entry = zeroes ? getEntryPoint(module) : nullptr)
    zeroWorkgroupMemory(entry);
  if (zeroes || privateSize != info.privateSize ||
      workgroupSize != info.workgroupMemorySize) {
    ShaderInfo updated = info;
    updated.privateSize = privateSize;
    updated.workgroupMemorySize = workgroupSize;
    updated.zeroWorkgroupMemory = false;
    setShaderInfo(module, updated);
  }
  return failure(hasFailed);
}

LogicalResult nir::lowerMemory(ModuleOp module, bool useMul24,
                               uint32_t maxWorkgroups) {
  return MemoryLowering(module, useMul24, maxWorkgroups).run();
}
