//===- Syntax.cpp - The custom parts of nir's assembly formats ------------===//
//
// Flags, literals and regions. Everything else is declarative.
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

using namespace mlir;
using namespace nir;

unsigned nir::detail::parseFlagBits(AsmParser &parser,
                                    ArrayRef<StringRef> keywords) {
  unsigned bits = 0;
  StringRef keyword;
  while (succeeded(parser.parseOptionalKeyword(&keyword, keywords)))
    bits |= 1u << (llvm::find(keywords, keyword) - keywords.begin());
  return bits;
}

void nir::detail::printFlags(AsmPrinter &printer, unsigned bits,
                             ArrayRef<StringRef> keywords) {
  llvm::ListSeparator space(" ");
  for (auto [bit, keyword] : llvm::enumerate(keywords))
    if (bits >> bit & 1)
      printer.getStream() << space << keyword;
}

TypedAttr nir::getLiteralAttr(uint64_t bits, Type type) {
  APInt number = APInt(64, bits).trunc(type.getIntOrFloatBitWidth());
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type, APFloat(real.getFloatSemantics(), number));
  return IntegerAttr::get(type, number);
}

std::optional<uint64_t> nir::getLiteralBits(Attribute attribute) {
  auto typed = dyn_cast_if_present<TypedAttr>(attribute);
  if (!typed || !isScalar(typed.getType()))
    return std::nullopt;
  if (auto real = dyn_cast<FloatAttr>(attribute))
    return real.getValue().bitcastToAPInt().getZExtValue();
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    return integer.getValue().getZExtValue();
  return std::nullopt;
}

ParseResult nir::parseLiteral(OpAsmParser &parser, uint64_t &bits, Type &type) {
  SMLoc location = parser.getCurrentLocation();
  Attribute literal;
  if (parser.parseAttribute(literal))
    return failure();
  std::optional<uint64_t> parsed = getLiteralBits(literal);
  if (!parsed)
    return parser.emitError(location, "expected a scalar literal");
  bits = *parsed;
  type = cast<TypedAttr>(literal).getType();
  return success();
}

void nir::printLiteral(OpAsmPrinter &printer, Operation *, uint64_t bits,
                       Type type) {
  printer.printAttribute(getLiteralAttr(bits, type));
}

/// Parses a branch, whose `nir.yield` of nothing may be left out.
static ParseResult parseBranch(OpAsmParser &parser, Region &region,
                               bool isPresent) {
  SMLoc location = parser.getCurrentLocation();
  if (isPresent && parser.parseRegion(region))
    return failure();
  Block &block = region.empty() ? region.emplaceBlock() : region.back();
  if (!block.mightHaveTerminator()) {
    OpBuilder builder(parser.getContext());
    builder.setInsertionPointToEnd(&block);
    YieldOp::create(builder, parser.getEncodedSourceLoc(location));
  }
  return success();
}

ParseResult nir::parseBranches(OpAsmParser &parser, Region &thenRegion,
                               Region &elseRegion) {
  if (parseBranch(parser, thenRegion, /*isPresent=*/true))
    return failure();
  return parseBranch(parser, elseRegion,
                     succeeded(parser.parseOptionalKeyword("else")));
}

void nir::printBranches(OpAsmPrinter &printer, Operation *, Region &thenRegion,
                        Region &elseRegion) {
  auto yieldsNothing = [](Operation &op) {
    return isa<YieldOp>(op) && op.getNumOperands() == 0;
  };
  auto print = [&](Region &region) {
    printer.printRegion(region, /*printEntryBlockArgs=*/false,
                        !yieldsNothing(region.front().back()));
  };
  print(thenRegion);
  if (yieldsNothing(elseRegion.front().front()))
    return;
  printer << " else ";
  print(elseRegion);
}

ParseResult
nir::parseLoop(OpAsmParser &parser,
               SmallVectorImpl<OpAsmParser::UnresolvedOperand> &inits,
               SmallVectorImpl<Type> &initTypes,
               SmallVectorImpl<Type> &resultTypes, Region &body) {
  SmallVector<OpAsmParser::Argument> arguments;
  auto parseArgument = [&]() -> ParseResult {
    OpAsmParser::Argument &argument = arguments.emplace_back();
    if (parser.parseArgument(argument) || parser.parseEqual() ||
        parser.parseOperand(inits.emplace_back()) ||
        parser.parseColonType(argument.type))
      return failure();
    initTypes.push_back(argument.type);
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalParen,
                                     parseArgument))
    return failure();
  if (succeeded(parser.parseOptionalArrow()) &&
      parser.parseTypeList(resultTypes))
    return failure();
  return parser.parseRegion(body, arguments);
}

void nir::printLoop(OpAsmPrinter &printer, Operation *, ValueRange inits,
                    TypeRange, TypeRange resultTypes, Region &body) {
  if (!inits.empty()) {
    printer << " (";
    llvm::interleaveComma(body.getArguments(), printer, [&](BlockArgument arg) {
      printer << arg << " = " << inits[arg.getArgNumber()] << " : "
              << arg.getType();
    });
    printer << ')';
  }
  if (!resultTypes.empty())
    printer << " -> " << resultTypes;
  printer << ' ';
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}
