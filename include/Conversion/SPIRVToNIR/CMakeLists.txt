ir3_tablegen(IR3SPIRVToNIRIncGen mlir-tblgen Passes.td
  Passes.h.inc "-gen-pass-decls -name SPIRVToNIR")
