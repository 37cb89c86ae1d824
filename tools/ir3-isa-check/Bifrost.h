//===- Bifrost.h - The modes of ir3-isa-check for Mali --------------------===//

#ifndef IR3_TOOLS_IR3_ISA_CHECK_BIFROST_H
#define IR3_TOOLS_IR3_ISA_CHECK_BIFROST_H

#include "llvm/Support/JSON.h"

namespace ir3::bifrost {

/// "HEX <tab> TEXT": disassembles the clause, encodes it back, and assembles
/// the text.
llvm::Expected<llvm::json::Object> translateVector(llvm::StringRef line);

/// A program in JSON: disassembles it, recounts its statistics and checks it.
llvm::Expected<llvm::json::Object> examineProgram(llvm::StringRef line);

} // namespace ir3::bifrost

#endif // IR3_TOOLS_IR3_ISA_CHECK_BIFROST_H
