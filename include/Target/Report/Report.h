//===- Report.h - Explain a program to its author ---------------*- C++ -*-===//
//
// A report knows no machine. The compiler gives what it knows of the source,
// and `Backend::describe` the code, with costs in the machine's own measure.
// Everything that is printed is worked out from those two.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_TARGET_REPORT_REPORT_H
#define IR3_TARGET_REPORT_REPORT_H

#include "Shader/Stage.h"
#include "Target/Report/Sources.h"

#include "llvm/Support/JSON.h"

#include <set>

namespace ir3::report {

/// A part of the GPU that does work.
struct Resource {
  llvm::StringRef name;
  /// It moves data, and does not compute.
  bool fetches = false;
  /// For a line that mostly uses it, if the line's operations suggest nothing.
  llvm::StringRef advice;
};

struct Instruction {
  std::string text;
  /// Lines of the listing that come before it, such as a label.
  std::string heading;
  /// An index into `Description::units`.
  unsigned unit = 0;
  /// For one execution, with the time that others wait for its result.
  double cost = 0;
  /// The registers that are live before it, where a half one counts as 0.5.
  double pressure = 0;
  /// What the simulator calls it, or the group that it is issued with.
  unsigned issue = 0;
  /// It runs once for a whole draw, and has no cost.
  bool isSetup = false;
  bool usesPrivateMemory = false;
};

struct Block {
  unsigned begin = 0, end = 0;
  std::vector<unsigned> successors;
};

/// What a back end says of its code.
struct Description {
  /// What a cost counts, in the plural.
  llvm::StringRef measure = "cycles";
  std::vector<Resource> units;
  std::vector<Instruction> code;
  /// In the order of the code.
  std::vector<Block> blocks;
  /// The instruction with the most pressure, if pressure is known.
  std::optional<unsigned> peak;
  /// What pressure counts.
  llvm::StringRef registers = "registers";
  /// Whether floats of 16 bits are cheaper than those of 32.
  bool hasHalves = true;

  /// The machine's own sections of the text, each after an empty line.
  std::string sections;
  /// Its own keys of the JSON.
  llvm::json::Object figures;
  /// Comments that end its listing.
  std::string footer;

  /// Of the instructions in this range, each counted once.
  std::vector<double> getCostByUnit(size_t begin, size_t end) const;
  /// Sets `peak`, from the pressure of each instruction.
  void findPeak();
};

struct Remark {
  SourceLine where;
  std::string message;
  /// Where else the same is true.
  std::vector<SourceLine> others;
};

/// What could be done about a line. Each is a sentence or two, or empty.
struct Advice {
  /// For when most of the line's cost is of that kind.
  std::string computing, fetching;
  /// Takes the place of `computing`, unless setup code has taken that work.
  std::string uniform;
  std::string precision, divergence;
  /// It computes at all, and on floats of 32 bits.
  bool hasArithmetic = false, hasWideFloats = false;
  /// Its use of private memory is for a variable, and so is no spill.
  bool hasPrivateVariable = false;
};

struct Repeats {
  /// 0 if it is not known.
  unsigned trips = 0;
  /// The source's iterations in one trip, after unrolling in part.
  unsigned copies = 1;

  bool operator==(const Repeats &) const = default;
};

struct Loop {
  unsigned begin = 0, end = 0;
  /// The source has no such loop: an operation was expanded into it.
  bool isGenerated = false;
  /// The line of its `for` or `while`, or else that of its last instruction.
  SourceLine where;
  Repeats repeats;
};

/// A program with what is known of its making. All after `machine` may be
/// empty.
struct Report {
  std::string name, gpu;
  /// The name of the kernel, if it is one.
  std::string kernel;
  Stage stage = Stage::Compute;
  Description machine;

  /// For each instruction.
  std::vector<SourceLine> origins;
  /// By `Instruction::issue`.
  std::vector<uint64_t> timesExecuted;

  Sources sources;
  std::vector<Remark> remarks;
  std::map<SourceLine, Advice> advice;
  /// The lines of the source's loops, if they are known.
  std::optional<std::set<SourceLine>> loopLines;
  /// For each loop that stands at a line, in the order of the program.
  std::map<SourceLine, std::vector<Repeats>> repeats;
  /// The lines of the optimized nir, each with its origin.
  std::vector<std::pair<std::string, SourceLine>> nir;

  SourceLine getOrigin(unsigned instruction) const;
  bool hasOrigins() const;
  /// "blur.frag:12", or else "instruction 7".
  std::string locate(unsigned instruction) const;
  /// In the order of their starts.
  std::vector<Loop> getLoops() const;
};

/// "a.frag:4, 9, b.h:2 and 3 more", where `file` need not be named at first.
std::string listPlaces(llvm::ArrayRef<SourceLine> places,
                       llvm::StringRef file = "");

/// Sections for a back end to put in `Description::sections`, once the rest of
/// the description is there. `note` ends the table of units.
std::string printUnits(const Report &report, llvm::StringRef note = "");
std::string printLoops(const Report &report);
/// A line that names the busiest unit, if repeating the loops makes it another.
std::string printBusiestInLoops(const Report &report);
/// For `Description::figures`: the keys `units`, `loops` and `peak`.
llvm::json::Object getUnitFigures(const Report &report);

std::string printText(const Report &report);
/// The listing, with a comment wherever its source line changes.
std::string printWithSource(const Report &report);
/// One page that needs nothing else.
std::string printHTML(const Report &report);
llvm::json::Value toJSON(const Report &report);

} // namespace ir3::report

#endif // IR3_TARGET_REPORT_REPORT_H
