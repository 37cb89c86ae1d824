//===- ShaderInfo.td - What is known about a shader as a whole ------------===//
//
// The fields are those of the C++ struct in ShaderInfo.h.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_SHADERINFO_TD
#define IR3_DIALECT_NIR_IR_SHADERINFO_TD

include "Dialect/NIR/IR/Base.td"

def Nir_FloatControls : Nir_Flags<"FloatControls", "float controls", [
  "flush16", "flush32", "flush64", "denorms16", "denorms32", "denorms64",
  "rtz16", "rtz32", "rtz64", "rte16", "rte32", "rte64",
  // Signed zeros, infinities and NaNs must be preserved.
  "specials16", "specials32", "specials64"]>;

def Nir_Primitive : Nir_Enum<"Primitive", "primitive", [
  "none", "points", "lines", "lines_adjacency", "triangles",
  "triangles_adjacency", "quads", "isolines", "line_strip", "triangle_strip"]>;

def Nir_TessSpacing : Nir_Enum<"TessSpacing", "tessellation spacing", [
  "none", "equal", "fractional_even", "fractional_odd"]>;

def Nir_Winding : Nir_Enum<"Winding", "vertex order", ["none", "cw", "ccw"]>;

def Nir_DepthLayout : Nir_Enum<"DepthLayout", "how the depth may change", [
  "any", "greater", "less", "unchanged"]>;

def Nir_DerivativeGroup : Nir_Enum<"DerivativeGroup",
    "how compute invocations form quads", ["none", "quads", "linear"]>;

def Nir_ShaderInfoAttr : AttrDef<Nir_Dialect, "ShaderInfo"> {
  let mnemonic = "shader";
  let summary = "The stage, execution modes and interface of a shader";
  let description = [{
    Fields with their default value are left out.

    ```mlir
    module attributes {nir.shader = #nir.shader<workgroup_size = [64, 1, 1]>} {}
    ```
  }];
  let parameters = (ins AttrParameter<"::nir::ShaderInfo", "",
                                      "const ::nir::ShaderInfo &">:$info);
  let hasCustomAssemblyFormat = 1;
}

#endif // IR3_DIALECT_NIR_IR_SHADERINFO_TD
