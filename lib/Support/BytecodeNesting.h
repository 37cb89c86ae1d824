//===- BytecodeNesting.h - How deeply MLIR's bytecode nests ---------------===//

#ifndef IR3_LIB_SUPPORT_BYTECODENESTING_H
#define IR3_LIB_SUPPORT_BYTECODENESTING_H

#include "llvm/ADT/StringRef.h"

namespace ir3 {

/// Whether regions, attributes or types nest past `maxMLIRNesting`. Bytecode
/// holds some attributes and types as text, which `measureText` is asked about.
bool isBytecodeTooDeep(llvm::StringRef bytes,
                       unsigned (*measureText)(llvm::StringRef));

} // namespace ir3

#endif // IR3_LIB_SUPPORT_BYTECODENESTING_H
