//===- Checker.cpp - Prove that registers hold their values ---------------===//

#include "CodeGen/Checker.h"

#include "ValueNames.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace ir3;
using namespace ir3::codegen;
using symbolic::Place;
using symbolic::Step;
using symbolic::Symbol;
using Steps = std::vector<Step>;

namespace {
/// Walks a program's paths. A subclass says what ops and edges do.
class Description {
public:
  explicit Description(const CheckedMachine &checked)
      : checked(checked), machine(checked.machine),
        program{checked.numUnits, {}} {}
  virtual ~Description() = default;

  LogicalResult check(CheckedCode code) {
    // A first block fills the inputs.
    program.blocks.emplace_back();
    for (Operation &op : code.body.front())
      if (checked.isInput(&op) &&
          failed(describeOp(&op, program.blocks.front().steps)))
        return failure();
    for (Region *region : {code.prologue, &code.body}) {
      if (!region || region->empty())
        continue;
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

  /// A value without a register gets a place of its own.
  Place getPlace(Value value) {
    Storage storage = machine.getStorage(value);
    if (storage.width)
      return {storage.unit, storage.width};
    auto [entry, isNew] = unplaced.try_emplace(value, program.numUnits);
    program.numUnits += isNew;
    return {entry->second, 1};
  }

  void clobber(Operation *op, Steps &steps) const {
    for (Storage storage : checked.getClobbers(op))
      steps.push_back({Step::Write, {storage.unit, storage.width}});
  }

  const CheckedMachine &checked;
  const Machine &machine;
  symbolic::Program program;
  bool followsWave = false;

private:
  LogicalResult describeRegion(Region &region, unsigned start) {
    DenseMap<Block *, unsigned> positions;
    for (Block &source : region)
      positions.try_emplace(&source, start + positions.size());
    for (Block &source : region) {
      symbolic::Block &block = program.blocks.emplace_back();
      for (Operation &op : source)
        if (!machine.isFree(&op) && !checked.isInput(&op) &&
            failed(describeOp(&op, block.steps)))
          return failure();
      for (auto [index, target] : llvm::enumerate(source.getSuccessors())) {
        block.edges.push_back({positions[target]});
        if (failed(describeEdge(&source.back(), index, block.edges.back())))
          return failure();
      }
    }
    if (followsWave)
      for (CheckedMachine::WaveEdge edge : checked.getWaveEdges(region))
        program.blocks[start + edge.from].edges.push_back(
            {.target = start + edge.to, .only = edge.carried});
    return success();
  }

  DenseMap<Value, uint32_t> unplaced;
};

/// The symbols are the SSA values as they are now.
class Registers : public Description {
public:
  explicit Registers(const CheckedMachine &checked) : Description(checked) {
    followsWave = true;
  }

private:
  Symbol getSymbol(Value value) {
    return symbols.try_emplace(value, symbols.size() + 1).first->second;
  }

  LogicalResult describeOp(Operation *op, Steps &steps) override {
    for (OpOperand &operand : op->getOpOperands())
      if (Value value = operand.get(); !machine.isFreeValue(value))
        steps.push_back(
            {Step::Read, getPlace(value), getSymbol(value), {}, &operand});
    clobber(op, steps);
    for (Value result : op->getResults())
      steps.push_back({Step::Write, getPlace(result), getSymbol(result)});
    return checked.checkPlacement(op);
  }

  LogicalResult describeEdge(Operation *terminator, unsigned index,
                             symbolic::Edge &edge) override {
    for (auto [passed, argument] :
         llvm::zip(checked.getPassed(terminator, index),
                   terminator->getSuccessor(index)->getArguments())) {
      if (machine.isFreeValue(passed)
              ? checked.getFreeName(passed) != CheckedMachine::undefined
              : passed.getType() != argument.getType())
        return terminator->emitOpError("passes a value that is not in ")
               << checked.getRegisterName(argument);
      edge.steps.push_back(
          {Step::Write, getPlace(argument), getSymbol(argument)});
    }
    return success();
  }

  void report(OpOperand &operand, const symbolic::Miss &) override {
    operand.getOwner()->emitOpError("operand ")
        << operand.getOperandNumber() << " is no longer in "
        << checked.getRegisterName(operand.get());
  }

  DenseMap<Value, Symbol> symbols;
};

/// The symbols are the names from before allocation. An op without names is one
/// that only moves values.
class Origins : public Description {
public:
  Origins(MLIRContext *context, const CheckedMachine &checked, int64_t ownBytes,
          int64_t allBytes)
      : Description(checked), keys(context, checked), ownBytes(ownBytes),
        allBytes(allBytes) {
    getSymbol(CheckedMachine::undefined);
  }

private:
  /// Somewhere to hold the `index`th of the values that an op moves.
  Place getScratch(unsigned index, uint32_t size) {
    auto [entry, isNew] = scratch.try_emplace({index, size}, program.numUnits);
    program.numUnits += isNew ? size : 0;
    return {entry->second, size};
  }

  Symbol getSymbol(StringRef name) {
    auto [entry, isNew] = symbols.try_emplace(name, symbols.size());
    if (isNew)
      spellings.push_back(entry->first());
    return entry->second;
  }

  /// An op has either `count` names under `key`, or none.
  LogicalResult getSymbols(Operation *op, StringAttr key, size_t count,
                           SmallVectorImpl<Symbol> &found) {
    Attribute attribute = op->getDiscardableAttr(key);
    if (!attribute)
      return success();
    auto list = dyn_cast<ArrayAttr>(attribute);
    if (!list || list.size() != count ||
        !llvm::all_of(list, llvm::IsaPred<StringAttr>))
      return op->emitOpError("needs ")
             << count << " names in '" << key.getValue() << "'";
    for (StringRef name : list.getAsValueRange<StringAttr>())
      found.push_back(getSymbol(name));
    return success();
  }

  Step copy(Value from, Place to) {
    if (machine.isFreeValue(from))
      return {Step::Write, to, getSymbol(checked.getFreeName(from))};
    return {Step::Copy, to, symbolic::unknown, getPlace(from)};
  }

  /// Copies between `place` and the spill slot at `address`.
  LogicalResult access(Operation *op, int64_t address, Place place, bool stores,
                       Steps &steps) {
    int64_t bytes = int64_t(place.size) * checked.unitBytes;
    if (address % bytes)
      return op->emitOpError("must move one whole, aligned register");
    if (address < ownBytes || address + bytes > allBytes)
      return op->emitOpError("reaches byte ")
             << address << ", but spill slots lie from " << ownBytes
             << " up to " << allBytes;
    for (uint32_t index : llvm::seq(place.size)) {
      auto [entry, isNew] = slots.try_emplace(
          address / checked.unitBytes + index, program.numUnits);
      program.numUnits += isNew;
      Place slot{entry->second, 1}, unit{place.first + index, 1};
      steps.push_back({Step::Copy, stores ? slot : unit, symbolic::unknown,
                       stores ? unit : slot});
    }
    return success();
  }

  LogicalResult describeMove(Operation *op, Steps &steps) {
    SmallVector<Transfer, 4> transfers;
    if (failed(checked.getTransfers(op, transfers)))
      return failure();
    SmallVector<Place, 4> held;
    for (Transfer move : transfers) {
      Place place = getScratch(
          held.size(),
          std::max<uint32_t>(
              1, machine.getStorage(move.to ? move.to : move.from).width));
      held.push_back(place);
      if (move.from)
        steps.push_back(copy(move.from, place));
      else if (failed(access(op, move.address, place, false, steps)))
        return failure();
      else
        reloads.insert(move.to);
    }
    clobber(op, steps);
    for (Value result : op->getResults())
      steps.push_back({Step::Write, getPlace(result)});
    for (auto [move, place] : llvm::zip(transfers, held))
      if (move.to)
        steps.push_back(
            {Step::Copy, getPlace(move.to), symbolic::unknown, place});
      else if (failed(access(op, move.address, place, true, steps)))
        return failure();
    return success();
  }

  LogicalResult describeOp(Operation *op, Steps &steps) override {
    MutableArrayRef<OpOperand> operands = getReadOperands(op, checked);
    SmallVector<Symbol> read, defined;
    if (failed(getSymbols(op, keys.reads, operands.size(), read)) ||
        failed(getSymbols(op, keys.defines, op->getNumResults(), defined)))
      return failure();
    if (read.empty() && defined.empty())
      return describeMove(op, steps);

    for (auto [operand, symbol] : llvm::zip(operands, read)) {
      if (symbol == symbolic::unknown)
        continue;
      bool isFree = machine.isFreeValue(operand.get());
      Place place = isFree ? getScratch(0, 1) : getPlace(operand.get());
      if (isFree)
        steps.push_back(copy(operand.get(), place));
      steps.push_back({Step::Read, place, symbol, {}, &operand});
    }
    clobber(op, steps);
    defined.resize(op->getNumResults(), symbolic::unknown);
    for (auto [result, symbol] : llvm::zip(op->getResults(), defined)) {
      steps.push_back({Step::Write, getPlace(result), symbol});
      definitions[symbol] = op;
    }
    return success();
  }

  /// Whether allocation has put `block` on an edge, to hold its copies.
  bool isOnEdge(Block *block) const {
    return block->hasOneUse() && block->args_empty() &&
           block->getNumSuccessors() == 1 &&
           !block->back().hasAttr(keys.passes);
  }

  LogicalResult describeEdge(Operation *terminator, unsigned index,
                             symbolic::Edge &edge) override {
    // The arguments are passed after such copies.
    if (isOnEdge(terminator->getSuccessor(index)))
      return success();
    if (Block *block = terminator->getBlock(); isOnEdge(block)) {
      terminator = block->use_begin()->getOwner();
      index = block->use_begin()->getOperandNumber();
    }
    auto edges = terminator->getAttrOfType<ArrayAttr>(keys.passes);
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
             << keys.passes.getValue() << "'";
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
    if (reloads.contains(operand.get()))
      error.attachNote(operand.get().getLoc()) << "the operand is loaded here";
  }

  NameKeys keys;
  int64_t ownBytes, allBytes;
  llvm::StringMap<Symbol> symbols;
  SmallVector<StringRef> spellings;
  DenseMap<Symbol, Operation *> definitions;
  DenseSet<Value> reloads;
  /// The units that stand for those of memory, and for values on their way.
  DenseMap<int64_t, uint32_t> slots;
  DenseMap<std::pair<unsigned, uint32_t>, uint32_t> scratch;
};
} // namespace

LogicalResult codegen::checkRun(Operation *op, ValueRange run,
                                const Machine &machine) {
  if (run.empty())
    return success();
  Storage next = machine.getStorage(run.front());
  for (Value value : run) {
    if (!next.isPlaced())
      break;
    if (machine.getStorage(value) != next)
      return op->emitOpError("has a run that is not in consecutive registers");
    next.unit += next.width;
  }
  return success();
}

LogicalResult codegen::checkRegisters(CheckedCode code,
                                      const CheckedMachine &machine) {
  for (Region *region : {&code.body, code.prologue})
    if (region)
      for (Block &block : *region)
        for (Value argument : block.getArguments())
          if (!machine.machine.getStorage(argument).isPlaced())
            return emitError(argument.getLoc(), "an argument has no register");
  return Registers(machine).check(code);
}

LogicalResult codegen::checkNames(CheckedCode code,
                                  const CheckedMachine &machine,
                                  int64_t ownBytes, int64_t allBytes) {
  return Origins(code.body.getContext(), machine, ownBytes, allBytes)
      .check(code);
}
