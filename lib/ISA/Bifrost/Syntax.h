//===- Syntax.h - The words that Bifrost's assembly is made of ------------===//

#ifndef IR3_LIB_ISA_BIFROST_SYNTAX_H
#define IR3_LIB_ISA_BIFROST_SYNTAX_H

#include "llvm/ADT/StringRef.h"

namespace ir3::bifrost::syntax {

// Each list is by the value of a field. An empty word is not printed, or its
// value is reserved.
inline constexpr llvm::StringLiteral flows[] = {
    "eos",         "nbb br_pc", "nbb r_uncond", "nbb",
    "bb r_uncond", "bb",        "we r_uncond",  "we"};
inline constexpr llvm::StringLiteral flushes[] = {"", "ftz_dx11", "ftz_hsa",
                                                  "ftz_au"};
inline constexpr llvm::StringLiteral exceptions[] = {"", "fpe_ts", "fpe_pd",
                                                     "fpe_psqr"};
inline constexpr llvm::StringLiteral messages[] = {
    "",        "vary",  "attr", "tex", "vartex",    "load",  "store", "atomic",
    "barrier", "blend", "tile", "",    "z_stencil", "atest", "job",   "64"};
inline constexpr llvm::StringLiteral specials[] = {"#0",
                                                   "lane_id",
                                                   "warp_id",
                                                   "core_id",
                                                   "framebuffer_size",
                                                   "atest_datum",
                                                   "sample",
                                                   "",
                                                   "blend_descriptor_0",
                                                   "blend_descriptor_1",
                                                   "blend_descriptor_2",
                                                   "blend_descriptor_3",
                                                   "blend_descriptor_4",
                                                   "blend_descriptor_5",
                                                   "blend_descriptor_6",
                                                   "blend_descriptor_7"};

} // namespace ir3::bifrost::syntax

#endif // IR3_LIB_ISA_BIFROST_SYNTAX_H
