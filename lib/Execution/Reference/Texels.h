//===- Texels.h - Bounds through formats and samplers ---------------------===//

#ifndef IR3_LIB_EXECUTION_REFERENCE_TEXELS_H
#define IR3_LIB_EXECUTION_REFERENCE_TEXELS_H

#include "Execution/Device/Sampler.h"
#include "ShadowMemory.h"

namespace ir3::exec::ref {

/// A `Texel` of `i32` for an integer format, and of `f32` for any other.
using TexelEstimate = std::array<Estimate, 4>;

/// The bounds of a texel that is read without filtering.
TexelEstimate estimateTexel(const Format &format, const Texel &texel,
                            bool isOtherDevice);
TexelEstimate loadTexel(Region &region, uint64_t offset, const Format &format,
                        const Accessor &by, bool isOtherDevice);
/// `ops` are the stores of each component, which is undefined if it has none.
void storeTexel(Region &region, uint64_t offset, const Format &format,
                const TexelEstimate &texel,
                const std::array<mlir::Operation *, 4> &ops, Accessor by,
                bool isOtherDevice);

/// Where an image may be sampled.
struct SampleRegion {
  /// One point of it.
  SamplePoint point;
  std::array<Interval, 3> coords;
  Interval reference, lod;
  /// For a gather.
  std::optional<unsigned> component;
};

/// The least and greatest value of each component in an image.
using ImageRange = std::array<Interval, 4>;
ImageRange findRange(const ImageView &image);

/// `texel` is what the interpreter read.
TexelEstimate estimateSample(const ImageView &image, const ImageRange &range,
                             const Sampler &sampler, const SampleRegion &region,
                             const Texel &texel, bool isOtherDevice);

} // namespace ir3::exec::ref

#endif // IR3_LIB_EXECUTION_REFERENCE_TEXELS_H
