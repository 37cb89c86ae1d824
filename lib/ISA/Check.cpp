//===- Check.cpp - Run every static checker on a program ------------------===//

#include "ISA/Check.h"

#include "ISA/Assembly.h"
#include "ISA/Encoding.h"

using namespace adreno;
using namespace llvm;

Error adreno::checkProgram(const Program &program, const GPU &gpu) {
  Expected<std::vector<Instruction>> code =
      decodeAll(program.code, gpu.generation);
  if (!code)
    return code.takeError();
  auto complain = [&](StringRef kind, const Violation &violation) {
    std::string place = " in the record", text;
    if (std::optional<unsigned> index = violation.instruction) {
      place = " at instruction " + std::to_string(*index);
      text = ", in `" + disassemble(program.code[*index], gpu.generation) + "`";
    }
    return createStringError(
        kind + place +
        (program.info.binning ? " of the binning variant: " : ": ") +
        violation.message + text);
  };

  std::vector<Hazard> hazards =
      findHazards(*code, gpu, getHazardContext(program));
  if (!hazards.empty())
    return complain("hazard", {hazards[0].instruction, hazards[0].message});
  if (auto violation =
          findInvalidCode(*code, gpu, program.info, program.hazardProfile))
    return complain("invalid code", *violation);
  if (auto violation =
          findUnprovenForm(*code, gpu, program.info, program.hazardProfile))
    return complain("unproven form", *violation);
  return program.binning ? checkProgram(*program.binning, gpu)
                         : Error::success();
}
