//===- Carrier.h - The shader that Turnip is given to compile ---*- C++ -*-===//
//
// An override file cannot set all of a shader's state: the rest follows from
// the code that Turnip compiled. So the layer does not override the
// application's shader, but a small one that makes Turnip set up everything
// that our code may need. That carrier never runs.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_LAYER_CARRIER_H
#define IR3_LIB_LAYER_CARRIER_H

#include "Shader/Layout.h"

namespace ir3::layer {

/// A SPIR-V module with the entry point "main", whose workgroup fills one wave
/// of `waveSize`. With `isLinear`, Turnip launches its lanes in order. `used`
/// must have no binding that the real shader leaves alone: an application need
/// not bind such a set, and Turnip prefetches from every set of the carrier.
std::vector<uint32_t> makeCarrier(const PipelineLayout &used, unsigned waveSize,
                                  bool isLinear);

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_CARRIER_H
