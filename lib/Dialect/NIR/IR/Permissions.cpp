//===- Permissions.cpp - What a rewrite may do to a float op --------------===//
//
// A float control counts for all widths, since a rewrite may span conversions.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Permissions.h"

using namespace nir;

static_assert(withhold(Permission::NoSignedZero) == AluFlags::KeepSignedZero);

bool nir::permits(AluFlags flags, FloatControls controls, Permission needed) {
  using enum FloatControls;
  auto withheld = Permission(unsigned(flags) / unsigned(AluFlags::NoContract));
  // A target may flush without being asked to, so this too changes bits.
  if (has(flags, AluFlags::Exact))
    withheld = Permission::Fast | Permission::Unflushed;
  if (has(flags, AluFlags::Relaxed))
    withheld = withheld | Permission::Rescale;
  if (has(controls, Specials16 | Specials32 | Specials64))
    withheld = withheld | Permission::NoSpecials;
  if (has(controls, Flush16 | Flush32 | Flush64))
    withheld = withheld | Permission::Unflushed;
  // A shader that asks for these counts on its roundings.
  if (has(controls, Denorms16 | Denorms32 | Denorms64 | Rtz16 | Rtz32 | Rtz64))
    withheld = withheld | Permission::Rearrange;
  return !(unsigned(withheld) & unsigned(needed));
}
