//===- Local.cpp - Variables that belong to one invocation ----------------===//

#include "Local.h"
#include "Importer.h"
#include "Limits.h"

#include <cstring>

using namespace ir3::spirv;

/// A smaller table is cheaper to select from than to load.
constexpr uint32_t minTableBytes = 33;

Local::Local(Importer &in, const ValueType &type, Id id)
    : in(in), type(type), id(id), location(in.b.getLoc()),
      birthLoop(in.b.getLoopBody()) {
  in.binary.checkLimit(type.naturalSize, limits::variableBytes,
                       "the size of a variable in bytes");
  // Notes are kept only for what could be loaded whole.
  isIndexed = type.numScalars > limits::valueScalars;
}

Pointer Local::getPointer() {
  return {.root = Pointer::InLocal, .type = &type, .local = this};
}

Value Local::getAddress() {
  if (address)
    return address;
  BodyBuilder &b = in.b;
  mlir::Location here = b.getLoc();
  b.setLoc(location);
  address = b.createVariable(std::max(type.naturalSize, 1u), type.naturalAlign,
                             in.getNamedLocation(id));

  // Last first, which keeps the order of those that follow the same op.
  mlir::OpBuilder::InsertionGuard guard(b);
  for (const DeferredStore &store : llvm::reverse(deferred)) {
    if (store.after)
      b.setInsertionPointAfter(store.after);
    else
      b.setInsertionPointToStart(store.block);
    b.setLoc(store.location);
    Scalars value(store.value);
    for (Value &scalar : value)
      if (b.isPooled(scalar))
        scalar = b.use(scalar);
    Pointer pointer = getPointer();
    pointer.type = store.type;
    pointer.offset = store.offset;
    emitStores(in, pointer, address, value);
  }
  deferred.clear();
  b.setLoc(here);
  return address;
}

/// The last store in the text is also the last to have run if its block is
/// still open, unless a loop has been entered since: that may hold another.
bool Local::isCurrent(const Note &note) const {
  if (isForgotten || isFrozen)
    return !isForgotten;
  if (!note.value)
    return birthLoop == in.b.getLoopBody();
  return note.loopBody == in.b.getLoopBody() && in.b.isOpen(note.block);
}

bool Local::recall(const Pointer &pointer, Scalars &result) {
  if (isIndexed || pointer.steps || !in.spend(noted.empty() * type.numScalars))
    return false;
  noted.resize(type.numScalars);
  ArrayRef<Note> notes =
      ArrayRef(noted).slice(pointer.firstScalar, pointer.type->numScalars);
  if (!llvm::all_of(notes, [&](const Note &note) { return isCurrent(note); }))
    return false;

  SmallVector<mlir::Type, 4> types;
  for (const Note &note : notes) {
    if (!note.value && types.empty())
      pointer.type->appendScalarTypes(types);
    result.push_back(note.value ? note.value
                                : in.b.createPooled(types[result.size()], {}));
  }
  return true;
}

/// If it holds only constants now, a copy of those in the shader's data.
Value Local::findConstantTable() {
  if (isIndexed || noted.empty() || type.naturalSize < minTableBytes)
    return {};
  // Once one note is current, all that were current together with it are.
  if (!tableOffset || !isCurrent(noted.front())) {
    for (const Note &note : noted)
      if (!in.spend(1) || !note.value || !isCurrent(note) ||
          note.block != noted.front().block ||
          !nir::getConstantBits(note.value))
        return {};

    std::string bytes(type.naturalSize, '\0');
    getPointer().forEachLeaf(in, [&](const Pointer &leaf) {
      unsigned size = leaf.type->naturalAlign;
      for (unsigned index = 0; index < leaf.type->numScalars; ++index) {
        uint64_t bits =
            nir::getConstantBits(noted[leaf.firstScalar + index].value)
                .value_or(0);
        std::memcpy(&bytes[leaf.offset + size_t(index) * size], &bits, size);
      }
    });
    std::vector<uint8_t> &data = in.info.constantData;
    auto [table, isNew] =
        in.constantTables.try_emplace(bytes, llvm::alignTo(data.size(), 16));
    if (isNew) {
      data.resize(table->second);
      llvm::append_range(data, bytes);
      // A narrow load may be widened to a word.
      data.resize(llvm::alignTo(data.size(), 4));
    }
    tableOffset = table->second;
  }
  return nir::GlobalOp::create(in.b, in.getNamedLocation(id),
                               in.b.getPointerType(nir::Space::Constant),
                               *tableOffset, type.naturalSize, 16);
}

Scalars Local::load(const Pointer &pointer) {
  Scalars result;
  if (recall(pointer, result))
    return result;
  Value start = pointer.steps ? findConstantTable() : Value();
  return emitLoads(in, pointer,
                   pointer.emitSteps(in, start ? start : getAddress()));
}

/// The variable may never appear in the IR, so its values carry its name.
void Local::nameValues(ArrayRef<Value> value) {
  StringRef name = in.binary.getDebugName(id);
  if (name.empty())
    return;
  mlir::StringAttr nameAttr = in.b.getStringAttr(name);
  for (Value scalar : value) {
    auto op = scalar.getDefiningOp<nir::AluOp>();
    if (op && !mlir::isa<mlir::NameLoc>(op->getLoc()))
      op->setLoc(mlir::NameLoc::get(nameAttr, op->getLoc()));
  }
}

void Local::store(const Pointer &pointer, ArrayRef<Value> value) {
  BodyBuilder &b = in.b;
  if (in.options.debugInfo)
    nameValues(value);
  isIndexed |= pointer.steps != nullptr;
  isStored = true;
  isFrozen = false;
  tableOffset.reset();

  // Constants stay in the pool until it is known that they are needed.
  bool isDeferred = !address && !isIndexed;
  Scalars usable(value);
  for (Value &scalar : usable)
    if (!isDeferred || !b.isPooled(scalar))
      scalar = b.use(scalar);

  mlir::Block *block = b.getInsertionBlock();
  if (!isIndexed && in.spend(noted.empty() * type.numScalars)) {
    noted.resize(type.numScalars);
    for (auto [index, scalar] : llvm::enumerate(usable))
      noted[pointer.firstScalar + index] = {scalar, block, b.getLoopBody()};
  }
  if (!isDeferred)
    return emitStores(in, pointer, pointer.emitSteps(in, getAddress()), usable);
  deferred.push_back({pointer.type, pointer.offset,
                      value == ArrayRef(usable) ? value : in.keep(usable),
                      b.getLoc(), block,
                      block->empty() ? nullptr : &block->back()});
}
