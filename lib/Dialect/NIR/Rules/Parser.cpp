//===- Parser.cpp - Read a file of rules ----------------------------------===//
//
// Recursive descent over this grammar:
//
//   file    = {def | rule}
//   def     = "def" NAME "(" NAME {"," NAME} ")" "=" term ";"
//   rule    = [NAME ":"] term "=>" term {clause} ";"
//   clause  = "if" term | "needs" NAME {"," NAME} | "early" | "late"
//   term    = all {"or" all}
//   all     = test {"and" test}
//   test    = "not" test | typed [("==" | "!=") typed]
//   typed   = primary [":" TYPE]
//   primary = NUMBER | ["#"] NAME | NAME "(" term {"," term} ")" | "(" term ")"
//
// After a mistake there are no more tokens, so every function soon returns.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Rules/Parser.h"

#include "Syntax.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/StringSaver.h"

#include <bit>

using namespace llvm;
using namespace nir;
using namespace nir::rules;

/// What every file starts with.
static constexpr StringLiteral prelude = R"(
  def is_natural(x) = ige(x, 0);
  def is_power_of_two(x) = iand(x, iadd(x, -1)) == 0 and x != 0;
  def is_shift(x) = ult(x, width(x));
  def fits(x, bits) = ushr(x, bits) == 0;
  def low_bits(count) = inot(ishl(-1, count));
)";

constexpr unsigned maxNodes = 200, maxNesting = 64;

namespace {

struct Definition {
  SmallVector<StringRef, 4> parameters;
  Term body;
};

class Parser {
public:
  Parser(StringRef fileName, RuleList &list) : fileName(fileName), list(list) {
    for (const Rule &rule : list.rules)
      ruleNames.insert(rule.name);
  }

  Error parse(StringRef source);

private:
  void advance();
  bool accept(StringRef wanted);
  void expect(StringRef wanted);
  void failExpecting(const Twine &what);
  void fail(const char *at, const Twine &message);
  StringRef parseName(StringRef what);

  void parseDefinition();
  void checkParameters(const Term &term, const Definition &definition);
  void parseRule();
  void parseClause(WrittenRule &written, Rule &rule);

  Term parseTerm();
  Term parseChain(StringRef word, Opcode opcode, Term (Parser::*parsePart)());
  Term parseAll() {
    return parseChain("and", Opcode::IAnd, &Parser::parseTest);
  }
  Term parseTest();
  Term parseTyped();
  Term parsePrimary();
  Term parseNumber();
  Term call(StringRef name, std::vector<Term> arguments);
  Term limit(Term term);
  void failUnknownOp(StringRef name);

  StringRef fileName;
  RuleList &list;
  StringMap<Definition> definitions;
  StringSet<> ruleNames;

  StringRef token, rest;
  /// Where the token before `token` ends.
  const char *previousEnd = nullptr;
  unsigned line = 1, nesting = 0;
  Mistake mistake;
};

} // namespace

//===----------------------------------------------------------------------===//
// Tokens
//===----------------------------------------------------------------------===//

static bool isName(StringRef token) {
  return !token.empty() && (isAlpha(token[0]) || token[0] == '_') &&
         !is_contained<StringRef>(
             {"and", "def", "early", "if", "inf", "late", "needs", "not", "or"},
             token);
}

static bool isInWord(char c) {
  return isAlnum(c) || StringRef("_.-+").contains(c);
}

void Parser::advance() {
  previousEnd = token.end();
  while (!rest.empty() && (isSpace(rest[0]) || rest.starts_with("//"))) {
    line += rest[0] == '\n';
    rest = isSpace(rest[0]) ? rest.drop_front() : rest.substr(rest.find('\n'));
  }
  token = rest.take_while(isInWord);
  if (token.empty())
    token = rest.take_front(
        1 + is_contained<StringRef>({"=>", "==", "!="}, rest.take_front(2)));
  rest = rest.drop_front(token.size());
}

void Parser::fail(const char *at, const Twine &message) {
  mistake.report(at, message);
  token = rest = rest.take_back(0);
}

void Parser::failExpecting(const Twine &what) {
  if (token.empty())
    return fail(previousEnd, "expected " + what + " at the end of the file");
  // A missing `;` belongs to the line that lacks it.
  bool isOnNextLine =
      StringRef(previousEnd, token.begin() - previousEnd).contains('\n');
  fail(isOnNextLine && what.str() == "';'" ? previousEnd : token.begin(),
       "expected " + what +
           (isPrint(token[0]) ? ", not '" + token.take_front(40).str() + "'"
                              : ", not the byte 0x" + toHex(token)));
}

bool Parser::accept(StringRef wanted) {
  if (token != wanted)
    return false;
  advance();
  return true;
}

void Parser::expect(StringRef wanted) {
  if (!accept(wanted))
    failExpecting("'" + wanted + "'");
}

StringRef Parser::parseName(StringRef what) {
  if (!isName(token))
    failExpecting(what);
  StringRef name = token;
  advance();
  return name;
}

//===----------------------------------------------------------------------===//
// Terms
//===----------------------------------------------------------------------===//

static unsigned countNodes(const Term &term) {
  unsigned count = 1;
  for (const Term &operand : term.operands)
    count += countNodes(operand);
  return count;
}

Term Parser::limit(Term term) {
  if (countNodes(term) <= maxNodes)
    return term;
  fail(term.at, "a term may have at most " + Twine(maxNodes) + " parts");
  return {.at = term.at};
}

static Term makeOp(Opcode opcode, const char *at, std::vector<Term> operands,
                   TypeSet allowed = anyType) {
  return {.node = {.opcode = opcode, .arity = uint8_t(operands.size())},
          .at = at,
          .allowed = allowed,
          .operands = std::move(operands)};
}

Term Parser::parseChain(StringRef word, Opcode opcode,
                        Term (Parser::*parsePart)()) {
  Term term = (this->*parsePart)();
  while (accept(word))
    term = limit(makeOp(opcode, term.at, {term, (this->*parsePart)()},
                        only(ScalarType::I1)));
  return term;
}

Term Parser::parseTerm() {
  return parseChain("or", Opcode::IOr, &Parser::parseAll);
}

Term Parser::parseTest() {
  const char *at = token.begin();
  SaveAndRestore deeper(nesting, nesting + 1);
  if (nesting > maxNesting)
    fail(at, "terms may nest at most " + Twine(maxNesting) + " deep");
  if (accept("not"))
    return makeOp(Opcode::INot, at, {parseTest()}, only(ScalarType::I1));
  Term term = parseTyped();
  if (bool isEqual = accept("=="); isEqual || accept("!="))
    return limit(
        makeOp(isEqual ? Opcode::IEq : Opcode::INe, at, {term, parseTyped()}));
  return term;
}

Term Parser::parseTyped() {
  Term term = parsePrimary();
  if (!accept(":"))
    return term;
  for (unsigned type = 0; type <= unsigned(ScalarType::F64); ++type)
    if (accept(spell(ScalarType(type)))) {
      term.allowed &= only(ScalarType(type));
      return term;
    }
  failExpecting("one of i1, i8, i16, i32, i64, f16, f32 and f64");
  return term;
}

Term Parser::parseNumber() {
  Term term{
      .node = {.kind = Node::Integer}, .at = token.begin(), .text = token};
  StringRef digits = token;
  bool isNegative = digits.consume_front("-");
  unsigned radix = digits.consume_front("0x") ? 16 : 10;
  uint64_t magnitude = 0;
  double real = 0;
  if (!digits.getAsInteger(radix, magnitude) && (magnitude || !isNegative)) {
    term.node.literal = isNegative ? -magnitude : magnitude;
    // As an `int64_t` it has the wrong sign, which only an i64 does not mind.
    if ((int64_t(term.node.literal) < 0) != isNegative)
      term.allowed = isNegative ? 0 : only(ScalarType::I64);
  } else if (radix == 10 && !token.getAsDouble(real)) {
    term.node = {.kind = Node::Real, .literal = std::bit_cast<uint64_t>(real)};
  } else {
    failExpecting("a number");
  }
  advance();
  return term;
}

Term Parser::parsePrimary() {
  const char *at = token.begin();
  if (accept("(")) {
    Term term = parseTerm();
    expect(")");
    return term;
  }
  if (token == "inf" || token.starts_with("-") ||
      (!token.empty() && isDigit(token[0])))
    return parseNumber();
  bool isConstant = accept("#");
  StringRef name = parseName(isConstant ? "a name" : "a term");
  if (isConstant || !accept("("))
    return {.node = {.kind = isConstant ? Node::Constant : Node::Variable},
            .at = at,
            .text = name};
  std::vector<Term> arguments;
  do
    arguments.push_back(parseTerm());
  while (accept(","));
  expect(")");
  return limit(call(name, std::move(arguments)));
}

/// `body` with its parameters replaced. The rest is blamed on the call `at`.
static Term expand(const Term &body, ArrayRef<StringRef> parameters,
                   ArrayRef<Term> arguments, const char *at) {
  if (body.node.isVariable()) {
    Term term = arguments[find(parameters, body.text) - parameters.begin()];
    term.allowed &= body.allowed;
    if (body.node.kind == Node::Constant && term.node.isVariable())
      term.node.kind = Node::Constant;
    return term;
  }
  Term term{body.node, at, body.text, body.allowed};
  for (const Term &operand : body.operands)
    term.operands.push_back(expand(operand, parameters, arguments, at));
  return term;
}

void Parser::failUnknownOp(StringRef name) {
  std::string hint;
  unsigned leastDistance = name.size() / 3 + 1;
  for (unsigned opcode = 0; opcode < numAluOpcodes; ++opcode) {
    StringRef known = stringifyOpcode(Opcode(opcode));
    if (unsigned distance = name.take_front(40).edit_distance(known);
        distance < leastDistance) {
      leastDistance = distance;
      hint = "; did you mean '" + known.str() + "'?";
    }
  }
  // The nearest spelling would mislead for these.
  if (name.starts_with("nir."))
    hint = "; leave out the 'nir.'";
  else if (name == "fsub")
    hint = "; write 'fadd(a, fneg(b))'";
  else if (StringRef order = name.drop_front();
           StringRef("fiu").contains(name.front()) &&
           (order == "gt" || order == "le"))
    hint = "; swap the operands and write '" + name.take_front().str() +
           (order == "gt" ? "lt'" : "ge'");
  fail(name.begin(), "'" + name + "' is neither an ALU op nor a def" + hint);
}

static std::optional<Opcode> findAluOp(StringRef name) {
  std::optional<Opcode> opcode = symbolizeOpcode(name);
  return opcode && isAlu(*opcode) ? opcode : std::nullopt;
}

static bool isSpecialForm(StringRef name) {
  return is_contained<StringRef>({"once", "width", "is_number"}, name);
}

Term Parser::call(StringRef name, std::vector<Term> arguments) {
  const char *at = name.begin();
  std::optional<Opcode> opcode = findAluOp(name);
  auto definition = definitions.find(name);
  size_t arity = 1;
  if (opcode)
    arity = getArity(*opcode);
  else if (definition != definitions.end())
    arity = definition->second.parameters.size();
  else if (!isSpecialForm(name))
    failUnknownOp(name);
  if (arguments.size() != arity)
    fail(at, "'" + name + "' takes " + Twine(arity) +
                 (arity == 1 ? " operand, not " : " operands, not ") +
                 Twine(arguments.size()));
  if (mistake)
    return {.at = at};

  if (opcode)
    return makeOp(*opcode, at, std::move(arguments));
  if (definition != definitions.end())
    return expand(definition->second.body, definition->second.parameters,
                  arguments, at);
  if (name != "once")
    return {.node = {.kind = name == "width" ? Node::Width : Node::IsNumber},
            .at = at,
            .operands = std::move(arguments)};
  if (arguments[0].node.kind != Node::Op)
    fail(at, "'once' takes an op");
  arguments[0].node.isUsedOnce = true;
  return arguments[0];
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

void Parser::checkParameters(const Term &term, const Definition &definition) {
  if (term.node.isVariable() && !is_contained(definition.parameters, term.text))
    fail(term.at, "'" + term.text + "' is not a parameter");
  for (const Term &operand : term.operands)
    checkParameters(operand, definition);
}

void Parser::parseDefinition() {
  StringRef name = parseName("a name");
  if (findAluOp(name) || isSpecialForm(name) || definitions.contains(name))
    fail(name.begin(), "'" + name + "' is already defined");
  Definition definition;
  expect("(");
  do {
    StringRef parameter = parseName("a parameter");
    if (is_contained(definition.parameters, parameter))
      fail(parameter.begin(), "two parameters are named '" + parameter + "'");
    definition.parameters.push_back(parameter);
  } while (accept(","));
  expect(")");
  expect("=");
  definition.body = parseTerm();
  expect(";");
  checkParameters(definition.body, definition);
  definitions[name] = std::move(definition);
}

void Parser::parseClause(WrittenRule &written, Rule &rule) {
  if (!written.condition && accept("if")) {
    written.condition = parseTerm();
  } else if (rule.time == Rule::Always && accept("early")) {
    rule.time = Rule::Early;
  } else if (rule.time == Rule::Always && accept("late")) {
    rule.time = Rule::Late;
  } else if (accept("needs")) {
    do {
      if (std::optional<Permission> permission = parsePermission(token))
        rule.needs = rule.needs | *permission;
      else
        failExpecting("one of " + spell(Permission(UINT16_MAX)));
      advance();
    } while (accept(","));
  } else {
    failExpecting("';'");
  }
}

void Parser::parseRule() {
  StringSaver saver(list.memory);
  Rule rule = {};
  rule.name = rule.place = saver.save(fileName + ":" + Twine(line)).data();
  if (isName(token) && rest.ltrim().starts_with(":")) {
    StringRef name = parseName("a name");
    if (!ruleNames.insert(name).second)
      fail(name.begin(), "two rules are named '" + name + "'");
    rule.name = saver.save(name).data();
    advance();
  }
  WrittenRule written{parseTerm()};
  expect("=>");
  written.replacement = parseTerm();
  while (!mistake && !accept(";"))
    parseClause(written, rule);
  if (!mistake)
    checkRule(written, rule, list.memory, mistake);
  if (!mistake)
    list.rules.push_back(rule);
}

Error Parser::parse(StringRef source) {
  rest = source;
  token = source.take_front(0);
  line = 1;
  advance();
  while (!mistake && !token.empty()) {
    if (accept("def"))
      parseDefinition();
    else
      parseRule();
  }
  if (!mistake)
    return Error::success();
  StringRef before = source.take_front(mistake.at - source.begin());
  return createStringError(fileName + ":" + Twine(before.count('\n') + 1) +
                           ":" + Twine(before.size() - before.rfind('\n')) +
                           ": " + mistake.message);
}

Error rules::parseRules(StringRef text, StringRef fileName, RuleList &list) {
  Parser parser(fileName, list);
  cantFail(parser.parse(prelude));
  return parser.parse(text);
}
