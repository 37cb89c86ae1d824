//===- Listing.h - A program as text ----------------------------*- C++ -*-===//

#ifndef IR3_COMPILER_LISTING_H
#define IR3_COMPILER_LISTING_H

#include "ISA/Program.h"

namespace ir3 {

/// The statistics under `title`, as comments of the assembly.
std::string getSummary(const adreno::Program &program, llvm::StringRef title);

/// The assembly, one line for each word, and then the summary. Assembling it
/// gives the program's code.
std::string getListing(const adreno::Program &program, llvm::StringRef title);

/// Decodes the program and checks it. A word that is no instruction counts as a
/// hazard.
std::vector<adreno::Hazard> findHazards(const adreno::Program &program,
                                        const adreno::GPU &gpu);

} // namespace ir3

#endif // IR3_COMPILER_LISTING_H
