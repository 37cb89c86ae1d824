//===- RegroupMatrices.cpp - (A * B) * v as A * (B * v) -------------------===//
//
// For 4x4 matrices the first takes 80 products and the second 32. Shaders write
// the first, as in `projection * view * position`, and a GPU that has no
// preamble pays for A * B in every invocation. Mesa's GLSL front end regroups
// the expression; here only scalars are left, so it is found by its shape:
//
//   r = sum_k P_k * v_k,  where  P_k = sum_j a_j * b_jk  with one a for all k,
//
// is  r = sum_j a_j * w_j,  where  w_j = sum_k b_jk * v_k.
//
// One such r gains nothing: the rows of a result gain together, because they
// have the same w. So the rows that share a P or a w form a group, which is
// rewritten if that leaves fewer products. The count also rejects A * (B * v),
// which has the same shape. Each round shortens a chain by one matrix.
//
// A GPU that has a preamble gets a uniform A * B for nothing, so there only the
// products that vary are taken apart, such as those with an instance's matrix.
//
// Requires: scalar ops, best before folding has dropped the factors 0 and 1.
// Cost:     two walks for each round.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/ShaderInfo.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Rewrites.h"
#include "Support/ValueMap.h"
#include "Utils.h"

#include "llvm/ADT/IntEqClasses.h"

namespace nir {
#define GEN_PASS_DEF_REGROUPMATRICESPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

constexpr unsigned maxTerms = 4;
constexpr unsigned maxRounds = 8;

namespace {

/// ((x0 * y0 + x1 * y1) + x2 * y2) + x3 * y3, or a shorter one, whose parts
/// have no other use.
struct Dot {
  Operation *root;
  SmallVector<Operation *, maxTerms> terms;
  AluFlags flags;
  /// How many rows of the group in hand take it as a P.
  unsigned usesInGroup = 0;
  bool isStale = false;

  unsigned size() const { return terms.size(); }
  Value getFactor(unsigned term, unsigned side) const {
    return terms[term]->getOperand(side);
  }
};

/// The factors b_j0, v_0, b_j1, v_1 and so on of a w, with null ones after.
using Factors = std::array<Value, size_t(2) * maxTerms>;

/// An r.
struct Row {
  Dot *outer;
  SmallVector<Dot *, maxTerms> inner;
  /// Which operand of a product is v, and which is a.
  unsigned sideOfV, sideOfA;
  /// For each j, a number that equal w share.
  SmallVector<unsigned, maxTerms> sums = {};

  unsigned countSums() const { return inner.front()->size(); }
  Value getA(unsigned j) const { return inner.front()->getFactor(j, sideOfA); }
  Factors getFactors(unsigned j) const {
    Factors factors;
    for (auto [k, dot] : llvm::enumerate(inner)) {
      factors[2 * k] = dot->getFactor(j, 1 - sideOfA);
      factors[2 * k + 1] = outer->getFactor(k, sideOfV);
    }
    return factors;
  }
};

class Round {
public:
  Round(Block &body, bool hasPreamble);
  /// Returns whether anything changed.
  bool run();

private:
  bool mayRegroup(Operation *op) const;
  std::optional<Dot> matchDot(Operation *root) const;
  std::optional<Row> matchRow(Dot &outer, unsigned sideOfV);
  SmallVector<SmallVector<Row *>> formGroups();
  void regroup(ArrayRef<Row *> group);

  Block &body;
  FloatControls controls;
  std::vector<Dot> dots;
  ir3::ValueMap<Dot *> dotOf;
  /// In program order.
  std::vector<Row> rows;
};

struct RegroupMatricesPass
    : nir::impl::RegroupMatricesPassBase<RegroupMatricesPass> {
  using Base::Base;
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          // With a preamble, few shaders have anything to regroup, and those
          // are not the ones that colour pixels.
          if (!hasPreamble)
            removeDeadCode(body);
          else if (getShaderInfo(getOperation()).stage == Stage::Fragment)
            return;
          for (unsigned rounds = 0;
               rounds < maxRounds && Round(body, hasPreamble).run(); ++rounds)
            removeDeadCode(body);
        })))
      signalPassFailure();
  }
};

} // namespace

bool Round::mayRegroup(Operation *op) const {
  return permits(AluOp(op).getFlags(), controls,
                 Permission::Reassoc | Permission::Transform |
                     Permission::Rescale | Permission::NoSpecials);
}

std::optional<Dot> Round::matchDot(Operation *root) const {
  Dot dot{root, {}, AluOp(root).getFlags()};
  auto take = [&](Value value, Opcode opcode) -> Operation * {
    Operation *op = value.getDefiningOp();
    if (getOpcode(value) != opcode || !value.hasOneUse() || !mayRegroup(op))
      return nullptr;
    dot.flags = mergePrecision(dot.flags, AluOp(op).getFlags());
    return op;
  };
  for (Operation *sum = root; sum && dot.size() + 2 <= maxTerms;
       sum = take(sum->getOperand(0), Opcode::FAdd)) {
    Operation *last = take(sum->getOperand(1), Opcode::FMul);
    if (!last)
      break;
    dot.terms.push_back(last);
    if (Operation *first = take(sum->getOperand(0), Opcode::FMul)) {
      dot.terms.push_back(first);
      std::reverse(dot.terms.begin(), dot.terms.end());
      return dot;
    }
  }
  return std::nullopt;
}

std::optional<Row> Round::matchRow(Dot &outer, unsigned sideOfV) {
  Row row{&outer, {}, sideOfV, 0};
  for (unsigned k = 0; k != outer.size(); ++k) {
    Dot *inner = dotOf.lookup(outer.getFactor(k, 1 - sideOfV));
    // A product that a loop does not repeat is cheap where it is.
    if (!inner || inner->root->getParentOfType<LoopOp>() !=
                      outer.root->getParentOfType<LoopOp>())
      return std::nullopt;
    row.inner.push_back(inner);
  }
  auto hasTheSameA = [&](const Dot *inner) {
    return inner->size() == row.countSums() &&
           llvm::all_of(llvm::seq(inner->size()), [&](unsigned j) {
             return inner->getFactor(j, row.sideOfA) == row.getA(j);
           });
  };
  for (; row.sideOfA != 2; ++row.sideOfA)
    if (llvm::all_of(row.inner, hasTheSameA))
      return row;
  return std::nullopt;
}

SmallVector<SmallVector<Row *>> Round::formGroups() {
  llvm::IntEqClasses classes(rows.size());
  DenseMap<Dot *, unsigned> firstRow;
  // A w is shared only within a block, where its first user comes first.
  std::vector<Factors> allFactors(rows.size() * maxTerms);
  DenseMap<std::pair<Block *, ArrayRef<Value>>, unsigned> numbers;
  for (auto [index, row] : llvm::enumerate(rows)) {
    for (Dot *inner : row.inner)
      classes.join(index, firstRow.try_emplace(inner, index).first->second);
    for (unsigned j = 0; j != row.countSums(); ++j) {
      unsigned fresh = index * maxTerms + j;
      ArrayRef<Value> factors = allFactors[fresh] = row.getFactors(j);
      row.sums.push_back(
          numbers.try_emplace({row.outer->root->getBlock(), factors}, fresh)
              .first->second);
      classes.join(index, row.sums.back() / maxTerms);
    }
  }
  classes.compress();
  SmallVector<SmallVector<Row *>> groups(classes.getNumClasses());
  for (auto [index, row] : llvm::enumerate(rows))
    groups[classes[index]].push_back(&row);
  return groups;
}

/// Whether x * y is still an instruction after folding.
static bool isWork(Value x, Value y) {
  std::optional<uint64_t> left = getConstantBits(x), right = getConstantBits(y);
  return left != 0 && right != 0 && !(left && right);
}

static int countProducts(const Dot &dot) {
  return llvm::count_if(dot.terms, [](Operation *term) {
    return isWork(term->getOperand(0), term->getOperand(1));
  });
}

static int countSavedProducts(ArrayRef<Row *> group) {
  int saved = 0;
  llvm::SmallDenseSet<unsigned, 16> counted;
  for (Row *row : group) {
    saved += countProducts(*row->outer);
    for (Dot *inner : row->inner)
      if (inner->root->getResult(0).hasNUses(++inner->usesInGroup))
        saved += countProducts(*inner);
    for (auto [j, sum] : llvm::enumerate(row->sums)) {
      saved -= getConstantBits(row->getA(j)) != 0;
      if (!counted.insert(sum).second)
        continue;
      Factors factors = row->getFactors(j);
      for (size_t k = 0; k != row->inner.size(); ++k)
        saved -= isWork(factors[2 * k], factors[2 * k + 1]);
    }
  }
  return saved;
}

void Round::regroup(ArrayRef<Row *> group) {
  AluFlags flags = group.front()->outer->flags;
  auto consume = [&](Dot *dot) {
    flags = mergePrecision(flags, dot->flags);
    dot->isStale = true;
  };
  for (Row *row : group) {
    consume(row->outer);
    llvm::for_each(row->inner, consume);
  }

  nir::Builder b(group.front()->outer->root);
  auto accumulate = [&](Value &sum, Value x, Value y) {
    Value product = b.fmul(x, y);
    sum = sum ? b.fadd(sum, product) : product;
  };
  llvm::SmallDenseMap<unsigned, Value, 16> built;
  for (Row *row : group) {
    b.moveBefore(row->outer->root);
    b.flags = flags;
    for (auto [j, sum] : llvm::enumerate(row->sums))
      if (auto [w, isNew] = built.try_emplace(sum); isNew) {
        Factors factors = row->getFactors(j);
        for (size_t k = 0; k != row->inner.size(); ++k)
          accumulate(w->second, factors[2 * k], factors[2 * k + 1]);
      }
    Value result;
    for (auto [j, sum] : llvm::enumerate(row->sums))
      accumulate(result, row->getA(j), built[sum]);
    row->outer->root->getResult(0).replaceAllUsesWith(result);
  }
}

Round::Round(Block &body, bool hasPreamble)
    : body(body), controls(getShaderInfo(body.getParentOp()).floatControls) {
  DenseSet<Operation *> uniform;
  if (hasPreamble)
    uniform = findDrawUniformOps(body);
  forEachOp(body, [&](Operation *op) {
    if (isa<FAddOp>(op) && isa<FloatType>(op->getResult(0).getType()) &&
        !uniform.contains(op) && mayRegroup(op))
      if (std::optional<Dot> dot = matchDot(op))
        dots.push_back(std::move(*dot));
  });
  // The start of a longer dot is not one of its own.
  DenseSet<Value> starts;
  for (const Dot &dot : dots)
    starts.insert(dot.root->getOperand(0));
  llvm::erase_if(dots, [&](const Dot &dot) {
    return starts.contains(dot.root->getResult(0));
  });
  for (Dot &dot : dots) {
    dotOf[dot.root->getResult(0)] = &dot;
    std::optional<Row> left = matchRow(dot, 1), right = matchRow(dot, 0);
    // Of (A * B) * (C * v), the vector is the side that every row uses.
    if (left && (!right || left->inner.front()->root->hasOneUse()))
      rows.push_back(std::move(*left));
    else if (right)
      rows.push_back(std::move(*right));
  }
}

bool Round::run() {
  bool changed = false;
  ir3::RewriteReporter reporter(body.getParentOp()->getContext());
  auto isStale = [](Dot *dot) { return dot->isStale; };
  SmallVector<SmallVector<Row *>> groups = formGroups();
  // The vector comes last in a chain, and the gain starts from it.
  for (ArrayRef<Row *> group : llvm::reverse(groups)) {
    if (llvm::any_of(group,
                     [&](Row *row) {
                       return row->outer->isStale ||
                              llvm::any_of(row->inner, isStale);
                     }) ||
        countSavedProducts(group) <= 0)
      continue;
    changed |= reporter.attempt(
        group.front()->outer->root,
        [] {
          return ir3::RewriteInfo::here("regroup-matrices",
                                        /*isOptional=*/true);
        },
        [&] {
          regroup(group);
          return true;
        });
  }
  return changed;
}
