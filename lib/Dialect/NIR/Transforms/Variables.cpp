//===- Variables.cpp - How a function uses its variables ------------------===//
//
// One walk traces each access to its variable, and a sort finds the overlaps.
//
//===----------------------------------------------------------------------===//

#include "Variables.h"

#include "Support/Remarks.h"
#include "Utils.h"

#include <numeric>

using namespace mlir;
using namespace nir;

namespace {
struct Variable {
  Operation *op;
  int64_t size = 0;
  bool escapes = false;
  SmallVector<unsigned, 8> accesses;
};
} // namespace

static bool isOnlyAccessed(Value pointer) {
  return llvm::all_of(pointer.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto load = dyn_cast<PtrLoadOp>(user))
      return !has(load.getAccess(), Access::Volatile);
    if (auto store = dyn_cast<PtrStoreOp>(user))
      return !has(store.getAccess(), Access::Volatile) &&
             use.getOperandNumber() == 0;
    return isa<DerefOp>(user);
  });
}

static Operation *findRoot(Value pointer) {
  while (auto deref = pointer.getDefiningOp<DerefOp>())
    pointer = deref.getBase();
  return pointer.getDefiningOp();
}

static VariableAccess describe(Operation *op) {
  Value data = isa<PtrLoadOp>(op) ? op->getResult(0) : op->getOperand(1);
  VariableAccess access{op, data.getType()};
  // Far beyond any variable, and far from overflowing.
  constexpr int64_t far = int64_t(1) << 40;
  uint64_t offset = 0, reach = 0;
  bool isBounded = true;
  for (auto deref = op->getOperand(0).getDefiningOp<DerefOp>(); deref;
       deref = deref.getBase().getDefiningOp<DerefOp>()) {
    offset += deref.getOffset();
    Value index = deref.getIndex();
    if (!index || !deref.getStride())
      continue;
    if (std::optional<uint64_t> bits = getConstantBits(index)) {
      offset += uint64_t(deref.getStride()) *
                llvm::SignExtend64(*bits, getBitWidth(index.getType()));
      continue;
    }
    access.indexed.push_back(deref);
    isBounded &= deref.getCount() && !deref.getIsSigned();
    reach += std::min<uint64_t>(
        uint64_t(deref.getCount() - 1) * deref.getStride(), far);
  }
  access.offset = std::clamp<int64_t>(offset, -far, far);
  access.begin = isBounded ? access.offset : 0;
  access.end =
      isBounded ? access.offset + reach + getByteSize(access.type) : far;
  return access;
}

Variables::Variables(Block &body) {
  // Another function could reach a private variable too.
  Operation *function = body.getParentOp();
  bool ownsPrivate = !function->getPrevNode() && !function->getNextNode();

  std::vector<Variable> variables;
  DenseMap<Operation *, unsigned> byRoot;
  llvm::SmallDenseMap<uint64_t, unsigned> byGlobalId;
  auto declare = [&](Operation *op, unsigned index, uint32_t size) {
    if (index == variables.size())
      variables.push_back({op});
    byRoot[op] = index;
    variables[index].size = std::max<int64_t>(variables[index].size, size);
    variables[index].escapes |= !isOnlyAccessed(op->getResult(0));
  };

  forEachOp(body, [&](Operation *op) {
    if (auto variable = dyn_cast<VariableOp>(op))
      return declare(op, variables.size(), variable.getSize());
    if (auto global = dyn_cast<GlobalOp>(op)) {
      if (ownsPrivate && getSpace(global) == Space::Private)
        declare(op,
                byGlobalId.try_emplace(global.getId(), variables.size())
                    .first->second,
                global.getSize());
      return;
    }
    if (byRoot.empty() || !isa<DerefOp, PtrLoadOp, PtrStoreOp>(op))
      return;
    auto found = byRoot.find(findRoot(op->getOperand(0)));
    if (found == byRoot.end())
      return;
    Variable &variable = variables[found->second];
    if (isa<DerefOp>(op)) {
      variable.escapes |= !isOnlyAccessed(op->getResult(0));
      return;
    }
    variable.accesses.push_back(accesses.size());
    accesses.push_back(describe(op));
  });

  for (Variable &variable : variables) {
    if (variable.escapes) {
      ir3::noteDecision(variable.op, "it is volatile, or a pointer to it is "
                                     "kept, compared or chosen at run time");
      continue;
    }
    llvm::sort(variable.accesses, [&](unsigned a, unsigned b) {
      return std::pair(accesses[a].begin, a) < std::pair(accesses[b].begin, b);
    });
    size_t first = clusters.size();
    for (unsigned index : variable.accesses) {
      VariableAccess &access = accesses[index];
      if (!access.indexed.empty())
        access.end = std::max(std::min(access.end, variable.size),
                              access.offset + getByteSize(access.type));
      if (clusters.size() == first || access.begin >= clusters.back().end)
        clusters.push_back({variable.op, access.begin, access.end});
      Cluster &cluster = clusters.back();
      cluster.accesses.push_back(index);
      cluster.end = std::max(cluster.end, access.end);
      cluster.isRead |= !access.isStore();
      for (DerefOp deref : access.indexed)
        cluster.stride = std::gcd(cluster.stride, deref.getStride());
    }
  }
}

void nir::eraseAccess(Operation *op) {
  while (op && op->use_empty()) {
    Operation *base = op->getOperand(0).getDefiningOp<DerefOp>();
    op->erase();
    op = base;
  }
}
