//===- LimitsTest.cpp - Both sides of each limit in docs/spirv.md ---------===//

#include "Outcome.h"

#include <spirv/unified1/spirv.hpp11>

using namespace ir3::spirv;
using llvm::function_ref;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;

namespace {
/// Writes a fragment or compute shader, word by word.
struct Writer {
  explicit Writer(spv::ExecutionModel model = spv::ExecutionModel::GLCompute) {
    add(Op::OpCapability, spv::Capability::Shader);
    add(Op::OpMemoryModel, 0, 1);
    add(Op::OpEntryPoint, model, main, 'm');
    voidType = declare(Op::OpTypeVoid);
    functionType = declare(Op::OpTypeFunction, voidType);
    intType = declare(Op::OpTypeInt, 32, 0);
    condition = define(Op::OpUndef, declare(Op::OpTypeBool));
  }

  template <typename... Operands>
  void add(Op opcode, Operands... operands) {
    words.insert(words.end(),
                 {uint32_t(sizeof...(operands) + 1) << 16 | uint32_t(opcode),
                  uint32_t(operands)...});
  }
  uint32_t newId() { return words[3]++; }
  template <typename... Operands>
  uint32_t declare(Op opcode, Operands... operands) {
    uint32_t id = newId();
    add(opcode, id, operands...);
    return id;
  }
  template <typename... Operands>
  uint32_t define(Op opcode, uint32_t type, Operands... operands) {
    uint32_t id = newId();
    add(opcode, type, id, operands...);
    return id;
  }

  uint32_t array(uint32_t element, uint32_t length) {
    return declare(Op::OpTypeArray, element,
                   define(Op::OpConstant, intType, length));
  }
  uint32_t variable(uint32_t type, StorageClass storage) {
    return define(Op::OpVariable, declare(Op::OpTypePointer, storage, type),
                  storage);
  }
  void function(uint32_t id, function_ref<void()> body) {
    add(Op::OpFunction, voidType, id, 0, functionType);
    declare(Op::OpLabel);
    body();
    add(Op::OpReturn);
    add(Op::OpFunctionEnd);
  }
  void call(uint32_t callee) { define(Op::OpFunctionCall, voidType, callee); }
  void nest(unsigned depth, function_ref<void()> body) {
    if (!depth)
      return body();
    uint32_t arm = newId(), merge = newId();
    add(Op::OpSelectionMerge, merge, 0);
    add(Op::OpBranchConditional, condition, arm, merge);
    add(Op::OpLabel, arm);
    nest(depth - 1, body);
    add(Op::OpBranch, merge);
    add(Op::OpLabel, merge);
  }
  /// Makes `depth` calls, one within the other, of which each makes `width`.
  Words callTree(unsigned depth, unsigned width) {
    uint32_t callee = newId();
    function(callee, [] {});
    for (unsigned level = 1; level < depth; ++level) {
      uint32_t caller = newId();
      function(caller, [&] {
        for (unsigned index = 0; index < width; ++index)
          call(callee);
      });
      callee = caller;
    }
    return finish([&] { call(callee); });
  }
  Words finish(function_ref<void()> body = [] {}) {
    function(main, body);
    return std::move(words);
  }

  Words words = {spv::MagicNumber, 0x10000, 0, 1, 0};
  uint32_t main = newId(), voidType, functionType, intType, condition;
};
} // namespace

static std::string getError(const Words &words) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  return importWords(words, context).error;
}

static void expectError(const Words &words, llvm::StringRef text) {
  std::string error = getError(words);
  EXPECT_TRUE(llvm::StringRef(error).contains(text)) << error;
}

/// `write(most)` is accepted, and `write(most + 1)` is refused with `message`.
static void
expectLimit(uint32_t most, llvm::StringRef message,
            function_ref<Words(Writer &, uint32_t)> write,
            spv::ExecutionModel model = spv::ExecutionModel::GLCompute) {
  Writer within(model), beyond(model);
  EXPECT_EQ(getError(write(within, most)), "");
  expectError(write(beyond, most + 1), message);
}

TEST(Limits, ModuleSize) {
  expectLimit(16 << 20, "size in bytes exceeds the limit of 67108864",
              [](Writer &w, uint32_t size) {
                Words words = w.finish();
                words.resize(size, 1 << 16 | uint32_t(Op::OpNop));
                return words;
              });
}

TEST(Limits, IdBound) {
  expectLimit(4'194'303, "the id bound exceeds", [](Writer &w, uint32_t bound) {
    Words words = w.finish();
    words[3] = bound;
    return words;
  });
}

TEST(Limits, DecoratedThings) {
  expectLimit(1'000'000, "decorated things exceeds",
              [](Writer &w, uint32_t count) {
                while (count--)
                  w.add(Op::OpDecorate, w.newId(), Decoration::Flat);
                return w.finish();
              });
}

TEST(Limits, TypeNesting) {
  expectLimit(255, "nesting of types exceeds", [](Writer &w, uint32_t depth) {
    for (uint32_t type = w.intType; depth--;)
      type = w.declare(Op::OpTypeStruct, type);
    return w.finish();
  });
}

TEST(Limits, TypeSize) {
  expectLimit(1 << 29, "size of a type in bytes exceeds",
              [](Writer &w, uint32_t length) {
                w.array(w.intType, length);
                return w.finish();
              });
}

TEST(Limits, VariableSize) {
  for (StorageClass storage : {StorageClass::Private, StorageClass::Workgroup})
    expectLimit(4 << 20, "size of a variable in bytes exceeds",
                [&](Writer &w, uint32_t length) {
                  w.variable(w.array(w.intType, length), storage);
                  return w.finish();
                });
}

TEST(Limits, ValueSize) {
  expectLimit(1 << 17, "scalars in a value exceeds",
              [](Writer &w, uint32_t length) {
                w.define(Op::OpConstantNull, w.array(w.intType, length));
                return w.finish();
              });
}

TEST(Limits, ControlFlowNesting) {
  expectLimit(512, "nesting of control flow exceeds",
              [](Writer &w, uint32_t depth) {
                return w.finish([&] { w.nest(depth, [] {}); });
              });
}

TEST(Limits, RegionNesting) {
  expectLimit(1024, "nesting of regions exceeds",
              [](Writer &w, uint32_t depth) {
                uint32_t inner = w.newId(), outer = w.newId();
                w.function(inner, [&] { w.nest(depth - 1000, [] {}); });
                w.function(outer, [&] { w.nest(500, [&] { w.call(inner); }); });
                return w.finish([&] { w.nest(500, [&] { w.call(outer); }); });
              });
}

TEST(Limits, CallNesting) {
  expectLimit(256, "nesting of calls exceeds",
              [](Writer &w, uint32_t depth) { return w.callTree(depth, 1); });
}

TEST(Limits, InliningGrowth) {
  constexpr llvm::StringLiteral message = "exceeds the limit of 3000000";
  expectLimit(18, message,
              [](Writer &w, uint32_t depth) { return w.callTree(depth, 2); });
  expectError(Writer().callTree(200, 2), message);
}

TEST(Limits, WorkgroupSize) {
  expectLimit(256, "invocations in a workgroup exceeds",
              [](Writer &w, uint32_t height) {
                w.add(Op::OpExecutionMode, w.main,
                      spv::ExecutionMode::LocalSize, 256, height, 1);
                return w.finish();
              });
}

TEST(Limits, DescriptorSet) {
  expectLimit(255, "descriptor set exceeds", [](Writer &w, uint32_t set) {
    uint32_t sampler =
        w.variable(w.declare(Op::OpTypeSampler), StorageClass::UniformConstant);
    w.add(Op::OpDecorate, sampler, Decoration::DescriptorSet, set);
    return w.finish();
  });
}

TEST(Limits, Locations) {
  expectLimit(
      127, "number of locations exceeds",
      [](Writer &w, uint32_t location) {
        uint32_t input = w.variable(w.intType, StorageClass::Input);
        w.add(Op::OpDecorate, input, Decoration::Location, location);
        return w.finish([&] { w.define(Op::OpLoad, w.intType, input); });
      },
      spv::ExecutionModel::Fragment);
}

TEST(Limits, Recursion) {
  Writer w;
  uint32_t even = w.newId(), odd = w.newId();
  w.function(even, [&] { w.call(odd); });
  w.function(odd, [&] { w.nest(1, [&] { w.call(even); }); });
  expectError(w.finish([&] { w.call(even); }), "is recursive");
}

/// Length is not limited: nothing may recurse or go quadratic along it.
TEST(Limits, LongRunOfBranches) {
  Writer w;
  EXPECT_EQ(getError(w.finish([&] {
              for (unsigned index = 0; index < 50'000; ++index)
                w.nest(1, [] {});
            })),
            "");
}
