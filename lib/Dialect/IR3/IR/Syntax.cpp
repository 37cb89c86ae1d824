//===- Syntax.cpp - Print and parse ir3 ops -------------------------------===//
//
// Types are bare words beside their values, so that allocated IR reads much as
// assembly does: `%2 = ir3.add.f(%0:r0.x, %1:r0.y) -> r0.z`.
//
//===----------------------------------------------------------------------===//

#include "Dialect/IR3/IR/Ops.h"
#include "Settings.h"
#include "Support/MachineDialect.h"

using namespace mlir;
using namespace ir3;
using Delimiter = AsmParser::Delimiter;

static constexpr RegisterSyntax<RegType> syntax{
    "a register, such as 'full' or 'r0.x'"};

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
      syntax.printValue(printer, run.front());
    else
      syntax.printValues(printer, run, '[', ']');
  });
  printer << ')';
  if (desc().numTied) {
    printer << " tied";
    syntax.printValues(printer,
                       getOperands().slice(desc().firstOperand(adreno::maxSrcs),
                                           desc().numTied),
                       '(', ')');
  }
  if (Value index = getIndex()) {
    printer << " index";
    syntax.printValues(printer, index, '(', ')');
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
  syntax.printTail(printer, *this);
}

static ParseResult parseRun(OpAsmParser &parser, OperationState &state,
                            Delimiter delimiter, uint8_t &size) {
  SMLoc loc = parser.getCurrentLocation();
  int32_t count;
  if (syntax.parseValues(parser, state, delimiter, count))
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
  return syntax.parseValue(parser, state);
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
                 syntax.parseTail(parser, state));
}

//===----------------------------------------------------------------------===//
// Values that no instruction defines

void ImmOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printImmediate(printer, getBits());
  syntax.printTail(printer, *this);
}

ParseResult ImmOp::parse(OpAsmParser &parser, OperationState &state) {
  SMLoc loc = parser.getCurrentLocation();
  Attribute number;
  if (parser.parseAttribute(number) || syntax.parseTail(parser, state))
    return failure();
  bool half =
      !state.types.empty() && cast<RegType>(state.types.front()).getReg().half;
  return readImmediate(parser, loc, number, half,
                       state.getOrAddProperties<Properties>().bits);
}

void ConstOp::print(OpAsmPrinter &printer) {
  printer << " c" << getIndex() / 4 << '.' << "xyzw"[getIndex() % 4];
  syntax.printTail(printer, *this);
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
                 syntax.parseTail(parser, state));
}

void UndefOp::print(OpAsmPrinter &printer) { syntax.printTail(printer, *this); }

ParseResult UndefOp::parse(OpAsmParser &parser, OperationState &state) {
  return syntax.parseTail(parser, state);
}

void CellOp::print(OpAsmPrinter &printer) { syntax.printTail(printer, *this); }

ParseResult CellOp::parse(OpAsmParser &parser, OperationState &state) {
  return syntax.parseTail(parser, state);
}

void InputOp::print(OpAsmPrinter &printer) {
  printer << ' ' << stringifyInputKind(getKind()) << ' ';
  if (getKind() == InputKind::System)
    printer.printString(getName(adreno::SystemValue(getIndex())));
  else
    printer << getIndex();
  syntax.printTail(printer, *this);
}

static std::optional<uint32_t> lookupSystemValue(StringRef name) {
  for (unsigned i = 0; i <= unsigned(adreno::lastSystemValue); ++i)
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
                 syntax.parseTail(parser, state));
}

//===----------------------------------------------------------------------===//
// Terminators

void GotoOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  syntax.printEdge(printer, getTarget(), getArguments());
  syntax.printTail(printer, *this);
}

ParseResult GotoOp::parse(OpAsmParser &parser, OperationState &state) {
  int32_t count;
  return failure(syntax.parseEdge(parser, state, count) ||
                 syntax.parseTail(parser, state));
}

void BranchOp::print(OpAsmPrinter &printer) {
  printer << (getUniform() ? " uniform" : "")
          << (getPredicated() ? " predicated " : " ")
          << stringifyBranchKind(getKind()) << '(';
  llvm::interleaveComma(llvm::seq(getConditions().size()), printer,
                        [&](unsigned index) {
                          printer << (isInverted(index) ? "not " : "");
                          syntax.printValue(printer, getConditions()[index]);
                        });
  printer << ") ";
  syntax.printEdge(printer, getThenBlock(), getThenArguments());
  printer << ", ";
  syntax.printEdge(printer, getElseBlock(), getElseArguments());
  syntax.printTail(printer, *this);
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
    return syntax.parseValue(parser, state);
  };
  return failure(
      parseWord(parser, properties.kind, ir3::symbolizeEnum<BranchKind>,
                "a kind of branch, such as 'if'") ||
      parser.parseCommaSeparatedList(Delimiter::Paren, parseCondition) ||
      syntax.parseEdge(parser, state, sizes[1]) || parser.parseComma() ||
      syntax.parseEdge(parser, state, sizes[2]) ||
      syntax.parseTail(parser, state));
}

void ExitOp::print(OpAsmPrinter &printer) {
  OperandRange rest = getValues();
  llvm::ListSeparator comma(",");
  for (int32_t size : getRunSizes()) {
    printer << StringRef(comma) << ' ';
    syntax.printValues(printer, rest.take_front(size), '[', ']');
    rest = rest.drop_front(size);
  }
  syntax.printTail(printer, *this);
}

ParseResult ExitOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &sizes = state.getOrAddProperties<Properties>().runSizes;
  do {
    int32_t size;
    if (syntax.parseValues(parser, state, Delimiter::OptionalSquare, size))
      return failure();
    if (size)
      sizes.push_back(size);
  } while (succeeded(parser.parseOptionalComma()));
  return syntax.parseTail(parser, state);
}

void EdgesOp::print(OpAsmPrinter &printer) {
  printer << " [";
  llvm::interleaveComma(getTargets(), printer,
                        [&](Block *block) { printer.printSuccessor(block); });
  printer << ']';
  syntax.printTail(printer, *this);
}

ParseResult EdgesOp::parse(OpAsmParser &parser, OperationState &state) {
  return failure(parser.parseCommaSeparatedList(Delimiter::Square, [&] {
    return parser.parseSuccessor(state.successors.emplace_back());
  }) || syntax.parseTail(parser, state));
}

//===----------------------------------------------------------------------===//
// Shaders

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
