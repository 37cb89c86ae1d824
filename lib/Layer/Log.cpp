//===- Log.cpp - What the layer tells the user ----------------------------===//

#include "Log.h"

#include "Settings.h"
#include "Support/Files.h"

#include "llvm/Support/FormatVariadic.h"

#include <cstdio>
#include <map>
#include <mutex>
#include <unistd.h>

using namespace llvm;
using namespace ir3;
using namespace ir3::layer;

namespace {
struct Tally {
  std::mutex mutex;
  /// A child of `fork` inherits the rest, and must not report it again.
  pid_t process = getpid();
  unsigned replaced = 0, kept = 0;
  /// Ours and Turnip's, by name.
  std::map<std::string, std::pair<Figures, Figures>> figures;
};
} // namespace

/// Never destroyed, since other threads may run on while the process exits.
static Tally &getTally() {
  static Tally &tally = *new Tally;
  return tally;
}

/// LLVM's streams would end the process after a failed write.
void layer::log(const Twine &message) {
  std::string line = "ir3: " + toOneLine(message.str()) + "\n";
  std::string path = getVariable("IR3_LAYER_LOG").value_or("");
  FILE *file = path.empty() ? nullptr : std::fopen(path.c_str(), "ae");
  std::fputs(line.c_str(), file ? file : stderr);
  if (file)
    std::fclose(file);
}

void layer::noteReplaced(StringRef name, Figures ours, Figures turnip) {
  log(name + ": replaced");
  Tally &tally = getTally();
  std::lock_guard lock(tally.mutex);
  ++tally.replaced;
  tally.figures[name.str()] = {ours, turnip};
}

void layer::noteKept(StringRef name, StringRef reason) {
  log(name + ": left to the driver: " + reason);
  Tally &tally = getTally();
  std::lock_guard lock(tally.mutex);
  ++tally.kept;
}

void layer::logSummary() {
  Tally &tally = getTally();
  if (tally.process != getpid())
    return;
  std::lock_guard lock(tally.mutex);
  if (!tally.replaced && !tally.kept)
    return;
  log(formatv("replaced {0} of {1} compute pipelines", tally.replaced,
              tally.replaced + tally.kept));
  if (!tally.replaced)
    return;

  constexpr char row[] = "{0,-25} {1,8} {2,8} {3,9} {4,6} {5,6} {6,6}";
  log(formatv(row, "name", "instrs", "Turnip", "registers", "Turnip", "waves",
              "Turnip"));
  uint64_t ourTotal = 0, theirTotal = 0;
  for (const auto &[name, both] : tally.figures) {
    auto [ours, theirs] = both;
    log(formatv(row, name, ours.instrs, theirs.instrs, ours.registers,
                theirs.registers, ours.waves, theirs.waves));
    ourTotal += ours.instrs;
    theirTotal += theirs.instrs;
  }
  log(formatv("{0,-25} {1,8} {2,8}", "total", ourTotal, theirTotal));
}
