//===- Costs.cpp - What ops cost on a GPU ---------------------------------===//

#include "Dialect/NIR/Transforms/Costs.h"

#include "Dialect/NIR/IR/Builder.h"

using namespace mlir;
using namespace nir;

static constexpr std::pair<StringLiteral, unsigned Costs::*> fields[] = {
    {"modifier", &Costs::modifier},
    {"modifier-elsewhere", &Costs::modifierElsewhere},
    {"saturate", &Costs::saturate},
    {"uniform", &Costs::uniform},
    {"load", &Costs::load},
    {"texture", &Costs::texture},
    {"branch", &Costs::branch},
    {"special", &Costs::special},
    {"compound", &Costs::compound},
    {"multiply", &Costs::multiply},
    {"multiply-high", &Costs::multiplyHigh},
    {"divide-by-constant", &Costs::divideByConstant},
    {"divide", &Costs::divide}};

/// Keeps the sum over any module within 32 bits.
static constexpr unsigned highestCost = 255;

std::string Costs::str() const {
  SmallVector<std::string> entries;
  for (auto [name, member] : fields)
    if (this->*member != Costs().*member)
      entries.push_back((name + ":" + Twine(this->*member)).str());
  return llvm::join(entries, ",");
}

llvm::Expected<Costs> Costs::parse(StringRef text) {
  Costs costs;
  SmallVector<StringRef> entries;
  llvm::SplitString(text, entries, ",");
  for (StringRef entry : entries) {
    auto names = llvm::make_first_range(fields);
    auto found = llvm::find(names, entry.split(':').first);
    unsigned cost = 0;
    if (found == names.end() ||
        entry.split(':').second.getAsInteger(10, cost) || cost > highestCost)
      return llvm::createStringError(
          "expected NAME:COST with a cost of at most " + Twine(highestCost) +
          ", not '" + entry + "'; the names are " + llvm::join(names, ", "));
    costs.*fields[found - names.begin()].second = cost;
  }
  return costs;
}

bool Costs::hasFreeModifiers(Operation *user) const {
  if (!isa<AluOp>(user) || isa<BitcastOp>(user))
    return false;
  return !(isa<SelectOp, F2FOp, F2IOp, F2UOp, FSatOp>(user) ? modifierElsewhere
                                                            : modifier);
}

unsigned Costs::of(Operation *op) const {
  switch (getOpcode(op)) {
  case Opcode::Bitcast:
  case Opcode::BufferPtr:
  case Opcode::Constant:
  case Opcode::Extract:
  case Opcode::Global:
  case Opcode::Resource:
  case Opcode::SystemValue:
  case Opcode::Undef:
  case Opcode::Variable:
  case Opcode::Vec:
  case Opcode::Yield:
    return 0;
  case Opcode::FAbs:
  case Opcode::FNeg:
    return modifier;
  case Opcode::FSat:
    return saturate;
  case Opcode::Deref:
    return op->getNumOperands() > 1 && !getConstantBits(op->getOperand(1));
  case Opcode::Load: {
    auto access = cast<LoadOp>(op);
    return isReadOnly(access.getSpace()) && getConstantBits(access.getOffset())
               ? uniform
               : load;
  }
  case Opcode::ImageLoad:
  case Opcode::Tex:
    return texture;
  case Opcode::If:
    return branch;
  case Opcode::FExp2:
  case Opcode::FLog2:
  case Opcode::FRcp:
  case Opcode::FRsq:
  case Opcode::FSqrt:
    return special;
  case Opcode::FCos:
  case Opcode::FDiv:
  case Opcode::FPow:
  case Opcode::FSin:
    return compound;
  case Opcode::IMul:
    return multiply;
  case Opcode::IMulHigh:
  case Opcode::UMulHigh:
    return multiplyHigh;
  case Opcode::IDiv:
  case Opcode::IMod:
  case Opcode::IRem:
  case Opcode::UDiv:
  case Opcode::UMod:
    return getConstantBits(op->getOperand(1)) ? divideByConstant : divide;
  default:
    return 1;
  }
}
