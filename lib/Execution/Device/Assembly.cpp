//===- Assembly.cpp - From a run of vertices to primitives ----------------===//

#include "Assembly.h"

#include "llvm/ADT/STLExtras.h"

using namespace ir3::exec;

unsigned ir3::exec::getVerticesPerPrimitive(Topology topology,
                                            unsigned patchSize) {
  switch (topology) {
  case Topology::PointList:
    return 1;
  case Topology::LineList:
  case Topology::LineStrip:
    return 2;
  case Topology::TriangleList:
  case Topology::TriangleStrip:
  case Topology::TriangleFan:
    return 3;
  case Topology::LineListWithAdjacency:
  case Topology::LineStripWithAdjacency:
    return 4;
  case Topology::TriangleListWithAdjacency:
  case Topology::TriangleStripWithAdjacency:
    return 6;
  case Topology::PatchList:
    return patchSize;
  }
  llvm_unreachable("unknown topology");
}

void ir3::exec::assemble(Topology topology, llvm::ArrayRef<uint32_t> run,
                         Primitives &primitives) {
  size_t each = primitives.verticesEach;
  auto add = [&](std::initializer_list<size_t> places) {
    for (size_t place : places)
      primitives.vertices.push_back(run[place]);
  };
  switch (topology) {
  case Topology::LineStrip:
  case Topology::LineStripWithAdjacency:
    for (size_t i = 0; i + each <= run.size(); ++i)
      llvm::append_range(primitives.vertices, run.slice(i, each));
    return;
  case Topology::TriangleStrip:
    for (size_t i = 0; i + each <= run.size(); ++i)
      add({i, i + 1 + i % 2, i + 2 - i % 2});
    return;
  case Topology::TriangleFan:
    for (size_t i = 0; i + each <= run.size(); ++i)
      add({i + 1, i + 2, 0});
    return;
  case Topology::TriangleStripWithAdjacency:
    for (size_t i = 0; i + each <= run.size(); i += 2) {
      // At the ends of the strip, an odd vertex stands in for the neighbour.
      size_t previous = i == 0 ? 1 : i - 2;
      size_t next = i + each + 2 <= run.size() ? i + 6 : i + 5;
      if (i % 4 == 0)
        add({i, previous, i + 2, next, i + 4, i + 3});
      else
        add({i, i + 3, i + 4, next, i + 2, previous});
    }
    return;
  default:
    llvm::append_range(primitives.vertices, run.drop_back(run.size() % each));
  }
}
