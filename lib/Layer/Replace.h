//===- Replace.h - Get our code into a pipeline of Turnip's -----*- C++ -*-===//

#ifndef IR3_LIB_LAYER_REPLACE_H
#define IR3_LIB_LAYER_REPLACE_H

#include "Devices.h"
#include "Pipeline.h"

#include "Compiler/Compiler.h"

namespace ir3::layer {

/// What replacing needs of Turnip, for one pipeline.
class Driver {
public:
  virtual ~Driver() = default;

  struct Executable {
    std::string listing;
    unsigned waveSize = 0;
    bool earlyPreamble = false;
  };

  /// Compiles `carrier` past every cache, in full waves of `waveSize`. The new
  /// pipeline takes the place of that of the call before.
  virtual llvm::Expected<Executable> create(llvm::ArrayRef<uint32_t> carrier,
                                            unsigned waveSize) = 0;

  /// The bytes that an element of `kind` takes in a set.
  virtual size_t getDescriptorSize(DescriptorKind kind) const = 0;

  llvm::VersionTuple mesa = firstMesa;
};

/// Compiles the pipeline's shader. On success, the last pipeline that `driver`
/// created runs the result. An error says why Turnip's own should be kept.
llvm::Expected<adreno::Program>
replace(const Pipeline &pipeline, const Compiler &compiler, Driver &driver);

} // namespace ir3::layer

#endif // IR3_LIB_LAYER_REPLACE_H
