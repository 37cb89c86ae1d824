//===- MachineDialect.cpp - What the machine dialects share ---------------===//

#include "Support/MachineDialect.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

Attribute ir3::convertToAttribute(MLIRContext *context, uint32_t number) {
  return mlir::convertToAttribute(context, int64_t(number));
}

LogicalResult
ir3::convertFromAttribute(uint32_t &number, Attribute attribute,
                          function_ref<InFlightDiagnostic()> emitError) {
  int64_t wide = 0;
  LogicalResult result = mlir::convertFromAttribute(wide, attribute, emitError);
  number = wide;
  return result;
}

std::optional<int64_t> ir3::getInteger(Attribute attribute, int64_t min,
                                       int64_t max) {
  auto integer = dyn_cast<IntegerAttr>(attribute);
  std::optional<int64_t> value =
      integer ? integer.getValue().trySExtValue() : std::nullopt;
  return value >= min && value <= max ? value : std::nullopt;
}

void ir3::printRecord(OpAsmPrinter &printer, Attribute record) {
  if (auto entries = dyn_cast<DictionaryAttr>(record)) {
    printer << '{';
    llvm::interleaveComma(entries, printer, [&](NamedAttribute entry) {
      printer.printKeywordOrString(entry.getName());
      printer << " = ";
      printRecord(printer, entry.getValue());
    });
    printer << '}';
  } else if (auto array = dyn_cast<ArrayAttr>(record)) {
    printer << '[';
    llvm::interleaveComma(
        array, printer, [&](Attribute entry) { printRecord(printer, entry); });
    printer << ']';
  } else {
    printer.printAttributeWithoutType(record);
  }
}

LogicalResult ir3::verifyBlockOrder(Region &region) {
  llvm::SmallPtrSet<Block *, 16> reached;
  for (Block &block : region) {
    if (block.isEntryBlock() ? block.getNumArguments()
                             : !reached.contains(&block))
      return block.back().emitError(
          "a block must be the first, without arguments, or have a "
          "predecessor before it");
    reached.insert_range(block.getSuccessors());
  }
  return success();
}

void ir3::printImmediate(OpAsmPrinter &printer, uint32_t bits) {
  if (auto value = int32_t(bits); value > -4096 && value < 4096)
    printer << value;
  else
    printer << "0x" << llvm::utohexstr(bits);
}

ParseResult ir3::readImmediate(OpAsmParser &parser, SMLoc loc, Attribute number,
                               bool half, uint32_t &bits) {
  if (auto real = dyn_cast<FloatAttr>(number); real && real.getType().isF64()) {
    APFloat value = real.getValue();
    bool isInexact;
    value.convert(half ? APFloat::IEEEhalf() : APFloat::IEEEsingle(),
                  APFloat::rmNearestTiesToEven, &isInexact);
    if (!value.isFinite())
      return parser.emitError(loc, "the number is too large for a float of ")
             << (half ? 16 : 32) << " bits";
    bits = value.bitcastToAPInt().getZExtValue();
    return success();
  }
  auto integer = dyn_cast<IntegerAttr>(number);
  if (!integer || !integer.getType().isSignlessInteger(64))
    return parser.emitError(loc,
                            "expected an integer or a float, with no type");
  int64_t value = integer.getInt();
  if (value < INT32_MIN || value > UINT32_MAX)
    return parser.emitError(loc, "an immediate has at most 32 bits");
  bits = half && llvm::isInt<16>(value) ? uint16_t(value) : uint32_t(value);
  return success();
}
