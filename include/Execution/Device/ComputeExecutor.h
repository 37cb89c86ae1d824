//===- ComputeExecutor.h - An executor that cannot draw -------------------===//

#ifndef IR3_EXECUTION_DEVICE_COMPUTEEXECUTOR_H
#define IR3_EXECUTION_DEVICE_COMPUTEEXECUTOR_H

#include "Execution/Device/Executor.h"

namespace ir3::exec {

class ComputeExecutor : public Executor {
  static llvm::Error refuse() { return unsupported("draws at this level"); }

public:
  llvm::Expected<GraphicsInfo> beginDraw(const Resources &,
                                         const DrawInfo &) override {
    return refuse();
  }
  llvm::Error shadeVertices(llvm::ArrayRef<VertexInput>,
                            llvm::MutableArrayRef<Vertex>) override {
    return refuse();
  }
  llvm::Error shadePatches(llvm::ArrayRef<VertexInput>, uint32_t,
                           llvm::MutableArrayRef<TessLevels>) override {
    return refuse();
  }
  llvm::Error shadeDomainPoints(llvm::ArrayRef<DomainPoint>,
                                llvm::MutableArrayRef<Vertex>) override {
    return refuse();
  }
  llvm::Error shadePrimitives(llvm::ArrayRef<VertexInput>, unsigned, uint32_t,
                              std::vector<EmittedVertex> &) override {
    return refuse();
  }
  llvm::Error shadePrimitives(llvm::ArrayRef<DomainPoint>, unsigned,
                              std::vector<EmittedVertex> &) override {
    return refuse();
  }
  llvm::Error shadeQuads(llvm::MutableArrayRef<Quad>) override {
    return refuse();
  }
};

} // namespace ir3::exec

#endif // IR3_EXECUTION_DEVICE_COMPUTEEXECUTOR_H
