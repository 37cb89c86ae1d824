//===- ImageOps.td - Textures and storage images --------------------------===//
//
// A coordinate has one element for each dimension (three for a cube), then the
// layer of an array.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_IMAGEOPS_TD
#define IR3_DIALECT_NIR_IR_IMAGEOPS_TD

include "Dialect/NIR/IR/MemoryOps.td"

def Nir_Dim : Nir_Enum<"Dim", "dimensionality", [
  "dim_1d", "dim_2d", "dim_3d", "cube", "buffer", "subpass"]>;

def Nir_ImageFlags : Nir_Flags<"ImageFlags", "image flags", [
  "array", "multisampled",
  // Integer texels are signed.
  "signed",
  // Texels may be narrowed to 16 bits.
  "relaxed"]>;

def Nir_TexKind : Nir_Enum<"TexKind", "texture operation", [
  "sample", "sample_bias", "sample_lod", "sample_grad", "fetch", "gather",
  "query_lod", "query_size", "query_levels", "query_samples"]>;

// Numbered as in SPIR-V.
def Nir_ImageFormat : Nir_Enum<"ImageFormat", "texel format", [
  "unknown", "rgba32f", "rgba16f", "r32f", "rgba8", "rgba8_snorm", "rg32f",
  "rg16f", "r11f_g11f_b10f", "r16f", "rgba16", "rgb10_a2", "rg16", "rg8", "r16",
  "r8", "rgba16_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm", "r8_snorm",
  "rgba32i", "rgba16i", "rgba8i", "r32i", "rg32i", "rg16i", "rg8i", "r16i",
  "r8i", "rgba32ui", "rgba16ui", "rgba8ui", "r32ui", "rgb10_a2ui", "rg32ui",
  "rg16ui", "rg8ui", "r16ui", "r8ui", "r64ui", "r64i"]>;

def Nir_TexOp : Nir_Op<"tex", [AttrSizedOperandSegments, Nir_ComputedEffects]> {
  let summary = "Sample, fetch from or query a texture";
  let description = [{
    `lod` is the bias of `sample_bias`, and an integer level for `fetch` and
    `query_size`. `projector` divides the coordinate and the comparator.
    `component` is the channel that `gather` reads. The result holds the first
    one to four channels. `sample`, `sample_bias` and `query_lod` take
    derivatives, and so are convergent. `query_size` also takes storage images,
    as does `query_samples`.

    ```mlir
    %texel = nir.tex sample_lod dim_2d %image sampler(%sampler)
        coord(%uv : vector<2xf32>) lod(%lod : f32) : vector<4xf32>
    ```
  }];
  let arguments = (ins EnumProp<Nir_TexKind>:$kind, EnumProp<Nir_Dim>:$dim,
                       Nir_Handle:$texture, Optional<Nir_Handle>:$sampler,
                       Optional<Nir_Numbers>:$coord,
                       Optional<Nir_Floats>:$projector,
                       Optional<Nir_Floats>:$comparator,
                       Optional<Nir_Numbers>:$lod, Optional<Nir_Floats>:$minLod,
                       Optional<Nir_Floats>:$ddx, Optional<Nir_Floats>:$ddy,
                       Optional<Nir_Ints>:$offset, Optional<I32>:$sample,
                       Nir_FlagsProp<Nir_ImageFlags>:$flags,
                       Nir_OptionalU32Prop:$component);
  let results = (outs Nir_Numbers:$result);
  let assemblyFormat = [{
    $kind $dim ($flags^)? $texture (`sampler` `(` $sampler^ `)`)?
    (`coord` `(` $coord^ `:` type($coord) `)`)?
    (`projector` `(` $projector^ `:` type($projector) `)`)?
    (`comparator` `(` $comparator^ `:` type($comparator) `)`)?
    (`lod` `(` $lod^ `:` type($lod) `)`)?
    (`min_lod` `(` $minLod^ `:` type($minLod) `)`)?
    (`ddx` `(` $ddx^ `:` type($ddx) `)`)? (`ddy` `(` $ddy^ `:` type($ddy) `)`)?
    (`offset` `(` $offset^ `:` type($offset) `)`)? (`sample` `(` $sample^ `)`)?
    (`component` $component^)? attr-dict `:` type($result)
  }];
  let extraClassDeclaration = [{
    bool takesDerivatives() {
      return getKind() == TexKind::Sample || getKind() == TexKind::SampleBias ||
             getKind() == TexKind::QueryLod;
    }
  }];
  let hasVerifier = 1;
}

class Nir_ImageOp<string mnemonic, list<Trait> traits>
    : Nir_Op<mnemonic, traits> {
  dag texel = (ins EnumProp<Nir_Dim>:$dim, Nir_Handle:$image, Nir_Ints:$coord,
                   Optional<I32>:$sample, Nir_FlagsProp<Nir_ImageFlags>:$flags,
                   Nir_DefaultEnumProp<Nir_ImageFormat>:$format,
                   Nir_FlagsProp<Nir_Access>:$access);
  string texelFormat = [{
    $dim ($flags^)? $image `[` $coord `:` type($coord) `]`
    (`sample` `(` $sample^ `)`)? (`format` $format^)? ($access^)? attr-dict
  }];
  let hasVerifier = 1;
}

def Nir_ImageLoadOp : Nir_ImageOp<"image_load", [Nir_ComputedEffects]> {
  let summary = "Read a texel of a storage image or an input attachment";
  let description = [{
    The third coordinate of a cube is `6 * layer + face`, array or not. A
    `subpass` coordinate is relative to the fragment.

    ```mlir
    %v = nir.image_load dim_2d %image[%xy : vector<2xi32>] format rgba8
        : vector<4xf32>
    ```
  }];
  let arguments = texel;
  let results = (outs Nir_Numbers:$result);
  let assemblyFormat = texelFormat # "`:` type($result)";
}

def Nir_ImageStoreOp : Nir_ImageOp<"image_store", [MemoryEffects<[MemWrite]>]> {
  let summary = "Write a texel of a storage image";
  let description = [{
    ```mlir
    nir.image_store %v to buffer %image[%x : i32] format r32f : f32
    ```
  }];
  let arguments = !con((ins Nir_Numbers:$value), texel);
  let assemblyFormat = "$value `to` " # texelFormat # "`:` type($value)";
}

def Nir_ImageAtomicOp : Nir_ImageOp<"image_atomic",
                                Nir_AtomicTraits # [AttrSizedOperandSegments]> {
  let summary = "Update a texel atomically";
  let description = [{
    Gives the old value.

    ```mlir
    %old = nir.image_atomic add %one to dim_1d %image[%x : i32] : i32
    ```
  }];
  let arguments = !con((ins EnumProp<Nir_AtomicKind>:$kind, Nir_Scalar:$value,
                            Optional<Nir_Scalar>:$comparator), texel);
  let results = (outs Nir_Scalar:$result);
  let assemblyFormat = "$kind $value (`if` $comparator^)? `to` " #
                       texelFormat # "`:` type($result)";
}

#endif // IR3_DIALECT_NIR_IR_IMAGEOPS_TD
