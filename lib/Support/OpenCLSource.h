//===- OpenCLSource.h - From OpenCL C to SPIR-V ---------------------------===//

#ifndef IR3_LIB_SUPPORT_OPENCLSOURCE_H
#define IR3_LIB_SUPPORT_OPENCLSOURCE_H

#include "Support/FrontEnd.h"

namespace ir3 {

llvm::Expected<std::string> compileOpenCL(const ShaderSource &source,
                                          const FrontEndOptions &options);

} // namespace ir3

#endif // IR3_LIB_SUPPORT_OPENCLSOURCE_H
