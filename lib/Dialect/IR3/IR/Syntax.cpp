//===- Syntax.cpp - Print and parse ir3 ops -------------------------------===//
//
// Types are bare words beside their values, so that allocated IR reads much as
// assembly does: `%2 = ir3.add.f(%0:r0.x, %1:r0.y) -> r0.z`.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/IR/Ops.h"
#include "Settings.h"

using namespace mlir;
using namespace ir3;
using Delimiter = AsmParser::Delimiter;

//===----------------------------------------------------------------------===//
// Shared pieces

static void printValue(OpAsmPrinter &printer, Value value) {
  printer << value;
  if (getRegister(value) != Register::general())
    printer << ':' << getRegister(value).getName();
}

static void printValues(OpAsmPrinter &printer, ValueRange values, char open,
                        char close) {
  printer << open;
  llvm::interleaveComma(values, printer,
                        [&](Value value) { printValue(printer, value); });
  printer << close;
}

/// Prints the attributes that others have attached, then the result types.
static void printTail(OpAsmPrinter &printer, Operation *op) {
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  if (op->getNumResults())
    printer << " -> ";
  llvm::interleaveComma(op->getResults(), printer, [&](Value result) {
    printer << getRegister(result).getName();
  });
}

static void printEdge(OpAsmPrinter &printer, Block *target,
                      ValueRange arguments) {
  printer.printSuccessor(target);
  if (!arguments.empty())
    printValues(printer, arguments, '(', ')');
}

/// Parses a word that `lookup` turns into an optional value.
template <typename T, typename Lookup>
static ParseResult parseWord(OpAsmParser &parser, T &result, Lookup lookup,
                             StringRef expected) {
  SMLoc loc = parser.getCurrentLocation();
  std::string word;
  std::optional<T> found;
  if (succeeded(parser.parseOptionalKeywordOrString(&word)))
    found = lookup(word);
  if (!found)
    return parser.emitError(loc, "expected ") << expected;
  result = *found;
  return success();
}

static ParseResult parseRegister(OpAsmParser &parser, Type &type) {
  Register reg;
  if (parseWord(parser, reg, Register::lookup,
                "a register, such as 'full' or 'r0.x'"))
    return failure();
  type = RegType::get(parser.getContext(), reg);
  return success();
}

static ParseResult parseValue(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand operand;
  Type type = RegType::get(parser.getContext(), Register::general());
  return failure(
      parser.parseOperand(operand) ||
      (succeeded(parser.parseOptionalColon()) && parseRegister(parser, type)) ||
      parser.resolveOperand(operand, type, state.operands));
}

static ParseResult parseValues(OpAsmParser &parser, OperationState &state,
                               Delimiter delimiter, int32_t &count) {
  count = 0;
  return parser.parseCommaSeparatedList(delimiter, [&] {
    ++count;
    return parseValue(parser, state);
  });
}

static ParseResult parseTail(OpAsmParser &parser, OperationState &state) {
  if (parser.parseOptionalAttrDict(state.attributes))
    return failure();
  if (failed(parser.parseOptionalArrow()))
    return success();
  return parser.parseCommaSeparatedList(
      [&] { return parseRegister(parser, state.types.emplace_back()); });
}

static ParseResult parseSuccessor(OpAsmParser &parser, OperationState &state) {
  return parser.parseSuccessor(state.successors.emplace_back());
}

static ParseResult parseEdge(OpAsmParser &parser, OperationState &state,
                             int32_t &count) {
  return failure(parseSuccessor(parser, state) ||
                 parseValues(parser, state, Delimiter::OptionalParen, count));
}

//===----------------------------------------------------------------------===//
// Instructions

/// The fields that say which operation this is. Their defaults are no more
/// natural than any other value, so a reader should not have to know them.
static adreno::FieldMask getTellingFields(InstOp inst) {
  using adreno::Field;
  adreno::FieldMask mask = maskOf(Field::Condition) | maskOf(Field::Shuffle) |
                           maskOf(Field::ClusterSize) | maskOf(Field::Scope);
  if (inst.getInfo().has(Field::SrcType) &&
      inst.fields().srcType != inst.fields().type)
    mask |= maskOf(Field::SrcType) | maskOf(Field::Type);
  return mask & inst.getInfo().fields;
}

void InstOp::print(OpAsmPrinter &printer) {
  unsigned numSlots = adreno::maxSrcs;
  while (numSlots && !desc().sources[numSlots - 1].size)
    --numSlots;
  printer << '(';
  llvm::interleaveComma(llvm::seq(numSlots), printer, [&](unsigned slot) {
    for (auto [bit, name] : llvm::enumerate(modifierNames))
      if (toBits(modifiers(slot)) >> bit & 1)
        printer << name << ' ';
    OperandRange run = getRun(slot);
    if (run.empty())
      printer << '_';
    else if (run.size() == 1)
      printValue(printer, run.front());
    else
      printValues(printer, run, '[', ']');
  });
  printer << ')';
  if (desc().numTied) {
    printer << " tied";
    printValues(printer,
                getOperands().slice(desc().firstOperand(adreno::maxSrcs),
                                    desc().numTied),
                '(', ')');
  }
  if (Value index = getIndex()) {
    printer << " index";
    printValues(printer, index, '(', ')');
  }

  NamedAttrList settings =
      getSettings(getContext(), desc(), getTellingFields(*this));
  if (!settings.empty()) {
    printer << " <";
    llvm::interleaveComma(settings, printer, [&](NamedAttribute setting) {
      printer << setting.getName().getValue();
      if (auto word = dyn_cast<StringAttr>(setting.getValue()))
        printer << " = " << word.getValue();
      else if (auto number = dyn_cast<IntegerAttr>(setting.getValue()))
        printer << " = " << number.getInt();
    });
    printer << '>';
  }
  printTail(printer, *this);
}

static ParseResult parseRun(OpAsmParser &parser, OperationState &state,
                            Delimiter delimiter, uint8_t &size) {
  SMLoc loc = parser.getCurrentLocation();
  int32_t count;
  if (parseValues(parser, state, delimiter, count))
    return failure();
  if (count > int32_t(adreno::reg::numGeneral))
    return parser.emitError(loc, "a run is longer than the register file");
  size = count;
  return success();
}

static ParseResult parseSource(OpAsmParser &parser, OperationState &state,
                               SourceShape &source) {
  unsigned bits = 0;
  for (auto [bit, name] : llvm::enumerate(modifierNames))
    bits |= succeeded(parser.parseOptionalKeyword(name)) << bit;
  source.modifiers = toModifiers(bits);
  if (succeeded(parser.parseOptionalKeyword("_")))
    return success();
  if (parseRun(parser, state, Delimiter::OptionalSquare, source.size))
    return failure();
  if (source.size)
    return success();
  source.size = 1;
  return parseValue(parser, state);
}

static ParseResult parseSetting(OpAsmParser &parser, InstDesc &desc) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef name, word;
  Attribute value = parser.getBuilder().getUnitAttr();
  if (parser.parseKeyword(&name))
    return failure();
  if (succeeded(parser.parseOptionalEqual())) {
    if (succeeded(parser.parseOptionalKeyword(&word)))
      value = parser.getBuilder().getStringAttr(word);
    else if (parser.parseAttribute(value))
      return failure();
  }
  return applySetting(desc, name, value, [&] { return parser.emitError(loc); });
}

ParseResult InstOp::parse(OpAsmParser &parser, OperationState &state) {
  InstDesc &desc = state.getOrAddProperties<Properties>().desc;
  unsigned slot = 0;
  auto parseSlot = [&]() -> ParseResult {
    if (slot == adreno::maxSrcs)
      return parser.emitError(parser.getCurrentLocation(), "too many sources");
    return parseSource(parser, state, desc.sources[slot++]);
  };
  uint8_t numIndices;
  return failure(parser.parseCommaSeparatedList(Delimiter::Paren, parseSlot) ||
                 (succeeded(parser.parseOptionalKeyword("tied")) &&
                  parseRun(parser, state, Delimiter::Paren, desc.numTied)) ||
                 (succeeded(parser.parseOptionalKeyword("index")) &&
                  parseRun(parser, state, Delimiter::Paren, numIndices)) ||
                 parser.parseCommaSeparatedList(
                     Delimiter::OptionalLessGreater,
                     [&] { return parseSetting(parser, desc); }) ||
                 parseTail(parser, state));
}

//===----------------------------------------------------------------------===//
// Values that no instruction defines

void ImmOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  auto value = int32_t(getBits());
  if (value > -4096 && value < 4096)
    printer << value;
  else
    printer << "0x" << llvm::utohexstr(getBits());
  printTail(printer, *this);
}

ParseResult ImmOp::parse(OpAsmParser &parser, OperationState &state) {
  SMLoc loc = parser.getCurrentLocation();
  Attribute number;
  if (parser.parseAttribute(number) || parseTail(parser, state))
    return failure();
  bool half =
      !state.types.empty() && cast<RegType>(state.types.front()).getReg().half;
  uint32_t &bits = state.getOrAddProperties<Properties>().bits;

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

void ConstOp::print(OpAsmPrinter &printer) {
  printer << " c" << getIndex() / 4 << '.' << "xyzw"[getIndex() % 4];
  printTail(printer, *this);
}

static std::optional<uint32_t> lookupConst(StringRef name) {
  uint16_t vec4;
  if (!name.consume_front("c") || name.consumeInteger(10, vec4) ||
      !name.consume_front(".") || name.size() != 1 ||
      !StringRef("xyzw").contains(name))
    return std::nullopt;
  return 4 * vec4 + StringRef("xyzw").find(name);
}

ParseResult ConstOp::parse(OpAsmParser &parser, OperationState &state) {
  return failure(parseWord(parser, state.getOrAddProperties<Properties>().index,
                           lookupConst, "a const, such as 'c0.x'") ||
                 parseTail(parser, state));
}

void UndefOp::print(OpAsmPrinter &printer) { printTail(printer, *this); }

ParseResult UndefOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseTail(parser, state);
}

void CellOp::print(OpAsmPrinter &printer) { printTail(printer, *this); }

ParseResult CellOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseTail(parser, state);
}

void InputOp::print(OpAsmPrinter &printer) {
  printer << ' ' << stringifyInputKind(getKind()) << ' ';
  if (getKind() == InputKind::System)
    printer.printString(getName(adreno::SystemValue(getIndex())));
  else
    printer << getIndex();
  printTail(printer, *this);
}

static std::optional<uint32_t> lookupSystemValue(StringRef name) {
  for (unsigned i = 0; i <= unsigned(adreno::SystemValue::LinearSample); ++i)
    if (name == getName(adreno::SystemValue(i)))
      return i;
  return std::nullopt;
}

ParseResult InputOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  return failure(parseWord(parser, properties.kind,
                           ir3::symbolizeEnum<InputKind>,
                           "'system', 'attribute' or 'prefetch'") ||
                 (properties.kind == InputKind::System
                      ? parseWord(parser, properties.index, lookupSystemValue,
                                  "a system value")
                      : parser.parseInteger(properties.index)) ||
                 parseTail(parser, state));
}

//===----------------------------------------------------------------------===//
// Terminators

void GotoOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printEdge(printer, getTarget(), getArguments());
  printTail(printer, *this);
}

ParseResult GotoOp::parse(OpAsmParser &parser, OperationState &state) {
  int32_t count;
  return failure(parseEdge(parser, state, count) || parseTail(parser, state));
}

void BranchOp::print(OpAsmPrinter &printer) {
  printer << (getUniform() ? " uniform" : "")
          << (getPredicated() ? " predicated " : " ")
          << stringifyBranchKind(getKind()) << '(';
  llvm::interleaveComma(llvm::seq(getConditions().size()), printer,
                        [&](unsigned index) {
                          printer << (isInverted(index) ? "not " : "");
                          printValue(printer, getConditions()[index]);
                        });
  printer << ") ";
  printEdge(printer, getThenBlock(), getThenArguments());
  printer << ", ";
  printEdge(printer, getElseBlock(), getElseArguments());
  printTail(printer, *this);
}

ParseResult BranchOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  auto &sizes = properties.operandSegmentSizes;
  sizes = {};
  properties.uniform = succeeded(parser.parseOptionalKeyword("uniform"));
  properties.predicated = succeeded(parser.parseOptionalKeyword("predicated"));
  auto parseCondition = [&] {
    if (succeeded(parser.parseOptionalKeyword("not")) && sizes[0] < 2)
      properties.inverted |= 1 << sizes[0];
    ++sizes[0];
    return parseValue(parser, state);
  };
  return failure(
      parseWord(parser, properties.kind, ir3::symbolizeEnum<BranchKind>,
                "a kind of branch, such as 'if'") ||
      parser.parseCommaSeparatedList(Delimiter::Paren, parseCondition) ||
      parseEdge(parser, state, sizes[1]) || parser.parseComma() ||
      parseEdge(parser, state, sizes[2]) || parseTail(parser, state));
}

void ExitOp::print(OpAsmPrinter &printer) {
  OperandRange rest = getValues();
  llvm::ListSeparator comma(",");
  for (int32_t size : getRunSizes()) {
    printer << StringRef(comma) << ' ';
    printValues(printer, rest.take_front(size), '[', ']');
    rest = rest.drop_front(size);
  }
  printTail(printer, *this);
}

ParseResult ExitOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &sizes = state.getOrAddProperties<Properties>().runSizes;
  do {
    int32_t size;
    if (parseValues(parser, state, Delimiter::OptionalSquare, size))
      return failure();
    if (size)
      sizes.push_back(size);
  } while (succeeded(parser.parseOptionalComma()));
  return parseTail(parser, state);
}

void EdgesOp::print(OpAsmPrinter &printer) {
  printer << " [";
  llvm::interleaveComma(getTargets(), printer,
                        [&](Block *block) { printer.printSuccessor(block); });
  printer << ']';
  printTail(printer, *this);
}

ParseResult EdgesOp::parse(OpAsmParser &parser, OperationState &state) {
  return failure(parser.parseCommaSeparatedList(Delimiter::Square, [&] {
    return parseSuccessor(parser, state);
  }) || parseTail(parser, state));
}

//===----------------------------------------------------------------------===//
// Shaders

/// As MLIR prints the attribute, but without a type after each integer.
static void printRecord(OpAsmPrinter &printer, Attribute record) {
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

void ShaderOp::print(OpAsmPrinter &printer) {
  printer << ' ' << stringifyPhase(getPhase());
  if (getInfo() != adreno::ProgramInfo()) {
    printer << " info ";
    printRecord(printer, toAttribute(getContext(), getInfo()));
  }
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getDiscardableAttrDictionary().getValue());
  printer << ' ';
  printer.printRegion(getBody());
  if (!getPreamble().empty()) {
    printer << " preamble ";
    printer.printRegion(getPreamble());
  }
}

ParseResult ShaderOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  if (parseWord(parser, properties.phase, ir3::symbolizeEnum<Phase>,
                "a phase, such as 'selected'"))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("info"))) {
    SMLoc loc = parser.getCurrentLocation();
    Attribute record;
    if (parser.parseAttribute(record) ||
        failed(fromAttribute(properties.info, record,
                             [&] { return parser.emitError(loc); })))
      return failure();
  }
  Region *body = state.addRegion(), *preamble = state.addRegion();
  return failure(parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parser.parseRegion(*body) ||
                 (succeeded(parser.parseOptionalKeyword("preamble")) &&
                  parser.parseRegion(*preamble)));
}
