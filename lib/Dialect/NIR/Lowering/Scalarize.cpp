//===- Scalarize.cpp - One op for each element of a vector ----------------===//
//
// Each op on vectors becomes a `nir.vec` of scalar ops. Its users come later in
// the walk and take their operands straight from that `nir.vec`.
//
// Ensures: vectors are used only by memory, image and output ops, by
//          `nir.extract`, and as long arrays that are indexed at run time.
//
//===----------------------------------------------------------------------===//

#include "CarriedValues.h"

using namespace nir;

/// Up to this length, selects are cheaper than indexing registers.
static constexpr unsigned maxSelectedElements = 4;

static bool isVectorType(Type type) { return isa<mlir::VectorType>(type); }

static bool givesVector(Operation *op) {
  return isVectorType(op->getResult(0).getType());
}

static Value mapElements(Builder &b, Operation *op,
                         function_ref<Value(Type, unsigned)> build) {
  auto type = cast<mlir::VectorType>(op->getResult(0).getType());
  SmallVector<Value, 4> elements;
  for (unsigned i = 0, count = type.getNumElements(); i != count; ++i)
    elements.push_back(build(type.getElementType(), i));
  return b.vec(elements);
}

static Value scalarizeAlu(Builder &b, Operation *op) {
  AluOp alu(op);
  return mapElements(b, op, [&](Type type, unsigned i) {
    SmallVector<Value, 4> operands;
    for (Value operand : op->getOperands())
      operands.push_back(b.extract(operand, i));
    return b.alu(alu.getOpcode(), type, operands, alu.getFlags());
  });
}

/// For ops that treat the elements of their only vector operand alike.
static Value scalarizeLaneOp(Builder &b, Operation *op) {
  OpOperand *input = llvm::find_if(op->getOpOperands(), [](OpOperand &operand) {
    return isVectorType(operand.get().getType());
  });
  return mapElements(b, op, [&](Type type, unsigned i) {
    Value element = b.extract(input->get(), i);
    Operation *copy = b.clone(*op);
    copy->setOperand(input->getOperandNumber(), element);
    copy->getResult(0).setType(type);
    return copy->getResult(0);
  });
}

static Value scalarizeInput(Builder &b, LoadInputOp op) {
  return mapElements(b, op, [&](Type type, unsigned i) {
    // Most shaders come here, and a clone costs twice as much.
    auto copy = cast<LoadInputOp>(b.OpBuilder::insert(Operation::create(
        op.getLoc(), op->getName(), type, op->getOperands(),
        op->getRawDictionaryAttrs(), op->getPropertiesStorage(), {}, 0)));
    copy.setComponent(op.getComponent() + i);
    return copy.getResult();
  });
}

static Value scalarizeVote(Builder &b, VoteOp op) {
  Value all;
  for (Value element : b.elements(op.getInput())) {
    Value vote = VoteOp::create(b, op.getKind(), element);
    all = all ? b.iand(all, vote) : vote;
  }
  return all;
}

static bool isIndexedBySelects(Value vector, Value index) {
  unsigned width = getBitWidth(vector.getType());
  return getNumElements(vector.getType()) <= maxSelectedElements ||
         (width != 16 && width != 32) || getConstantBits(index);
}

static Value selectElement(Builder &b, ExtractDynamicOp op) {
  SmallVector<Value, 4> elements = b.elements(op.getVector());
  if (std::optional<uint64_t> index = getConstantBits(op.getIndex()))
    return elements[*index < elements.size() ? *index : 0];
  // Two bits choose among four in two steps, where comparisons take three.
  if (elements.size() == 4) {
    Value isOdd = b.ine(b.iand(op.getIndex(), 1), 0);
    Value isHigh = b.ine(b.iand(op.getIndex(), 2), 0);
    Value low = b.select(isOdd, elements[1], elements[0]);
    return b.select(isHigh, b.select(isOdd, elements[3], elements[2]), low);
  }
  Value chosen = elements.front();
  for (unsigned i = 1; i != elements.size(); ++i)
    chosen = b.select(b.ieq(op.getIndex(), i), elements[i], chosen);
  return chosen;
}

static Value selectEachElement(Builder &b, InsertDynamicOp op) {
  std::optional<uint64_t> index = getConstantBits(op.getIndex());
  return mapElements(b, op, [&](Type, unsigned i) -> Value {
    Value old = b.extract(op.getVector(), i);
    if (index)
      return *index == i ? op.getElement() : old;
    return b.select(b.ieq(op.getIndex(), i), op.getElement(), old);
  });
}

void nir::populateScalarizePatterns(RewritePatternSet &patterns) {
  for (unsigned opcode = 0; opcode != numAluOpcodes; ++opcode)
    addExpansion(patterns, "scalarize-alu", static_cast<Opcode>(opcode),
                 givesVector, scalarizeAlu);
  for (Opcode opcode : {Opcode::Derivative, Opcode::ReadFirst,
                        Opcode::ReadWhere, Opcode::Shuffle, Opcode::Scan})
    addExpansion(patterns, "scalarize-lane-op", opcode, givesVector,
                 scalarizeLaneOp);
  addExpansion<LoadInputOp>(patterns, "scalarize-input", givesVector,
                            scalarizeInput);
  addExpansion<VoteOp>(
      patterns, "scalarize-vote",
      [](VoteOp op) { return isVectorType(op.getInput().getType()); },
      scalarizeVote);
  addExpansion<UndefOp>(
      patterns, "scalarize-undef", givesVector, [](Builder &b, UndefOp op) {
        Type type = op.getType();
        return b.splat(b.undef(getElementType(type)), getNumElements(type));
      });

  addExpansion<ExtractOp>(
      patterns, "scalarize-extract",
      [](ExtractOp op) { return getOpcode(op.getVector()) == Opcode::Vec; },
      [](Builder &, ExtractOp op) {
        return op.getVector().getDefiningOp()->getOperand(op.getIndex());
      });
  auto indexedBySelects = [](auto op) {
    return isIndexedBySelects(op.getVector(), op.getIndex());
  };
  addExpansion<ExtractDynamicOp>(patterns, "scalarize-select-element",
                                 indexedBySelects, selectElement);
  addExpansion<InsertDynamicOp>(patterns, "scalarize-select-each-element",
                                indexedBySelects, selectEachElement);

  populateCarriedValuePatterns(
      patterns, {isVectorType, getElementTypes,
                 [](Builder &b, Value vector) { return b.elements(vector); },
                 [](Builder &b, ValueRange parts) { return b.vec(parts); }});
}
