//===- GPUTable.h - Looking up, changing and printing rows of GPUs --------===//
//
// Each family of GPUs has a struct for a row, and a list of its yes-or-no
// columns. Both have a `name`; a column has `member` and `optional` too.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_ISA_GPUTABLE_H
#define IR3_LIB_ISA_GPUTABLE_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/Format.h"

namespace ir3 {

template <typename GPU, typename Feature>
struct GPUTable {
  llvm::ArrayRef<GPU> rows;
  llvm::ArrayRef<Feature> features;
  /// Turns off the features that need one which is off.
  void (*dropDependent)(GPU &) = [](GPU &) {};
  /// A feature that any GPU may gain, or null.
  bool GPU::*offered = nullptr;

  const GPU *find(llvm::StringRef name) const { return findName(rows, name); }

  llvm::Expected<GPU> lookup(llvm::StringRef name,
                             llvm::ArrayRef<std::string> changes) const {
    const GPU *row = find(name);
    if (!row)
      return unknown("GPU", name, rows);
    GPU gpu = *row;
    for (const std::string &some : changes)
      if (llvm::Error error = apply(gpu, some))
        return error;
    return gpu;
  }

  llvm::Error apply(GPU &gpu, llvm::StringRef changes) const {
    for (llvm::StringRef change : llvm::split(changes, ','))
      if (!change.trim().empty())
        if (llvm::Error error = applyOne(gpu, change.trim()))
          return error;
    return llvm::Error::success();
  }

  using Number = std::pair<llvm::StringLiteral, unsigned GPU::*>;

  void print(llvm::raw_ostream &os, llvm::ArrayRef<Number> numbers,
             uint32_t GPU::*chipId = nullptr) const {
    auto printRow = [&](llvm::StringRef name, auto cell) {
      os << llvm::left_justify(name, 29);
      for (const GPU &gpu : rows)
        os << llvm::right_justify(cell(gpu), chipId ? 9 : 7);
      os << '\n';
    };
    printRow("", [](const GPU &gpu) { return gpu.name; });
    if (chipId)
      printRow("chip_id", [&](const GPU &gpu) {
        return llvm::utohexstr(gpu.*chipId, true, 8);
      });
    for (const Number &number : numbers)
      printRow(number.first, [&](const GPU &gpu) {
        return llvm::utostr(gpu.*number.second);
      });
    for (const Feature &feature : features)
      printRow(feature.name, [&](const GPU &gpu) {
        return gpu.*feature.member ? "yes" : "-";
      });
  }

private:
  template <typename T>
  static const T *findName(llvm::ArrayRef<T> list, llvm::StringRef name) {
    const T *found =
        llvm::find_if(list, [&](const T &each) { return each.name == name; });
    return found == list.end() ? nullptr : found;
  }

  template <typename T>
  static llvm::Error unknown(llvm::StringRef what, llvm::StringRef name,
                             llvm::ArrayRef<T> list) {
    auto names = llvm::map_range(
        list, [](const T &each) { return llvm::StringRef(each.name); });
    return llvm::createStringError("unknown " + what + " '" + name +
                                   "'; the known ones are " +
                                   llvm::join(names, ", "));
  }

  llvm::Error applyOne(GPU &gpu, llvm::StringRef change) const {
    using llvm::createStringError;
    bool on = change.consume_front("+");
    if (!on && !change.consume_front("-"))
      return createStringError("expected '+' or '-' before the feature '" +
                               change + "'");
    const Feature *feature = findName(features, change);
    if (!feature)
      return unknown("feature", change, features);
    if (gpu.*feature->member == on)
      return llvm::Error::success();
    if (!feature->optional)
      return createStringError("the feature '" + change + "' is a fact about " +
                               gpu.name + ", and cannot be changed");
    const GPU *row = find(gpu.name);
    if (on && row && !(row->*feature->member) && feature->member != offered)
      return createStringError(gpu.name + " lacks the feature '" + change +
                               "'");

    gpu.*feature->member = on;
    dropDependent(gpu);
    if (gpu.*feature->member != on)
      return createStringError("the feature '" + change +
                               "' needs another that is turned off");
    return llvm::Error::success();
  }
};

} // namespace ir3

#endif // IR3_LIB_ISA_GPUTABLE_H
