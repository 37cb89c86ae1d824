//===- Selector.cpp - The selector's values and blocks --------------------===//

#include "Common.h"

using namespace ir3;

Register Selector::getElementRegister(mlir::Type type) const {
  unsigned width = nir::getBitWidth(type);
  return width == 1 ? getBooleanRegister() : Register::general(width <= 16);
}

SmallVector<Register, 4> Selector::getRegisters(mlir::TypeRange types) const {
  SmallVector<Register, 4> registers;
  for (mlir::Type type : types) {
    unsigned words = nir::getBitWidth(type) == 64 ? 2 : 1;
    registers.append(words * nir::getNumElements(type),
                     getElementRegister(type));
  }
  return registers;
}

Type ir3::getBitsType(mlir::Type type) {
  unsigned width = nir::getBitWidth(type);
  return width == 8 ? Type::U8 : width <= 16 ? Type::U16 : Type::U32;
}

Selector::Selector(mlir::OpBuilder &builder, const Target &target,
                   mlir::func::FuncOp function, ShaderOp result,
                   const SelectionPatterns &patterns)
    : Builder(builder, function.getLoc()),
      SelectorBase(builder, loc, function, result.getBody(), patterns,
                   target.gpu.name),
      target(target), gpu(target.gpu), result(result),
      info(result.getMutableInfo()) {}

void Selector::appendRegisterTypes(mlir::Type nirType,
                                   llvm::SmallVectorImpl<mlir::Type> &types) {
  for (Register reg : getRegisters(nirType))
    types.push_back(type(reg));
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

namespace {
enum class FreeKind : uint8_t { Immediate, Const, Undef };
} // namespace

static uint64_t getKey(FreeKind kind, uint32_t number, bool half = false) {
  return uint64_t(kind) << 33 | uint64_t(half) << 32 | number;
}

Value Selector::imm(uint32_t bits, bool half) {
  if (half)
    bits &= 0xffff;
  return getFreeValue(getKey(FreeKind::Immediate, bits, half),
                      [&] { return Builder::imm(bits, half); });
}

Value Selector::floatImm(float number, bool half) {
  if (!half)
    return imm(llvm::bit_cast<uint32_t>(number));
  llvm::APFloat narrow(number);
  bool inexact;
  narrow.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven,
                 &inexact);
  return imm(narrow.bitcastToAPInt().getZExtValue(), true);
}

Value Selector::constant(unsigned dword) {
  return getFreeValue(getKey(FreeKind::Const, dword),
                      [&] { return Builder::constant(dword); });
}

Value Selector::undef(Register reg) {
  return getFreeValue(getKey(FreeKind::Undef, reg.key()),
                      [&] { return Builder::undef(reg); });
}

mlir::ResultRange Selector::getInput(InputKind kind, unsigned index,
                                     Register reg, unsigned count) {
  for (InputOp input : inputs)
    if (input.getKind() == kind && input.getIndex() == index)
      return input.getValues();
  mlir::OpBuilder::InsertionGuard guard(builder);
  if (inputs.empty())
    builder.setInsertionPointToStart(&result.getBody().front());
  else
    builder.setInsertionPointAfter(inputs.back());
  SmallVector<mlir::Type, 4> types(count, type(reg));
  inputs.push_back(InputOp::create(builder, loc, types, kind, index));
  return inputs.back().getValues();
}

mlir::ResultRange Selector::systemValue(SystemValue value) {
  Register reg = Register::general(value == SystemValue::Facing ||
                                   value == SystemValue::SampleId);
  if (value == SystemValue::WorkgroupId)
    reg = Register::shared();
  return getInput(InputKind::System, unsigned(value), reg,
                  adreno::getNumComponents(value));
}

mlir::ResultRange Selector::attribute(unsigned location) {
  return getInput(InputKind::Attribute, location, fullReg, 4);
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

Block *Selector::createBlock(ArrayRef<Register> arguments) {
  Block *block = &result.getBody().emplaceBlock();
  for (Register reg : arguments)
    block->addArgument(type(reg), loc);
  return block;
}

void Selector::jump(const Edge &edge) {
  GotoOp::create(builder, loc, edge.arguments, edge.block);
  builder.clearInsertionPoint();
}

void Selector::branch(const BranchCondition &condition, const Edge &taken,
                      const Edge &other) {
  Values predicates;
  uint32_t inverted = 0;
  for (const Source &predicate : condition.predicates) {
    inverted |= predicate.modifiers.invert << predicates.size();
    predicates.push_back(predicate.values().front());
  }
  BranchOp::create(builder, loc, predicates, taken.arguments, other.arguments,
                   condition.kind, inverted, condition.uniform,
                   /*predicated=*/false, taken.block, other.block);
  builder.clearInsertionPoint();
}

ValueRange Selector::ifThen(const BranchCondition &condition,
                            llvm::function_ref<Values()> body,
                            const Values &otherwise) {
  Block *inner = createBlock();
  Block *join = createBlock(llvm::map_to_vector(
      otherwise, [](Value value) { return Register::general(isHalf(value)); }));
  branch(condition, {inner}, {join, otherwise});
  startBlock(inner);
  jump({join, body()});
  startBlock(join);
  return join->getArguments();
}

//===----------------------------------------------------------------------===//
// The end of the shader
//===----------------------------------------------------------------------===//

void Selector::setOutput(Semantic semantic, unsigned location,
                         unsigned component, Value value, unsigned index) {
  if (value.getDefiningOp<UndefOp>())
    return;
  adreno::RegisterOutput slot = {semantic, location, index};
  Output *output = llvm::find_if(
      outputs, [&](const Output &other) { return other.slot == slot; });
  if (output == outputs.end())
    output = &outputs.emplace_back(Output{slot, {}});
  output->components[component] = value;
}

void Selector::emitExit() {
  SmallVector<Value, 16> values(chainedValues.begin(), chainedValues.end());
  SmallVector<int32_t> runSizes;
  if (info.chainsTo) {
    runSizes.push_back(values.size());
    outputs.clear();
  }
  for (Output &output : outputs) {
    output.slot.mask = 0;
    bool half = false;
    for (auto [component, value] : llvm::enumerate(output.components)) {
      if (!value)
        continue;
      output.slot.mask |= 1 << component;
      half = isHalf(value);
    }
    info.outputs.push_back(output.slot);
    runSizes.push_back(llvm::bit_width(output.slot.mask));
    for (int component = 0; component < runSizes.back(); ++component)
      values.push_back(output.slot.mask >> component & 1
                           ? output.components[component]
                           : undef(Register::general(half)));
  }
  ExitOp::create(builder, loc, values, runSizes);
}

LogicalResult Selector::run() {
  if (mlir::failed(selectFunction()))
    return failure();
  emitExit();
  return success();
}
