//===- Wave.cpp - Control flow, calls and arithmetic ----------------------===//
//
// A branch runs with the lanes that take it. Lanes that break or continue wait
// in their loop's state, having already written the values that they carry.
//
//===----------------------------------------------------------------------===//

#include "Wave.h"

using namespace mlir;
using namespace nir;
using ir3::exec::Wave;

Wave::Wave(ModuleOp module, const InterpreterOptions &options)
    : module(module), info(getShaderInfo(module)),
      subgroupSize(info.subgroupSize ? info.subgroupSize
                                     : options.subgroupSize),
      stepLimit(options.stepLimit), work(options.work) {
  auto addRows = [&](ValueRange values) {
    for (Value value : values) {
      rows[value] = numRows;
      numRows += getNumElements(value.getType());
    }
  };
  module.walk([&](Block *block) {
    addRows(block->getArguments());
    for (Operation &op : *block) {
      addRows(op.getResults());
      if (auto global = dyn_cast<GlobalOp>(op)) {
        uint32_t &size =
            globalSizes[{unsigned(getSpace(global)), global.getId()}];
        size = std::max(size, global.getSize());
      }
    }
  });
}

llvm::Error Wave::run(const Launch &newLaunch,
                      MutableArrayRef<Invocation> newInvocations) {
  launch = &newLaunch;
  invocations = newInvocations;
  cells.resize(numRows * invocations.size());
  active = llvm::to_vector_of<uint32_t, 0>(llvm::seq(invocations.size()));
  steps = 0;
  failure.reset();
  resetMemory();

  callFunction(getEntryPoint(module), {}, {});
  return failure ? llvm::createStringError(*failure) : llvm::Error::success();
}

Wave::Cells Wave::at(Value value) {
  if (!value)
    return {};
  Type type = value.getType();
  return {&cells[rows.lookup(value) * invocations.size()], invocations.size(),
          getNumElements(type),
          isData(type) ? getScalarType(type) : ScalarType::I64};
}

std::string Wave::describe(Operation *op, const Twine &message) const {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
      place && place.getLine())
    os << place.getFilename().getValue() << ':' << place.getLine() << ": ";
  os << op->getName() << " in the " << stringifyStage(info.stage) << " shader "
     << message;
  return text;
}

void Wave::fail(Operation *op, const Twine &message) {
  if (!failure)
    failure = describe(op, message);
}

void Wave::produce(Value value,
                   function_ref<uint64_t(unsigned, unsigned)> element) {
  Cells result = at(value);
  for (unsigned lane : active)
    for (unsigned i = 0; i != result.numElements; ++i)
      result(lane, i) = element(lane, i);
}

/// All are read before any is written: a loop may permute its arguments.
void Wave::copy(ValueRange from, ValueRange to) {
  SmallVector<uint64_t> buffer;
  for (Value value : from) {
    Cells source = at(value);
    for (unsigned lane : active)
      for (unsigned i = 0; i != source.numElements; ++i)
        buffer.push_back(source(lane, i));
  }
  const uint64_t *next = buffer.data();
  for (Value value : to)
    produce(value, [&](unsigned, unsigned) { return *next++; });
}

static void mergeInto(SmallVectorImpl<uint32_t> &lanes,
                      ArrayRef<uint32_t> more) {
  SmallVector<uint32_t, 0> merged(lanes.size() + more.size());
  std::merge(lanes.begin(), lanes.end(), more.begin(), more.end(),
             merged.begin());
  lanes = std::move(merged);
}

void Wave::runBlock(Block &block) {
  for (Operation &op : block) {
    if (work)
      *work += active.size();
    if (++steps > stepLimit)
      fail(&op, "is past the limit of " + Twine(stepLimit) + " executed ops");
    if (failure)
      active.clear();
    if (active.empty())
      return;
    execute(&op);
  }
}

void Wave::executeIf(IfOp op) {
  Cells condition = at(op.getCondition());
  Lanes taken, others;
  for (unsigned lane : active)
    (condition(lane) ? taken : others).push_back(lane);

  active = std::move(taken);
  runBlock(*op.getThenBlock());
  std::swap(active, others);
  runBlock(*op.getElseBlock());
  mergeInto(active, others);
}

void Wave::executeLoop(LoopOp op) {
  LoopState state{op};
  LoopState *outer = std::exchange(innermostLoop, &state);
  copy(op.getInits(), op.getBody()->getArguments());
  while (!active.empty()) {
    runBlock(*op.getBody());
    active = std::exchange(state.continued, {});
  }
  active = std::move(state.broken);
  innermostLoop = outer;
}

void Wave::leaveBy(Operation *jump, ValueRange to, Lanes &waiting) {
  copy(jump->getOperands(), to);
  mergeInto(waiting, active);
  active.clear();
}

void Wave::callFunction(func::FuncOp function, ValueRange arguments,
                        ValueRange results) {
  // Each value has one set of cells, so a function cannot be active twice.
  if (llvm::is_contained(callStack, function.getOperation()))
    return fail(function, "calls itself");
  if (!function.getBody().hasOneBlock())
    return fail(function, "does not have exactly one block");
  callStack.push_back(function);
  copy(arguments, function.getArguments());
  runBlock(function.front());
  copy(function.front().getTerminator()->getOperands(), results);
  callStack.pop_back();
}

void Wave::executeForeign(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    callFunction(module.lookupSymbol<func::FuncOp>(call.getCalleeAttr()),
                 call.getOperands(), call.getResults());
  else if (!isa<func::ReturnOp>(op))
    fail(op, "is not nir");
}

void Wave::executeAlu(Operation *op) {
  SmallVector<Cells, 4> operands;
  for (Value operand : op->getOperands())
    operands.push_back(at(operand));
  Cells result = at(op->getResult(0));
  AluOp alu(op);
  AluSignature signature{alu.getOpcode(), result.type, operands[0].type,
                         alu.getFlags(), info.floatControls};

  uint64_t bits[4];
  for (unsigned i = 0; i != result.numElements; ++i) {
    for (unsigned lane : active) {
      for (size_t k = 0; k != operands.size(); ++k)
        bits[k] = operands[k](lane, i);
      result(lane, i) = evaluate(signature, ArrayRef(bits, operands.size()));
    }
  }
}

void Wave::executeVectorOp(Operation *op) {
  SmallVector<Cells, 4> operands;
  for (Value operand : op->getOperands())
    operands.push_back(at(operand));
  Opcode opcode = getOpcode(op);
  produce(op->getResult(0), [&](unsigned lane, unsigned i) -> uint64_t {
    switch (opcode) {
    case Opcode::Vec:
      return operands[i](lane);
    case Opcode::Extract:
      return operands[0](lane, cast<ExtractOp>(op).getIndex());
    case Opcode::ExtractDynamic: {
      uint64_t index = operands[1](lane);
      return operands[0](lane, index < operands[0].numElements ? index : 0);
    }
    default:
      return operands[2](lane) == i ? operands[1](lane) : operands[0](lane, i);
    }
  });
}

void Wave::execute(Operation *op) {
  using enum Opcode;
  switch (getOpcode(op)) {
  case Constant:
    return produce(op->getResult(0), [bits = cast<ConstantOp>(op).getBits()](
                                         unsigned, unsigned) { return bits; });
  case Undef:
    return produce(op->getResult(0), [](unsigned, unsigned) { return 0; });
  case Vec:
  case Extract:
  case ExtractDynamic:
  case InsertDynamic:
    return executeVectorOp(op);

  case If:
    return executeIf(cast<IfOp>(op));
  case Loop:
    return executeLoop(cast<LoopOp>(op));
  case Yield:
    return copy(op->getOperands(), op->getParentOp()->getResults());
  case Break:
    return leaveBy(op, innermostLoop->loop.getResults(), innermostLoop->broken);
  case Continue:
    return leaveBy(op, innermostLoop->loop.getBody()->getArguments(),
                   innermostLoop->continued);
  case Foreign:
    return executeForeign(op);

  case Barrier:
    // The whole workgroup is here already.
    return;
  case Resource:
  case BufferSize:
  case Variable:
  case Global:
  case BufferPtr:
  case AddressToPtr:
  case PtrToAddress:
  case Deref:
    return executePointerOp(op);
  case PtrLoad:
  case PtrStore:
  case PtrAtomic:
  case Load:
  case Store:
  case Atomic:
    return executeAccess(op);
  case Tex:
    return executeTex(cast<TexOp>(op));
  case ImageLoad:
  case ImageStore:
  case ImageAtomic:
    return executeImageOp(op);

  case SystemValue:
    return executeSystemValue(cast<SystemValueOp>(op));
  case LoadInput:
  case LoadOutput:
  case StoreOutput:
  case Demote:
  case Terminate:
  case IsHelper:
  case EmitVertex:
  case EndPrimitive:
    return executeStageOp(op);

  case Derivative:
    return executeDerivative(cast<DerivativeOp>(op));
  case Ballot:
  case Elect:
  case Vote:
  case ReadFirst:
  case ReadWhere:
  case Shuffle:
  case Scan:
    return forEachGroup(active, subgroupSize, [&](ArrayRef<uint32_t> lanes) {
      executeSubgroupOp(op, lanes);
    });

  default:
    if (isa<AluOp>(op))
      return executeAlu(op);
    return fail(op, "cannot be interpreted");
  }
}
