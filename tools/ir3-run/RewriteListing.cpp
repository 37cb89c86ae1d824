//===- RewriteListing.cpp - Show what one rewrite does --------------------===//
//
// Every op is printed before the rewrite and after it, and the lines are
// compared. MLIR would number the values afresh, so those that survive get
// their old names back, and the others are called %new0 and so on.
//
//===----------------------------------------------------------------------===//

#include "RewriteListing.h"

#include "mlir/IR/AsmState.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace ir3;

/// Of each side of the listing.
constexpr size_t maxLines = 16;

namespace {

using Lines = llvm::MapVector<Operation *, std::string>;

class Printer {
public:
  explicit Printer(Operation *top) : top(top) {}

  Lines print();
  std::string getName(Value value) const { return names.lookup(value); }

private:
  std::string print(Operation *op, AsmState &state);

  Operation *top;
  DenseMap<Value, std::string> names;
  bool isFirst = true;
  unsigned numNew = 0;
};

} // namespace

std::string Printer::print(Operation *op, AsmState &state) {
  // From MLIR's name to ours. The results of one op share the part before '#'.
  llvm::StringMap<std::string> renamed;
  SmallVector<Value> values(op->getResults());
  llvm::append_range(values, op->getOperands());
  std::string operands;
  for (auto [index, value] : llvm::enumerate(values)) {
    std::string printed;
    llvm::raw_string_ostream os(printed);
    value.printAsOperand(os, state);
    auto [group, member] = StringRef(printed).split('#');
    std::string &name = names[value], &base = renamed[group];
    if (!name.empty())
      base = StringRef(name).split('#').first;
    else if (base.empty())
      base = isFirst ? group.str() : "%new" + std::to_string(numNew++);
    name = base + (member.empty() ? "" : "#") + member.str();
    if (index >= op->getNumResults())
      operands += " " + name;
  }
  // Its regions may be half built.
  if (op->getNumRegions())
    return op->getName().getStringRef().str() + operands + " {...}";

  std::string text, line;
  llvm::raw_string_ostream os(text);
  op->print(os, state);
  for (StringRef rest = StringRef(text).trim(); !rest.empty();) {
    size_t size = 1;
    while (rest[0] == '%' && size < rest.size() &&
           (llvm::isAlnum(rest[size]) || rest[size] == '_'))
      ++size;
    auto found = renamed.find(rest.take_front(size));
    line += found == renamed.end() ? rest.take_front(size) : found->second;
    rest = rest.drop_front(size);
  }
  return line;
}

Lines Printer::print() {
  AsmState state(top,
                 OpPrintingFlags().assumeVerified().enableDebugInfo(false));
  Lines lines;
  top->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!llvm::is_contained(op->getOperands(), Value()))
      lines[op] = print(op, state);
  });
  isFirst = false;
  return lines;
}

static std::string formatSide(StringRef title, ArrayRef<std::string> lines) {
  std::string text = ("\n" + title + ":").str();
  for (const std::string &line : lines.take_front(maxLines))
    text += "\n  " + line;
  if (lines.size() > maxLines)
    text += "\n  and " + std::to_string(lines.size() - maxLines) + " more";
  return lines.empty() ? text + " nothing new" : text;
}

std::string run::runAndList(RewriteAttempt &attempt, function_ref<void()> run) {
  Operation *root = attempt.op, *top = root;
  while (top->getParentOp())
    top = top->getParentOp();
  std::string text = "the rewrite '" + attempt.info.name + "'";
  if (!attempt.info.place.empty())
    text += " (" + attempt.info.place + ")";
  if (auto place = root->getLoc()->findInstanceOf<FileLineColRange>();
      place && place.getStartLine())
    text += " of an op from " + place.getFilename().str() + ":" +
            std::to_string(place.getStartLine());

  Printer printer(top);
  Lines before = printer.print();
  DenseSet<Operation *> shown = {root};
  for (Value operand : root->getOperands())
    shown.insert(operand.getDefiningOp());
  std::string result =
      root->getNumResults() ? printer.getName(root->getResult(0)) : "";
  run();
  Lines after = printer.print();

  SmallVector<std::string> old, fresh;
  for (const auto &[op, line] : before)
    if (shown.contains(op) || after.lookup(op) != line)
      old.push_back(line);
  for (const auto &[op, line] : after)
    if (before.lookup(op) != line ||
        (attempt.replacement && op == attempt.replacement.getDefiningOp()))
      fresh.push_back(line);
  if (std::string name = printer.getName(attempt.replacement);
      !name.empty() && !result.empty() && name != result)
    fresh.insert(fresh.begin() + std::min(fresh.size(), maxLines - 1),
                 "// " + name + " stands for " +
                     (attempt.isNested ? "a part of " : "") + result);
  return text + formatSide("before", old) + formatSide("after", fresh);
}
