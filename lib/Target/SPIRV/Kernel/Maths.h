//===- Maths.h - The functions of OpenCL.std, on scalars ------------------===//

#ifndef IR3_LIB_TARGET_SPIRV_KERNEL_MATHS_H
#define IR3_LIB_TARGET_SPIRV_KERNEL_MATHS_H

#include "Unit.h"

#include <spirv/unified1/OpenCL.std.h>

namespace ir3::spirv {

using StdFunction = OpenCLLIB::Entrypoints;

// Integers.cpp

/// Null unless it is a function of that many integers of one type.
Value emitIntegerFunction(BodyBuilder &b, StdFunction function,
                          ArrayRef<Value> x);

// Maths.cpp

/// Null unless it is a function of that many operands, the first a float. The
/// second operand of `ldexp`, `pown` and `rootn` is an i32.
Value emitFloatFunction(Unit &unit, StdFunction function, ArrayRef<Value> x);

/// The result of `fract`, `frexp`, `lgamma_r`, `modf`, `remquo` or `sincos`,
/// and then what that stores.
std::pair<Value, Value> emitFloatPair(Unit &unit, StdFunction function,
                                      ArrayRef<Value> x);

/// Within 2.5 ulp for every divisor, unless the builder permits less.
Value emitDivide(BodyBuilder &b, Value x, Value y);

/// To a whole number. Toward zero leaves that to the conversion that follows.
Value emitRounding(BodyBuilder &b, Value x, nir::AluFlags rounding);

Value emitIsNan(BodyBuilder &b, Value x);
Value emitIsInf(BodyBuilder &b, Value x);

// Std.cpp

/// For an `OpFunctionCall` that has the operands of `function`.
void importCallAs(Unit &unit, Instruction inst, StdFunction function);

// Special.cpp

Value emitErfc(Unit &unit, Value x);
Value emitTgamma(Unit &unit, Value x);

// Geometry.cpp

/// Empty unless it is a geometric function.
Scalars emitGeometricFunction(BodyBuilder &b, StdFunction function,
                              ArrayRef<Scalars> x);

} // namespace ir3::spirv

#endif // IR3_LIB_TARGET_SPIRV_KERNEL_MATHS_H
