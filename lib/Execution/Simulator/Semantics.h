//===- Semantics.h - What each instruction does -----------------*- C++ -*-===//
//
// Each function returns the meaning of the opcodes of one family, and null for
// any other opcode. An opcode whose behaviour is unknown is in no family.
//
//===----------------------------------------------------------------------===//

#ifndef IR3_LIB_EXECUTION_SIMULATOR_SEMANTICS_H
#define IR3_LIB_EXECUTION_SIMULATOR_SEMANTICS_H

#include "Shader.h"

namespace ir3::exec::sim {

Semantics findFlowSemantics(adreno::Opcode opcode);
Semantics findMoveSemantics(adreno::Opcode opcode);
Semantics findFloatSemantics(adreno::Opcode opcode);
Semantics findIntegerSemantics(adreno::Opcode opcode);
Semantics findCrossLaneSemantics(adreno::Opcode opcode);
Semantics findVaryingSemantics(adreno::Opcode opcode);
Semantics findTextureSemantics(adreno::Opcode opcode);
Semantics findMemorySemantics(adreno::Opcode opcode);
Semantics findConstSemantics(adreno::Opcode opcode);

} // namespace ir3::exec::sim

#endif // IR3_LIB_EXECUTION_SIMULATOR_SEMANTICS_H
