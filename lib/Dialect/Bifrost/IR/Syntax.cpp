//===- Syntax.cpp - Print and parse bifrost ops ---------------------------===//
//
// Modifiers are spelled as in assembly, and types are bare words beside their
// values: `%2 = bifrost.FADD.f32(%0:r0, neg %1:r1) <rtz> on add -> r2`.
//
//===----------------------------------------------------------------------===//

#include "ISA/Bifrost/Assembly.h"
#include "Internal.h"
#include "Support/MachineDialect.h"

using namespace mlir;

namespace ir3::bifrost {

using Delimiter = AsmParser::Delimiter;

static constexpr RegisterSyntax<RegType> syntax{
    "a register, such as 'reg' or 'r0'"};

static auto makeLookup(ArrayRef<StringLiteral> names) {
  return [=](StringRef word) -> std::optional<unsigned> {
    const auto *found = llvm::find(names, word);
    if (found == names.end())
      return std::nullopt;
    return found - names.begin();
  };
}

//===----------------------------------------------------------------------===//
// Instructions

static void printSources(OpAsmPrinter &printer, Opcode opcode,
                         const InstDesc &desc, OperandRange sources) {
  printer << '(';
  llvm::interleaveComma(llvm::seq(sources.size()), printer, [&](unsigned i) {
    for (StringRef word : spellModifiers(opcode, desc.modifiers, i))
      printer << word << ' ';
    if (desc.passthroughs[i] != Passthrough::None)
      printer << passthroughNames[unsigned(desc.passthroughs[i])] << ' ';
    syntax.printValue(printer, sources[i]);
  });
  printer << ')';
}

static ParseResult parseSources(OpAsmParser &parser, OperationState &state,
                                Opcode opcode, InstDesc &desc,
                                unsigned expected) {
  SMLoc start = parser.getCurrentLocation();
  auto wrongCount = [&]() -> ParseResult {
    return parser.emitError(start)
           << infoOf(opcode).mnemonic << " needs " << expected << " sources";
  };
  auto parseSource = [&]() -> ParseResult {
    unsigned index = state.operands.size();
    if (index == expected)
      return wrongCount();
    SMLoc loc = parser.getCurrentLocation();
    for (StringRef word; succeeded(parser.parseOptionalKeyword(&word));
         loc = parser.getCurrentLocation()) {
      if (std::optional<unsigned> way = makeLookup(passthroughNames)(word))
        desc.passthroughs[index] = Passthrough(*way);
      else if (!parseModifier(opcode, desc.modifiers, word, index))
        return parser.emitError(loc, "source ")
               << index << " of " << infoOf(opcode).mnemonic
               << " has no modifier '" << word << "'";
    }
    return syntax.parseValue(parser, state);
  };
  if (parser.parseCommaSeparatedList(Delimiter::Paren, parseSource))
    return failure();
  return state.operands.size() == expected ? success() : wrongCount();
}

static void printSettings(OpAsmPrinter &printer, Opcode opcode,
                          const InstDesc &desc) {
  SmallVector<std::string> words;
  for (StringRef word : spellModifiers(opcode, desc.modifiers))
    words.emplace_back(word);
  for (Field field : infoOf(opcode).fields)
    if (infoOf(field).kind == FieldInfo::Immediate)
      words.push_back((infoOf(field).spellings.front() + " = " +
                       Twine(desc.modifiers.get(field)))
                          .str());
  for (auto [name, member] : descFlags)
    if (desc.*member)
      words.emplace_back(name);
  if (!words.empty())
    printer << " <" << llvm::join(words, ", ") << '>';
}

static ParseResult parseSetting(OpAsmParser &parser, Opcode opcode,
                                InstDesc &desc) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef word;
  if (parser.parseKeyword(&word))
    return failure();
  if (std::optional<Field> field = findImmediate(opcode, word)) {
    unsigned value = 0;
    if (parser.parseEqual() || parser.parseInteger(value))
      return failure();
    if (value > Modifiers::maxValue(*field))
      return parser.emitError(loc, "'") << word << "' cannot be " << value;
    desc.modifiers.set(*field, value);
    return success();
  }
  for (auto [name, member] : descFlags)
    if (word == name)
      return success(desc.*member = true);
  if (parseModifier(opcode, desc.modifiers, word))
    return success();
  return parser.emitError(loc)
         << infoOf(opcode).mnemonic << " has no modifier '" << word << "'";
}

static ParseResult parseSettings(OpAsmParser &parser, Opcode opcode,
                                 InstDesc &desc) {
  if (parser.parseCommaSeparatedList(Delimiter::OptionalLessGreater, [&] {
        return parseSetting(parser, opcode, desc);
      }))
    return failure();
  desc.modifiers = canonicalize(opcode, desc.modifiers);
  return success();
}

void InstOp::print(OpAsmPrinter &printer) {
  printSources(printer, getOpcode(), desc(), getSources());
  for (auto [name, run] : {std::pair(" staging ", getStaging()),
                           std::pair(" second ", getSecondStaging())}) {
    if (run.empty())
      continue;
    printer << name;
    syntax.printValues(printer, run, '[', ']');
  }
  printSettings(printer, getOpcode(), desc());
  if (std::optional<Unit> unit = desc().unit)
    printer << " on " << unitNames[unsigned(*unit)];
  syntax.printTail(printer, *this);
}

ParseResult InstOp::parse(OpAsmParser &parser, OperationState &state) {
  auto opcode = Opcode(detail::opcodeIndex(state.name));
  InstDesc &desc = state.getOrAddProperties<Properties>().desc;
  auto parseRun = [&](StringRef keyword, int32_t &count) -> ParseResult {
    if (failed(parser.parseOptionalKeyword(keyword)))
      return success();
    return syntax.parseValues(parser, state, Delimiter::Square, count);
  };
  int32_t numFirst = 0, numSecond = 0;
  if (parseSources(parser, state, opcode, desc, shapeOf(opcode).numSources) ||
      parseRun("staging", numFirst) || parseRun("second", numSecond) ||
      parseSettings(parser, opcode, desc))
    return failure();
  desc.numSecondStaging = std::min(numSecond, UINT8_MAX);
  if (succeeded(parser.parseOptionalKeyword("on"))) {
    unsigned unit = 0;
    if (parseWord(parser, unit, makeLookup(unitNames), "'fma' or 'add'"))
      return failure();
    desc.unit = Unit(unit);
  }
  return syntax.parseTail(parser, state);
}

//===----------------------------------------------------------------------===//
// Values that no instruction defines

/// A literal, uniform or special value has only one type, so that is not shown.
static void printFreeTail(OpAsmPrinter &printer, Operation *op) {
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
}

static ParseResult parseFreeTail(OpAsmParser &parser, OperationState &state) {
  state.addTypes(RegType::get(parser.getContext(), Register()));
  return parser.parseOptionalAttrDict(state.attributes);
}

static ParseResult parseFAUWord(OpAsmParser &parser, OperationState &state,
                                uint32_t &word, Source::Kind kind,
                                unsigned count, StringRef expected) {
  auto lookup = [&](StringRef name) -> std::optional<uint32_t> {
    for (uint32_t index = 0; index < count; ++index)
      if (name == toString(Source{kind, index}))
        return index;
    return std::nullopt;
  };
  return failure(parseWord(parser, word, lookup, expected) ||
                 parseFreeTail(parser, state));
}

void ImmOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printImmediate(printer, getBits());
  printFreeTail(printer, *this);
}

ParseResult ImmOp::parse(OpAsmParser &parser, OperationState &state) {
  SMLoc loc = parser.getCurrentLocation();
  Attribute number;
  return failure(parser.parseAttribute(number) ||
                 readImmediate(parser, loc, number, /*half=*/false,
                               state.getOrAddProperties<Properties>().bits) ||
                 parseFreeTail(parser, state));
}

void UniformOp::print(OpAsmPrinter &printer) {
  printer << ' ' << toString(getSource(getResult()));
  printFreeTail(printer, *this);
}

ParseResult UniformOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFAUWord(
      parser, state, state.getOrAddProperties<Properties>().word,
      Source::Uniform, maxUniformWords, "a uniform from 'u0.w0' to 'u63.w1'");
}

void SpecialOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printKeywordOrString(toString(getSource(getResult())));
  printFreeTail(printer, *this);
}

ParseResult SpecialOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFAUWord(parser, state,
                      state.getOrAddProperties<Properties>().word,
                      Source::SpecialWord, numSpecialWords,
                      "a special value, such as 'lane_id.x'");
}

void UndefOp::print(OpAsmPrinter &printer) { syntax.printTail(printer, *this); }

ParseResult UndefOp::parse(OpAsmParser &parser, OperationState &state) {
  return syntax.parseTail(parser, state);
}

void PreloadOp::print(OpAsmPrinter &printer) {
  printer << " r" << getNumber();
  syntax.printTail(printer, *this);
}

ParseResult PreloadOp::parse(OpAsmParser &parser, OperationState &state) {
  auto lookup = [](StringRef name) -> std::optional<uint32_t> {
    Register reg = Register::lookup(name).value_or(Register());
    return reg.isAllocated() ? std::optional(reg.id) : std::nullopt;
  };
  return failure(parseWord(parser,
                           state.getOrAddProperties<Properties>().number,
                           lookup, "a register from 'r0' to 'r63'") ||
                 syntax.parseTail(parser, state));
}

//===----------------------------------------------------------------------===//
// Clauses

void ClauseOp::print(OpAsmPrinter &printer) {
  if (NamedAttrList settings = getSettings(getContext(), getHeader());
      !settings.empty()) {
    printer << " <";
    llvm::interleaveComma(settings, printer, [&](NamedAttribute setting) {
      printer << setting.getName().getValue();
      if (auto number = dyn_cast<IntegerAttr>(setting.getValue()))
        printer << " = " << number.getInt();
    });
    printer << '>';
  }
  syntax.printTail(printer, *this);
}

ParseResult ClauseOp::parse(OpAsmParser &parser, OperationState &state) {
  SMLoc loc = parser.getCurrentLocation();
  NamedAttrList settings;
  auto parseEntry = [&]() -> ParseResult {
    StringRef name;
    Attribute value = parser.getBuilder().getUnitAttr();
    if (parser.parseKeyword(&name) || (succeeded(parser.parseOptionalEqual()) &&
                                       parser.parseAttribute(value)))
      return failure();
    settings.set(name, value);
    return success();
  };
  return failure(
      parser.parseCommaSeparatedList(Delimiter::OptionalLessGreater,
                                     parseEntry) ||
      failed(fromAttribute(state.getOrAddProperties<Properties>().header,
                           settings.getDictionary(parser.getContext()),
                           [&] { return parser.emitError(loc); })) ||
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
  printer << ' ' << infoOf(getOpcode()).mnemonic;
  printSources(printer, getOpcode(), desc(), getSources());
  printSettings(printer, getOpcode(), desc());
  printer << ' ';
  syntax.printEdge(printer, getTaken(), getTakenArguments());
  printer << ", ";
  syntax.printEdge(printer, getOtherwise(), getOtherwiseArguments());
  syntax.printTail(printer, *this);
}

ParseResult BranchOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  auto lookup = [](StringRef mnemonic) {
    std::optional<Opcode> opcode = findOpcode(mnemonic);
    return opcode && isConditionalBranch(*opcode) ? opcode : std::nullopt;
  };
  if (parseWord(parser, properties.opcode, lookup,
                "a conditional branch, such as 'BRANCHZ.i16'"))
    return failure();
  auto &sizes = properties.operandSegmentSizes;
  sizes[0] = infoOf(properties.opcode).numSources - 1;
  return failure(parseSources(parser, state, properties.opcode, properties.desc,
                              sizes[0]) ||
                 parseSettings(parser, properties.opcode, properties.desc) ||
                 syntax.parseEdge(parser, state, sizes[1]) ||
                 parser.parseComma() ||
                 syntax.parseEdge(parser, state, sizes[2]) ||
                 syntax.parseTail(parser, state));
}

void ExitOp::print(OpAsmPrinter &printer) { syntax.printTail(printer, *this); }

ParseResult ExitOp::parse(OpAsmParser &parser, OperationState &state) {
  return syntax.parseTail(parser, state);
}

//===----------------------------------------------------------------------===//
// Shaders

void ShaderOp::print(OpAsmPrinter &printer) {
  printer << ' ' << stringifyPhase(getPhase());
  if (getInfo() != ProgramInfo()) {
    printer << " info ";
    printRecord(printer, toAttribute(getContext(), getInfo()));
  }
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getDiscardableAttrDictionary().getValue());
  for (Region *region : getEntryPoints()) {
    printer << ' ' << roleNames[region->getRegionNumber()] << ' ';
    printer.printRegion(*region);
  }
}

ParseResult ShaderOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  if (parseWord(parser, properties.phase, bifrost::symbolizeEnum<Phase>,
                "a phase, such as 'selected'"))
    return failure();
  Attribute record;
  if (SMLoc loc = parser.getCurrentLocation();
      succeeded(parser.parseOptionalKeyword("info")) &&
      (parser.parseAttribute(record) ||
       failed(fromAttribute(properties.info, record,
                            [&] { return parser.emitError(loc); }))))
    return failure();
  if (parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();
  for (StringRef role : roleNames) {
    Region *region = state.addRegion();
    if (succeeded(parser.parseOptionalKeyword(role)) &&
        parser.parseRegion(*region))
      return failure();
  }
  return success();
}

} // namespace ir3::bifrost
