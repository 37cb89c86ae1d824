//===- Assembly.h - From a run of vertices to primitives ------------------===//

#ifndef IR3_LIB_EXECUTION_DEVICE_ASSEMBLY_H
#define IR3_LIB_EXECUTION_DEVICE_ASSEMBLY_H

#include "Execution/Device/GraphicsState.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace ir3::exec {

/// A list of primitives, each as the numbers of its vertices.
struct Primitives {
  /// Adjacent vertices count.
  unsigned verticesEach = 3;
  std::vector<uint32_t> vertices;

  size_t size() const { return vertices.size() / verticesEach; }
  llvm::ArrayRef<uint32_t> slice(size_t first, size_t count = 1) const {
    return llvm::ArrayRef(vertices)
        .drop_front(first * verticesEach)
        .take_front(count * verticesEach);
  }
};

unsigned getVerticesPerPrimitive(Topology topology, unsigned patchSize);

/// Appends the whole primitives that `run` makes. Each starts with its
/// provoking vertex, and all of a strip or a fan wind the same way.
void assemble(Topology topology, llvm::ArrayRef<uint32_t> run,
              Primitives &primitives);

} // namespace ir3::exec

#endif // IR3_LIB_EXECUTION_DEVICE_ASSEMBLY_H
