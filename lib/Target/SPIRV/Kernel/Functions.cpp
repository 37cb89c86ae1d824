//===- Functions.cpp - A kernel's functions, blocks and calls -------------===//
//
// A value is passed as its scalars. Phis become arguments of their blocks, and
// a switch becomes a tree of two-way branches.
//
//===----------------------------------------------------------------------===//

#include "../Limits.h"
#include "Unit.h"

#include "llvm/ADT/MapVector.h"

using namespace ir3::spirv;
using mlir::Block;
using mlir::func::FuncOp;
using nir::AluFlags;
using nir::Hint;

static SmallVector<mlir::Type> flatten(Importer &in, Id id) {
  SmallVector<mlir::Type> types;
  if (const ValueType &type = in.getType(id); in.spend(type))
    type.appendScalarTypes(types);
  return types;
}

SmallVector<Instruction> Unit::getParameters(const Function &function) {
  SmallVector<Instruction> parameters;
  for (Instruction inst :
       InstructionRange(function.header.next(), function.blocks[0].label))
    if (inst.opcode() == Op::OpFunctionParameter)
      parameters.push_back(inst);
  return parameters;
}

FuncOp Unit::getFunction(Id id, mlir::Location location) {
  const Function *source = binary.getFunction(id);
  if (!source)
    return nullptr;
  FuncOp &function = functions[id];
  if (function)
    return function;

  // A library's declarations are read before any of its functions has begun.
  Block waiting;
  if (!prologue)
    b.startGraph(prologue = &waiting);
  SmallVector<mlir::Type> inputs;
  for (Instruction parameter : getParameters(*source))
    inputs.append(flatten(in, parameter[1]));
  mlir::FunctionType type =
      b.getFunctionType(inputs, flatten(in, source->header[1]));
  if (prologue == &waiting)
    prologue = nullptr;

  function =
      FuncOp::create(location, program.makeName(binary.getDebugName(id)), type);
  function.setPrivate();
  program.module.push_back(function);
  unfinished.push_back(id);
  return function;
}

void Unit::startFunction(FuncOp function) {
  for (Id id : std::exchange(copied, {}))
    in.forget(id);
  b.startGraph(prologue = function.addEntryBlock());
  b.setInsertionPointToEnd(prologue);
  b.setLoc(function.getLoc());
  b.flags = AluFlags::None;
}

Value Unit::createVariable(uint32_t size, uint32_t align) {
  mlir::OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(prologue);
  return nir::VariableOp::create(b, b.getPointerType(nir::Space::Function),
                                 std::max(size, 1u), align);
}

Value Unit::emitLoop(Value start, Value end, Value step, Value carried,
                     llvm::function_ref<Value(Value, Value)> body) {
  Scalars inits = {start};
  if (carried)
    inits.push_back(carried);
  auto loop = nir::LoopOp::create(
      b, mlir::ValueRange(inits).drop_front().getTypes(), inits);
  b.setInsertionPointToEnd(loop.getBody());
  mlir::ValueRange arguments = loop.getBody()->getArguments();
  b.ifThen(b.uge(arguments[0], end),
           [&] { nir::BreakOp::create(b, arguments.drop_front()); });
  Value updated = body(arguments[0], carried ? arguments[1] : Value());
  Scalars next = {b.iadd(arguments[0], step)};
  if (carried)
    next.push_back(updated);
  nir::ContinueOp::create(b, next);
  b.setInsertionPointAfter(loop);
  return carried ? loop.getResult(0) : Value();
}

// Instructions

static void importCall(Unit &unit, Instruction inst) {
  Importer &in = unit.in;
  Instruction header = in.binary.getDefinition(inst[3]);
  if (header && header.opcode() == Op::OpFunction) {
    Instruction next = header.next();
    while (next.opcode() == Op::OpFunctionParameter ||
           in.binary.isNonSemantic(next))
      ++next;
    if (next.opcode() == Op::OpFunctionEnd)
      return importExternalCall(unit, inst);
  }

  FuncOp callee = unit.getFunction(inst[3], in.b.getLoc());
  Scalars arguments;
  for (Id id : inst.from(4))
    if (in.spend(in.getTypeOf(id)))
      llvm::append_range(arguments, in.getParts(id));
  if (!in.failed() &&
      in.check(llvm::equal(mlir::ValueRange(arguments).getTypes(),
                           callee.getArgumentTypes()),
               "the arguments of a call do not match its function"))
    in.define(
        inst,
        Scalars(
            mlir::func::CallOp::create(in.b, callee, arguments).getResults()));
}

/// `Importer::start` has left what the instruction itself withholds.
AluFlags Unit::getFlags(Instruction inst) {
  Op opcode = inst.opcode();
  if (inst.size() < 4 || binary.getDefinition(inst[2]) != inst)
    return AluFlags::None;
  bool testsFloats =
      (opcode >= Op::OpFOrdEqual && opcode <= Op::OpFUnordGreaterThanEqual) ||
      (opcode >= Op::OpIsNan && opcode <= Op::OpUnordered);
  if (!testsFloats && !in.getType(inst[1]).is(Floats))
    return AluFlags::None;

  constexpr AluFlags all = nir::withhold(nir::Permission::Fast);
  const Decorations &decorations = binary.getDecorations(inst[2]);
  AluFlags flags = withheld;
  if (decorations.has(Decoration::FPFastMathMode) &&
      !nir::has(b.flags, AluFlags::Exact))
    flags &= b.flags;
  if (decorations.has(Decoration::NoContraction))
    flags |= AluFlags::NoContract;
  return flags == all ? AluFlags::Exact : flags;
}

void Unit::importInstruction(Instruction inst) {
  Op opcode = inst.opcode();
  if (opcode == Op::OpFunctionCall)
    return importCall(*this, inst);
  if ((opcode >= Op::OpGroupAll && opcode <= Op::OpGroupSMax) ||
      (opcode >= Op::OpGroupNonUniformElect &&
       opcode <= Op::OpGroupNonUniformQuadSwap) ||
      opcode == Op::OpGroupNonUniformRotateKHR)
    requireSubgroups(*this);
  for (auto *family : {importKernelMemory, importKernelArithmetic,
                       importOpenCLStd, importKernelAtomic, importKernelImage,
                       importKernelGroup, importBuiltInElement})
    if (family(*this, inst))
      return;
  for (auto *family :
       {importComposite, importArithmetic, importLinearAlgebra, importSubgroup})
    if (family(in, inst))
      return;
  binary.refuse("instruction " + getName(opcode));
}

// Blocks

namespace {

/// Ends the blocks of one function.
class Branches {
public:
  Branches(Importer &in, const Function &source, FuncOp function);

  Block *getBlock(unsigned index) { return blocks[index]; }
  /// Emits the terminator of that block.
  void finish(unsigned index);

private:
  struct Edge {
    Block *target;
    Scalars values;
  };
  /// A value of a switch's selector, and the label that it leads to.
  using Case = std::pair<uint64_t, Id>;

  Edge getEdge(Id label);
  Edge addBlock() { return {&function.getBody().emplaceBlock()}; }
  void jump(const Edge &edge) {
    nir::GotoOp::create(b, edge.values, std::exchange(hint, {}), edge.target);
  }
  void branch(Value condition, const Edge &ifTrue, const Edge &ifFalse) {
    nir::GotoIfOp::create(b, condition, ifTrue.values, ifFalse.values,
                          std::exchange(hint, {}), ifTrue.target,
                          ifFalse.target);
  }
  void importSwitch(Instruction inst);
  void search(Value selector, ArrayRef<Case> cases, Id otherwise);

  Importer &in;
  BodyBuilder &b;
  const Function &source;
  FuncOp function;
  SmallVector<Block *> blocks;
  std::vector<SmallVector<Instruction, 0>> phis;
  /// Of the block that is being ended.
  Id from = 0;
  Hint hint = Hint::None;
};

} // namespace

Branches::Branches(Importer &in, const Function &source, FuncOp function)
    : in(in), b(in.b), source(source), function(function),
      phis(source.blocks.size()) {
  for (auto [block, own] : llvm::zip_equal(source.blocks, phis)) {
    Block *made = blocks.emplace_back(addBlock().target);
    in.binary.current = block.label;
    if (!in.check(bool(block.terminator),
                  "the block does not end in a supported terminator"))
      return;
    for (Instruction inst : block.body()) {
      if (in.binary.isNonSemantic(inst))
        continue;
      if (inst.opcode() != Op::OpPhi)
        break;
      own.push_back(in.binary.current = inst);
      Scalars arguments;
      for (mlir::Type type : flatten(in, inst[1]))
        arguments.push_back(made->addArgument(type, b.getLoc()));
      in.define(inst, arguments);
    }
  }
}

Branches::Edge Branches::getEdge(Id label) {
  unsigned index = in.binary.getBlockIndex(source, label).value_or(0);
  Edge edge{blocks[index]};
  for (Instruction phi : phis[index]) {
    unsigned word = 3;
    while (word + 1 < phi.size() && phi[word + 1] != from)
      word += 2;
    if (!in.spend(word / 8) ||
        !in.check(word + 1 < phi.size(),
                  "a phi lacks a value for one of its predecessors") ||
        !in.check(in.fits(in.getParts(phi[word]), in.getType(phi[1])),
                  "a value of a phi has the wrong type"))
      break;
    llvm::append_range(edge.values, in.getParts(phi[word]));
  }
  return edge;
}

/// Few targets are tried in turn. Many are halved first, to keep nesting low.
void Branches::search(Value selector, ArrayRef<Case> cases, Id otherwise) {
  constexpr size_t maxChained = 16;
  llvm::SmallMapVector<Id, SmallVector<uint64_t, 1>, 8> targets;
  for (auto [value, label] : cases)
    targets[label].push_back(value);
  if (targets.size() > maxChained) {
    size_t half = cases.size() / 2;
    Edge low = addBlock(), high = addBlock();
    branch(b.ult(selector, cases[half].first), low, high);
    b.setInsertionPointToEnd(low.target);
    search(selector, cases.take_front(half), otherwise);
    b.setInsertionPointToEnd(high.target);
    return search(selector, cases.drop_front(half), otherwise);
  }
  for (const auto &[label, values] : targets) {
    Value matches = b.ieq(selector, values.front());
    for (uint64_t value : llvm::drop_begin(values))
      matches = b.ior(matches, b.ieq(selector, value));
    Edge next = addBlock();
    branch(matches, getEdge(label), next);
    b.setInsertionPointToEnd(next.target);
  }
  jump(getEdge(otherwise));
}

void Branches::importSwitch(Instruction inst) {
  Value selector = in.get(inst[1], Ints, 1)[0];
  unsigned width = nir::getBitWidth(selector.getType());
  unsigned words = width > 32 ? 2 : 1;
  SmallVector<Case> cases;
  for (unsigned word = 3; word < inst.size(); word += words + 1) {
    uint64_t value = llvm::Make_64(words > 1 ? inst[word + 1] : 0, inst[word]);
    if (Id label = inst[word + words];
        label != inst[2] && label < in.binary.getBound())
      cases.emplace_back(value & llvm::maskTrailingOnes<uint64_t>(width),
                         label);
    else
      in.binary.getBlockIndex(source, label);
  }
  llvm::sort(cases);
  search(selector, cases, inst[2]);
}

void Branches::finish(unsigned index) {
  const BasicBlock &block = source.blocks[index];
  Instruction inst = block.terminator;
  in.start(inst);
  from = block.label[1];
  if (block.merge && block.merge.opcode() == Op::OpLoopMerge)
    hint = block.merge[3] & 2   ? Hint::Keep
           : block.merge[3] & 1 ? Hint::Flatten
                                : Hint::None;

  Scalars results;
  switch (inst.opcode()) {
  case Op::OpBranch:
    return jump(getEdge(inst[1]));
  case Op::OpBranchConditional: {
    Value condition = in.getScalar(inst[1], in.i1);
    Edge ifTrue = getEdge(inst[2]);
    return branch(condition, ifTrue, getEdge(inst[3]));
  }
  case Op::OpSwitch:
    return importSwitch(inst);
  case Op::OpReturnValue:
    results = Scalars(in.getParts(inst[1]));
    break;
  case Op::OpUnreachable:
    for (mlir::Type type : function.getResultTypes())
      results.push_back(b.undef(type));
    break;
  default:
    in.check(inst.opcode() == Op::OpReturn, "a kernel cannot discard");
  }
  in.check(llvm::equal(mlir::ValueRange(results).getTypes(),
                       function.getResultTypes()),
           "the returned value has the wrong type");
  mlir::func::ReturnOp::create(b, results);
}

void Unit::importBody(const Function &source, FuncOp function) {
  startFunction(function);
  mlir::ValueRange arguments = function.getArguments();
  for (Instruction parameter : getParameters(source)) {
    in.start(parameter);
    const ValueType &type = in.getType(parameter[1]);
    Scalars value(arguments.take_front(type.numScalars));
    arguments = arguments.drop_front(type.numScalars);
    if (hasAttribute(parameter[2], spv::FunctionParameterAttribute::ByVal) &&
        !hasAttribute(parameter[2], spv::FunctionParameterAttribute::NoWrite) &&
        type.kind == ValueType::Pointer &&
        type.storage == StorageClass::Function) {
      const ValueType &pointee = getPointee(type);
      Value own = createVariable(pointee.naturalSize,
                                 getAlignment(parameter[2], pointee));
      copy({own, pointee.naturalAlign}, {value[0], pointee.naturalAlign},
           pointee);
      value = {own};
    }
    in.define(parameter, value);
  }

  Branches branches(in, source, function);
  for (auto [index, block] : llvm::enumerate(source.blocks)) {
    if (in.failed())
      return;
    b.setInsertionPointToEnd(branches.getBlock(index));
    for (Instruction inst : block.body()) {
      if (!in.start(inst) || inst == block.merge || inst.opcode() == Op::OpPhi)
        continue;
      b.flags = getFlags(inst);
      importInstruction(inst);
      if (in.failed())
        return;
    }
    branches.finish(index);
  }
  b.setInsertionPointToEnd(prologue);
  nir::GotoOp::create(b, mlir::ValueRange(), Hint::None, branches.getBlock(0));
}

void Unit::finishFunctions() {
  while (!unfinished.empty() && !in.failed()) {
    Id id = unfinished.pop_back_val();
    importBody(*binary.getFunction(id), functions[id]);
  }
}
