//===- Shader.cpp - Decode a program and classify its instructions --------===//

#include "Shader.h"

#include "ISA/Assembly.h"
#include "ISA/Check.h"
#include "ISA/Encoding.h"
#include "Semantics.h"

using namespace adreno;
using namespace ir3::exec::sim;
using namespace llvm;

static Semantics findSemantics(Opcode opcode) {
  for (auto find :
       {findIntegerSemantics, findFloatSemantics, findMoveSemantics,
        findFlowSemantics, findMemorySemantics, findConstSemantics,
        findTextureSemantics, findVaryingSemantics, findCrossLaneSemantics})
    if (Semantics semantics = find(opcode))
      return semantics;
  return nullptr;
}

static unsigned countDelaySlots(const Step &step) {
  const Fields &fields = step.instruction.fields;
  switch (step.instruction.opcode) {
  case Opcode::Jump:
  case Opcode::Br:
  case Opcode::Braa:
  case Opcode::Brao:
    return 0;
  case Opcode::Swz:
    return 2;
  case Opcode::Gat:
  case Opcode::Sct:
    return 4;
  default:
    break;
  }
  if (step.isScalarAlu)
    return fields.nops;
  if (step.isVectorAlu || step.instruction.info().category == 0)
    return 1 + fields.repeat + fields.nops;
  return 0;
}

static SourceHold getSourceHold(const Step &step) {
  const OpcodeInfo &info = step.instruction.info();
  if (step.isScalarAlu)
    return SourceHold::Scalar;
  if (step.resultNeedsSS || info.timing == Timing::Store)
    return SourceHold::UntilSS;
  if (info.category == 5 || info.category == 6)
    return SourceHold::UntilEitherSync;
  return SourceHold::None;
}

static Step prepare(const Instruction &instruction, const Shader &shader,
                    bool inEarlyPreamble) {
  const OpcodeInfo &info = instruction.info();
  Step step;
  step.instruction = instruction;
  step.semantics = findSemantics(instruction.opcode);
  step.isFlow = info.category == 0;
  step.runsOnce =
      instruction.dsts[0].isShared() && instruction.opcode != Opcode::Movmsk;
  step.isScalarAlu = shader.gpu.hasScalarAlu && isScalarAlu(instruction);
  step.isVectorAlu = info.timing == Timing::Alu && !step.isScalarAlu;
  // Nothing is known of (r) on a GPU without the quirk. It is given the meaning
  // that it has on the others, and the hazard checker objects.
  step.resultNeedsSS =
      isSSProducer(instruction) ||
      (inEarlyPreamble && instruction.dsts[0].isAddress() &&
       (shader.gpu.earlyA1Quirk || instruction.srcs[0].advance));
  step.resultNeedsSY = info.timing == Timing::SYProducer;
  step.hold = getSourceHold(step);
  step.delaySlots = countDelaySlots(step);

  step.issueSlots = issueSlots(instruction);
  step.nops = instruction.opcode == Opcode::Nop ? step.issueSlots
                                                : instruction.fields.nops;
  step.ssLatency = ssLatency(instruction);
  step.syLatency = syLatency(instruction, shader.info.stage);
  return step;
}

Expected<Shader> Shader::load(const Program &program) {
  Expected<GPU> gpu = lookupGPU(program.gpu);
  if (!gpu)
    return gpu.takeError();
  Shader shader{*gpu, program.info, program.hazardProfile, program.code};

  std::vector<Instruction> code;
  bool inEarlyPreamble = shader.info.earlyPreamble;
  for (auto [index, word] : enumerate(shader.words)) {
    std::optional<Instruction> instruction = decode(word, gpu->generation);
    if (!instruction)
      return shader.makeError(index, "this word is no instruction");
    shader.steps.push_back(prepare(*instruction, shader, inEarlyPreamble));
    if (!shader.steps.back().semantics)
      return shader.makeError(index, "what this opcode does is not known");
    code.push_back(*instruction);
    shader.fetchesTexels |= instruction->opcode == Opcode::Isam;
    if (instruction->opcode == Opcode::Shps && inEarlyPreamble)
      shader.earlyPreambleEntry = index;
    if (instruction->opcode == Opcode::Shpe)
      inEarlyPreamble = false;
  }
  if (auto violation =
          findInvalidCode(code, shader.gpu, shader.info, shader.hazardProfile))
    return shader.makeError(violation->instruction, violation->message);
  return shader;
}

std::string Shader::describe(unsigned index) const {
  return formatv("instruction {0} `{1}`", index,
                 disassemble(words[index], gpu.generation));
}

Error Shader::makeError(std::optional<unsigned> index,
                        const Twine &message) const {
  std::string place = index ? ", " + describe(*index) : "";
  return createStringError(getName(info.stage) + " shader" +
                           (info.binning ? "'s binning variant" : "") + place +
                           ": " + message);
}
