//===- Passes.td - Passes that run other passes and patterns --------------===//

#ifndef IR3_COMPILER_PASSES_TD
#define IR3_COMPILER_PASSES_TD

include "mlir/Pass/PassBase.td"

def RunPipeline : Pass<"ir3-pipeline", "::mlir::ModuleOp"> {
  let summary = "Run what remains of the compiler's pipeline";
  let description = [{
    Runs the steps that `ir3-translate` would, for the target that the module
    names, and records the last of them in the module. `stop-after` takes a step,
    or a part: `optimize`, `lower`, `select`, `allocate` or `legalize`.
    `--ir3-PART-pipeline` is short for the latter.

    ```mlir
    module {
      ...
    }
    ```

    becomes, with `stop-after=nir-inline`,

    ```mlir
    module attributes {ir3.last_step = "nir-inline"} {
      ...
    }
    ```
  }];
  let options = [
    Option<"stopAfter", "stop-after", "std::string", [{""}],
           "The last step or part to run">
  ];
}

def VerifyAfter : Pass<"ir3-verify", "::mlir::ModuleOp"> {
  let summary = "Verify the module, and blame a pass if it is invalid";
  let description = [{
    Follows each pass that a user inserts, since the built-in ones trust their
    input. With `after=my-pass`:

    ```mlir
    // error: alignment must be a power of two, after my-pass
    %v = nir.load workgroup[%zero] align 3 : f32
    ```
  }];
  let options = [
    Option<"after", "after", "std::string", [{"the last pass"}],
           "The pass to blame">
  ];
}

def CheckModule : Pass<"ir3-check", "::mlir::ModuleOp"> {
  let summary = "Hold a shader to its stage, its declarations and its promises";
  let description = [{
    Finds what no op's verifier can see alone, in nir and in ir3. docs/ir3.md
    lists the rules. `--check` runs this on its input and after every step.

    ```mlir
    module attributes {nir.shader = #nir.shader<stage = vertex>} {
      func.func @main() {
        // error: front_facing does not exist in a vertex shader
        %front = nir.system_value front_facing : i1
        return
      }
    }
    ```
  }];
  let options = [
    Option<"after", "after", "std::string", [{""}], "The pass to blame">
  ];
}

def ApplyPDLL : Pass<"apply-pdll", "::mlir::ModuleOp"> {
  let summary = "Apply the rewrite patterns of a PDLL file";
  let description = [{
    Compiles the file with `mlir-pdll`, then applies its patterns in one walk.
    The helpers that docs/extending.md lists are declared beforehand.

    ```pdll
    Pattern DoubleByAdding {
      let product = op<nir.fmul>(x: Value, two: Value);
      IsConstant(two, attr<"2.0 : f32">);
      replace product with op<nir.fadd>(x, x);
    }
    ```

    With that file,

    ```mlir
    %r = nir.fmul %x, %two : f32
    ```

    becomes

    ```mlir
    %r = nir.fadd %x, %x : f32
    ```
  }];
  let dependentDialects = [
    "::mlir::pdl::PDLDialect", "::mlir::pdl_interp::PDLInterpDialect"
  ];
  let options = [
    Option<"file", "file", "std::string", [{""}], "The PDLL file">,
    ListOption<"includeDirs", "include", "std::string",
               "Folders to search for included files">
  ];
}

#endif // IR3_COMPILER_PASSES_TD
