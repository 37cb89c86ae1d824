//===- RewriteFlags.cpp - Count rewrites and explain them -----------------===//

#include "Compiler/RewriteFlags.h"

#include "Compiler/RewriteWatcher.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <map>
#include <mutex>

using namespace llvm;
using namespace ir3;

class RewriteFlags::Tally : public RewriteWatcher {
public:
  explicit Tally(const cl::opt<std::string> &explain) : explain(explain) {}

  void watch(RewriteAttempt &attempt, function_ref<void()> run) override;
  std::string getTable() const;

  bool hasExplained = false;

private:
  struct Counts {
    uint64_t applied = 0, attempts = 0;
    std::map<std::string, uint64_t> reasons;
  };

  const cl::opt<std::string> &explain;
  std::mutex mutex;
  /// By name, place and pass.
  std::map<std::array<std::string, 3>, Counts> rewrites;
};

/// Such as "nir.fadd(nir.fmul, argument)".
static std::string sketch(mlir::Operation *op) {
  auto getProducer = [](mlir::Value operand) -> StringRef {
    mlir::Operation *producer = operand ? operand.getDefiningOp() : nullptr;
    return producer ? producer->getName().getStringRef() : "argument";
  };
  return (op->getName().getStringRef() + "(" +
          join(map_range(op->getOperands(), getProducer), ", ") + ")")
      .str();
}

void RewriteFlags::Tally::watch(RewriteAttempt &attempt,
                                function_ref<void()> run) {
  const RewriteInfo &info = attempt.info;
  bool explains =
      explain.getNumOccurrences() && (StringRef(info.name).contains(explain) ||
                                      StringRef(info.place).ends_with(explain));
  mlir::Location location = attempt.op->getLoc();
  std::string subject = explains ? sketch(attempt.op) : "";
  run();
  if (explains) {
    mlir::InFlightDiagnostic remark = mlir::emitRemark(location);
    remark << "'" << info.name
           << (attempt.isApplied ? "' applies to " : "' does not apply to ")
           << subject;
    if (!attempt.step.empty())
      remark << " in " << attempt.step;
    if (!attempt.isApplied)
      remark << ": "
             << (attempt.reason.empty() ? "it gives no reason"
                                        : attempt.reason);
  }

  std::lock_guard lock(mutex);
  hasExplained |= explains;
  Counts &counts =
      rewrites[{info.name, info.place, attempt.step.split('#').first.str()}];
  ++counts.attempts;
  counts.applied += attempt.isApplied;
  if (!attempt.isApplied && !attempt.reason.empty())
    ++counts.reasons[attempt.reason];
}

/// A spreadsheet would take a cell that starts so for a formula or a quotation.
static std::string toCell(StringRef text) {
  if (text.empty())
    return "-";
  return (StringRef("=+-@\"").contains(text.front()) ? "'" : "") +
         toOneLine(text);
}

std::string RewriteFlags::Tally::getTable() const {
  auto rows = to_vector(make_pointer_range(rewrites));
  sort(rows, [](const auto *a, const auto *b) {
    return std::tie(b->second.applied, a->first) <
           std::tie(a->second.applied, b->first);
  });
  std::string table = "applied\tattempts\trewrite\tplace\tpass\trefusal\n";
  for (const auto *row : rows) {
    const auto &[key, counts] = *row;
    table += utostr(counts.applied) + "\t" + utostr(counts.attempts);
    for (StringRef cell : key)
      table += "\t" + toCell(cell);
    auto commonest = max_element(counts.reasons, less_second());
    table += "\t" + toCell(counts.reasons.empty() ? "" : commonest->first);
    table += "\n";
  }
  return table;
}

RewriteFlags::RewriteFlags(cl::OptionCategory &category)
    : count("count-rewrites", cl::ValueOptional, cl::value_desc("FILE"),
            cl::desc("Write how often each rule and pattern applied "
                     "(default: to standard error)"),
            cl::cat(category)),
      explain("explain-rewrite", cl::value_desc("TEXT"),
              cl::desc("Say where the rewrites with TEXT in their names "
                       "apply, or why not"),
              cl::cat(category)),
      tally(std::make_shared<Tally>(explain)) {}

const cl::Option *RewriteFlags::findGiven() const {
  return count.getNumOccurrences()     ? &count
         : explain.getNumOccurrences() ? &explain
                                       : nullptr;
}

std::shared_ptr<RewriteWatcher> RewriteFlags::getWatcher() const {
  return findGiven() ? tally : nullptr;
}

Error RewriteFlags::finish() const {
  if (explain.getNumOccurrences() && !tally->hasExplained)
    WithColor::warning()
        << "no rewrite with '" << toOneLine(explain)
        << "' in its name was attempted: there is none, or its pass met no op "
           "of the kind that it starts from\n";
  if (!count.empty())
    return writeFile(count, tally->getTable());
  if (count.getNumOccurrences())
    errs() << tally->getTable();
  return Error::success();
}
