//===- Instructions.td - Every Bifrost instruction ------------------------===//
//
// Mnemonics and bit positions are facts from Mesa's description of the
// instruction set. Summaries call the sources a, b, c and d.
//
//===----------------------------------------------------------------------===//

include "ISA/Bifrost/Base.td"

include "ISA/Bifrost/Float.td"
include "ISA/Bifrost/Functions.td"
include "ISA/Bifrost/Convert.td"
include "ISA/Bifrost/Integer.td"
include "ISA/Bifrost/Shift.td"
include "ISA/Bifrost/Select.td"
include "ISA/Bifrost/Control.td"
include "ISA/Bifrost/Memory.td"
include "ISA/Bifrost/Graphics.td"
