//===- Accesses.cpp - Accesses of the shapes that hardware has ------------===//
//
// Ensures: no load or store has a bound, more than four elements or elements of
//          64 bits. Bytes are moved one at a time, unless the target has byte
//          vectors. Read-only spaces are read in whole words.
//
//===----------------------------------------------------------------------===//

#include "Common.h"

using namespace nir;

static Type getDataType(LoadOp op) { return op.getType(); }
static Type getDataType(StoreOp op) { return op.getValue().getType(); }

/// Moves an access by some bytes.
template <typename OpT>
static OpT advanced(OpT op, int32_t bytes) {
  op.setBase(op.getBase() + static_cast<uint32_t>(bytes));
  op.setAlign(llvm::MinAlign(op.getAlign(), bytes));
  return op;
}

static Value storeAt(Builder &b, StoreOp op, Value value, unsigned bytes) {
  advanced(cast<StoreOp>(b.clone(*op)), bytes).getValueMutable().set(value);
  return {};
}

template <typename OpT>
static Value getByteOffset(Builder &b, OpT op) {
  return b.iadd(b.ishl(op.getOffset(), op.getShift()), op.getBase());
}

//===----------------------------------------------------------------------===//
// Long and wide accesses
//===----------------------------------------------------------------------===//

template <typename OpT>
static bool isWide(OpT op) {
  return getBitWidth(getDataType(op)) == 64;
}

static Type getWordsFor(Builder &b, unsigned bytes) {
  return getVectorOf(b.getI32Type(), llvm::divideCeil(bytes, 4));
}

static Value loadAsWords(Builder &b, LoadOp op) {
  Type words = getWordsFor(b, getByteSize(op.getType()));
  return b.bitcast(cloneAs(b, op, words), op.getType());
}

static Value storeAsWords(Builder &b, StoreOp op) {
  Type words = getWordsFor(b, getByteSize(getDataType(op)));
  return storeAt(b, op, b.bitcast(op.getValue(), words), 0);
}

/// A bound applies to each element on its own.
template <typename OpT>
static unsigned getMaxElements(OpT op, bool hasByteVectors) {
  bool isBytes = getBitWidth(getDataType(op)) == 8;
  return op.getBound() || (isBytes && !hasByteVectors) ? 1 : 4;
}

static Value splitLoad(Builder &b, LoadOp op, unsigned step) {
  Type element = getElementType(op.getType());
  unsigned count = getNumElements(op.getType());
  SmallVector<Value> elements;
  for (unsigned i = 0; i < count; i += step) {
    Type type = getVectorOf(element, std::min(step, count - i));
    LoadOp piece = advanced(cloneAs(b, op, type), i * getByteSize(element));
    llvm::append_range(elements, b.elements(piece));
  }
  return b.vec(elements);
}

static Value splitStore(Builder &b, StoreOp op, unsigned step) {
  SmallVector<Value, 4> elements = b.elements(op.getValue());
  unsigned size = getByteSize(elements[0].getType());
  for (unsigned i = 0; i < elements.size(); i += step)
    storeAt(b, op, b.vec(ArrayRef(elements).drop_front(i).take_front(step)),
            i * size);
  return {};
}

//===----------------------------------------------------------------------===//
// Narrow reads of read-only spaces
//===----------------------------------------------------------------------===//

static bool isNarrowConstantRead(LoadOp op) {
  return isReadOnly(op.getSpace()) && !op.getBound() &&
         getBitWidth(op.getType()) < 32;
}

static LoadOp cloneAsWords(Builder &b, LoadOp op, unsigned bytes) {
  LoadOp words = cloneAs(b, op, getWordsFor(b, bytes));
  if (op.getRangeSize()) {
    uint32_t start = llvm::alignDown(op.getRangeStart(), 4);
    words.setRangeStart(start);
    words.setRangeSize(
        llvm::alignTo(op.getRangeStart() + op.getRangeSize(), 4) - start);
  }
  words.setAlign(std::max(op.getAlign(), 4u));
  words.setAccess(op.getAccess() & ~Access::Relaxed);
  return words;
}

static Value extractFromWords(Builder &b, LoadOp op) {
  Type element = getElementType(op.getType());
  unsigned size = getByteSize(element), total = getByteSize(op.getType());
  SmallVector<Value> elements;
  auto append = [&](Value word, Operand bit) {
    elements.push_back(b.bitcast(b.zext(b.ushr(word, bit), 8 * size), element));
  };

  if (op.getAlign() >= 4 || op.getShift() >= 2) {
    unsigned skipped = op.getAlign() >= 4 ? 0 : op.getBase() & 3;
    LoadOp words = cloneAsWords(b, op, skipped + total);
    words.setBase(op.getBase() - skipped);
    for (unsigned byte = skipped; byte != skipped + total; byte += size)
      append(b.extract(words, byte / 4), byte % 4 * 8);
    return b.vec(elements);
  }

  Value start = getByteOffset(b, op);
  for (unsigned i = 0; i != total; i += size) {
    Value byte = b.iadd(start, i);
    Value index = b.ushr(byte, 2);
    LoadOp word = cloneAsWords(b, op, 4);
    word.getOffsetMutable().set(index);
    word.setShift(2);
    word.setBase(0);
    // The count is taken modulo 32, which leaves the place within the word.
    append(word, b.ishl(byte, 3));
  }
  return b.vec(elements);
}

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

static Value expandBound(Builder &b, Operation *op) {
  auto access = cast<AccessOpInterface>(op);
  Type type = access.getDataType();
  Value byte = getByteOffset(b, access);
  Value inBounds =
      b.ult(byte, b.usubSat(access.getBound(), getByteSize(type) - 1));
  auto cloneUnbounded = [&] {
    auto copy = cast<AccessOpInterface>(b.clone(*op));
    copy.getBoundMutable().clear();
    return copy;
  };

  if (isa<StoreOp>(op)) {
    b.ifThen(inBounds, [&] { cloneUnbounded(); });
    return {};
  }
  Value zero = b.constant(type, 0);
  // These spaces do not fault, so the load needs no branch.
  if (isReadOnly(access.getSpace()))
    return b.select(inBounds, cloneUnbounded()->getResult(0), zero);
  return b.ifElse(
      inBounds,
      [&] { return SmallVector<Value>{cloneUnbounded()->getResult(0)}; },
      [&] { return SmallVector<Value>{zero}; })[0];
}

void nir::populateAccessPatterns(RewritePatternSet &patterns,
                                 bool hasByteVectors) {
  addExpansion<LoadOp>(patterns, "load-as-words", isWide<LoadOp>, loadAsWords);
  addExpansion<StoreOp>(patterns, "store-as-words", isWide<StoreOp>,
                        storeAsWords);
  addExpansion<LoadOp>(patterns, "extract-from-words", isNarrowConstantRead,
                       extractFromWords);
  auto isLong = [=](auto op) {
    return getNumElements(getDataType(op)) > getMaxElements(op, hasByteVectors);
  };
  addExpansion<LoadOp>(
      patterns, "split-load", isLong, [=](Builder &b, LoadOp op) {
        return splitLoad(b, op, getMaxElements(op, hasByteVectors));
      });
  addExpansion<StoreOp>(
      patterns, "split-store", isLong, [=](Builder &b, StoreOp op) {
        return splitStore(b, op, getMaxElements(op, hasByteVectors));
      });

  auto isBounded = [](auto op) { return bool(op.getBound()); };
  addExpansion<LoadOp>(patterns, "expand-bound", isBounded, expandBound);
  addExpansion<StoreOp>(patterns, "expand-bound", isBounded, expandBound);
  addExpansion<AtomicOp>(patterns, "expand-bound", isBounded, expandBound);
}

void nir::markPartiallyBound(ModuleOp module,
                             const ir3::PipelineLayout &layout) {
  ShaderInfo info = getShaderInfo(module);
  for (const ir3::LayoutBinding &given : layout.bindings) {
    bool isArray = given.count != 1 &&
                   given.kind != ir3::DescriptorKind::InlineUniformBlock;
    for (Binding &declared : info.bindings)
      if (declared.set == given.set && declared.binding == given.binding)
        declared.partiallyBound |=
            given.partiallyBound || (isArray && declared.count == 1);
  }
  if (info != getShaderInfo(module))
    setShaderInfo(module, info);
}

void nir::boundBufferAccesses(ModuleOp module) {
  module.walk([](AccessOpInterface access) {
    if (!access.getHandle() || access.getBound())
      return;
    Builder b(access);
    access.getBoundMutable().assign(
        BufferSizeOp::create(b, b.getI32Type(), access.getHandle()));
  });
}
