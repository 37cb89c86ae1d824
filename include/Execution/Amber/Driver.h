//===- Driver.h - An executor with fixed functions of its own -------------===//

#ifndef IR3_EXECUTION_AMBER_DRIVER_H
#define IR3_EXECUTION_AMBER_DRIVER_H

#include "Execution/Amber/Script.h"
#include "Execution/Device/ComputeExecutor.h"

namespace ir3::exec::amber {

/// Takes whole commands from the runner, in place of our device. `contents` are
/// in the order of `Script::buffers`.
class Driver : public ComputeExecutor {
public:
  virtual llvm::Error perform(const DispatchCommand &command,
                              llvm::ArrayRef<BufferRange> contents) = 0;
  /// It also resolves.
  virtual llvm::Error perform(const DrawCommand &command,
                              llvm::ArrayRef<BufferRange> contents) = 0;

  bool isDriver() const final { return true; }
  llvm::Error dispatch(const Resources &, std::array<uint32_t, 3>) final {
    return unsupported("dispatches outside a script at this level");
  }
};

} // namespace ir3::exec::amber

#endif // IR3_EXECUTION_AMBER_DRIVER_H
