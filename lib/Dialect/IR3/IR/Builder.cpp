//===- Builder.cpp - Create ir3 ops ---------------------------------------===//

#include "Dialect/IR3/IR/Builder.h"

using namespace ir3;
using adreno::Fields;
using adreno::Opcode;
using llvm::ArrayRef;
using mlir::Value;

/// As `Op::create`, but without looking the op's name up as a string.
template <typename Op>
static Op createFree(Builder &b, Register reg) {
  mlir::Type type = b.type(reg);
  return llvm::cast<Op>(b.builder.insert(mlir::Operation::create(
      b.loc,
      *mlir::RegisteredOperationName::lookup(mlir::TypeID::get<Op>(),
                                             b.builder.getContext()),
      type, {}, mlir::NamedAttrList(), nullptr, {}, 0)));
}

Value Builder::imm(uint32_t bits, bool half) {
  auto op = createFree<ImmOp>(*this, Register::general(half));
  op.setBits(half ? bits & 0xffff : bits);
  return op;
}

Value Builder::constant(unsigned dword, bool half) {
  auto op = createFree<ConstOp>(*this, Register::general(half));
  op.setIndex(dword);
  return op;
}

Value Builder::undef(Register reg) { return createFree<UndefOp>(*this, reg); }

InstOp Builder::create(Opcode opcode, ArrayRef<Register> results,
                       ArrayRef<Source> sources, InstDesc desc,
                       mlir::ValueRange tied, Value index) {
  llvm::SmallVector<Value, 12> operands;
  desc.sources = {};
  for (auto [slot, source] : llvm::enumerate(sources)) {
    llvm::append_range(operands, source.values());
    desc.sources[slot] = {uint8_t(source.values().size()), source.modifiers};
  }
  llvm::append_range(operands, tied);
  desc.numTied = tied.size();
  if (index)
    operands.push_back(index);

  llvm::SmallVector<mlir::Type, 4> types;
  for (Register result : results)
    types.push_back(type(result));
  InstOp::Properties properties{desc};
  return llvm::cast<InstOp>(builder.insert(mlir::Operation::create(
      loc, dialect.getOperationName(opcode), types, operands,
      mlir::NamedAttrList(), &properties, {}, 0)));
}

InstOp Builder::inst(Opcode opcode, Register result, unsigned count,
                     ArrayRef<Source> sources, const Fields &fields) {
  return create(opcode, llvm::SmallVector<Register, 8>(count, result), sources,
                {fields});
}

Value Builder::alu(Opcode opcode, ArrayRef<Source> sources,
                   const Fields &fields) {
  bool half = getRegister(sources.front().values().front()).half;
  return alu(opcode, Register::general(half), sources, fields);
}

Value Builder::alu(Opcode opcode, Register result, ArrayRef<Source> sources,
                   const Fields &fields) {
  return create(opcode, result, sources, {fields})->getResult(0);
}

Value Builder::mov(Value value) {
  return mov(value, Register::general(getRegister(value).half));
}

Value Builder::mov(Value value, Register result) {
  Fields fields;
  fields.srcType = fields.type = result == Register::a0() ? adreno::Type::S16
                                 : result.half            ? adreno::Type::U16
                                                          : adreno::Type::U32;
  return alu(Opcode::Mov, result, {value}, fields);
}

Value Builder::cov(Value value, adreno::Type from, adreno::Type to,
                   adreno::Rounding rounding) {
  Fields fields;
  fields.srcType = from;
  fields.type = to;
  fields.rounding = rounding;
  return alu(Opcode::Mov, Register::general(adreno::isHalf(to)), {value},
             fields);
}
