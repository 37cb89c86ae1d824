//===- Passes.td - Vertex and fragment shaders, as a Mali needs them ------===//

#ifndef IR3_CONVERSION_NIRTOBIFROST_STAGES_PASSES_TD
#define IR3_CONVERSION_NIRTOBIFROST_STAGES_PASSES_TD

include "mlir/Pass/PassBase.td"

class Bifrost_StagePass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::nir::NirDialect"];
}

def LowerClippingPass : Bifrost_StagePass<"bifrost-lower-clipping"> {
  let summary = "Make a fragment shader clip by the clip distances";
  let description = [{
    A Mali clips only to the viewport. The fragment shader interpolates the
    distances that the target's `clip_mask` names at each covered sample, and
    drops the samples where one is negative. Requires inlined functions. With
    `clip_mask = 1`,

    ```mlir
    nir.store_output %colour : vector<4xf32>
    ```

    becomes

    ```mlir
    %kept = nir.loop (%rest = %covered : i32, %in = %covered : i32) -> i32 {
      ...
      %d = nir.load_input builtin clip_distance ... at_sample(%s : i32) : f32
      ...
    }
    nir.demote %none
    nir.store_output %colour : vector<4xf32>
    nir.store_output %kept builtin sample_mask : i32
    ```
  }];
}

def LowerNoPerspectivePass
    : Bifrost_StagePass<"bifrost-lower-no-perspective"> {
  let summary = "Cancel the perspective of a vertex shader's outputs";
  let description = [{
    A Mali interpolates only with perspective. The outputs at the locations that
    the target's `no_perspective` names are multiplied by the position's w, and
    the fragment shader divides by w again. With `no_perspective = 2`,

    ```mlir
    nir.store_output %w builtin position component 3 : f32
    nir.store_output %x location 1 : f32
    ```

    becomes

    ```mlir
    %scaled = nir.fmul %x, %w : f32
    nir.store_output %scaled location 1 : f32
    ```
  }];
}

def SplitVertexPass : Bifrost_StagePass<"bifrost-split-vertex"> {
  let summary = "Give a vertex shader one function for the position, and one "
                "for its other outputs";
  let description = [{
    The hardware runs the second only for the vertices of visible primitives.
    Each keeps only the code that it needs. A shader stays whole if it writes
    the point size or memory, looks at other lanes, or has no position.

    ```mlir
    func.func @main() {
      %p = nir.load_input : vector<4xf32>
      %c = nir.load_input location 1 : f32
      nir.store_output %p builtin position : vector<4xf32>
      nir.store_output %c : f32
      return
    }
    ```

    becomes

    ```mlir
    func.func @main() attributes {bifrost.role = "position"} {
      %p = nir.load_input : vector<4xf32>
      nir.store_output %p builtin position : vector<4xf32>
      return
    }
    func.func @main.varying() attributes {bifrost.role = "varying"} {
      %c = nir.load_input location 1 : f32
      nir.store_output %c : f32
      return
    }
    ```
  }];
}

def GroupIOPass : Bifrost_StagePass<"bifrost-group-io"> {
  let summary = "Read and write each location with one op";
  let description = [{
    One message moves a location, always from its first component. Loads that
    interpolate alike become one, in the innermost block that holds them all.
    Stores become one, which in a vertex shader comes as soon as its values are
    there. Components of different types are given 32 bits.

    ```mlir
    %x = nir.load_input location 1 interpolation smooth : f32
    %z = nir.load_input location 1 component 2 interpolation smooth : f32
    ```

    becomes

    ```mlir
    %all = nir.load_input location 1 interpolation smooth : vector<3xf32>
    %x = nir.extract %all[0] : vector<3xf32>
    %z = nir.extract %all[2] : vector<3xf32>
    ```
  }];
}

#endif // IR3_CONVERSION_NIRTOBIFROST_STAGES_PASSES_TD
