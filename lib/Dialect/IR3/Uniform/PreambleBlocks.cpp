//===- PreambleBlocks.cpp - Run uniform control flow once for a draw ------===//
//
// A *landing* is a block outside all loops that every lane reaches. If nothing
// in the blocks between two landings depends on a lane, nor in the branch that
// enters them, they all move to the preamble. That takes copies of the uniform
// instructions that they read, and stores what the rest of the body reads of
// them. The two landings become one block.
//
// A loop under any other guard stays, since without that it might never end.
// Short branches do not get here: nir-select-uniform has made selects of them.
//
// Cost: a look at each block, and at each stretch up to its first varying op.
//
//===----------------------------------------------------------------------===//

#include "PreambleBlocks.h"

#include "BlockLayout.h"
#include "Dialect/IR3/Utils/ConstFile.h"
#include "Dialect/IR3/Utils/ConstWriter.h"
#include "Instructions.h"

using namespace ir3;
using llvm::SmallVector;
using mlir::Block;
using mlir::Operation;
using mlir::OpOperand;
using mlir::Value;

namespace {
/// The blocks between two landings.
class Stretch {
public:
  Stretch(Block *before, Block *after) : before(before), after(after) {
    inside.insert_range(llvm::make_pointer_range(getBlocks()));
  }

  bool isUniform();
  /// Finds the results. Fails if the const file cannot hold one of them.
  bool findResults();
  unsigned countVec4s() const { return llvm::divideCeil(results.size(), 4); }
  void move(ShaderOp shader);

private:
  llvm::iterator_range<mlir::Region::iterator> getBlocks() const {
    return {std::next(before->getIterator()), after->getIterator()};
  }
  bool isInside(Operation *op) const { return inside.contains(op->getBlock()); }
  bool readsUniforms(Operation *op, unsigned depth = 0);
  void storeResults(Builder &b, Block *end, uint32_t first);

  Block *before, *after;
  llvm::SmallPtrSet<Block *, 8> inside;
  /// The ops before the stretch that it depends on, each after its operands.
  llvm::SetVector<Operation *> sources;
  /// What later blocks read of it. An immediate or a const is only copied.
  SmallVector<Value> results, literals;
};
} // namespace

static bool isSameInAllLanes(Operation *op) {
  if (auto inst = llvm::dyn_cast<InstOp>(op))
    return followsOperands(inst);
  if (auto branch = llvm::dyn_cast<BranchOp>(op))
    return !branch.isDivergent() && !branch.getConditions().empty();
  return isFree(op) || llvm::isa<GotoOp>(op);
}

bool Stretch::readsUniforms(Operation *op, unsigned depth) {
  constexpr unsigned maxDepth = 64;
  return depth < maxDepth && isSameInAllLanes(op) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               Operation *source = operand.getDefiningOp();
               if (inside.contains(operand.getParentBlock()) ||
                   sources.contains(source))
                 return true;
               if (!source || !readsUniforms(source, depth + 1))
                 return false;
               sources.insert(source);
               return true;
             });
}

bool Stretch::isUniform() {
  return readsUniforms(&before->back()) &&
         llvm::all_of(getBlocks(), [&](Block &block) {
           return llvm::all_of(
               block, [&](Operation &op) { return readsUniforms(&op); });
         });
}

bool Stretch::findResults() {
  llvm::append_range(results, after->getArguments());
  auto addIfRead = [&](Value value) {
    if (!llvm::all_of(value.getUsers(),
                      [&](Operation *user) { return isInside(user); }))
      (isFree(value) ? literals : results).push_back(value);
  };
  for (Block &block : getBlocks()) {
    llvm::for_each(block.getArguments(), addIfRead);
    for (Operation &op : block)
      llvm::for_each(op.getResults(), addIfRead);
  }
  return llvm::all_of(
      results, [](Value value) { return getRegister(value).isGeneral(); });
}

/// Has `end` store the results, and `b` read them in the body.
void Stretch::storeResults(Builder &b, Block *end, uint32_t first) {
  mlir::OpBuilder builder = mlir::OpBuilder::atBlockEnd(end);
  Builder preamble(builder, b.loc);
  ConstWriter writer(preamble);
  for (auto [index, result] : llvm::enumerate(results)) {
    Value stored = index < after->getNumArguments()
                       ? Value(end->getArgument(index))
                       : result;
    bool isHalf = getRegister(result).half;
    Value read = b.constant(first + index);
    if (isHalf)
      read = b.cov(read, adreno::Type::U32, adreno::Type::U16);
    result.replaceUsesWithIf(
        read, [&](OpOperand &use) { return !isInside(use.getOwner()); });
    if (isHalf)
      stored = preamble.cov(stored, adreno::Type::U16, adreno::Type::U32);
    writer.store(stored, first + index);
  }
}

void Stretch::move(ShaderOp shader) {
  Operation *entry = &before->back();
  llvm::DenseMap<Value, Value> copies;
  extendPreamble(shader, [&](Builder &b) {
    for (Operation *op : sources) {
      auto operands = llvm::map_to_vector(
          op->getOperands(), [&](Value operand) { return copies[operand]; });
      Operation *clone = cloneWith(b.builder, op, operands);
      for (auto [result, copy] :
           llvm::zip(op->getResults(), clone->getResults()))
        copies[result] = copy;
    }
  });
  mlir::Region &preamble = shader.getPreamble();
  Block *start = &preamble.back();
  Operation *exit = &start->back();
  Block *end = &preamble.emplaceBlock();
  for (Value argument : after->getArguments())
    end->addArgument(argument.getType(), argument.getLoc());

  adreno::ConstLayout &consts = shader.getMutableInfo().consts;
  consts.preambleVec4 += countVec4s();
  mlir::OpBuilder builder = mlir::OpBuilder::atBlockBegin(after);
  Builder b(builder, entry->getLoc());
  storeResults(b, end, consts.allocate(countVec4s()));
  exit->moveBefore(end, end->end());
  for (Value literal : literals)
    literal.replaceUsesWithIf(
        cloneWith(builder, literal.getDefiningOp(), {})->getResult(0),
        [&](OpOperand &use) { return !isInside(use.getOwner()); });

  auto readCopies = [&](Operation &op) {
    for (OpOperand &use : op.getOpOperands())
      if (Value copy = copies.lookup(use.get()))
        use.set(copy);
  };
  readCopies(*entry);
  for (Block &block : getBlocks())
    llvm::for_each(block, readCopies);
  entry->moveBefore(start, start->end());
  after->replaceAllUsesWith(end);
  preamble.getBlocks().splice(end->getIterator(), shader.getBody().getBlocks(),
                              getBlocks().begin(), after->getIterator());

  before->getOperations().splice(before->end(), after->getOperations());
  after->erase();
  for (Operation *op : llvm::reverse(sources))
    if (op->use_empty())
      op->erase();
}

void ir3::moveUniformBlocks(ShaderOp shader, unsigned dwords) {
  mlir::Region &body = shader.getBody();
  if (body.hasOneBlock())
    return;
  SmallVector<Block *> landings;
  BlockLayout layout(body);
  for (Block &block : body) {
    if (!layout[&block].loopDepth && !layout[&block].guard)
      landings.push_back(&block);
    // A discard guards all that follows it.
    if (llvm::any_of(block.getOps<InstOp>(), [](InstOp inst) {
          return inst.getOpcode() == adreno::Opcode::Kill;
        }))
      break;
  }
  if (landings.empty())
    return;

  Block *before = landings.front();
  for (Block *after : llvm::drop_begin(landings)) {
    if (Stretch stretch(before, after);
        before->getNextNode() != after && stretch.isUniform() &&
        stretch.findResults() && 4 * stretch.countVec4s() <= dwords) {
      dwords -= 4 * stretch.countVec4s();
      stretch.move(shader);
    } else {
      before = after;
    }
  }
}
