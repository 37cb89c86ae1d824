//===- Instructions.td - The instruction table ----------------------------===//
//
// The input of ir3-tblgen. Opcodes are numbered in the order of definition.
//
//===----------------------------------------------------------------------===//

include "ISA/Base.td"
include "ISA/Cat0.td"
include "ISA/Cat1.td"
include "ISA/Cat2.td"
include "ISA/Cat3.td"
include "ISA/Cat4.td"
include "ISA/Cat5.td"
include "ISA/Cat6.td"
include "ISA/Cat7.td"
