//===- StageIO.cpp - Barycentrics at a point of a primitive ---------------===//

#include "Execution/Device/StageIO.h"
#include "Execution/Device/Image.h"

#include <bit>

using namespace ir3::exec;

Barycentrics RasterPrimitive::evaluate(float x, float y) const {
  double dx = x - origin[0], dy = y - origin[1];
  double i = iOverW.at(dx, dy), j = jOverW.at(dx, dy);
  double reciprocal = inverseW.at(dx, dy);
  double clipW = 1 / reciprocal;
  return {{float(i * clipW), float(j * clipW)},
          {float(i * w[0]), float(j * w[1])},
          float(depth.at(dx, dy)),
          float(reciprocal)};
}

Barycentrics Quad::atOffset(unsigned lane, float dx, float dy) const {
  unsigned column = x + lane % 2, row = y + lane / 2;
  return primitive->evaluate(column + 0.5f + dx, row + 0.5f + dy);
}

Barycentrics Quad::atSample(unsigned lane, unsigned sample) const {
  auto [sampleX, sampleY] = getSamplePosition(samples, sample);
  return atOffset(lane, sampleX - 0.5f, sampleY - 0.5f);
}

Barycentrics Quad::atCentroid(unsigned lane) const {
  uint32_t coverage = lanes[lane].coverage;
  if (coverage == 0 || std::popcount(coverage) == samples)
    return lanes[lane].center;
  return atSample(lane, std::countr_zero(coverage));
}
