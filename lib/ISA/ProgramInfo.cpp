//===- ProgramInfo.cpp - Facts about the ABI record's vocabulary ----------===//

#include "ISA/ProgramInfo.h"

#include "llvm/ADT/STLExtras.h"

using namespace adreno;

unsigned adreno::getNumComponents(SystemValue value) {
  switch (value) {
  case SystemValue::LocalInvocationId:
  case SystemValue::WorkgroupId:
    return 3;
  case SystemValue::TessCoord:
  case SystemValue::FragCoordXY:
  case SystemValue::FragCoordZW:
  case SystemValue::PerspectivePixel:
  case SystemValue::PerspectiveCentroid:
  case SystemValue::PerspectiveSample:
  case SystemValue::LinearPixel:
  case SystemValue::LinearCentroid:
  case SystemValue::LinearSample:
    return 2;
  default:
    return 1;
  }
}

std::optional<unsigned> adreno::getPrimitiveMapIndex(Semantic semantic,
                                                     unsigned location) {
  switch (semantic) {
  case Semantic::Position:
    return 0;
  case Semantic::PointSize:
    return 1;
  case Semantic::ClipCullDistance:
    return 7 + location;
  case Semantic::Layer:
    return 10;
  case Semantic::ViewportIndex:
    return 11;
  case Semantic::Generic:
    return 12 + location;
  default:
    return std::nullopt;
  }
}

std::optional<AbiRegister> ProgramInfo::find(SystemValue value) const {
  for (const SystemValueInput &input : systemValues)
    if (input.value == value)
      return input.reg;
  return std::nullopt;
}

bool ProgramInfo::isAlwaysWritten(uint32_t base, uint32_t slot) const {
  return llvm::any_of(descriptors, [&](const DescriptorBinding &binding) {
    return binding.isAlwaysWritten() && binding.base == base &&
           slot - binding.slot < binding.slotsPerElement;
  });
}
