//===- VarsToSSA.cpp - Keep variables in values ---------------------------===//
//
// A cluster of accesses is cut into slots: one for each scalar or, where an
// index is computed, one vector for each field of the array's element.
//
// A walk first builds SSA form on the side, with a merge wherever a slot may
// have changed. Only the merges that some load depends on then become results
// and arguments, so the temporaries that front ends declare at the top of a
// function are not carried round every loop.
//
// Requires: inlined functions, or else a variable passed to a call stays.
// Cost:     linear in the accesses, times the depth of nesting.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Builder.h"
#include "Dialect/NIR/Transforms/Passes.h"
#include "Support/Remarks.h"
#include "Utils.h"
#include "Variables.h"

#include <deque>

namespace nir {
#define GEN_PASS_DEF_VARSTOSSAPASS
#include "Dialect/NIR/Transforms/Passes.h.inc"
} // namespace nir

using namespace mlir;
using namespace nir;

namespace {

/// What a slot holds from some point on.
struct Definition {
  unsigned slot;
  /// What a merge takes from each edge, or the array that a store updates.
  SmallVector<unsigned, 2> inputs;
  Value value;
  bool isLive = false;
};

/// The merges at one place. Each has an input for each edge, in order.
struct Join {
  SmallVector<Operation *, 2> edges;
  SmallVector<unsigned, 0> merges;
};

struct Construct {
  Operation *op;
  Join results;
  /// The first edge of a loop's arguments is the loop itself.
  Join arguments;
};

/// One scalar that an access loads or stores.
struct Element {
  unsigned slot;
  /// Its place in the slot, before any computed index is added.
  int64_t position;
  unsigned definition = 0;
};

struct Promoted {
  /// The first of its elements, or none if the access stays.
  std::optional<unsigned> firstElement;
  /// The bytes between the elements of a slot.
  int64_t stride = 0;
  /// Nothing reads what it stores.
  bool isDead = false;
};

class Promoter {
public:
  explicit Promoter(Block &body)
      : body(body), variables(body), promoted(variables.accesses.size()) {}
  bool run(unsigned maxIndexed);

private:
  using Changes = SmallVector<std::pair<unsigned, unsigned>, 8>;

  bool assignSlots(const Cluster &cluster, unsigned maxIndexed);
  MutableArrayRef<Element> getElements(unsigned access);

  unsigned define(unsigned slot, ArrayRef<unsigned> inputs = {});
  void set(unsigned slot, unsigned definition);
  Changes rollBack(size_t mark);
  void visit(Block &block, Construct *loop);
  void visitAccess(unsigned access);
  void visitIf(IfOp op, Construct *loop);
  void visitLoop(LoopOp op);
  void addEdge(Join &join, Operation *edge);

  void markLive();
  void addMerges(Construct &construct);
  Value getValue(unsigned definition, unsigned slot);
  void rewrite(nir::Builder &b, unsigned access);
  void passOperands(const Join &join);

  Block &body;
  Variables variables;
  std::vector<Promoted> promoted;
  std::vector<Element> elements;
  SmallVector<Type> slotTypes;
  /// The slots of each variable.
  DenseMap<Operation *, std::pair<unsigned, unsigned>> slotRanges;

  /// Definition 0 is the undefined value that every slot starts with.
  std::vector<Definition> definitions{1};
  std::deque<Construct> constructs;
  SmallVector<unsigned> current;
  /// Each slot that was set, with its definition before.
  Changes log;
  unsigned nextAccess = 0;
  SmallVector<unsigned> loaded;
  llvm::SmallDenseMap<Type, Value> undefs;
};

struct VarsToSSAPass : nir::impl::VarsToSSAPassBase<VarsToSSAPass> {
  using Base::Base;
  void runOnOperation() override {
    if (failed(forEachBody(getOperation(), [&](Block &body) {
          promoteVariables(body, maxIndexed);
        })))
      signalPassFailure();
  }
};

} // namespace

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

static bool isNumber(Type type) { return isIntLike(type) || isFloatLike(type); }

static constexpr StringLiteral mixedSizes =
    "it is read or written in parts of different sizes";

static bool refuse(const Cluster &cluster, const Twine &reason) {
  ir3::noteDecision(cluster.variable, reason);
  return false;
}

bool Promoter::assignSlots(const Cluster &cluster, unsigned maxIndexed) {
  if (!cluster.isRead) {
    for (unsigned index : cluster.accesses)
      promoted[index].isDead = true;
    return true;
  }
  auto getScalar = [&](unsigned index) {
    return getElementType(variables.accesses[index].type);
  };
  int64_t unit = getByteSize(getScalar(cluster.accesses[0]));
  int64_t size = cluster.end - cluster.begin;
  int64_t stride = cluster.stride ? cluster.stride : size;
  if (stride % unit)
    return refuse(cluster, mixedSizes);
  if (cluster.stride && size / unit > maxIndexed)
    return refuse(cluster, "it is indexed here by a computed value" +
                               (maxIndexed ? ", and has more than " +
                                                 Twine(maxIndexed) + " scalars"
                                           : Twine()));

  // A field may be read as another kind of number, but not at another size.
  unsigned length = llvm::divideCeil(size, stride);
  SmallVector<Type> fields(std::min(stride, size) / unit);
  size_t firstElement = elements.size();
  for (unsigned index : cluster.accesses) {
    const VariableAccess &access = variables.accesses[index];
    Type scalar = getScalar(index);
    int64_t offset = access.offset - cluster.begin;
    bool fits = getByteSize(scalar) == unit && offset >= 0 &&
                offset % unit == 0 && (length == 1 || isScalar(scalar));
    for (unsigned i = 0; fits && i < getNumElements(access.type); ++i) {
      int64_t at = offset + i * unit;
      unsigned field = at % stride / unit;
      if (!fields[field])
        fields[field] = scalar;
      fits = fields[field] == scalar ||
             (isNumber(fields[field]) && isNumber(scalar));
      elements.push_back({unsigned(slotTypes.size() + field), at / stride});
    }
    if (!fits) {
      elements.resize(firstElement);
      return refuse(cluster, mixedSizes);
    }
  }

  for (unsigned index : cluster.accesses) {
    promoted[index] = {firstElement, stride};
    firstElement += getNumElements(variables.accesses[index].type);
  }
  auto range = slotRanges.try_emplace(cluster.variable, slotTypes.size(), 0);
  for (Type field : fields)
    slotTypes.push_back(field ? getVectorOf(field, length) : Type());
  range.first->second.second = slotTypes.size();
  return true;
}

MutableArrayRef<Element> Promoter::getElements(unsigned access) {
  if (!promoted[access].firstElement)
    return {};
  return MutableArrayRef(elements).slice(
      *promoted[access].firstElement,
      getNumElements(variables.accesses[access].type));
}

//===----------------------------------------------------------------------===//
// SSA form on the side
//===----------------------------------------------------------------------===//

unsigned Promoter::define(unsigned slot, ArrayRef<unsigned> inputs) {
  definitions.push_back({slot, SmallVector<unsigned, 2>(inputs)});
  return definitions.size() - 1;
}

void Promoter::set(unsigned slot, unsigned definition) {
  log.emplace_back(slot, std::exchange(current[slot], definition));
}

/// Undoes what was set since `mark`. Returns each slot's last definition first.
Promoter::Changes Promoter::rollBack(size_t mark) {
  Changes changes;
  while (log.size() > mark) {
    auto [slot, before] = log.pop_back_val();
    changes.emplace_back(slot, std::exchange(current[slot], before));
  }
  return changes;
}

void Promoter::visit(Block &block, Construct *loop) {
  for (Operation &op : block) {
    if (nextAccess < promoted.size() &&
        variables.accesses[nextAccess].op == &op) {
      visitAccess(nextAccess++);
    } else if (auto branch = dyn_cast<IfOp>(op)) {
      visitIf(branch, loop);
    } else if (auto inner = dyn_cast<LoopOp>(op)) {
      visitLoop(inner);
    } else if (isJump(&op)) {
      addEdge(isa<BreakOp>(op) ? loop->results : loop->arguments, &op);
    } else if (loop && isa<VariableOp>(op)) {
      auto [first, end] = slotRanges.lookup(&op);
      for (unsigned slot : llvm::seq(first, end))
        set(slot, 0);
    }
  }
}

void Promoter::visitAccess(unsigned access) {
  bool isStore = variables.accesses[access].isStore();
  for (Element &element : getElements(access)) {
    unsigned slot = element.slot;
    if (!isStore)
      loaded.push_back(current[slot]);
    else if (isa<VectorType>(slotTypes[slot]))
      set(slot, define(slot, current[slot]));
    else
      set(slot, define(slot));
    element.definition = current[slot];
  }
}

void Promoter::visitIf(IfOp op, Construct *loop) {
  Join join;
  SmallVector<Changes, 2> changes;
  for (Block *block : {op.getThenBlock(), op.getElseBlock()}) {
    size_t mark = log.size();
    visit(*block, loop);
    Changes inBranch = rollBack(mark);
    if (isa<YieldOp>(block->back())) {
      join.edges.push_back(&block->back());
      changes.push_back(std::move(inBranch));
    }
  }

  unsigned firstMerge = definitions.size();
  for (auto [edge, inBranch] : llvm::enumerate(changes)) {
    for (auto [slot, definition] : llvm::reverse(inBranch)) {
      if (current[slot] < firstMerge) {
        set(slot, define(slot, SmallVector<unsigned, 2>(changes.size(),
                                                        current[slot])));
        join.merges.push_back(current[slot]);
      }
      definitions[current[slot]].inputs[edge] = definition;
    }
  }
  if (!join.merges.empty())
    constructs.push_back({op, std::move(join)});
}

void Promoter::visitLoop(LoopOp op) {
  Construct &loop = constructs.emplace_back(Construct{op});
  loop.arguments.edges.push_back(op);
  unsigned firstMerge = definitions.size();
  for (unsigned access = nextAccess;
       access < promoted.size() &&
       op->isAncestor(variables.accesses[access].op);
       ++access) {
    if (!variables.accesses[access].isStore())
      continue;
    for (const Element &element : getElements(access)) {
      unsigned slot = element.slot;
      if (current[slot] >= firstMerge)
        continue;
      set(slot, define(slot, current[slot]));
      loop.arguments.merges.push_back(current[slot]);
      loop.results.merges.push_back(define(slot));
    }
  }

  size_t mark = log.size();
  visit(*op.getBody(), &loop);
  rollBack(mark);
  for (unsigned merge : loop.results.merges)
    set(definitions[merge].slot, merge);
}

void Promoter::addEdge(Join &join, Operation *edge) {
  join.edges.push_back(edge);
  for (unsigned merge : join.merges)
    definitions[merge].inputs.push_back(current[definitions[merge].slot]);
}

//===----------------------------------------------------------------------===//
// Rewriting
//===----------------------------------------------------------------------===//

void Promoter::markLive() {
  while (!loaded.empty()) {
    Definition &definition = definitions[loaded.pop_back_val()];
    if (!std::exchange(definition.isLive, true))
      llvm::append_range(loaded, definition.inputs);
  }
}

void Promoter::addMerges(Construct &construct) {
  auto isDead = [&](unsigned merge) { return !definitions[merge].isLive; };
  llvm::erase_if(construct.results.merges, isDead);
  llvm::erase_if(construct.arguments.merges, isDead);

  Operation *op = construct.op;
  SmallVector<Type> types;
  for (unsigned merge : construct.results.merges)
    types.push_back(slotTypes[definitions[merge].slot]);
  if (!types.empty())
    op = addResults(op, types);
  for (auto [merge, result] : llvm::zip(
           construct.results.merges, op->getResults().take_back(types.size())))
    definitions[merge].value = result;

  if (auto loop = dyn_cast<LoopOp>(op)) {
    construct.arguments.edges[0] = loop;
    for (unsigned merge : construct.arguments.merges)
      definitions[merge].value = loop.getBody()->addArgument(
          slotTypes[definitions[merge].slot], loop.getLoc());
  }
}

Value Promoter::getValue(unsigned definition, unsigned slot) {
  if (definition)
    return definitions[definition].value;
  Value &undef = undefs[slotTypes[slot]];
  if (!undef)
    undef = nir::Builder(&body.front()).undef(slotTypes[slot]);
  return undef;
}

void Promoter::rewrite(nir::Builder &b, unsigned index) {
  const VariableAccess &access = variables.accesses[index];
  b.moveBefore(access.op);
  Value computed;
  for (DerefOp deref : access.indexed) {
    Value term = b.zext(deref.getIndex(), 32);
    if (int64_t scale = deref.getStride() / promoted[index].stride; scale != 1)
      term = b.imul(term, scale);
    computed = computed ? b.iadd(computed, term) : term;
  }
  auto getIndex = [&](const Element &element) {
    return element.position ? b.iadd(computed, element.position) : computed;
  };
  auto convert = [&](Value value, Type type) {
    Type scalar = getElementType(type);
    return value.getType() == scalar ? value : b.bitcast(value, scalar);
  };

  SmallVector<Value, 4> values;
  for (auto [i, element] : llvm::enumerate(getElements(index))) {
    if (!access.isStore()) {
      Value slot = getValue(element.definition, element.slot);
      values.push_back(convert(computed
                                   ? b.extractDynamic(slot, getIndex(element))
                                   : b.extract(slot, element.position),
                               access.type));
      continue;
    }
    Definition &stored = definitions[element.definition];
    if (!stored.isLive)
      continue;
    stored.value = convert(b.extract(access.op->getOperand(1), i),
                           slotTypes[element.slot]);
    if (stored.inputs.empty())
      continue;
    Value array = getValue(stored.inputs[0], element.slot);
    stored.value = computed
                       ? b.insertDynamic(array, stored.value, getIndex(element))
                       : b.insert(array, stored.value, element.position);
  }
  if (!values.empty())
    access.op->getResult(0).replaceAllUsesWith(b.vec(values));
}

void Promoter::passOperands(const Join &join) {
  for (auto [index, edge] : llvm::enumerate(join.edges)) {
    SmallVector<Value> values;
    for (unsigned merge : join.merges)
      values.push_back(
          getValue(definitions[merge].inputs[index], definitions[merge].slot));
    edge->insertOperands(edge->getNumOperands(), values);
  }
}

bool Promoter::run(unsigned maxIndexed) {
  bool changes = false;
  for (const Cluster &cluster : variables.clusters)
    changes |= assignSlots(cluster, maxIndexed);
  if (!changes)
    return false;

  current.resize(slotTypes.size());
  visit(body, nullptr);
  markLive();
  for (Construct &construct : constructs)
    addMerges(construct);

  // In program order, so that a stored value is never a load still to go.
  nir::Builder b(&body.front());
  for (auto [index, access] : llvm::enumerate(variables.accesses)) {
    if (promoted[index].firstElement)
      rewrite(b, index);
    if (promoted[index].firstElement || promoted[index].isDead)
      eraseAccess(access.op);
  }
  for (const Construct &construct : constructs) {
    passOperands(construct.results);
    passOperands(construct.arguments);
  }
  for (Operation *variable : llvm::make_first_range(slotRanges))
    if (variable->use_empty())
      variable->erase();
  return true;
}

bool nir::promoteVariables(Block &body, unsigned maxIndexed) {
  return Promoter(body).run(maxIndexed);
}
