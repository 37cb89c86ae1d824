//===- ir3-rulegen.cpp - Compile the built-in rules -----------------------===//
//
// Runs during the build. It reads a file of rules as `--rules` would, and
// writes what it read as the C++ constants `nodes` and `table`.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/Rules/Parser.h"
#include "Support/Files.h"
#include "Support/Tool.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace nir::rules;

static std::string generate(ArrayRef<Rule> rules) {
  std::string nodes, table;
  size_t numNodes = 0;
  auto addTerm = [&](const Node *term) -> std::string {
    size_t start = numNodes;
    for (const Node &node : getNodes(term)) {
      nodes +=
          formatv("  {{Node::Kind({0}), Opcode({1}), {2}, {3}, {4}, {5}, "
                  "{6}u},\n",
                  unsigned(node.kind), unsigned(node.opcode), node.isUsedOnce,
                  node.arity, node.index, node.slot, node.literal);
      ++numNodes;
    }
    return term ? "nodes + " + utostr(start) : "nullptr";
  };
  for (const Rule &rule : rules) {
    table += formatv(R"(  {{"{0}", "{1}", "{2}", )", rule.name, rule.place,
                     rule.variables);
    for (const Node *term : {rule.pattern, rule.replacement, rule.condition})
      table += addTerm(term) + ", ";
    table += formatv("Permission({0}), Rule::Time({1}), {2}, {{{3}}},\n",
                     unsigned(rule.needs), unsigned(rule.time), rule.numSlots,
                     make_range(rule.slots.begin(), rule.slots.end()));
  }
  return "static constexpr Node nodes[] = {\n" + nodes +
         "};\nstatic constexpr Rule table[] = {\n" + table + "};\n";
}

static Error run(ArrayRef<char *> arguments) {
  if (arguments.size() != 3)
    return createStringError("expected a file of rules and a file to write");
  Expected<std::string> text = ir3::readText(arguments[1]);
  if (!text)
    return text.takeError();
  RuleList list;
  if (Error error = parseRules(*text, sys::path::filename(arguments[1]), list))
    return error;
  return ir3::writeFile(arguments[2], generate(list.rules));
}

int main(int argc, char **argv) {
  if (Error error = run(ArrayRef(argv, argc)))
    return ir3::reportError("ir3-rulegen", std::move(error));
  return 0;
}
