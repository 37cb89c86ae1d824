//===- ConstantTables.cpp - Move tables to constant data ------------------===//
//
// Front ends spell a constant array with a computed index as a variable that is
// filled each time. Reading a variable before it is written gives anything, so
// where the stores are does not matter: it is enough that they agree.
//
// A table may also be filled with a few values that are not constant, as a mask
// of colours that a uniform scales is. Then it keeps the positions of its words
// in a *palette* of those values, which a load picks from. Here the stores must
// come before the loads.
//
// Ensures: equal tables share their bytes.
// Cost:    one walk, and a sort of each variable's accesses.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "UniformTables.h"
#include "Utils.h"
#include "Variables.h"

namespace nir {
#define GEN_PASS_DEF_CONSTANTTABLESPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

constexpr unsigned tableAlignment = 16;
constexpr int64_t maxTableSize = 1 << 20;
/// A palette lives in registers. So can an array of up to 64 words, as it is.
constexpr unsigned maxPaletteSize = 24;
constexpr int64_t minPaletteTable = 65 * sizeof(uint32_t);

using Palette = llvm::SmallSetVector<Value, maxPaletteSize>;

/// Whether each load of `cluster` follows all of its stores, with none in
/// between that another path or iteration has run, and all are of one type.
static bool isFilledAtOnce(const Variables &variables, const Cluster &cluster) {
  Operation *last = nullptr;
  Type word = getElementType(variables.accesses[cluster.accesses[0]].type);
  for (unsigned index : cluster.accesses) {
    const VariableAccess &access = variables.accesses[index];
    if (!isData(access.type) || getElementType(access.type) != word ||
        getBitWidth(word) != 32 || access.offset % 4)
      return false;
    if (!access.isStore())
      continue;
    if (last && last->getBlock() != access.op->getBlock())
      return false;
    if (!last || last->isBeforeInBlock(access.op))
      last = access.op;
  }
  return last && cluster.stride % 4 == 0 &&
         llvm::all_of(cluster.accesses, [&](unsigned index) {
           const VariableAccess &access = variables.accesses[index];
           Operation *load =
               last->getBlock()->findAncestorOpInBlock(*access.op);
           return access.isStore() || (load && last->isBeforeInBlock(load));
         });
}

/// The bytes of `cluster` from `start` on, if its stores make it a table.
/// With a `palette`, they are positions in that.
static std::optional<std::string> getContents(const Variables &variables,
                                              const Cluster &cluster,
                                              int64_t start,
                                              Palette *palette = nullptr) {
  std::string bytes(cluster.end - start, 0);
  llvm::BitVector isWritten(bytes.size());
  for (unsigned index : cluster.accesses) {
    const VariableAccess &access = variables.accesses[index];
    if (!isData(access.type))
      return std::nullopt;
    if (!access.isStore())
      continue;
    if (!access.indexed.empty())
      return std::nullopt;

    Value stored = access.op->getOperand(1);
    auto joined = stored.getDefiningOp<VecOp>();
    size_t at = access.offset - start;
    for (Value element : joined ? joined->getOperands() : ValueRange(stored)) {
      std::optional<uint64_t> bits = getConstantBits(element);
      if (palette && isScalar(element.getType())) {
        palette->insert(element);
        bits = llvm::find(*palette, element) - palette->begin();
      }
      if (!bits || (palette && palette->size() > maxPaletteSize))
        return std::nullopt;
      for (unsigned i : llvm::seq(getByteSize(element.getType()))) {
        char byte = *bits >> 8 * i;
        if (isWritten[at] && bytes[at] != byte)
          return std::nullopt;
        isWritten.set(at);
        bytes[at++] = byte;
      }
    }
  }
  return bytes;
}

/// Makes `access` read the table at `place`, which holds the variable's bytes
/// from `start` on.
static void redirect(const VariableAccess &access, int64_t start,
                     uint32_t place, uint32_t size, ArrayRef<Value> palette) {
  nir::Builder b(access.op);
  auto type = PointerType::get(b.getContext(), Space::Constant);
  Value pointer = GlobalOp::create(b, type, place, size, tableAlignment);
  for (DerefOp deref : llvm::reverse(access.indexed))
    pointer =
        DerefOp::create(b, type, pointer, deref.getIndex(), deref.getStride(),
                        /*offset=*/0, deref.getCount(), deref.getIsSigned());
  if (access.offset != start)
    pointer = DerefOp::create(b, type, pointer, /*index=*/Value(), /*stride=*/0,
                              access.offset - start);
  Operation *load = b.clone(*access.op);
  load->setOperand(0, pointer);
  Value result = load->getResult(0);
  if (!palette.empty()) {
    result.setType(getIntLike(result.getType(), 32));
    Value all = b.vec(palette);
    result = b.vec(llvm::map_to_vector(b.elements(result), [&](Value position) {
      return palette.size() > 1 ? b.extractDynamic(all, position) : all;
    }));
  }
  access.op->getResult(0).replaceAllUsesWith(result);
}

namespace {
struct ConstantTablesPass
    : nir::impl::ConstantTablesPassBase<ConstantTablesPass> {
  using Base::Base;
  void runOnOperation() override;
};
} // namespace

void ConstantTablesPass::runOnOperation() {
  std::optional<ShaderInfo> info;
  llvm::StringMap<uint32_t> places;
  auto getPlace = [&](StringRef bytes) {
    if (!info)
      info = getShaderInfo(getOperation());
    std::vector<uint8_t> &data = info->constantData;
    auto [entry, isNew] =
        places.try_emplace(bytes, llvm::alignTo(data.size(), tableAlignment));
    if (isNew) {
      data.resize(entry->second);
      llvm::append_range(data, bytes);
      // A narrow load may be widened to a word.
      data.resize(llvm::alignTo(data.size(), 4));
    }
    return entry->second;
  };

  auto extractTables = [&](Block &body) {
    Variables variables(body);
    for (const Cluster &cluster : variables.clusters) {
      int64_t size = cluster.end - cluster.begin;
      if (!cluster.stride || readUniformsInPlace(variables, cluster) ||
          cluster.begin < 0 || size < minSize || size > maxTableSize)
        continue;
      int64_t start = llvm::alignDown(cluster.begin, tableAlignment);
      std::optional<std::string> bytes = getContents(variables, cluster, start);
      Palette palette;
      if (!bytes && size >= minPaletteTable &&
          isFilledAtOnce(variables, cluster))
        bytes = getContents(variables, cluster, start, &palette);
      if (!bytes)
        continue;
      uint32_t place = getPlace(*bytes);
      for (unsigned index : cluster.accesses) {
        const VariableAccess &access = variables.accesses[index];
        if (!access.isStore())
          redirect(access, start, place, bytes->size(), palette.getArrayRef());
        eraseAccess(access.op);
      }
    }
  };
  if (failed(forEachBody(getOperation(), extractTables)))
    return signalPassFailure();
  if (info)
    setShaderInfo(getOperation(), *info);
}
