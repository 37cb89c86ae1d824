//===- LineMarkers.h - Carry lines from LLVM's IR to SPIR-V ---------------===//
//
// LLVM 22's back end for SPIR-V writes no OpLine. So wherever the line changes,
// the IR gets a call of an undefined function with the number of that line's
// entry in a table. Each such call in the SPIR-V then becomes an OpLine.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_SUPPORT_LINEMARKERS_H
#define IR3_LIB_SUPPORT_LINEMARKERS_H

#include "Support/FrontEnd.h"

namespace ir3 {

class LineMarkers {
public:
  /// `ir` is text that clang wrote for /dev/stdin, with -gline-tables-only.
  std::string addTo(llvm::StringRef ir);

  /// Also embeds the text of each file in `module`.
  std::string replaceIn(llvm::StringRef module,
                        const ShaderSource &source) const;

private:
  struct Line {
    /// An index into `files`.
    uint32_t file, number;

    bool operator==(const Line &) const = default;
  };

  std::vector<std::string> files;
  std::vector<Line> lines;
};

} // namespace ir3

#endif // IR3_LIB_SUPPORT_LINEMARKERS_H
