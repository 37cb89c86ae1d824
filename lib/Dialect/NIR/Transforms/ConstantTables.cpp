//===- ConstantTables.cpp - Move tables to constant data ------------------===//
//
// Front ends spell a constant array with a computed index as a variable that is
// filled each time. Reading a variable before it is written gives anything, so
// where the stores are does not matter: it is enough that they agree.
//
// Ensures: equal tables share their bytes.
// Cost:    one walk, and a sort of each variable's accesses.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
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

/// The bytes of `cluster` from `start` on, if its stores make it a table.
static std::optional<std::string>
getContents(const Variables &variables, const Cluster &cluster, int64_t start) {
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
      if (!bits)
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
                     uint32_t place, uint32_t size) {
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
  access.op->replaceAllUsesWith(load);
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
      if (!cluster.stride || cluster.begin < 0 || size < minSize ||
          size > maxTableSize)
        continue;
      int64_t start = llvm::alignDown(cluster.begin, tableAlignment);
      std::optional<std::string> bytes = getContents(variables, cluster, start);
      if (!bytes)
        continue;
      uint32_t place = getPlace(*bytes);
      for (unsigned index : cluster.accesses) {
        const VariableAccess &access = variables.accesses[index];
        if (!access.isStore())
          redirect(access, start, place, bytes->size());
        eraseAccess(access.op);
      }
    }
  };
  if (failed(forEachBody(getOperation(), extractTables)))
    return signalPassFailure();
  if (info)
    setShaderInfo(getOperation(), *info);
}
