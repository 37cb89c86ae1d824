//===- Compare.cpp - What changed between two tables ----------------------===//
//
// A few large shaders dominate a total, so each column also gets the geometric
// mean of the shaders' ratios. A ratio with zero on either side has no
// logarithm; such a shader counts as if both sides were larger by one.
//
//===----------------------------------------------------------------------===//

#include "Compare.h"
#include "Numbers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <set>

using namespace llvm;
using namespace ir3::stats;

namespace {

/// A shader that both tables have.
struct Match {
  StringRef path;
  const Table::Row *before, *after;
};

/// One column of one shader.
struct Change {
  StringRef path;
  double before, after;

  double getRatio() const {
    double bias = before == 0 || after == 0;
    return (after + bias) / (before + bias);
  }
};

/// One column of many shaders.
class Summary {
public:
  /// Covers the shaders of `stage`, or all of them.
  Summary(ArrayRef<Match> matches, StringRef metric, StringRef stage = "");

  bool empty() const { return changes.empty(); }
  /// The geometric mean, turned so that above 1 is worse.
  double getMeanLoss() const { return getLoss(getMeanRatio()); }
  void print(raw_ostream &os, StringRef label) const;
  void printWorst(raw_ostream &os, unsigned count) const;

private:
  double getMeanRatio() const;
  double getLoss(double ratio) const {
    return moreIsBetter ? 1 / ratio : ratio;
  }

  StringRef metric;
  bool moreIsBetter;
  std::vector<Change> changes;
};

} // namespace

static constexpr char rowFormat[] =
    "{0,-16} {1,7} {2,12} {3,12} {4,9} {5,8} {6,7} {7,7}\n";

static void printHeading(raw_ostream &os, StringRef label) {
  os << "\n"
     << formatv(rowFormat, label, "shaders", "old", "new", "change", "geomean",
                "helped", "hurt");
}

static std::string formatCount(double count) {
  return formatv("{0:F0}", count);
}

static std::string formatChange(double before, double after) {
  if (before == 0)
    return "-";
  return formatv("{0}{1:F2}%", after > before ? "+" : "",
                 100 * (after - before) / before);
}

Summary::Summary(ArrayRef<Match> matches, StringRef metric, StringRef stage)
    : metric(metric), moreIsBetter(describeColumn(metric).moreIsBetter) {
  for (auto [path, before, after] : matches)
    if ((stage.empty() || after->stage == stage) &&
        before->values.contains(metric) && after->values.contains(metric))
      changes.push_back(
          {path, before->values.at(metric), after->values.at(metric)});
}

double Summary::getMeanRatio() const {
  double sum = 0;
  for (const Change &change : changes)
    sum += std::log(change.getRatio());
  return std::exp(sum / changes.size());
}

void Summary::print(raw_ostream &os, StringRef label) const {
  if (empty())
    return;
  double before = 0, after = 0;
  unsigned helped = 0, hurt = 0;
  for (const Change &change : changes) {
    before += change.before;
    after += change.after;
    helped += getLoss(change.getRatio()) < 1;
    hurt += getLoss(change.getRatio()) > 1;
  }
  os << formatv(rowFormat, label, changes.size(), formatCount(before),
                formatCount(after), formatChange(before, after),
                formatv("{0:F3}", getMeanRatio()), helped, hurt);
}

void Summary::printWorst(raw_ostream &os, unsigned count) const {
  auto loss = [&](const Change &change) { return getLoss(change.getRatio()); };
  std::vector<Change> hurt = changes;
  erase_if(hurt, [&](const Change &change) { return loss(change) <= 1; });
  sort(hurt, [&](const Change &a, const Change &b) {
    return std::pair(loss(b), a.path) < std::pair(loss(a), b.path);
  });
  if (count && !hurt.empty())
    os << "\nWorst " << metric << "\n";
  for (auto [path, before, after] : ArrayRef(hurt).take_front(count))
    os << formatv("{0,9} -> {1,-9} {2,9}  {3}\n", formatCount(before),
                  formatCount(after), formatChange(before, after), path);
}

static void printPaths(raw_ostream &os, StringRef what,
                       ArrayRef<StringRef> paths, unsigned count) {
  if (paths.empty())
    return;
  os << paths.size() << " " << what << "\n";
  for (StringRef path : paths.take_front(count))
    os << "  " << path << "\n";
}

Error ir3::stats::compare(const Table &before, const Table &after,
                          const CompareOptions &options, raw_ostream &os) {
  auto isChosen = [&](const Table::Row &row) {
    return options.stages.empty() || is_contained(options.stages, row.stage);
  };
  std::vector<Match> matches;
  std::vector<StringRef> lost, gained, edited;
  std::set<StringRef> stages;
  for (const auto &[path, row] : before.rows)
    if (isChosen(row) && !after.rows.contains(path))
      lost.push_back(path);
  for (const auto &[path, row] : after.rows) {
    if (!isChosen(row))
      continue;
    auto old = before.rows.find(path);
    if (old == before.rows.end()) {
      gained.push_back(path);
      continue;
    }
    matches.push_back({path, &old->second, &row});
    if (!row.stage.empty())
      stages.insert(row.stage);
    if (!maySpellSameHash(old->second.hash, row.hash))
      edited.push_back(path);
  }
  if (matches.empty())
    return createStringError("the tables have no shader in common");
  for (StringRef metric : options.metrics)
    if (Summary(matches, metric).empty())
      return createStringError("the tables do not both have values for '" +
                               metric + "'");

  os << matches.size() << " in both tables\n";
  printPaths(os, "of them with different SPIR-V", edited, options.worstCases);
  printPaths(os, "only in the old table", lost, options.worstCases);
  printPaths(os, "only in the new table", gained, options.worstCases);
  printHeading(os, "column");
  for (StringRef metric : after.metrics)
    Summary(matches, metric).print(os, metric);

  std::string excess;
  for (StringRef metric : options.metrics) {
    printHeading(os, metric);
    for (StringRef stage : stages)
      Summary(matches, metric, stage).print(os, stage);
    Summary summary(matches, metric);
    summary.printWorst(os, options.worstCases);
    double percent = 100 * (summary.getMeanLoss() - 1);
    if (options.threshold && percent > *options.threshold && excess.empty())
      excess = formatv("{0} is {1:F2}% worse, past the threshold of {2:F2}%",
                       metric, percent, *options.threshold);
  }
  if (options.threshold && !lost.empty())
    return createStringError("the new table lacks " + lost.front());
  return excess.empty() ? Error::success() : createStringError(excess);
}
