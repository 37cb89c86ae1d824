//===- MachineDialect.h - What the machine dialects share -------*- C++ -*-===//
//
// A machine dialect has an op for each opcode, bare words for types, and a
// shader op that holds the driver's record with the keys of its JSON form.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_SUPPORT_MACHINEDIALECT_H
#define IR3_SUPPORT_MACHINEDIALECT_H

#include "Support/JSONAttribute.h"
#include "mlir/IR/OpImplementation.h"

namespace ir3 {

/// Registers the op `name`, which behaves as `Op` does but has `identity` for
/// its TypeID. Returns its OperationName as an opaque pointer.
template <typename Op>
const void *registerOpcode(mlir::Dialect *dialect, const llvm::Twine &name,
                           const void *identity) {
  struct Model : mlir::RegisteredOperationName::Model<Op> {
    Model(mlir::Dialect *dialect, const llvm::Twine &text, const void *identity)
        : mlir::RegisteredOperationName::Model<Op>(dialect) {
      this->name = mlir::StringAttr::get(dialect->getContext(), text);
      this->typeID = mlir::TypeID::getFromOpaquePointer(identity);
    }
  };
  auto model = std::make_unique<Model>(dialect, name, identity);
  const mlir::OperationName::Impl *registered = model.get();
  mlir::RegisteredOperationName::insert(std::move(model), {});
  return registered;
}

/// MLIR converts only signed properties.
mlir::Attribute convertToAttribute(mlir::MLIRContext *context, uint32_t number);
mlir::LogicalResult
convertFromAttribute(uint32_t &number, mlir::Attribute attribute,
                     llvm::function_ref<mlir::InFlightDiagnostic()> emitError);

/// The value of an integer attribute, if it lies between `min` and `max`.
std::optional<int64_t> getInteger(mlir::Attribute attribute, int64_t min,
                                  int64_t max);

/// Reads a record through its `fromJSON`.
template <typename Record>
mlir::LogicalResult
readRecord(Record &record, mlir::Attribute attribute,
           llvm::function_ref<mlir::InFlightDiagnostic()> emitError) {
  // The error's path points into the value.
  llvm::json::Value value = convertAttributeToJSON(attribute);
  llvm::json::Path::Root root("info");
  if (!fromJSON(value, record, root))
    return emitError() << llvm::toString(root.getError());
  return mlir::success();
}

/// As MLIR prints the attribute, but without a type after each integer.
void printRecord(mlir::OpAsmPrinter &printer, mlir::Attribute record);

/// Checks that the layout puts each block after one of its predecessors.
mlir::LogicalResult verifyBlockOrder(mlir::Region &region);

/// Small numbers in decimal, and others in hexadecimal.
void printImmediate(mlir::OpAsmPrinter &printer, uint32_t bits);
/// The bits of an integer or a float that was parsed at `loc`.
mlir::ParseResult readImmediate(mlir::OpAsmParser &parser, llvm::SMLoc loc,
                                mlir::Attribute number, bool half,
                                uint32_t &bits);

/// Parses a word that `lookup` turns into an optional value.
template <typename T, typename Lookup>
mlir::ParseResult parseWord(mlir::OpAsmParser &parser, T &result, Lookup lookup,
                            llvm::StringRef expected) {
  llvm::SMLoc loc = parser.getCurrentLocation();
  std::string word;
  std::optional<T> found;
  if (succeeded(parser.parseOptionalKeywordOrString(&word)))
    found = lookup(word);
  if (!found)
    return parser.emitError(loc, "expected ") << expected;
  result = *found;
  return mlir::success();
}

/// The syntax of values whose type is a bare word: `%x:r3`, or just `%x` for a
/// default Register. `Type` wraps a Register, which has `getName` and `lookup`.
template <typename Type>
struct RegisterSyntax {
  using Register = decltype(std::declval<Type>().getReg());
  using Delimiter = mlir::AsmParser::Delimiter;

  /// What a message calls a register.
  llvm::StringLiteral expected;

  void printValue(mlir::OpAsmPrinter &printer, mlir::Value value) const {
    printer << value;
    if (Register reg = get(value); reg != Register())
      printer << ':' << reg.getName();
  }
  void printValues(mlir::OpAsmPrinter &printer, mlir::ValueRange values,
                   char open, char close) const {
    printer << open;
    llvm::interleaveComma(values, printer, [&](mlir::Value value) {
      printValue(printer, value);
    });
    printer << close;
  }
  /// Prints the attributes that others have attached, then the result types.
  void printTail(mlir::OpAsmPrinter &printer, mlir::Operation *op) const {
    printer.printOptionalAttrDict(
        op->getDiscardableAttrDictionary().getValue());
    if (op->getNumResults())
      printer << " -> ";
    llvm::interleaveComma(op->getResults(), printer, [&](mlir::Value result) {
      printer << get(result).getName();
    });
  }
  void printEdge(mlir::OpAsmPrinter &printer, mlir::Block *target,
                 mlir::ValueRange arguments) const {
    printer.printSuccessor(target);
    if (!arguments.empty())
      printValues(printer, arguments, '(', ')');
  }

  mlir::ParseResult parseRegister(mlir::OpAsmParser &parser,
                                  mlir::Type &type) const {
    Register reg;
    if (parseWord(parser, reg, Register::lookup, expected))
      return mlir::failure();
    type = Type::get(parser.getContext(), reg);
    return mlir::success();
  }
  mlir::ParseResult parseValue(mlir::OpAsmParser &parser,
                               mlir::OperationState &state) const {
    mlir::OpAsmParser::UnresolvedOperand operand;
    mlir::Type type = Type::get(parser.getContext(), Register());
    return mlir::failure(parser.parseOperand(operand) ||
                         (succeeded(parser.parseOptionalColon()) &&
                          parseRegister(parser, type)) ||
                         parser.resolveOperand(operand, type, state.operands));
  }
  mlir::ParseResult parseValues(mlir::OpAsmParser &parser,
                                mlir::OperationState &state,
                                Delimiter delimiter, int32_t &count) const {
    count = 0;
    return parser.parseCommaSeparatedList(delimiter, [&] {
      ++count;
      return parseValue(parser, state);
    });
  }
  mlir::ParseResult parseTail(mlir::OpAsmParser &parser,
                              mlir::OperationState &state) const {
    if (parser.parseOptionalAttrDict(state.attributes))
      return mlir::failure();
    if (failed(parser.parseOptionalArrow()))
      return mlir::success();
    return parser.parseCommaSeparatedList(
        [&] { return parseRegister(parser, state.types.emplace_back()); });
  }
  mlir::ParseResult parseEdge(mlir::OpAsmParser &parser,
                              mlir::OperationState &state,
                              int32_t &count) const {
    return mlir::failure(
        parser.parseSuccessor(state.successors.emplace_back()) ||
        parseValues(parser, state, Delimiter::OptionalParen, count));
  }

private:
  static Register get(mlir::Value value) {
    return llvm::cast<Type>(value.getType()).getReg();
  }
};

} // namespace ir3

#endif // IR3_SUPPORT_MACHINEDIALECT_H
