//===- NirLevelOps.td - Adreno's ops that stand among nir -----------------===//
//
// nir knows no GPU. So the passes that ready a shader for selection write what
// only an Adreno has in these ops, which take nir's types and not registers.
// Selection replaces all of them.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_IR3_IR_NIRLEVELOPS_TD
#define IR3_DIALECT_IR3_IR_NIRLEVELOPS_TD

include "Dialect/IR3/IR/Dialect.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class IR3_NirLevelOp<string mnemonic, list<Trait> traits>
    : Op<IR3_Dialect, mnemonic, traits>;

def IR3_Count : IntProp<"uint32_t">;
def IR3_Word : AnyTypeOf<[I32, F32]>;

//===----------------------------------------------------------------------===//
// Uniforms
//===----------------------------------------------------------------------===//

def IR3_CopyUniformsOp
    : IR3_NirLevelOp<"copy_uniforms", [MemoryEffects<[MemWrite]>]> {
  let summary = "Have part of a uniform buffer copied to the const file";
  let description = [{
    The copy is made once for a draw, wherever the op stands, and consists of
    whole blocks of 64 bytes. Later loads that stay within it read the const
    file. `element` counts the descriptors of the binding.

    ```mlir
    ir3.copy_uniforms set 0 binding 1 element 0 from 128 bytes 64
    ```
  }];
  let arguments = (ins IR3_Count:$set, IR3_Count:$binding, IR3_Count:$element,
                       IR3_Count:$firstByte, IR3_Count:$bytes);
  let assemblyFormat = [{
    `set` $set `binding` $binding `element` $element `from` $firstByte
    `bytes` $bytes attr-dict
  }];
  let hasVerifier = 1;
}

def IR3_CopyTablesOp
    : IR3_NirLevelOp<"copy_tables", [MemoryEffects<[MemWrite]>]> {
  let summary = "Have part of the constant tables copied to the const file";
  let description = [{
    Does for nir's `constant` space what `ir3.copy_uniforms` does for a buffer.

    ```mlir
    ir3.copy_tables from 0 bytes 256
    ```
  }];
  let arguments = (ins IR3_Count:$firstByte, IR3_Count:$bytes);
  let assemblyFormat = "`from` $firstByte `bytes` $bytes attr-dict";
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Tessellation and geometry
//===----------------------------------------------------------------------===//

def IR3_IOValue : I32Enum<"IOValue", "a term of an address between stages", [
  I32EnumCase<"Primitive", 0, "primitive">,
  I32EnumCase<"Vertex", 1, "vertex">,
  I32EnumCase<"Patch", 2, "patch">,
  I32EnumCase<"PrimitiveStride", 3, "primitive_stride">,
  I32EnumCase<"VertexStride", 4, "vertex_stride">,
  I32EnumCase<"PatchStride", 5, "patch_stride">]> {
  let cppNamespace = "::ir3";
}

def IR3_IOMemory : I32Enum<"IOMemory", "memory between stages", [
  I32EnumCase<"Vertices", 0, "vertices">,
  I32EnumCase<"Patches", 1, "patches">,
  I32EnumCase<"Levels", 2, "levels">]> {
  let cppNamespace = "::ir3";
}

def IR3_IOBeginOp : IR3_NirLevelOp<"io_begin", [MemoryEffects<[MemWrite]>]> {
  let summary = "Start a stage that passes vertices through memory";
  let description = [{
    Takes the header that says which primitive and vertex each lane is, and so
    comes before the other `ir3.io_` ops and the stage's system values.

    The shader writes the slots that have the indices `outputs` in the primitive
    map, at `offsets`, and takes `stride` dwords for each vertex or patch. These
    become `memoryOutputs` and `memoryOutputDwords` in the record. It reads the
    first `map` entries of the primitive map.

    ```mlir
    ir3.io_begin outputs [0, 12] offsets [0, 16] stride 8 map 0
    ```
  }];
  let arguments = (ins IntArrayProp<I32Prop>:$outputs,
                       IntArrayProp<I32Prop>:$offsets, IR3_Count:$stride,
                       IR3_Count:$mapSize);
  let assemblyFormat = [{
    `outputs` $outputs `offsets` $offsets `stride` $stride `map` $mapSize
    attr-dict
  }];
  let hasVerifier = 1;
}

def IR3_IOValueOp : IR3_NirLevelOp<"io_value", [Pure]> {
  let summary = "The lane's place among those launched, or a driver's stride";
  let description = [{
    `primitive`, `vertex` and `patch` come from the hardware. The strides come
    from the driver: in bytes for a primitive or vertex, in dwords for a patch.

    ```mlir
    %stride = ir3.io_value vertex_stride
    ```
  }];
  let arguments = (ins EnumProp<IR3_IOValue>:$kind);
  let results = (outs I32:$result);
  let assemblyFormat = "$kind attr-dict";
}

def IR3_IOSlotOp : IR3_NirLevelOp<"io_slot", [Pure]> {
  let summary = "Where the stage before has put a slot";
  let description = [{
    Reads entry `index + offset` of the primitive map, which the driver fills
    from that stage's `memoryOutputs`.

    ```mlir
    %start = ir3.io_slot 12 + %i
    ```
  }];
  let arguments = (ins IR3_Count:$index, Optional<I32>:$offset);
  let results = (outs I32:$result);
  let assemblyFormat = "$index (`+` $offset^)? attr-dict";
}

def IR3_IOIndexOp : IR3_NirLevelOp<"io_index", [Pure]> {
  let summary = "Step an address by a number of strides";
  let description = [{
    Both factors must fit 24 bits, so that this is one instruction.

    ```mlir
    %address = ir3.io_index %start + %vertex * %stride
    ```
  }];
  let arguments = (ins I32:$start, I32:$index, I32:$stride);
  let results = (outs I32:$result);
  let assemblyFormat = "$start `+` $index `*` $stride attr-dict";
}

def IR3_IOLoadOp : IR3_NirLevelOp<"io_load", [MemoryEffects<[MemRead]>]> {
  let summary = "Read up to four consecutive words of memory between stages";
  let description = [{
    `vertices` is on the chip, and its addresses count bytes. `patches` and
    `levels` are the driver's buffers for a control shader's outputs and
    tessellation levels, and theirs count dwords.

    ```mlir
    %v:2 = ir3.io_load vertices[%address + 4] : f32, f32
    ```
  }];
  let arguments = (ins EnumProp<IR3_IOMemory>:$memory, I32:$address,
                       IR3_Count:$offset);
  let results = (outs Variadic<IR3_Word>:$words);
  let assemblyFormat =
      "$memory `` `[` $address `+` $offset `]` attr-dict `:` type($words)";
  let hasVerifier = 1;
}

def IR3_IOStoreOp : IR3_NirLevelOp<"io_store", [MemoryEffects<[MemWrite]>]> {
  let summary = "Write up to four consecutive words of memory between stages";
  let description = [{
    The place is given as for `ir3.io_load`.

    ```mlir
    ir3.io_store %x, %y to patches[%address + 8] : f32, f32
    ```
  }];
  let arguments = (ins Variadic<IR3_Word>:$words,
                       EnumProp<IR3_IOMemory>:$memory, I32:$address,
                       IR3_Count:$offset);
  let assemblyFormat = [{
    $words `to` $memory `` `[` $address `+` $offset `]` attr-dict `:`
    type($words)
  }];
  let hasVerifier = 1;
}

#endif // IR3_DIALECT_IR3_IR_NIRLEVELOPS_TD
