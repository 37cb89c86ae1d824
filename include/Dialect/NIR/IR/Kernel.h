//===- Kernel.h - A kernel's arguments, as kept in the IR -------*- C++ -*-===//
//
// The module of an OpenCL kernel has the attribute `nir.kernel`, a dictionary
// in the shape of the JSON of `ir3::KernelInfo`. It stays to the last step.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_KERNEL_H
#define IR3_DIALECT_NIR_IR_KERNEL_H

#include "Shader/Kernel.h"
#include "mlir/IR/BuiltinOps.h"

namespace nir {

inline constexpr llvm::StringLiteral kernelAttrName = "nir.kernel";

/// As a number, a generic pointer has one of these in its top two bits. With 0
/// or 3 there, it is a device address. The idea is Mesa's.
inline constexpr unsigned genericTagShift = 62;
inline constexpr uint64_t workgroupTag = 1, functionTag = 2;

/// Whether the module that is or holds `op` has the attribute.
bool isKernel(mlir::Operation *op);

void setKernelInfo(mlir::ModuleOp module, const ir3::KernelInfo &info);

/// `module` must have the attribute. Reports a malformed one.
std::optional<ir3::KernelInfo> readKernelInfo(mlir::Operation *module);

} // namespace nir

#endif // IR3_DIALECT_NIR_IR_KERNEL_H
