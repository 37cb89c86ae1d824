//===- ShareProducts.cpp - Get a product from its neighbour's -------------===//
//
// The rows of a tile are at (i + 0) * stride, (i + 1) * stride and so on. Where
// a product of 32 bits takes several instructions, each but the first is better
// found by adding a multiple of the stride to the first, above all if a
// preamble computes that multiple. LLVM calls this straight-line strength
// reduction.
//
// A factor is read as a sum. Two products are neighbours if they have the same
// other factor, and their sums differ only in terms that are uniform over the
// draw. If the other factor varies, they must differ in a constant.
//
// Requires: scalar ops. Leaves dead ops.
// Cost:     one walk, and another if there are two products.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Rewrites.h"
#include "Utils.h"

#include <deque>

namespace nir {
#define GEN_PASS_DEF_SHAREPRODUCTSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

namespace {

/// The other factor, and then up to four terms by their addresses.
using Key = std::array<Value, 5>;

/// A product as `(sum of the key's terms + sum of offsets) * other factor`.
struct Product {
  Key key = {};
  unsigned size = 1;
  SmallVector<Value, 2> offsets = {};
  Operation *op = nullptr;
};

class Sharer {
public:
  explicit Sharer(Block &body)
      : b(&body.front()), uniform(findDrawUniformOps(body)) {}
  void visit(IMulOp op);

private:
  bool isUniform(Value value) const {
    return uniform.contains(value.getDefiningOp());
  }
  bool addTerms(Product &product, Value sum, unsigned depth = 0) const;
  void derive(const Product &product, const Product &earlier);

  nir::Builder b;
  DenseSet<Operation *> uniform;
  std::deque<Product> products;
  /// The latest product with each key that was not derived from another.
  DenseMap<ArrayRef<Value>, const Product *> latest;
};

struct ShareProductsPass : nir::impl::ShareProductsPassBase<ShareProductsPass> {
  void runOnOperation() override {
    auto shareAll = [](Block &body) {
      SmallVector<IMulOp> all;
      forEachOp(body, [&](Operation *op) {
        if (auto product = dyn_cast<IMulOp>(op))
          if (product.getType().isInteger(32))
            all.push_back(product);
      });
      if (all.size() < 2)
        return;
      Sharer sharer(body);
      for (IMulOp op : all)
        sharer.visit(op);
    };
    if (failed(forEachBody(getOperation(), shareAll)))
      signalPassFailure();
  }
};

} // namespace

/// Returns whether the key has room for the terms of `sum`.
bool Sharer::addTerms(Product &product, Value sum, unsigned depth) const {
  constexpr unsigned maxDepth = 4;
  if (getConstantBits(sum) || (isUniform(sum) && isUniform(product.key[0]))) {
    product.offsets.push_back(sum);
    return true;
  }
  if (auto op = sum.getDefiningOp<IAddOp>(); op && depth < maxDepth)
    return addTerms(product, op.getLhs(), depth + 1) &&
           addTerms(product, op.getRhs(), depth + 1);
  if (product.size == product.key.size())
    return false;
  product.key[product.size++] = sum;
  return true;
}

void Sharer::derive(const Product &product, const Product &earlier) {
  b.moveBefore(product.op);
  Value distance = b.i32(0);
  SmallVector<Value, 2> taken = earlier.offsets;
  for (Value offset : product.offsets) {
    if (Value *same = llvm::find(taken, offset); same != taken.end())
      taken.erase(same);
    else
      distance = b.iadd(distance, offset);
  }
  for (Value offset : taken)
    distance = b.isub(distance, offset);
  Value step = b.imul(product.key[0], distance);
  if (isUniform(product.key[0]))
    uniform.insert(step.getDefiningOp());
  product.op->getResult(0).replaceAllUsesWith(
      b.iadd(earlier.op->getResult(0), step));
  product.op->erase();
}

void Sharer::visit(IMulOp op) {
  if (uniform.contains(op))
    return;
  SmallVector<const Product *, 2> readings;
  for (unsigned side : {0, 1}) {
    Product product = {.key = {op->getOperand(1 - side)}, .op = op};
    if (isUniform(op->getOperand(side)) ||
        !addTerms(product, op->getOperand(side)))
      continue;
    std::sort(&product.key[1], product.key.data() + product.size,
              [](Value x, Value y) { return x.getImpl() < y.getImpl(); });
    const Product *earlier = latest.lookup(product.key);
    if (earlier && earlier->op->getBlock()->findAncestorOpInBlock(*op) &&
        ir3::RewriteReporter(b.getContext())
            .attempt(
                op,
                [] {
                  return ir3::RewriteInfo::here("share-products",
                                                /*isOptional=*/true);
                },
                [&] {
                  derive(product, *earlier);
                  return true;
                }))
      return;
    readings.push_back(&products.emplace_back(std::move(product)));
  }
  for (const Product *reading : readings)
    latest[reading->key] = reading;
}
