//===- Base.td - The nir dialect, its types and properties ----------------===//
//
// What every family of ops builds on.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_DIALECT_NIR_IR_BASE_TD
#define IR3_DIALECT_NIR_IR_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Nir_Dialect : Dialect {
  let name = "nir";
  let cppNamespace = "::nir";
  let summary = "Structured SSA for shaders, independent of any GPU";
  let description = [{
    A shader is a module with a `nir.shader` attribute and `func.func`s. Values
    are builtin scalars and vectors, pointers and resource handles. Control flow
    is `nir.if` and `nir.loop`. No op yields poison.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect"];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let hasCanonicalizer = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let extraClassDeclaration = [{
    ::mlir::OperationName getOperationName(Opcode opcode) const;

  private:
    void registerAluOps();
    void registerNonAluOps();
    void registerTypes();
    void registerShaderInfo();
    void indexOpcodes();

    /// The opaque form of each opcode's name in this context.
    ::llvm::SmallVector<const void *, 0> operationNames;
  }];
}

//===----------------------------------------------------------------------===//
// Enumerations and properties
//===----------------------------------------------------------------------===//

// "push_constant" gives "PushConstant".
class Nir_CamelCase<string snake> {
  string value = !foldl("", !range(!size(snake)), text, i,
    !cond(!eq(!substr(snake, i, 1), "_") : text,
          !eq(!substr("_" # snake, i, 1), "_") :
              text # !toupper(!substr(snake, i, 1)),
          true : text # !substr(snake, i, 1)));
}

// Cases are numbered in order. C++ spells them in CamelCase.
class Nir_Enum<string name, string summary, list<string> keywords>
    : IntEnum<name, summary,
              !foreach(i, !range(keywords),
                       EnumCase<Nir_CamelCase<keywords[i]>.value, i,
                                keywords[i], 8>), 8> {
  let cppNamespace = "::nir";
}

// One bit for each keyword, in order, and a case `None`.
class Nir_Flags<string name, string summary, list<string> keywords>
    : I16BitEnum<name, summary,
        !listconcat([I16BitEnumCaseNone<"None", "none">]<BitEnumCaseBase>,
          !foreach(i, !range(keywords),
                   I16BitEnumCaseBit<Nir_CamelCase<keywords[i]>.value, i,
                                     keywords[i]>))> {
  let cppNamespace = "::nir";
  string keywordList = "{\"" # !interleave(keywords, "\", \"") # "\"}";
}

// Written as zero or more bare keywords: `nir.fadd exact relaxed %a, %b`.
class Nir_FlagsProp<Nir_Flags flags> : EnumProp<flags> {
  let defaultValue = flags.cppType # "::None";
  let optionalParser = "if (!::nir::detail::parseFlags($_parser, $_storage, " #
                       flags.keywordList # ")) return std::nullopt;";
  let parser = "::nir::detail::parseFlags($_parser, $_storage, " #
               flags.keywordList # ");";
  let printer = "::nir::detail::printFlags($_printer, " #
                "static_cast<unsigned>($_storage), " # flags.keywordList # ")";
}

class Nir_DefaultEnumProp<Nir_Enum info> : EnumProp<info> {
  let defaultValue = info.cppType # "::" # !head(info.enumerants).symbol;
}

class Nir_IntProp<string type, string default = ""> : IntProp<type> {
  let defaultValue = default;
  let convertToAttribute = [{
    return ::mlir::convertToAttribute($_ctxt, static_cast<int64_t>($_storage));
  }];
  let convertFromAttribute = [{
    int64_t wide;
    if (::mlir::failed(::mlir::convertFromAttribute(wide, $_attr, $_diag)))
      return ::mlir::failure();
    $_storage = wide;
    return ::mlir::success();
  }];
}

def Nir_U32Prop : Nir_IntProp<"uint32_t">;
def Nir_OptionalU32Prop : Nir_IntProp<"uint32_t", "0">;
def Nir_OptionalI32Prop : Nir_IntProp<"int32_t", "0">;

def Nir_Space : Nir_Enum<"Space", "address space", [
  "function", "private", "workgroup", "push_constant", "constant", "uniform",
  "storage", "global", "generic"]>;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

def Nir_Pointer : TypeDef<Nir_Dialect, "Pointer"> {
  let mnemonic = "ptr";
  let summary = "pointer";
  let description = [{
    An untyped byte address in one space, such as `!nir.ptr<storage>`. The
    `constant` space is the shader's own table of constant data, and `global`
    is reached by 64-bit device addresses. In a variable, a pointer or a handle
    takes 8 bytes. A kernel's `generic` pointer may lead to `function`,
    `workgroup` or `global` memory, until `nir-resolve-generic` has run.
  }];
  let parameters = (ins EnumParameter<Nir_Space>:$space);
  let assemblyFormat = "`<` $space `>`";
}

def Nir_Handle : TypeDef<Nir_Dialect, "Handle"> {
  let mnemonic = "handle";
  let summary = "resource handle";
  let description = "One descriptor: a buffer, an image or a sampler.";
}

class Nir_Constraint<string predicate, string summary>
    : Type<CPred<"::nir::" # predicate # "($_self)">, summary>;

def Nir_Scalar : Nir_Constraint<"isScalar", "scalar">;
def Nir_Vector : Type<CPred<"::nir::isVector($_self)">, "vector of scalars",
                      "::mlir::VectorType">;
def Nir_Data : Nir_Constraint<"isData", "scalar or vector">;
def Nir_Bools : Nir_Constraint<"isBoolLike", "i1 or a vector of i1">;
def Nir_Ints : Nir_Constraint<"isIntLike",
                              "8- to 64-bit integer or a vector of them">;
def Nir_Floats : Nir_Constraint<"isFloatLike",
                                "f16, f32, f64 or a vector of them">;
def Nir_Bits : AnyTypeOf<[Nir_Bools, Nir_Ints]>;
def Nir_Numbers : AnyTypeOf<[Nir_Ints, Nir_Floats]>;
def Nir_Any : AnyTypeOf<[Nir_Data, Nir_Pointer, Nir_Handle]>;

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

// Which invocations of the subgroup are executing. Reading it keeps an op from
// being merged or moved across control flow, while an unused one is still dead.
def ActiveLanes : Resource<"::nir::ActiveLanes">;
def Nir_Convergent : MemoryEffects<[MemRead<ActiveLanes>]>;

// For ops whose effects depend on their properties.
def Nir_ComputedEffects : DeclareOpInterfaceMethods<MemoryEffectsOpInterface>;

class Nir_Op<string mnemonic, list<Trait> traits = []>
    : Op<Nir_Dialect, mnemonic, traits>;

#endif // IR3_DIALECT_NIR_IR_BASE_TD
