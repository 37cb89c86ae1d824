//===- ScriptTest.cpp - Limits, and scripts with mistakes -----------------===//

#include "Execution/Amber/Runner.h"
#include "Execution/Device/ComputeExecutor.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <random>

using namespace ir3::exec;
using namespace ir3::exec::amber;

namespace {
struct IdleExecutor : ComputeExecutor {
  llvm::Error dispatch(const Resources &, std::array<uint32_t, 3>) override {
    return llvm::Error::success();
  }
};
} // namespace

/// The errors of parsing `text` and running all but its shaders.
static std::string getErrors(llvm::StringRef text) {
  llvm::Expected<std::unique_ptr<Script>> script = parseScript(text, "script");
  if (!script)
    return toString(script.takeError());
  IdleExecutor idle;
  return toString(Runner(**script).run(
      [&](const Pipeline &, unsigned) -> Executor & { return idle; }));
}

TEST(Script, HasItsLimits) {
  static constexpr const char *start = R"(#!amber
    SHADER vertex vs PASSTHROUGH
    SHADER compute cs GLSL
    END
    PIPELINE graphics draws
      ATTACH vs
    END
    PIPELINE compute dispatches
      ATTACH cs
    END
  )";
  const std::pair<const char *, unsigned> limits[] = {
      {"RUN dispatches {0} 1 1", 65535},
      {"RUN dispatches 4096 4096 {0}", 1},
      {"RUN draws DRAW_ARRAY AS POINT_LIST COUNT {0} INSTANCE_COUNT 4096",
       4096},
      {"REPEAT {0}\nEND", 1 << 20},
      {"BUFFER b DATA_TYPE float[{0}]", 16384},
      {"BUFFER b FORMAT R8_UINT SAMPLES {0}", 8},
      {"DERIVE_PIPELINE p FROM draws\nFRAMEBUFFER_SIZE {0} 1\nEND", 16384},
      {"BUFFER b DATA_TYPE uint8 SIZE {0}\nDERIVE_PIPELINE p FROM draws\n"
       "BIND BUFFER b AS push_constant\nEND",
       256}};
  for (auto [line, limit] : limits) {
    auto isAccepted = [&](unsigned value) {
      return !errorToBool(
          parseScript(start + llvm::formatv(line, value).str(), "script")
              .takeError());
    };
    EXPECT_TRUE(isAccepted(limit)) << line;
    EXPECT_FALSE(isAccepted(limit + 1)) << line;
  }
}

TEST(Script, GivesTheOptimizerOnlyPasses) {
  EXPECT_EQ(getErrors("#!amber\nSHADER vertex vs PASSTHROUGH\n"
                      "PIPELINE graphics p\nATTACH vs\n"
                      "SHADER_OPTIMIZATION vs\n-O\n-o out.spv\nEND\nEND\n"),
            "script:7: expected a pass of spirv-opt, found '-o'");
}

TEST(Script, LocatesEveryErrorInADamagedScript) {
  static constexpr const char *strays[] = {"",   "\n",         "END",   "0",
                                           "-1", "4294967296", "1e999", "nan",
                                           "\\", "\"",         "("};
  std::mt19937 random(1);
  for (const char *name :
       {"/Tools/ir3-run/bindings.amber", "/Tools/ir3-run/sections.vkscript",
        "/Execution/Graphics/depth-stencil.amber",
        "/Execution/Graphics/textures.amber"}) {
    std::string text =
        cantFail(ir3::readText(IR3_TEST_DIR + std::string(name)));
    for (int trial = 0; trial < 1000; ++trial) {
      auto words = llvm::to_vector(llvm::split(text, ' '));
      for (unsigned changes = 1 + random() % 3; changes != 0; --changes) {
        size_t place = random() % words.size();
        words[place] = random() % 2 ? words[random() % words.size()]
                                    : strays[random() % std::size(strays)];
      }
      std::string errors = getErrors(llvm::join(words, " "));
      ASSERT_TRUE(errors.empty() || errors.starts_with("script:")) << errors;
    }
  }
}
