//===- UniformTables.cpp - Read a copy of uniforms at its source ----------===//
//
// Passing a uniform array to a function copies it, and a computed index then
// needs the whole copy in registers or private memory. As for a table of
// constants, it is enough that all stores to a word agree on where it is from.
//
// The copy may be laid out otherwise than its source, so the stride of each
// index is read off two neighbouring elements, and then checked for them all.
//
// Cost: for each load, the number of elements that it may read.
//
//===----------------------------------------------------------------------===//

#include "UniformTables.h"

#include "Dialect/NIR/Analysis/Effects.h"
#include "Dialect/NIR/IR/Builder.h"
#include "Utils.h"

using namespace mlir;
using namespace nir;

constexpr int64_t wordSize = 4, vec4Size = 16;
/// Bounds the elements that are checked for one cluster.
constexpr int64_t maxWork = 1 << 16;

namespace {
/// For each word of a variable, the byte of one buffer that it is a copy of.
struct Sources {
  Operation *root = nullptr;
  llvm::SmallDenseMap<int64_t, int64_t, 32> offsets;

  bool add(int64_t at, Value word, int64_t element);
  bool holds(int64_t at, int64_t source, ArrayRef<DerefOp> indexed,
             ArrayRef<int64_t> strides, unsigned numWords) const;
};
} // namespace

/// Whether two ops give the same pointer, from constants alone.
static bool isSameRoot(Operation *x, Operation *y) {
  if (x == y)
    return true;
  return x && y && x->getName() == y->getName() &&
         x->getResult(0).getType() == y->getResult(0).getType() &&
         x->getName().compareOpProperties(x->getPropertiesStorage(),
                                          y->getPropertiesStorage()) &&
         llvm::equal(x->getOperands(), y->getOperands(), [](Value a, Value b) {
           return isSameRoot(a.getDefiningOp(), b.getDefiningOp());
         });
}

static Value cloneRoot(nir::Builder &b, Operation *op) {
  SmallVector<Value, 1> operands;
  for (Value operand : op->getOperands())
    operands.push_back(cloneRoot(b, operand.getDefiningOp()));
  Operation *copy = b.clone(*op);
  copy->setOperands(operands);
  return copy->getResult(0);
}

/// Notes that an element of `word` is stored at `at`. Fails unless that is a
/// fitting uniform.
bool Sources::add(int64_t at, Value word, int64_t element) {
  int64_t source = element * wordSize;
  if (auto extract = word.getDefiningOp<ExtractOp>()) {
    source = extract.getIndex() * wordSize;
    word = extract.getVector();
  }
  auto load = word.getDefiningOp<PtrLoadOp>();
  if (!load || !nir::isSpeculatable(load) ||
      !llvm::is_contained({Space::Uniform, Space::PushConstant},
                          getSpace(load.getPointer())))
    return false;
  Value pointer = load.getPointer();
  while (auto deref = pointer.getDefiningOp<DerefOp>()) {
    std::optional<uint64_t> index =
        deref.getIndex() ? getConstantBits(deref.getIndex()) : 0;
    if (!index || !llvm::isUInt<16>(*index) ||
        !llvm::isUInt<24>(deref.getOffset()))
      return false;
    source += deref.getOffset() + *index * deref.getStride();
    pointer = deref.getBase();
  }
  Operation *start = pointer.getDefiningOp();
  auto buffer = dyn_cast_if_present<BufferPtrOp>(start);
  if (!(buffer ? isAlwaysWritten(buffer.getHandle())
               : start && !start->getNumOperands() && !start->getNumRegions()))
    return false;
  if (!root)
    root = start;
  return isSameRoot(root, start) && source % wordSize == 0 &&
         offsets.try_emplace(at, source).first->second == source;
}

/// Whether a load at `at` is one at `source`, for all values of its indices.
bool Sources::holds(int64_t at, int64_t source, ArrayRef<DerefOp> indexed,
                    ArrayRef<int64_t> strides, unsigned numWords) const {
  if (indexed.empty())
    return source % vec4Size + numWords * wordSize <= vec4Size &&
           llvm::all_of(llvm::seq<int64_t>(numWords), [&](int64_t word) {
             return offsets.lookup_or(at + word * wordSize, -1) ==
                    source + word * wordSize;
           });
  DerefOp deref = indexed.front();
  return llvm::all_of(llvm::seq<int64_t>(deref.getCount()), [&](int64_t index) {
    return holds(at + index * deref.getStride(), source + index * strides[0],
                 indexed.drop_front(), strides.drop_front(), numWords);
  });
}

/// The strides in the source of the indices of `load`, if it can read there.
static std::optional<SmallVector<int64_t, 2>>
findStrides(const VariableAccess &load, const Sources &sources, int64_t &work) {
  int64_t first = sources.offsets.lookup_or(load.offset, -1), numElements = 1;
  SmallVector<int64_t, 2> strides;
  for (DerefOp deref : load.indexed) {
    strides.push_back(
        sources.offsets.lookup_or(load.offset + deref.getStride(), -1) - first);
    numElements *= deref.getCount();
    if (!numElements || numElements > maxWork || deref.getIsSigned() ||
        strides.back() <= 0 || !llvm::isUInt<24>(strides.back()))
      return std::nullopt;
  }
  work += numElements;
  if (first < 0 || work > maxWork ||
      !sources.holds(load.offset, first, load.indexed, strides,
                     getNumElements(load.type)))
    return std::nullopt;
  return strides;
}

bool nir::readUniformsInPlace(const Variables &variables,
                              const Cluster &cluster) {
  Sources sources;
  for (unsigned index : cluster.accesses) {
    const VariableAccess &access = variables.accesses[index];
    if (!isData(access.type) ||
        getBitWidth(getElementType(access.type)) != 8 * wordSize)
      return false;
    if (!access.isStore())
      continue;
    Value stored = access.op->getOperand(1);
    auto joined = stored.getDefiningOp<VecOp>();
    for (int64_t word : llvm::seq(getNumElements(access.type)))
      if (!access.indexed.empty() ||
          !sources.add(access.offset + word * wordSize,
                       joined ? joined->getOperand(word) : stored,
                       joined ? 0 : word))
        return false;
  }

  SmallVector<SmallVector<int64_t, 2>> strides;
  int64_t work = 0;
  for (unsigned index : cluster.accesses) {
    const VariableAccess &access = variables.accesses[index];
    std::optional<SmallVector<int64_t, 2>> found =
        access.isStore() ? SmallVector<int64_t, 2>()
                         : findStrides(access, sources, work);
    if (!found)
      return false;
    strides.push_back(*found);
  }

  for (auto [index, ownStrides] : llvm::zip(cluster.accesses, strides)) {
    const VariableAccess &access = variables.accesses[index];
    if (!access.isStore()) {
      nir::Builder b(access.op);
      Value pointer = cloneRoot(b, sources.root);
      Type type = pointer.getType();
      pointer = DerefOp::create(b, type, pointer, /*index=*/Value(),
                                /*stride=*/0, sources.offsets[access.offset]);
      for (size_t i = ownStrides.size(); i--;) {
        DerefOp deref = access.indexed[i];
        pointer = DerefOp::create(b, type, pointer, deref.getIndex(),
                                  ownStrides[i], /*offset=*/0, deref.getCount(),
                                  /*isSigned=*/false);
      }
      auto load = cast<PtrLoadOp>(b.clone(*access.op));
      load->setOperand(0, pointer);
      load.setAlign(0);
      access.op->replaceAllUsesWith(load);
    }
    eraseAccess(access.op);
  }
  return true;
}
