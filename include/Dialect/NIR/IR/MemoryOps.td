//===- MemoryOps.td - Pointers, loads, stores, atomics and barriers -------===//
//
// Memory is first reached through pointers, which show what may alias. Laying
// out memory replaces them by explicit ops that carry a space and an offset.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_MEMORYOPS_TD
#define IR3_DIALECT_NIR_IR_MEMORYOPS_TD

include "Dialect/NIR/IR/Base.td"

def Nir_Access : Nir_Flags<"Access", "memory access flags", [
  // Other invocations' writes must be seen, as by an atomic load or store.
  "coherent",
  // Neither removed, merged nor reordered.
  "volatile",
  // No other resource reaches the same memory.
  "restrict",
  // Nothing writes this memory while the shader runs.
  "readonly",
  "nontemporal",
  // Cannot fault, even where its guard does not hold.
  "speculatable",
  // The value may be narrowed to 16 bits.
  "relaxed",
  // A global access that ends within 2 GiB after its address. For a pointer,
  // that is the address from which its derefs start.
  "near"]>;

def Nir_AtomicKind : Nir_Enum<"AtomicKind", "atomic operation", [
  "add", "smin", "umin", "smax", "umax", "and", "or", "xor", "exchange",
  "compare_exchange", "fadd", "fmin", "fmax"]>;

def Nir_ResourceKind : Nir_Enum<"ResourceKind", "kind of descriptor", [
  "uniform_buffer", "storage_buffer", "sampled_image", "storage_image",
  "sampler", "uniform_texel_buffer", "storage_texel_buffer", "input_attachment",
  // Only in a binding: `nir.resource` takes the image or the sampler from it.
  "combined_image_sampler"]>;

def Nir_Scope : Nir_Enum<"Scope", "set of invocations", [
  "none", "subgroup", "workgroup", "queue_family", "device"]>;

def Nir_Semantics : Nir_Flags<"Semantics", "ordering and the memory it covers", [
  "acquire", "release", "make_available", "make_visible",
  "buffer", "shared", "image", "output"]>;

def Nir_ResourceOp : Nir_Op<"resource", [Pure]> {
  let summary = "The descriptor at one element of a binding";
  let description = [{
    Unless it is `non_uniform`, the index is the same in all active invocations.

    ```mlir
    %h = nir.resource storage_buffer set 0 binding 1 [%index] non_uniform
    ```
  }];
  let arguments = (ins EnumProp<Nir_ResourceKind>:$kind, Nir_U32Prop:$set,
                       Nir_U32Prop:$binding, I32:$index, UnitProp:$nonUniform);
  let results = (outs Nir_Handle:$result);
  let assemblyFormat = [{
    $kind `set` $set `binding` $binding ` ` `[` $index `]`
    (`non_uniform` $nonUniform^)? attr-dict
  }];
  let hasVerifier = 1;
}

def Nir_BufferSizeOp : Nir_Op<"buffer_size", [NoMemoryEffect]> {
  let summary = "The number of bytes bound to a buffer";
  let description = [{
    Takes the buffer's handle, or any pointer into it.

    ```mlir
    %bytes = nir.buffer_size %h : !nir.handle
    ```
  }];
  let arguments = (ins AnyTypeOf<[Nir_Handle, Nir_Pointer]>:$buffer);
  let results = (outs I32:$result);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
  let hasVerifier = 1;
}

def Nir_BarrierOp : Nir_Op<"barrier",
    [MemoryEffects<[MemRead, MemWrite, MemRead<ActiveLanes>]>]> {
  let summary = "Wait for other invocations, order memory accesses, or both";
  let description = [{
    Atomics are relaxed: their ordering is spelled as barriers beside them.

    ```mlir
    nir.barrier execution workgroup memory workgroup acquire release shared
    ```
  }];
  let arguments = (ins EnumProp<Nir_Scope>:$executionScope,
                       EnumProp<Nir_Scope>:$memoryScope,
                       Nir_FlagsProp<Nir_Semantics>:$semantics);
  let assemblyFormat = [{
    `execution` $executionScope `memory` $memoryScope ($semantics^)? attr-dict
  }];
}

//===----------------------------------------------------------------------===//
// Pointers
//===----------------------------------------------------------------------===//

def Nir_VariableOp : Nir_Op<"variable"> {
  let summary = "Bytes that belong to one call of the function";
  let description = [{
    The contents start undefined.

    ```mlir
    %p = nir.variable size 16 align 4 : !nir.ptr<function>
    ```
  }];
  let arguments = (ins Nir_U32Prop:$size, Nir_U32Prop:$align);
  let results = (outs Res<Nir_Pointer, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    `size` $size `align` $align attr-dict `:` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Nir_GlobalOp : Nir_Op<"global", [Pure]> {
  let summary = "Bytes that belong to the whole shader";
  let description = [{
    In the `private` and `workgroup` spaces, equal numbers name the same bytes,
    as many as the largest size given. In `push_constant` and `constant`, which
    are already laid out, the number is the byte offset.

    ```mlir
    %p = nir.global 3 size 1024 align 4 : !nir.ptr<workgroup>
    ```
  }];
  let arguments = (ins Nir_U32Prop:$id, Nir_U32Prop:$size, Nir_U32Prop:$align);
  let results = (outs Nir_Pointer:$result);
  let assemblyFormat = [{
    $id `size` $size `align` $align attr-dict `:` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Nir_BufferPtrOp : Nir_Op<"buffer_ptr", [Pure]> {
  let summary = "The first byte of a uniform or storage buffer";
  let description = [{
    ```mlir
    %p = nir.buffer_ptr %h : !nir.ptr<storage>
    ```
  }];
  let arguments = (ins Nir_Handle:$handle);
  let results = (outs Nir_Pointer:$result);
  let assemblyFormat = "$handle attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Nir_AddressToPtrOp : Nir_Op<"address_to_ptr", [Pure]> {
  let summary = "The pointer to a device address";
  let description = [{
    The address 0 gives the null pointer. Outside `global`, only a kernel may
    give another: what `nir.ptr_to_address` made of a pointer into that space,
    moved within its object.

    ```mlir
    %p = nir.address_to_ptr %address : !nir.ptr<global>
    ```
  }];
  let arguments = (ins I64:$address);
  let results = (outs Nir_Pointer:$result);
  let assemblyFormat = "$address attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Nir_PtrToAddressOp : Nir_Op<"ptr_to_address", [Pure]> {
  let summary = "A pointer as a number";
  let description = [{
    A `global` pointer gives its device address. In other spaces the number is
    only good for comparing pointers and for subtracting those into one object.

    ```mlir
    %address = nir.ptr_to_address %p : !nir.ptr<global>
    ```
  }];
  let arguments = (ins Nir_Pointer:$pointer);
  let results = (outs I64:$result);
  let assemblyFormat = "$pointer attr-dict `:` qualified(type($pointer))";
}

def Nir_BufferAtOp : Nir_Op<"buffer_at", [Pure]> {
  let summary = "The first byte of a kernel's buffer";
  let description = [{
    Whatever is reached from it lies in the 2 GiB that follow. The flag
    `restrict` promises that no other buffer overlaps it. `nir-narrow-offsets`
    makes use of both, and leaves a `nir.address_to_ptr`.

    ```mlir
    %p = nir.buffer_at restrict %address : !nir.ptr<global>
    ```
  }];
  let arguments = (ins I64:$address, Nir_FlagsProp<Nir_Access>:$access);
  let results = (outs Nir_Pointer:$result);
  let assemblyFormat = [{
    ($access^)? $address attr-dict `:` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Nir_PtrCastOp : Nir_Op<"ptr_cast", [Pure]> {
  let summary = "A pointer into or out of the generic space";
  let description = [{
    Null stays null. Any other generic pointer must lead to the space that it
    is cast to.

    ```mlir
    %q = nir.ptr_cast %p : !nir.ptr<workgroup> to !nir.ptr<generic>
    ```
  }];
  let arguments = (ins Nir_Pointer:$pointer);
  let results = (outs Nir_Pointer:$result);
  let assemblyFormat = [{
    $pointer attr-dict `:` qualified(type($pointer)) `to`
    qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Nir_DerefOp : Nir_Op<"deref", [Pure, AllTypesMatch<["base", "result"]>]> {
  let summary = "base + index * stride + offset";
  let description = [{
    `count` is the length of the indexed array, or 0 if that is unknown. An
    index that steps a pointer, and so may be negative, is marked `signed`.

    ```mlir
    %q = nir.deref %p[%i : i32] stride 16 count 8 offset 4 : !nir.ptr<storage>
    ```
  }];
  let arguments = (ins Nir_Pointer:$base,
                       Optional<AnyTypeOf<[I32, I64]>>:$index,
                       Nir_OptionalU32Prop:$stride,
                       Nir_IntProp<"int64_t", "0">:$offset,
                       Nir_OptionalU32Prop:$count, UnitProp:$isSigned);
  let results = (outs Nir_Pointer:$result);
  let assemblyFormat = [{
    $base (`[` $index^ `:` type($index) `]`)? (`signed` $isSigned^)?
    (`stride` $stride^)? (`count` $count^)? (`offset` $offset^)? attr-dict `:`
    qualified(type($result))
  }];
}

def Nir_PtrLoadOp : Nir_Op<"ptr_load", [Nir_ComputedEffects]> {
  let summary = "Read through a pointer";
  let description = [{
    A vector's elements are adjacent, and an i1 takes 4 bytes. `align` is given
    where more is known than the alignment of one element.

    ```mlir
    %v = nir.ptr_load readonly %p align 16 : !nir.ptr<storage>, vector<4xf32>
    ```
  }];
  let arguments = (ins Nir_Pointer:$pointer, Nir_FlagsProp<Nir_Access>:$access,
                       Nir_OptionalU32Prop:$align);
  let results = (outs Nir_Any:$result);
  let assemblyFormat = [{
    ($access^)? $pointer (`align` $align^)? attr-dict `:`
    qualified(type($pointer)) `,` type($result)
  }];
  let hasVerifier = 1;
}

def Nir_PtrStoreOp : Nir_Op<"ptr_store", [MemoryEffects<[MemWrite]>]> {
  let summary = "Write through a pointer";
  let description = [{
    ```mlir
    nir.ptr_store %p, %v : !nir.ptr<function>, f32
    ```
  }];
  let arguments = (ins Nir_Pointer:$pointer, Nir_Any:$value,
                       Nir_FlagsProp<Nir_Access>:$access,
                       Nir_OptionalU32Prop:$align);
  let assemblyFormat = [{
    ($access^)? $pointer `,` $value (`align` $align^)? attr-dict `:`
    qualified(type($pointer)) `,` type($value)
  }];
  let hasVerifier = 1;
}

defvar Nir_AtomicTraits = [
  MemoryEffects<[MemRead, MemWrite]>, AllTypesMatch<["value", "result"]>,
  OptionalTypesMatchWith<"the comparator has the type of the result", "result",
                         "comparator", "$_self">];

def Nir_PtrAtomicOp : Nir_Op<"ptr_atomic", Nir_AtomicTraits> {
  let summary = "Update memory atomically through a pointer";
  let description = [{
    Gives the old value. Only `compare_exchange` has a comparator.

    ```mlir
    %old = nir.ptr_atomic add %p, %one : !nir.ptr<workgroup>, i32
    ```
  }];
  let arguments = (ins EnumProp<Nir_AtomicKind>:$kind, Nir_Pointer:$pointer,
                       Nir_Scalar:$value, Optional<Nir_Scalar>:$comparator,
                       Nir_FlagsProp<Nir_Access>:$access);
  let results = (outs Nir_Scalar:$result);
  let assemblyFormat = [{
    $kind ($access^)? $pointer `,` $value (`if` $comparator^)? attr-dict `:`
    qualified(type($pointer)) `,` type($result)
  }];
  let hasVerifier = 1;
}

//===----------------------------------------------------------------------===//
// Explicit accesses
//===----------------------------------------------------------------------===//

def Nir_AccessOpInterface : OpInterface<"AccessOpInterface"> {
  let cppNamespace = "::nir";
  let description = [{
    A load, store or atomic at byte `(offset << shift) + base`, which is a
    multiple of `align`. Uniform and storage accesses count from the start of
    `handle`'s buffer. Global ones count from `address`, in 64 bits, with an
    unsigned offset and a signed base. Elements that end after `bound` bytes
    read as zero and are not written.
  }];
  let methods = [
    InterfaceMethod<"", "::nir::Space", "getSpace">,
    InterfaceMethod<"", "::nir::Access", "getAccess">,
    InterfaceMethod<"", "::mlir::Value", "getHandle">,
    InterfaceMethod<"", "::mlir::Value", "getAddress">,
    InterfaceMethod<"", "::mlir::Value", "getOffset">,
    InterfaceMethod<"", "::mlir::Value", "getBound">,
    InterfaceMethod<"", "uint32_t", "getShift">,
    InterfaceMethod<"", "int32_t", "getBase">,
    InterfaceMethod<"", "uint32_t", "getAlign">,
    InterfaceMethod<"The type read or written.", "::mlir::Type", "getDataType">,
    InterfaceMethod<"", "::mlir::OpOperand &", "getOffsetMutable">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getAddressMutable">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getBoundMutable">,
    InterfaceMethod<"", "void", "setAccess", (ins "::nir::Access":$access)>,
    InterfaceMethod<"", "void", "setShift", (ins "uint32_t":$shift)>,
    InterfaceMethod<"", "void", "setBase", (ins "int32_t":$base)>,
    InterfaceMethod<"", "void", "setAlign", (ins "uint32_t":$align)>];
}

class Nir_AccessOp<string mnemonic, string data, list<Trait> traits>
    : Nir_Op<mnemonic,
             traits # [AttrSizedOperandSegments, Nir_AccessOpInterface]> {
  dag place = (ins EnumProp<Nir_Space>:$space, Optional<Nir_Handle>:$handle,
                   Optional<I64>:$address, I32:$offset, Optional<I32>:$bound,
                   Nir_OptionalU32Prop:$shift, Nir_OptionalI32Prop:$base,
                   Nir_IntProp<"uint32_t", "4">:$align,
                   Nir_FlagsProp<Nir_Access>:$access);
  string placeFormat = [{
    $space ($access^)? ($handle^)? (`at` $address^)? `[` $offset `]`
    (`shift` $shift^)? (`base` $base^)? (`align` $align^)? (`bound` $bound^)?
  }];
  let extraClassDeclaration =
      "::mlir::Type getDataType() { return get" # data # "().getType(); }";
  let hasVerifier = 1;
}

def Nir_LoadOp : Nir_AccessOp<"load", "Result", [Nir_ComputedEffects]> {
  let summary = "Read memory at an explicit offset";
  let description = [{
    Reads at byte `(offset << shift) + base`; `align` is 4 unless given. If it
    is known, `within` is the number of bytes, starting at `from`, that an
    access in bounds stays inside. A `bound` makes later bytes read as zero.

    ```mlir
    %v = nir.load storage readonly %h[%i] shift 2 base 16 : f32
    %w = nir.load global at %address[%i] align 8 bound %size : vector<2xi32>
    ```
  }];
  let arguments = !con(place, (ins Nir_OptionalU32Prop:$rangeStart,
                                   Nir_OptionalU32Prop:$rangeSize));
  let results = (outs Nir_Numbers:$result);
  let assemblyFormat = placeFormat # [{
    (`from` $rangeStart^)? (`within` $rangeSize^)? attr-dict `:` type($result)
  }];
}

def Nir_StoreOp : Nir_AccessOp<"store", "Value", [MemoryEffects<[MemWrite]>]> {
  let summary = "Write memory at an explicit offset";
  let description = [{
    The place is given as for `nir.load`.

    ```mlir
    nir.store %v to workgroup[%i] base 64 : f32
    ```
  }];
  let arguments = !con((ins Nir_Numbers:$value), place);
  let assemblyFormat =
      "$value `to` " # placeFormat # "attr-dict `:` type($value)";
}

def Nir_AtomicOp : Nir_AccessOp<"atomic", "Result", Nir_AtomicTraits> {
  let summary = "Update memory atomically at an explicit offset";
  let description = [{
    Gives the old value. The place is given as for `nir.load`.

    ```mlir
    %old = nir.atomic compare_exchange %new if %expected to storage %h[%i] : i32
    ```
  }];
  let arguments = !con((ins EnumProp<Nir_AtomicKind>:$kind, Nir_Scalar:$value,
                            Optional<Nir_Scalar>:$comparator), place);
  let results = (outs Nir_Scalar:$result);
  let assemblyFormat = "$kind $value (`if` $comparator^)? `to` " #
                       placeFormat # "attr-dict `:` type($result)";
}

#endif // IR3_DIALECT_NIR_IR_MEMORYOPS_TD
