//===- MachineDialect.td - Properties that machine dialects share ---------===//

#ifndef IR3_SUPPORT_MACHINEDIALECT_TD
#define IR3_SUPPORT_MACHINEDIALECT_TD

include "mlir/IR/OpBase.td"

// A C++ value that converts to and from an attribute, by functions of the
// namespace `scope`. Bytecode holds that attribute, so it does not depend on
// the value's layout.
class StructProp<string scope, string type>
    : Property<type, "", "const " # type # " &"> {
  let convertToAttribute =
      "return " # scope # "::toAttribute($_ctxt, $_storage);";
  let convertFromAttribute =
      "return " # scope # "::fromAttribute($_storage, $_attr, $_diag);";
  let hashProperty = scope # "::hashProperty($_storage)";
  let writeToMlirBytecode =
      "$_writer.writeAttribute(" # scope # "::toAttribute($_ctxt, $_storage));";
  let readFromMlirBytecode = [{
    ::mlir::Attribute stored;
    if (::mlir::failed($_reader.readAttribute(stored)))
      return ::mlir::failure();
    return }] # scope # [{::fromAttribute($_storage, stored,
                                [&] { return $_reader.emitError(); });
  }];
}

// Holds nothing, and equals no other. It makes a terminator differ from every
// other, so that MLIR's region simplification never merges two blocks.
class PlaceProp<string type> : Property<type> {
  let defaultValue = type # "()";
  let convertToAttribute = "return ::mlir::UnitAttr::get($_ctxt);";
  let convertFromAttribute = "return ::mlir::success();";
  let hashProperty = "::llvm::hash_code(0)";
  let writeToMlirBytecode = "(void)$_storage;";
  let readFromMlirBytecode = "(void)$_storage;";
}

#endif // IR3_SUPPORT_MACHINEDIALECT_TD
