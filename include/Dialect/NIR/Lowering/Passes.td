//===- Passes.td - Lowerings that any target may ask for ------------------===//
//
// None of these knows a GPU: what a target lacks is given as options.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_LOWERING_PASSES_TD
#define IR3_DIALECT_NIR_LOWERING_PASSES_TD

include "mlir/Pass/PassBase.td"

class Nir_LoweringPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::nir::NirDialect"];
}

def LowerGeometryPass : Nir_LoweringPass<"nir-lower-geometry"> {
  let summary = "Make a geometry shader hand over one vertex";
  let description = [{
    For hardware that runs the whole shader once for each vertex that it might
    emit. An invocation keeps the vertex whose number is the system value
    `output_vertex`, and demotes itself if there is none. Requires inlined
    functions, and leaves variables for `nir-vars-to-ssa`.

    ```mlir
    nir.store_output %a location 1 : f32
    nir.emit_vertex
    nir.store_output %b location 1 : f32
    nir.emit_vertex
    ```

    becomes, once optimized,

    ```mlir
    %own = nir.system_value output_vertex : i32
    %second = nir.ine %own, %zero : i32
    %kept = nir.select %second, %b, %a : f32
    %flags = nir.select %second, %zero, %four : i32
    %none = nir.uge %own, %two : i32
    nir.demote %none
    nir.store_output %kept location 1 : f32
    nir.store_output %flags builtin vertex_flags : i32
    ```
  }];
}

def ShortenDivisionsPass : Nir_LoweringPass<"nir-shorten-divisions"> {
  let summary = "Expand 32-bit divisions by what is known of their dividends";
  let description = [{
    A dividend of up to 2^19 needs one product with a reciprocal, which a
    preamble can make if the divisor is uniform. Other divisions are left to
    `nir-lower`, unless the GPU multiplies in short steps. With `%n` below 65536,

    ```mlir
    %q = nir.udiv %n, %d : i32
    ```

    becomes

    ```mlir
    %divisor = nir.u2f exact %d : i32 to f32
    %dividend = nir.u2f exact %n : i32 to f32
    %inverse = nir.frcp exact %divisor : f32
    %over = nir.fmul exact %inverse, %slightlyAboveOne : f32
    %estimate = nir.fmul exact %dividend, %over : f32
    %q = nir.f2u exact %estimate : f32 to i32
    ```
  }];
  let options = [
    Option<"hasShortMultiplier", "short-multiplier", "bool", "false",
           "Products of 24 bits, or with one high half, cost least">];
}

def LowerIsHelperPass : Nir_LoweringPass<"nir-lower-is-helper"> {
  let summary = "Track in a variable whether a fragment has been demoted";
  let description = [{
    For hardware that cannot be asked. Requires inlined functions, and leaves a
    variable for `nir-vars-to-ssa`.

    ```mlir
    nir.demote %transparent
    %helper = nir.is_helper
    ```

    becomes, once the variable is gone,

    ```mlir
    %atStart = nir.system_value helper_invocation : i1
    %helper = nir.ior %atStart, %transparent : i1
    nir.demote %transparent
    ```
  }];
}

def ScalarizePass : Nir_LoweringPass<"nir-scalarize"> {
  let summary = "Split ops on vectors into one for each element";
  let description = [{
    Splits ALU ops, subgroup ops, derivatives, input loads and the values that
    `nir.if` and `nir.loop` carry. Vectors remain where memory, images and
    outputs take or give them. A vector of up to four elements is indexed by
    selects.

    ```mlir
    %sum = nir.fadd %a, %b : vector<2xf32>
    ```

    becomes

    ```mlir
    %x = nir.fadd %ax, %bx : f32
    %y = nir.fadd %ay, %by : f32
    %sum = nir.vec %x, %y : vector<2xf32>
    ```
  }];
}

def NarrowRelaxedPass : Nir_LoweringPass<"nir-narrow-relaxed"> {
  let summary = "Compute relaxed-precision floats at 16 bits where that pays";
  let description = [{
    Narrows each connected group of `relaxed` ops that has more ops than it
    would need conversions, with the selects and control flow that only pass its
    values on. Ops that are `exact`, or have a constant that an f16 cannot hold,
    stay as they are. Works on scalars.

    ```mlir
    %square = nir.fmul relaxed %x, %x : f32
    %sum = nir.fadd relaxed %square, %x : f32
    %root = nir.fsqrt relaxed %sum : f32
    ```

    becomes

    ```mlir
    %half = nir.f2f %x : f32 to f16
    %square = nir.fmul %half, %half : f16
    %sum = nir.fadd %square, %half : f16
    %narrow = nir.fsqrt %sum : f16
    %root = nir.f2f %narrow : f16 to f32
    ```
  }];
}

def NarrowIOPass : Nir_LoweringPass<"nir-narrow-io"> {
  let summary = "Fold 16-bit conversions into textures, varyings and colours";
  let description = [{
    A texel or an interpolated input that is only ever narrowed is read at 16
    bits, unless the rounding is prescribed. A colour or a stored texel whose
    every component was widened is written at 16 bits.

    ```mlir
    %wide = nir.load_input location 1 interpolation smooth : f32
    %x = nir.f2f %wide : f32 to f16
    ```

    becomes

    ```mlir
    %x = nir.load_input location 1 interpolation smooth : f16
    ```
  }];
}

def PairHalvesPass : Nir_LoweringPass<"nir-pair-halves"> {
  let summary = "Do two 16-bit ops as one, on a vector of two";
  let description = [{
    For GPUs whose 16-bit instructions have two lanes in a register. It pairs
    like ops of a block that do not depend on each other, and the values that
    control flow carries between them, where that saves more instructions than
    it takes to pack the operands. It pairs float arithmetic and rounding,
    conversions from 32 bits, integer sums, products and bitwise ops, selects on
    one condition and shuffles from one lane. Run it last before selection.

    ```mlir
    %a = nir.f2f %x : f32 to f16
    %b = nir.f2f %y : f32 to f16
    %p = nir.fmul %a, %a : f16
    %q = nir.fmul %b, %b : f16
    ```

    becomes

    ```mlir
    %wide = nir.vec %x, %y : vector<2xf32>
    %both = nir.f2f %wide : vector<2xf32> to vector<2xf16>
    %squares = nir.fmul %both, %both : vector<2xf16>
    %p = nir.extract %squares[0] : vector<2xf16>
    %q = nir.extract %squares[1] : vector<2xf16>
    ```
  }];
}

def LowerMemoryPass : Nir_LoweringPass<"nir-lower-memory"> {
  let summary = "Replace pointers by spaces and offsets";
  let description = [{
    Gives each variable that is still used a place in private or workgroup
    memory, and turns each access through a pointer into `nir.load`,
    `nir.store` or `nir.atomic`. The power of two that all strides of an access
    chain share becomes the access's `shift`, so the offset counts elements.
    An access through a handle that is chosen at run time becomes a branch for
    each binding that it might name. Requires inlined functions.

    ```mlir
    %q = nir.deref %p[%i : i32] stride 16 offset 4 : !nir.ptr<storage>
    %v = nir.ptr_load %q : !nir.ptr<storage>, f32
    ```

    becomes

    ```mlir
    %offset = nir.ishl %i, %two : i32
    %v = nir.load storage %h[%offset] shift 2 base 4 : f32
    ```
  }];
  let options = [
    Option<"useMul24", "mul24", "bool", "false",
           "Scale the index of a small array with nir.imul24">];
}

def LowerPass : Nir_LoweringPass<"nir-lower"> {
  let summary = "Express the ops that a target lacks by those that it has";
  let description = [{
    Scalarizes, and applies the lowerings that the options ask for, in one walk.
    What a lowering builds is lowered in turn. Requires `nir-lower-memory` for
    the options that concern accesses. With `expand=fdiv`,

    ```mlir
    %q = nir.fdiv %a, %b : f32
    ```

    becomes

    ```mlir
    %r = nir.frcp %b : f32
    %q = nir.fmul %a, %r : f32
    ```
  }];
  let options = [
    ListOption<"expand", "expand", "std::string", "The ALU ops to expand">,
    Option<"splitInt64", "int64", "bool", "false",
           "Compute 64-bit integers as two halves">,
    Option<"minIntWidth", "min-int-width", "unsigned", "8",
           "Compute narrower integers at 16 or 32 bits">,
    ListOption<"systemValues", "system-values", "std::string",
               "The system values to derive from others">,
    Option<"ballotSize", "ballot-size", "unsigned", "0",
           "The bits in a ballot (32, 64 or 128); 0 keeps all subgroup ops">,
    Option<"subgroupSize", "subgroup-size", "unsigned", "0",
           "The lanes in a subgroup; 0 if that is known only at run time">,
    Option<"hasRelativeShuffles", "has-relative-shuffles", "bool", "false",
           "Keep xor, up, down and rotate by a uniform amount">,
    Option<"hasQuadShuffles", "has-quad-shuffles", "bool", "false",
           "Keep quad broadcasts and swaps">,
    Option<"hasShuffles", "has-shuffles", "bool", "false",
           "Keep index and xor by any amount, and build all shuffles from them">,
    Option<"hasScans", "has-scans", "bool", "false",
           "Keep scans of up to 32 bits over the whole subgroup">,
    Option<"hasClusters", "has-clusters", "bool", "false",
           "With has-scans, keep reductions of clusters too">,
    Option<"hasByteVectors", "has-byte-vectors", "bool", "false",
           "With accesses, keep those of up to four bytes whole">,
    Option<"hasProjection", "has-projection", "bool", "false",
           "With textures, keep the projector of a plain 2D sample">,
    Option<"shuffleDerivatives", "compute-derivatives", "bool", "false",
           "Build a compute shader's derivatives from shuffles">,
    Option<"simplifyAccesses", "accesses", "bool", "false",
           "Split long and wide accesses, and expand bounds and float atomics">,
    Option<"simplifyTextures", "textures", "bool", "false",
           "Expand projectors, minimum levels, and levels without derivatives">,
    Option<"expandCubeGradients", "cube-gradients", "bool", "false",
           "Compute the level of a cube's sample from its gradients">];
}

#endif // IR3_DIALECT_NIR_LOWERING_PASSES_TD
