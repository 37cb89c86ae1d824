//===- Passes.td - From an OpenCL kernel to a compute shader --------------===//
//
// These deal with what only kernels have, so that no other pass need know of
// it.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_KERNEL_PASSES_TD
#define IR3_DIALECT_NIR_KERNEL_PASSES_TD

include "mlir/Pass/PassBase.td"

class Nir_KernelPass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::nir::NirDialect"];
}

def StructurizePass : Nir_KernelPass<"nir-structurize"> {
  let summary = "Turn a graph of blocks into `nir.if` and `nir.loop`";
  let description = [{
    Takes any graph of `nir.goto` and `nir.goto_if`, and copies no code. All
    lanes that reach a block in one iteration of its loops run it together. A
    loop with several entries gets a header that chooses among them. Variables
    become values, as in `nir-vars-to-ssa`, and `nir-dce` removes what is left.

    ```mlir
    func.func @main(%c: i1, %x: f32) -> f32 {
      nir.goto_if %c, ^square, ^join(%x : f32)
    ^square:
      %y = nir.fmul %x, %x : f32
      nir.goto ^join(%y : f32)
    ^join(%z: f32):
      return %z : f32
    }
    ```

    becomes

    ```mlir
    func.func @main(%c: i1, %x: f32) -> f32 {
      %z = nir.if %c -> f32 {
        %y = nir.fmul %x, %x : f32
        nir.yield %y : f32
      } else {
        nir.yield %x : f32
      }
      return %z : f32
    }
    ```
  }];
}

def ResolveGenericPass : Nir_KernelPass<"nir-resolve-generic"> {
  let summary = "Find the space that each generic pointer leads to";
  let description = [{
    A pointer that can come from only one space moves to that space. Any other
    becomes a global pointer with a tag in its top bits, and its accesses branch
    on the tag. Requires inlined, structured functions.

    ```mlir
    %q = nir.ptr_cast %p : !nir.ptr<workgroup> to !nir.ptr<generic>
    %r = nir.deref %q offset 4 : !nir.ptr<generic>
    %v = nir.ptr_load %r : !nir.ptr<generic>, f32
    ```

    becomes

    ```mlir
    %r = nir.deref %p offset 4 : !nir.ptr<workgroup>
    %v = nir.ptr_load %r : !nir.ptr<workgroup>, f32
    ```
  }];
}

def NarrowOffsetsPass : Nir_KernelPass<"nir-narrow-offsets"> {
  let summary = "Reach a kernel's buffers by offsets of 32 bits";
  let description = [{
    A pointer that can come from only one `nir.buffer_at` becomes an offset from
    it, also where a loop carries it. The upper halves of its indices are then
    dead. A `restrict` buffer that nothing writes is marked `readonly`. Requires
    inlined, structured functions.

    ```mlir
    %p = nir.buffer_at %address : !nir.ptr<global>
    %q = nir.deref %p[%i : i64] signed stride 4 : !nir.ptr<global>
    %v = nir.ptr_load %q : !nir.ptr<global>, f32
    ```

    becomes

    ```mlir
    %p = nir.address_to_ptr %address : !nir.ptr<global>
    %low = nir.trunc %i : i64 to i32
    %bytes = nir.ishl %low, %two : i32
    %q = nir.deref %p[%bytes : i32] stride 1 : !nir.ptr<global>
    %v = nir.ptr_load near %q : !nir.ptr<global>, f32
    ```
  }];
}

def DelayStoresPass : Nir_KernelPass<"nir-delay-stores"> {
  let summary = "Store to workgroup memory after the next guarded load";
  let description = [{
    A store of a value from global memory moves past each following `nir.if`
    that loads from there too, so that the wave waits for the loads together. It
    passes no barrier, loop, jump or other access of workgroup memory. Requires
    inlined, structured functions.

    ```mlir
    %x = nir.ptr_load %p : !nir.ptr<global>, f32
    nir.ptr_store %tile, %x : !nir.ptr<workgroup>, f32
    %y = nir.if %c -> f32 {
      %loaded = nir.ptr_load %q : !nir.ptr<global>, f32
      nir.yield %loaded : f32
    } else {
      nir.yield %zero : f32
    }
    ```

    becomes

    ```mlir
    %x = nir.ptr_load %p : !nir.ptr<global>, f32
    %y = nir.if %c -> f32 {
      %loaded = nir.ptr_load %q : !nir.ptr<global>, f32
      nir.yield %loaded : f32
    } else {
      nir.yield %zero : f32
    }
    nir.ptr_store %tile, %x : !nir.ptr<workgroup>, f32
    ```
  }];
}

#endif // IR3_DIALECT_NIR_KERNEL_PASSES_TD
