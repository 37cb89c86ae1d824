//===- Narrow.cpp - From a step at fault to one rewrite -------------------===//
//
// The attempts of a step are numbered as they start. A run that skips only
// those after the Nth is the same as the full one up to there, so the numbers
// mean the same in every run and can be searched by halving. The idea is that
// of LLVM's -opt-bisect-limit. Three searches are tried in turn:
//
//   1. Skip all optional rewrites after the Nth.
//   2. Skip only those of one name. This is for a step such as selection, which
//      cannot do without all its patterns but may have a second for an op.
//   3. Skip nothing, and inspect a copy of the IR as the Nth leaves it. This
//      finds required rewrites.
//
// Cost: a run for each name in search 2, and a logarithmic number otherwise.
//
//===----------------------------------------------------------------------===//

#include "Narrow.h"

#include "RewriteListing.h"

#include "mlir/IR/Verifier.h"
#include "llvm/ADT/SetVector.h"

#include <map>

using namespace mlir;
using namespace ir3;
using namespace ir3::run;

namespace {

struct Applied {
  unsigned number;
  RewriteInfo info;
  /// Whether the IR shows all of its effect once it returns.
  bool isComplete;
};

/// What one run does to the attempts of `step`.
struct Plan {
  StringRef step;
  /// Optional attempts are skipped from this number on.
  std::optional<unsigned> skipFrom;
  /// Only those with this name are, unless it is empty.
  StringRef name;
  /// The modules are copied as they are once this many attempts have run.
  std::optional<unsigned> copyAt;
  /// The attempt to describe.
  std::optional<unsigned> list;
  bool verifies = false;
};

/// Follows a plan, and records what happens.
class Follower : public RewriteWatcher {
public:
  explicit Follower(const Plan &plan) : plan(plan) {}

  void beginStep(StringRef step, ModuleOp module) override {
    current = module;
    if (step == plan.step)
      copyIfDue();
  }
  void watch(RewriteAttempt &attempt, function_ref<void()> run) override;

  /// By step, in the order in which they ended.
  std::map<std::string, std::vector<Applied>> applied;
  OwningOpRef<ModuleOp> copy;
  bool hasInvalidCopy = false;
  std::optional<unsigned> firstInvalid;
  std::string listing;

private:
  void copyIfDue();

  Plan plan;
  ModuleOp current;
  llvm::StringMap<unsigned> numAttempts;
};

class Search {
public:
  Search(StringRef step, ArrayRef<Applied> applied, Trial trial)
      : step(step), applied(applied), trial(trial) {}

  std::optional<unsigned> bySkipping(StringRef name);
  std::optional<unsigned> bySkippingOneName();
  std::optional<unsigned> byRunningCopies();
  std::optional<unsigned> byVerifying();
  std::string describe(unsigned number);

private:
  StringRef step;
  ArrayRef<Applied> applied;
  Trial trial;
};

} // namespace

static bool isValid(ModuleOp module) {
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  return succeeded(verify(module));
}

void Follower::copyIfDue() {
  if (copy || !plan.copyAt || numAttempts[plan.step] < *plan.copyAt)
    return;
  if (isValid(current))
    copy = current.clone();
  else
    hasInvalidCopy = true;
}

void Follower::watch(RewriteAttempt &attempt, function_ref<void()> run) {
  unsigned number = numAttempts[attempt.step]++;
  bool isPlanned = attempt.step == plan.step;
  if (isPlanned && plan.skipFrom && number >= *plan.skipFrom &&
      attempt.info.isOptional &&
      (plan.name.empty() || attempt.info.name == plan.name))
    return;
  if (isPlanned && number == plan.list)
    listing = runAndList(attempt, run);
  else
    run();
  if (!attempt.isApplied)
    return;

  bool isComplete =
      !attempt.isNested && !(attempt.replacement && attempt.info.isOptional);
  applied[attempt.step.str()].push_back({number, attempt.info, isComplete});
  if (!isPlanned || !isComplete)
    return;
  copyIfDue();
  if (plan.verifies && !firstInvalid && !isValid(current))
    firstInvalid = number;
}

/// The first of `numbers` with which the run fails. `judge(N)` runs it with the
/// attempts before the Nth.
static std::optional<unsigned>
findFirstFailure(ArrayRef<unsigned> numbers,
                 function_ref<Verdict(unsigned)> judge) {
  if (numbers.empty() || judge(numbers.front()) != Verdict::Passes)
    return std::nullopt;
  const unsigned *first = llvm::partition_point(numbers, [&](unsigned number) {
    return judge(number + 1) == Verdict::Passes;
  });
  if (first == numbers.end() || judge(*first + 1) != Verdict::Fails)
    return std::nullopt;
  return *first;
}

std::optional<unsigned> Search::bySkipping(StringRef name) {
  SmallVector<unsigned> numbers;
  for (const Applied &rewrite : applied)
    if (rewrite.info.isOptional && (name.empty() || rewrite.info.name == name))
      numbers.push_back(rewrite.number);
  return findFirstFailure(numbers, [&](unsigned limit) {
    return trial({std::make_shared<Follower>(
        Plan{.step = step, .skipFrom = limit, .name = name})});
  });
}

std::optional<unsigned> Search::bySkippingOneName() {
  llvm::SetVector<StringRef> names;
  for (const Applied &rewrite : applied)
    names.insert(rewrite.info.name);
  for (StringRef name : names)
    if (std::optional<unsigned> number = bySkipping(name))
      return number;
  return std::nullopt;
}

std::optional<unsigned> Search::byRunningCopies() {
  SmallVector<unsigned> numbers;
  for (const Applied &rewrite : applied)
    if (rewrite.isComplete)
      numbers.push_back(rewrite.number);
  return findFirstFailure(numbers, [&](unsigned limit) {
    // No rewrite marks the place before the first, but the step's start does.
    auto follower = std::make_shared<Follower>(
        Plan{.step = step, .copyAt = limit == numbers.front() ? 0 : limit});
    Verdict verdict = trial({follower, [&](OwningOpRef<ModuleOp> &module) {
                               if (follower->copy)
                                 module = std::move(follower->copy);
                             }});
    return follower->hasInvalidCopy ? Verdict::Unknown : verdict;
  });
}

std::optional<unsigned> Search::byVerifying() {
  auto follower =
      std::make_shared<Follower>(Plan{.step = step, .verifies = true});
  trial({follower});
  return follower->firstInvalid;
}

std::string Search::describe(unsigned number) {
  auto follower =
      std::make_shared<Follower>(Plan{.step = step, .list = number});
  trial({follower});
  return follower->listing;
}

std::string run::narrow(ArrayRef<std::string> steps, Inspection inspection,
                        Trial trial) {
  auto recorder = std::make_shared<Follower>(Plan());
  trial({recorder});
  std::string text;
  for (const std::string &step : steps) {
    std::vector<Applied> &applied = recorder->applied[step];
    std::ranges::sort(applied, {}, &Applied::number);
    Search search(step, applied, trial);
    std::optional<unsigned> number = search.bySkipping("");
    if (!number)
      number = search.bySkippingOneName();
    if (!number && step == steps.back() && inspection == Inspection::Run)
      number = search.byRunningCopies();
    if (!number && step == steps.back() && inspection == Inspection::Verify)
      number = search.byVerifying();
    if (number)
      text += "\nin '" + step + "', the failure starts with " +
              search.describe(*number);
  }
  return text;
}
