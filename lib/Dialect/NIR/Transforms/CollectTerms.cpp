//===- CollectTerms.cpp - Multiply out the factors that a draw shares -----===//
//
// (x * u + v) * w is two instructions, while x * (u * w) + v * w is one if a
// preamble computes what is uniform.
//
// A forward walk gives each sum and each product with a uniform its *form*:
// terms that are a varying *atom* times a uniform factor, and a uniform addend.
// An operand that has no other use is merged into the form, and an op is
// rewritten if its form is cheaper than the ops that were merged.
//
// Four things that shaders count on are kept, although Vulkan promises none:
//
//   - A factor such as 1 / (end - start) is infinite at times. Spread over a
//     sum it would give NaN, so it stays outside.
//   - x - u is exact where x is near u, and x * w - u * w is not. So only a
//     power of two is spread over a sum with a term that was not rounded.
//   - A value with several uses stays whole. So P * (V * x) gives the same
//     position in each shader that has it.
//   - What is rounded to an integer or tested for equality keeps its roundings.
//
// Requires: scalar ops, with nothing dead. Leaves dead uniform ops.
// Cost:     three walks.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Rewrites.h"
#include "Support/ValueMap.h"
#include "Utils.h"

namespace nir {
#define GEN_PASS_DEF_COLLECTTERMSPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

constexpr unsigned maxTerms = 8;

namespace {

/// A uniform number, as a position in the list of recipes and a sign.
struct Factor {
  static constexpr unsigned one = 0;
  unsigned recipe = one;
  bool isNegated = false;
};

/// How to compute a factor. Most are never needed, so no op is made at first.
struct Recipe {
  /// Null until it is built.
  Value value;
  Opcode opcode = Opcode::Constant;
  Factor lhs = {}, rhs = {};
  /// The op before which all that it needs is known.
  Operation *place = nullptr;
  std::optional<bool> mayBeInfinite = std::nullopt;
};

struct Term {
  Value atom;
  Factor factor;
  /// The atom is a product that would join a multiply-add if it were unscaled.
  bool isFusable = false;
};

struct Form {
  SmallVector<Term, 4> terms;
  std::optional<Factor> addend;

  bool isSum() const { return terms.size() + addend.has_value() > 1; }
};

/// The instructions of a sum, once its products are multiply-adds.
struct Price {
  unsigned count = 0;
  /// It starts with a bare product, so one more addend is free.
  bool isOpen = false;

  Price operator+(Price other) const {
    return {count + other.count + (!isOpen && !other.isOpen),
            isOpen && other.isOpen};
  }
};

struct Node {
  Operation *op = nullptr;
  Form form;
  /// Of the op and of the operands that were merged into its form.
  Price price;
  AluFlags flags = AluFlags::Relaxed;
  bool isRewritten = false;
  /// The position of the node whose form includes this one's.
  std::optional<unsigned> parent;
  bool keepsRoundings = false;
};

class Collector {
public:
  Collector(Block &body, unsigned maxFactors)
      : b(&body.front()), uniform(findDrawUniformOps(body)),
        maxFactors(maxFactors) {}
  void analyze(Operation *op);
  void rewrite();

private:
  bool isUniform(Value value) const {
    return uniform.contains(value.getDefiningOp());
  }
  bool mayRegroup(Operation *op) const;
  bool isLinear(Operation *op) const;
  Node *findNode(Value value, Operation *user);
  bool mayBeInfinite(Factor factor);
  bool isPowerOfTwo(Factor factor) const;
  bool maySpread(Factor factor, const Form &form);

  Factor getFactor(Value value);
  Factor combine(Opcode opcode, Factor lhs, Factor rhs);
  void add(Form &sum, const Form &form, Factor scale = {});
  Price addOperand(Node &node, Value operand, Factor scale = {});

  Value build(Factor factor);
  void replace(const Node &node);
  void erase(Operation *op);

  nir::Builder b;
  DenseSet<Operation *> uniform;
  /// How many more factors may be computed, each of which takes a const.
  unsigned maxFactors;
  std::vector<Recipe> recipes = {Recipe()};
  std::vector<Node> nodes;
  ir3::ValueMap<unsigned> positions;
  Operation *subject = nullptr;
};

struct CollectTermsPass : nir::impl::CollectTermsPassBase<CollectTermsPass> {
  using Base::Base;
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          Collector collector(body, maxFactors);
          forEachOp(body, [&](Operation *op) { collector.analyze(op); });
          collector.rewrite();
        })))
      signalPassFailure();
  }
};

} // namespace

//===----------------------------------------------------------------------===//
// Factors
//===----------------------------------------------------------------------===//

/// Looks at `budget` ops at most. What the application supplies is finite.
static bool mayBeInfinite(Value value, unsigned &budget) {
  if (std::optional<uint64_t> bits = getConstantBits(value))
    return !std::isfinite(decodeFloat(*bits, ScalarType::F32));
  Operation *op = value.getDefiningOp();
  if (isa<FRcpOp, FRsqOp, FDivOp, FLog2Op, FExp2Op, FPowOp>(op))
    return true;
  if (!isa<FAddOp, FMulOp, FFmaOp, FNegOp, FAbsOp, FMinOp, FMaxOp, SelectOp>(
          op))
    return false;
  if (!budget)
    return true;
  --budget;
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    return operand.getType().isF32() && mayBeInfinite(operand, budget);
  });
}

bool Collector::mayBeInfinite(Factor factor) {
  // Enough for an element of a product of three matrices.
  unsigned budget = 64;
  Recipe &recipe = recipes[factor.recipe];
  if (!recipe.mayBeInfinite)
    recipe.mayBeInfinite =
        recipe.place ? mayBeInfinite(recipe.lhs) || mayBeInfinite(recipe.rhs)
                     : recipe.value && ::mayBeInfinite(recipe.value, budget);
  return *recipe.mayBeInfinite;
}

bool Collector::isPowerOfTwo(Factor factor) const {
  const Recipe &recipe = recipes[factor.recipe];
  if (recipe.place)
    return recipe.opcode == Opcode::FMul && isPowerOfTwo(recipe.lhs) &&
           isPowerOfTwo(recipe.rhs);
  if (factor.recipe == Factor::one)
    return true;
  std::optional<uint64_t> bits = getConstantBits(recipe.value);
  return bits &&
         APFloat(llvm::bit_cast<float>(uint32_t(*bits))).getExactLog2Abs() !=
             INT_MIN;
}

bool Collector::maySpread(Factor factor, const Form &form) {
  if (!form.isSum() || isPowerOfTwo(factor))
    return true;
  return !mayBeInfinite(factor) &&
         llvm::none_of(form.terms, [&](const Term &term) {
           return !term.isFusable && isPowerOfTwo(term.factor);
         });
}

Factor Collector::getFactor(Value value) {
  recipes.push_back({value});
  return {unsigned(recipes.size() - 1)};
}

Factor Collector::combine(Opcode opcode, Factor lhs, Factor rhs) {
  if (opcode == Opcode::FMul && !(lhs.recipe && rhs.recipe))
    return {lhs.recipe + rhs.recipe, lhs.isNegated != rhs.isNegated};
  recipes.push_back({Value(), opcode, lhs, rhs, subject});
  return {unsigned(recipes.size() - 1)};
}

Value Collector::build(Factor factor) {
  Recipe &recipe = recipes[factor.recipe];
  if (factor.recipe == Factor::one)
    return b.f32(factor.isNegated ? -1 : 1);
  if (!recipe.value) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPoint(recipe.place);
    Value lhs = build(recipe.lhs), rhs = build(recipe.rhs);
    recipe.value = b.alu(recipe.opcode, {lhs, rhs});
  }
  return factor.isNegated ? b.fneg(recipe.value) : recipe.value;
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

static Price getPrice(const Form &form) {
  Price price = {0, /*isOpen=*/!form.addend};
  for (const Term &term : form.terms)
    price =
        price + (term.factor.recipe == Factor::one ? Price{0, term.isFusable}
                                                   : Price{1, true});
  return price;
}

void Collector::add(Form &sum, const Form &form, Factor scale) {
  for (Term term : form.terms) {
    term.factor = combine(Opcode::FMul, scale, term.factor);
    Term *like = llvm::find_if(
        sum.terms, [&](const Term &other) { return other.atom == term.atom; });
    if (like == sum.terms.end())
      sum.terms.push_back(term);
    else
      like->factor = combine(Opcode::FAdd, like->factor, term.factor);
  }
  if (!form.addend)
    return;
  Factor addend = combine(Opcode::FMul, scale, *form.addend);
  sum.addend = sum.addend ? combine(Opcode::FAdd, *sum.addend, addend) : addend;
}

bool Collector::mayRegroup(Operation *op) const {
  return permits(AluOp(op).getFlags(), b.floatControls,
                 Permission::Reassoc | Permission::Transform |
                     Permission::Rescale | Permission::NoSpecials);
}

bool Collector::isLinear(Operation *op) const {
  return isa<FAddOp, FMulOp, FFmaOp>(op) &&
         op->getResult(0).getType().isF32() && !uniform.contains(op) &&
         (isa<FAddOp>(op) ||
          isUniform(op->getOperand(0)) != isUniform(op->getOperand(1))) &&
         mayRegroup(op);
}

Node *Collector::findNode(Value value, Operation *user) {
  auto found = positions.find(value);
  if (found == positions.end())
    return nullptr;
  Node &node = nodes[found->second];
  return node.op->getBlock() == user->getBlock() &&
                 node.form.terms.size() < maxTerms
             ? &node
             : nullptr;
}

/// Adds `operand * scale` to the form of `node`. Returns the price of the ops
/// that this merges into it.
Price Collector::addOperand(Node &node, Value operand, Factor scale) {
  if (isUniform(operand)) {
    add(node.form, {{}, getFactor(operand)}, scale);
    return {};
  }
  bool isOnce = operand.hasOneUse();
  if (auto negation = operand.getDefiningOp<FNegOp>()) {
    scale.isNegated = !scale.isNegated;
    operand = negation.getInput();
    isOnce &= operand.hasOneUse();
  }
  Node *inner = isOnce ? findNode(operand, node.op) : nullptr;
  if (inner && maySpread(scale, inner->form)) {
    inner->parent = nodes.size();
    node.flags = mergePrecision(node.flags, inner->flags);
    add(node.form, inner->form, scale);
    return inner->price;
  }
  bool isFusable = isOnce && operand.getDefiningOp<FMulOp>();
  add(node.form, {{{operand, {}, isFusable}}, {}}, scale);
  return {0, isFusable};
}

/// Whether `test` holds for all users of `op`, seen through negations.
template <typename Test>
static bool allUsers(Operation *op, Test test) {
  return llvm::all_of(op->getUsers(), [&](Operation *user) {
    return isa<FNegOp>(user) ? llvm::all_of(user->getUsers(), test)
                             : test(user);
  });
}

void Collector::analyze(Operation *op) {
  if (!isLinear(op))
    return;
  Node node;
  node.op = subject = op;
  node.flags = AluOp(op).getFlags();
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  if (isa<FAddOp>(op)) {
    node.price = addOperand(node, lhs);
    node.price = node.price + addOperand(node, rhs);
  } else {
    if (isUniform(lhs))
      std::swap(lhs, rhs);
    node.price = {addOperand(node, lhs, getFactor(rhs)).count + 1, true};
    if (isa<FFmaOp>(op))
      node.price = node.price + addOperand(node, op->getOperand(2));
  }
  if (Price price = getPrice(node.form); price.count < node.price.count) {
    node.price = price;
    node.isRewritten = true;
  }
  positions[op->getResult(0)] = nodes.size();
  nodes.push_back(std::move(node));
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

void Collector::replace(const Node &node) {
  b.moveBefore(node.op);
  b.flags = node.flags;
  Value sum = node.form.addend ? build(*node.form.addend) : Value();
  // With the unscaled terms first, each product finds a sum to join.
  for (bool isScaled : {false, true}) {
    for (const Term &term : node.form.terms) {
      if (isScaled != (term.factor.recipe != Factor::one))
        continue;
      Value part = isScaled ? b.fmul(term.atom, build(term.factor))
                   : term.factor.isNegated ? b.fneg(term.atom)
                                           : term.atom;
      sum = sum ? b.fadd(sum, part) : part;
    }
  }
  node.op->getResult(0).replaceAllUsesWith(sum);
}

/// Erases an unused op, and the varying negations that only it used.
void Collector::erase(Operation *op) {
  for (OpOperand &operand : op->getOpOperands()) {
    auto negation = operand.get().getDefiningOp<FNegOp>();
    operand.drop();
    if (negation && negation->use_empty() && !uniform.contains(negation))
      negation.erase();
  }
  op->erase();
}

/// Goes backward, so that a form is built only if something still needs it.
void Collector::rewrite() {
  ir3::RewriteReporter reporter(b.getContext());
  for (Node &node : llvm::reverse(nodes)) {
    node.keepsRoundings = node.parent
                              ? nodes[*node.parent].keepsRoundings
                              : !allUsers(node.op, [](Operation *user) {
                                  return !isa<FFloorOp, FCeilOp, FTruncOp,
                                              F2IOp, F2UOp, FEqOp, FNeOp>(user);
                                });
    unsigned factors = node.form.terms.size() + node.form.addend.has_value();
    if (node.isRewritten && !node.keepsRoundings && !node.op->use_empty() &&
        factors <= maxFactors)
      reporter.attempt(
          node.op,
          [] {
            return ir3::RewriteInfo::here("collect-terms", /*isOptional=*/true);
          },
          [&] {
            replace(node);
            maxFactors -= factors;
            return true;
          });
    if (node.op->use_empty())
      erase(node.op);
  }
}
