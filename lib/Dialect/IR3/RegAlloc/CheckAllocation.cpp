//===- CheckAllocation.cpp - Prove that registers hold their values -------===//
//
// Describes the shader to SymbolicRun.h twice, and takes nothing from the
// allocator's idea of liveness, groups or slots.
//
// The first run asks whether the IR is true to itself: each operand's register
// must still hold that SSA value. The second asks whether it is true to the
// shader before allocation: each operand must hold the value that ValueNames.h
// recorded, after whatever copies, swaps, stores and reloads came between.
//
// Requires: phase `allocated`.
// Ensures:  the names are gone.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/Analysis/Reconvergence.h"
#include "Dialect/IR3/RegAlloc/Passes.h"
#include "Dialect/IR3/Utils/ShaderPass.h"
#include "SymbolicRun.h"
#include "ValueNames.h"

#include "llvm/ADT/SetVector.h"

namespace ir3 {
#define GEN_PASS_DEF_CHECKALLOCATIONPASS
#include "Dialect/IR3/RegAlloc/Passes.h.inc"
} // namespace ir3

using namespace mlir;
using namespace ir3;
using adreno::Opcode;
using symbolic::Place;
using symbolic::Step;
using symbolic::Symbol;
using Steps = std::vector<Step>;

static Place getPlace(Value value) {
  Register reg = getRegister(value);
  return {reg.firstUnit(), reg.width()};
}

static LogicalResult checkRun(Operation *op, ValueRange run) {
  for (auto [index, value] : llvm::enumerate(run)) {
    Register first = getRegister(run.front());
    if (first.isAllocated() &&
        getRegister(value) != first.withId(first.id + index))
      return op->emitOpError("has a run that is not in consecutive registers");
  }
  return success();
}

/// The rules that need no state: runs, ties and edges.
static LogicalResult checkPlacement(Operation *op) {
  if (auto inst = dyn_cast<InstOp>(op)) {
    for (unsigned slot = 0; slot < adreno::maxSrcs; ++slot)
      if (failed(checkRun(op, inst.getRun(slot))))
        return failure();
    for (auto [tied, result] :
         llvm::zip(inst.getTiedOperands(), op->getResults()))
      if (tied.get().getType() != result.getType())
        return op->emitOpError("has a result apart from its tied value");
  }
  if (auto exit = dyn_cast<ExitOp>(op)) {
    OperandRange rest = exit.getValues();
    if (cast<ShaderOp>(op->getParentOp()).getInfo().chainsTo && !rest.empty() &&
        getRegister(rest.front()).id != 0)
      return op->emitOpError("must hand over from r0.x");
    for (int32_t size : exit.getRunSizes()) {
      if (failed(checkRun(op, rest.take_front(size))))
        return failure();
      rest = rest.drop_front(size);
    }
  }
  for (auto [index, target] : llvm::enumerate(op->getSuccessors()))
    for (auto [operand, argument] :
         llvm::zip(getSuccessorArguments(op, index), target->getArguments()))
      if (!operand.get().getDefiningOp<UndefOp>() &&
          operand.get().getType() != argument.getType())
        return op->emitOpError("passes a value that is not in ")
               << getRegister(argument).getName();
  return success();
}

namespace {
/// Walks a shader's paths. A subclass says what ops and edges do.
class Description {
public:
  virtual ~Description() = default;

  LogicalResult check(ShaderOp shader) {
    // A first block fills the inputs. Only some waves run the preamble.
    program.blocks.emplace_back();
    for (InputOp input : shader.getBody().front().getOps<InputOp>())
      if (failed(describeOp(input, program.blocks.front().steps)))
        return failure();
    SmallVector<Region *, 2> regions = getCodeRegions(shader);
    for (Region *region : llvm::reverse(regions)) {
      unsigned start = program.blocks.size();
      if (start > 1)
        program.blocks.back().edges.push_back({start});
      program.blocks.front().edges.push_back({start});
      if (failed(describeRegion(*region, start)))
        return failure();
    }
    std::optional<symbolic::Miss> miss = findMiss(program);
    if (miss)
      report(*static_cast<OpOperand *>(miss->read.origin), *miss);
    return failure(miss.has_value());
  }

protected:
  virtual LogicalResult describeOp(Operation *op, Steps &steps) = 0;
  virtual LogicalResult describeEdge(Operation *terminator, unsigned index,
                                     symbolic::Edge &edge) = 0;
  virtual void report(OpOperand &operand, const symbolic::Miss &miss) = 0;

  symbolic::Program program{Register::numUnits, {}};
  /// The units that the wave carries along physical edges, if they matter.
  std::optional<Place> carried;

private:
  LogicalResult describeRegion(Region &region, unsigned start) {
    Reconvergence flow(region);
    for (const Reconvergence::BlockInfo &info : flow.blocks) {
      symbolic::Block &block = program.blocks.emplace_back();
      for (Operation &op : *info.block)
        if (!isFree(&op) && !isa<InputOp>(op) &&
            failed(describeOp(&op, block.steps)))
          return failure();
      for (auto [index, target] : llvm::enumerate(info.successors)) {
        block.edges.push_back({start + target});
        if (failed(
                describeEdge(&info.block->back(), index, block.edges.back())))
          return failure();
      }
      if (carried)
        for (unsigned target : info.physicalSuccessors)
          block.edges.push_back({.target = start + target, .only = carried});
    }
    return success();
  }
};

/// The symbols are the SSA values as they are now.
class Registers : public Description {
public:
  Registers() {
    carried = {2 * adreno::reg::firstShared, 2 * adreno::reg::numShared};
  }

private:
  Symbol getSymbol(Value value) {
    return symbols.try_emplace(value, symbols.size() + 1).first->second;
  }

  LogicalResult describeOp(Operation *op, Steps &steps) override {
    for (OpOperand &operand : op->getOpOperands())
      if (Value value = operand.get(); !isFree(value))
        steps.push_back(
            {Step::Read, getPlace(value), getSymbol(value), {}, &operand});
    for (Value result : op->getResults())
      steps.push_back({Step::Write, getPlace(result), getSymbol(result)});
    return checkPlacement(op);
  }

  LogicalResult describeEdge(Operation *terminator, unsigned index,
                             symbolic::Edge &edge) override {
    for (Value value : terminator->getSuccessor(index)->getArguments())
      edge.steps.push_back({Step::Write, getPlace(value), getSymbol(value)});
    return success();
  }

  void report(OpOperand &operand, const symbolic::Miss &) override {
    operand.getOwner()->emitOpError("operand ")
        << operand.getOperandNumber() << " is no longer in "
        << getRegister(operand.get()).getName();
  }

  DenseMap<Value, Symbol> symbols;
};

/// The symbols are the names from before allocation. An op without names is one
/// that only moves values.
class Origins : public Description {
public:
  Origins(ShaderOp shader, int64_t ownBytes)
      : ownBytes(ownBytes), privateBytes(shader.getInfo().privateBytes) {
    getSymbol(names::undefined);
    program.numUnits += scratch.size;
  }

private:
  /// Holds one side of a swap.
  static constexpr Place scratch = {Register::numUnits, 2};

  Symbol getSymbol(StringRef name) {
    auto [entry, isNew] = symbols.try_emplace(name, symbols.size());
    if (isNew)
      spellings.push_back(entry->first());
    return entry->second;
  }

  /// An op has either `count` names under `key`, or none.
  LogicalResult getSymbols(Operation *op, StringRef key, size_t count,
                           SmallVectorImpl<Symbol> &found) {
    Attribute attribute = op->getDiscardableAttr(key);
    if (!attribute)
      return success();
    auto list = dyn_cast<ArrayAttr>(attribute);
    if (!list || list.size() != count ||
        !llvm::all_of(list, llvm::IsaPred<StringAttr>))
      return op->emitOpError("needs ") << count << " names in '" << key << "'";
    for (StringRef name : list.getAsValueRange<StringAttr>())
      found.push_back(getSymbol(name));
    return success();
  }

  Step copy(Value from, Place to) {
    if (isFree(from))
      return {Step::Write, to, getSymbol(names::getFreeName(from))};
    return {Step::Copy, to, symbolic::unknown, getPlace(from)};
  }

  /// The first run has shown that registers hold their SSA values, so an
  /// address may be read from the ops that define it.
  FailureOr<Place> getSlot(InstOp access, Value data) {
    Value base = access.getSource(adreno::Role::Address);
    while (base.getDefiningOp() && names::isMove(base.getDefiningOp()))
      base = base.getDefiningOp()->getOperand(0);
    std::optional<uint32_t> start = getImmediate(base);
    if (!start)
      return access.emitOpError("has a spill slot that is not constant");
    int64_t address = *start;
    if (Value offset = access.getSource(adreno::Role::Offset))
      address += int32_t(getImmediate(offset).value_or(0));

    uint32_t width = getRegister(data).width();
    int64_t bytes = 2 * int64_t(width);
    if (access.fields().count != 1 ||
        adreno::sizeInBytes(access.fields().type) != bytes || address % bytes)
      return access.emitOpError("must move one whole, aligned register");
    if (address < ownBytes || address + bytes > privateBytes)
      return access.emitOpError("reaches byte ")
             << address << ", but spill slots lie from " << ownBytes
             << " up to " << privateBytes;
    auto [word, isNew] = words.try_emplace(address / 4, program.numUnits);
    program.numUnits += isNew ? 2 : 0;
    return Place{word->second + uint32_t(address % 4 / 2), width};
  }

  LogicalResult describeMove(InstOp inst, Steps &steps) {
    Opcode opcode = inst.getOpcode();
    if (names::isMove(inst)) {
      steps.push_back(copy(inst.getSource(0U), getPlace(inst->getResult(0))));
    } else if (opcode == Opcode::Swz && inst->getNumResults() == 2) {
      steps.push_back(copy(inst.getSource(1), scratch));
      steps.push_back(copy(inst.getSource(0U), getPlace(inst->getResult(0))));
      steps.push_back({Step::Copy, getPlace(inst->getResult(1)),
                       symbolic::unknown, scratch});
    } else if (opcode == Opcode::Stp) {
      Value data = inst.getSource(adreno::Role::Data);
      FailureOr<Place> slot = getSlot(inst, data);
      if (failed(slot))
        return failure();
      steps.push_back(copy(data, *slot));
    } else if (opcode == Opcode::Ldp && inst->getNumResults()) {
      FailureOr<Place> slot = getSlot(inst, inst->getResult(0));
      if (failed(slot))
        return failure();
      steps.push_back(
          {Step::Copy, getPlace(inst->getResult(0)), symbolic::unknown, *slot});
    } else {
      for (Value result : inst->getResults())
        steps.push_back({Step::Write, getPlace(result)});
    }
    return success();
  }

  LogicalResult describeOp(Operation *op, Steps &steps) override {
    MutableArrayRef<OpOperand> operands = names::getReadOperands(op);
    SmallVector<Symbol> read, defined;
    if (failed(getSymbols(op, names::reads, operands.size(), read)) ||
        failed(getSymbols(op, names::defines, op->getNumResults(), defined)))
      return failure();
    if (auto inst = dyn_cast<InstOp>(op);
        inst && read.empty() && defined.empty())
      return describeMove(inst, steps);

    for (auto [operand, symbol] : llvm::zip(operands, read)) {
      if (symbol == symbolic::unknown)
        continue;
      Place place = getPlace(operand.get());
      if (isFree(operand.get())) {
        place = {scratch.first, place.size};
        steps.push_back(copy(operand.get(), place));
      }
      steps.push_back({Step::Read, place, symbol, {}, &operand});
    }
    defined.resize(op->getNumResults(), symbolic::unknown);
    for (auto [result, symbol] : llvm::zip(op->getResults(), defined)) {
      steps.push_back({Step::Write, getPlace(result), symbol});
      definitions[symbol] = op;
    }
    return success();
  }

  LogicalResult describeEdge(Operation *terminator, unsigned index,
                             symbolic::Edge &edge) override {
    auto edges = terminator->getAttrOfType<ArrayAttr>(names::passes);
    if (!edges)
      return success();
    auto arguments = index < edges.size()
                         ? dyn_cast<DictionaryAttr>(edges[index])
                         : DictionaryAttr();
    if (!arguments || !llvm::all_of(arguments, [](NamedAttribute argument) {
          return isa<StringAttr>(argument.getValue());
        }))
      return terminator->emitOpError("needs a dictionary of names for each "
                                     "successor in '")
             << names::passes << "'";
    for (NamedAttribute argument : arguments)
      edge.arguments.push_back(
          {getSymbol(argument.getName()),
           getSymbol(cast<StringAttr>(argument.getValue()))});
    return success();
  }

  void report(OpOperand &operand, const symbolic::Miss &miss) override {
    StringRef wanted = spellings[miss.read.symbol];
    InFlightDiagnostic error = operand.getOwner()->emitOpError("operand ");
    error << operand.getOperandNumber() << " was '" << wanted
          << "' before allocation, but is ";
    if (miss.held.empty())
      error << "not that on every path";
    else
      error << "'" << spellings[miss.held.front()] << "' now";
    if (Operation *definition = definitions.lookup(miss.read.symbol))
      error.attachNote(definition->getLoc())
          << "'" << wanted << "' is defined here";
    if (auto reload = getDefiningInst(operand.get(), Opcode::Ldp))
      error.attachNote(reload.getLoc()) << "the operand is loaded here";
  }

  int64_t ownBytes, privateBytes;
  llvm::StringMap<Symbol> symbols;
  SmallVector<StringRef> spellings;
  DenseMap<Symbol, Operation *> definitions;
  /// The first unit of each dword of private memory that is used.
  DenseMap<int64_t, uint32_t> words;
};

struct CheckAllocation
    : ShaderPass<ir3::impl::CheckAllocationPassBase<CheckAllocation>,
                 Phase::Allocated> {
  LogicalResult runOnShader(ShaderOp shader, const Target &) override {
    Operation *load = nullptr;
    for (Region *region : getCodeRegions(shader))
      for (Block &block : *region) {
        for (Value argument : block.getArguments())
          if (!getRegister(argument).isAllocated())
            return emitError(argument.getLoc(), "an argument has no register");
        for (InstOp inst : block.getOps<InstOp>())
          if (!load && inst.getOpcode() == Opcode::Ldp)
            load = inst;
      }
    if (failed(Registers().check(shader)))
      return failure();

    auto own = shader->getAttrOfType<IntegerAttr>(names::named);
    if (!own) {
      if (load)
        emitWarning(load->getLoc(),
                    "spill slots are not checked: that takes ir3-name-values "
                    "before allocation, and no inserted pass since");
      return success();
    }
    if (failed(Origins(shader, own.getValue().getLimitedValue(UINT32_MAX))
                   .check(shader)))
      return failure();
    names::erase(shader);
    return success();
  }
};
} // namespace
