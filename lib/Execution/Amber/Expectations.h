//===- Expectations.h - Compares buffers with what a script expects -------===//
//
// Each check returns the first difference, and how many there are.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_AMBER_EXPECTATIONS_H
#define IR3_LIB_EXECUTION_AMBER_EXPECTATIONS_H

#include "Execution/Amber/Script.h"

namespace ir3::exec::amber {

llvm::Error check(const ExpectValues &expect, llvm::ArrayRef<uint8_t> bytes);
llvm::Error check(const ExpectPixels &expect, const ImageView &image);
llvm::Error check(const ExpectBuffers &expect, llvm::ArrayRef<uint8_t> actual,
                  llvm::ArrayRef<uint8_t> expected);

} // namespace ir3::exec::amber

#endif // IR3_LIB_EXECUTION_AMBER_EXPECTATIONS_H
