//===- StageOps.td - Inputs, outputs and what else belongs to a stage -----===//
//
// A location holds four components of up to 32 bits each.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_STAGEOPS_TD
#define IR3_DIALECT_NIR_IR_STAGEOPS_TD

include "Dialect/NIR/IR/Base.td"

// The arrays among these are packed: element i is at location i / 4 and
// component i % 4.
def Nir_Builtin : Nir_Enum<"Builtin", "built-in input or output", [
  "none", "position", "point_size", "clip_distance", "cull_distance", "layer",
  "viewport_index", "primitive_id", "tess_level_outer", "tess_level_inner",
  "frag_depth", "frag_stencil_ref", "sample_mask", "shading_rate",
  // A lowered geometry shader's stream, plus 4 if the vertex starts a strip.
  "vertex_flags"]>;

def Nir_IOFlags : Nir_Flags<"IOFlags", "input and output flags", [
  "patch", "relaxed", "invariant",
  // Integers are signed, which matters where they are narrowed.
  "signed",
  // The second colour of dual-source blending.
  "dual_source"]>;

def Nir_Interpolation : Nir_Enum<"Interpolation", "interpolation mode", [
  "flat", "smooth", "no_perspective"]>;

def Nir_Sampling : Nir_Enum<"Sampling", "where an input is interpolated", [
  "center", "centroid", "sample", "at_sample", "at_offset"]>;

def Nir_SystemValue : Nir_Enum<"SystemValue", "system value", [
  // Compute: vector<3xi32>, but for the index.
  "local_invocation_id", "local_invocation_index", "global_invocation_id",
  "workgroup_id", "base_workgroup_id", "num_workgroups", "workgroup_size",
  // Subgroups: i32, and masks of the type of a ballot.
  "subgroup_size", "subgroup_invocation", "subgroup_id", "num_subgroups",
  "subgroup_eq_mask", "subgroup_ge_mask", "subgroup_gt_mask",
  "subgroup_le_mask", "subgroup_lt_mask",
  // Vertex: i32. Unlike the indices, the ids do not include their base.
  "vertex_index", "instance_index", "vertex_id", "instance_id", "base_vertex",
  "base_instance", "draw_index", "view_index", "device_index",
  // Tessellation and geometry: i32, and a vector<3xf32> coordinate.
  "invocation_id", "primitive_id", "patch_vertices", "tess_coord",
  // Which of its vertices an invocation of a lowered geometry shader keeps.
  "output_vertex",
  // Fragment.
  "frag_coord", "front_facing", "point_coord", "sample_id", "sample_position",
  "sample_mask_in", "helper_invocation", "shading_rate", "frag_size",
  "frag_invocation_count"]>;

def Nir_DerivativeKind : Nir_Enum<"DerivativeKind", "derivative", [
  "x", "y", "x_fine", "y_fine", "x_coarse", "y_coarse"]>;

def Nir_SystemValueOp : Nir_Op<"system_value", [Pure]> {
  let summary = "A value that the hardware or the driver supplies";
  let description = [{
    ```mlir
    %id = nir.system_value workgroup_id : vector<3xi32>
    ```
  }];
  let arguments = (ins EnumProp<Nir_SystemValue>:$kind);
  let results = (outs Nir_Data:$result);
  let assemblyFormat = "$kind attr-dict `:` type($result)";
  let hasVerifier = 1;
}

class Nir_IOOp<string mnemonic, list<Trait> traits>
    : Nir_Op<mnemonic, traits # [AttrSizedOperandSegments]> {
  dag slotOperands = (ins Optional<I32>:$vertex, Optional<I32>:$offset);
  dag slot = (ins Nir_DefaultEnumProp<Nir_Builtin>:$builtin,
                  Nir_OptionalU32Prop:$location, Nir_OptionalU32Prop:$component,
                  Nir_IntProp<"uint32_t", "1">:$numLocations,
                  Nir_FlagsProp<Nir_IOFlags>:$flags);
  string slotFormat = [{
    ($flags^)? (`builtin` $builtin^)? (`location` $location^)?
    (`component` $component^)? (`vertex` `(` $vertex^ `)`)?
    (`offset` `(` $offset^ `)`)? (`of` $numLocations^)?
  }];
  let hasVerifier = 1;
}

def Nir_LoadInputOp : Nir_IOOp<"load_input", [Pure]> {
  let summary = "Read consecutive components of an input";
  let description = [{
    `vertex` indexes the inputs of a patch or primitive. `offset` is added to
    the location, and is less than the number after `of`. Only fragment inputs
    are interpolated; `at` is the sample number or the offset in pixels.

    ```mlir
    %uv = nir.load_input location 1 interpolation smooth : vector<2xf32>
    %p = nir.load_input builtin position vertex(%i) : vector<4xf32>
    ```
  }];
  let arguments = !con(slotOperands, (ins Optional<Nir_Numbers>:$at), slot,
      (ins Nir_DefaultEnumProp<Nir_Interpolation>:$interpolation,
           Nir_DefaultEnumProp<Nir_Sampling>:$sampling));
  let results = (outs Nir_Numbers:$result);
  let assemblyFormat = slotFormat # [{
    (`interpolation` $interpolation^)? (`sampling` $sampling^)?
    (`(` $at^ `:` type($at) `)`)? attr-dict `:` type($result)
  }];
}

def Nir_LoadOutputOp : Nir_IOOp<"load_output", [MemoryEffects<[MemRead]>]> {
  let summary = "Read back an output of a tessellation control shader";
  let description = [{
    ```mlir
    %v = nir.load_output location 2 vertex(%i) : f32
    ```
  }];
  let arguments = !con(slotOperands, slot);
  let results = (outs Nir_Numbers:$result);
  let assemblyFormat = slotFormat # "attr-dict `:` type($result)";
}

def Nir_StoreOutputOp : Nir_IOOp<"store_output", [MemoryEffects<[MemWrite]>]> {
  let summary = "Write consecutive components of an output";
  let description = [{
    The slot is given as for `nir.load_input`.

    ```mlir
    nir.store_output %colour location 1 : vector<4xf32>
    ```
  }];
  let arguments = !con((ins Nir_Numbers:$value), slotOperands, slot,
                       (ins Nir_OptionalU32Prop:$stream));
  let assemblyFormat = "$value " # slotFormat #
                       "(`stream` $stream^)? attr-dict `:` type($value)";
}

def Nir_DerivativeOp : Nir_Op<"derivative",
                              [Nir_Convergent, SameOperandsAndResultType]> {
  let summary = "The difference between neighbouring fragments of a quad";
  let description = [{
    ```mlir
    %dx = nir.derivative x_fine %u : f32
    ```
  }];
  let arguments = (ins EnumProp<Nir_DerivativeKind>:$kind, Nir_Floats:$input);
  let results = (outs Nir_Floats:$result);
  let assemblyFormat = "$kind $input attr-dict `:` type($result)";
}

class Nir_KillOp<string mnemonic>
    : Nir_Op<mnemonic, [MemoryEffects<[MemWrite, MemWrite<ActiveLanes>]>]> {
  let arguments = (ins I1:$condition);
  let assemblyFormat = "$condition attr-dict";
}

def Nir_DemoteOp : Nir_KillOp<"demote"> {
  let summary = "Make the fragment a helper if a condition holds";
  let description = [{
    A helper still takes part in derivatives, but writes nothing.

    ```mlir
    nir.demote %transparent
    ```
  }];
}

def Nir_TerminateOp : Nir_KillOp<"terminate"> {
  let summary = "End the fragment if a condition holds";
  let description = [{
    ```mlir
    nir.terminate %transparent
    ```
  }];
}

def Nir_IsHelperOp : Nir_Op<"is_helper", [Nir_Convergent]> {
  let summary = "Whether the fragment is a helper by now";
  let description = [{
    Unlike the system value `helper_invocation`, this sees `nir.demote`.

    ```mlir
    %helper = nir.is_helper
    ```
  }];
  let results = (outs I1:$result);
  let assemblyFormat = "attr-dict";
}

class Nir_StreamOp<string mnemonic>
    : Nir_Op<mnemonic, [MemoryEffects<[MemRead, MemWrite]>]> {
  let arguments = (ins Nir_OptionalU32Prop:$stream);
  let assemblyFormat = "(`stream` $stream^)? attr-dict";
}

def Nir_EmitVertexOp : Nir_StreamOp<"emit_vertex"> {
  let summary = "Add the outputs written so far to the current strip";
  let description = [{
    ```mlir
    nir.emit_vertex stream 1
    ```
  }];
}

def Nir_EndPrimitiveOp : Nir_StreamOp<"end_primitive"> {
  let summary = "Start a new strip";
  let description = [{
    ```mlir
    nir.end_primitive
    ```
  }];
}

#endif // IR3_DIALECT_NIR_IR_STAGEOPS_TD
