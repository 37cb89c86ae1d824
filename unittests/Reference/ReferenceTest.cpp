//===- ReferenceTest.cpp - What counts as a difference --------------------===//
//
// Each test runs a script in the reference and in the plain interpreter, then
// changes one word of the latter's results and asks for the verdict.
//
//===----------------------------------------------------------------------===//

#include "Execution/Reference/Reference.h"
#include "Target/SPIRV/Import.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

#include <cstring>

using namespace ir3;
using namespace ir3::exec;
using llvm::cantFail;

namespace {
class Check {
public:
  explicit Check(const std::string &text, ReferenceOptions options = {})
      : script(cantFail(amber::parseScript("#!amber\n" + text, "test.amber"))),
        other(*script) {
    std::vector<mlir::ModuleOp> stages;
    std::vector<mlir::OwningOpRef<mlir::ModuleOp>> copies;
    for (const amber::AttachedShader &shader :
         script->pipelines.back().shaders) {
      std::string spirv =
          cantFail(amber::compileToSPIRV(shader, {.lineInfo = true}));
      modules.push_back(
          spirv::importSPIRV(llvm::arrayRefFromStringRef(spirv), &context));
      stages.push_back(*modules.back());
      copies.emplace_back(stages.back().clone());
    }
    reference = cantFail(Reference::run(*script, stages, options));
    auto executor = cantFail(createInterpreter(std::move(copies)));
    if (reference->isWellBehaved())
      cantFail(other.run(
          [&](const amber::Pipeline &, unsigned) -> llvm::Expected<Executor &> {
            return *executor;
          }));
  }

  /// Sets a word of the buffer `out` in the other run.
  template <typename T>
  Check &with(unsigned word, T value) {
    const uint8_t *bytes = other.getContents(*script->findBuffer("out")).data();
    std::memcpy(const_cast<uint8_t *>(bytes) + sizeof(uint32_t) * word, &value,
                sizeof(value));
    return *this;
  }

  Verdict compare() const { return reference->compare(other); }

  /// Such as "2 agreed, 1 different".
  std::string count() const {
    Verdict verdict = compare();
    std::vector<std::string> parts;
    for (auto [number, name] : {std::pair(verdict.agreed, " agreed"),
                                std::pair(verdict.undefined, " undefined"),
                                std::pair(verdict.unstable, " unstable"),
                                std::pair(verdict.different, " different")})
      if (number)
        parts.push_back(std::to_string(number) + name);
    return llvm::join(parts, ", ");
  }

  const Reference *operator->() const { return reference.get(); }

private:
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  std::unique_ptr<amber::Script> script;
  amber::Runner other;
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
  std::unique_ptr<Reference> reference;
};
} // namespace

/// `f` and `u` are the results, which start as zeros. `edge` is 1 give or take
/// a rounding. `ramp` holds 0 to 3, and `texel` is a storage image.
static std::string compute(llvm::StringRef body, unsigned lanes = 1,
                           unsigned groups = 1) {
  return llvm::formatv(R"(SHADER compute main GLSL
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = {1}) in;
layout(binding = 0) buffer F {{ float f[]; };
layout(binding = 0) buffer U {{ uint u[]; };
layout(binding = 1) readonly buffer In {{ float x[]; };
layout(binding = 2) uniform sampler2D linear;
layout(binding = 3) uniform sampler2D nearest[1];
layout(binding = 4, rgba8) uniform image2D texel;
layout(binding = 5) uniform samplerCube cube;
shared uint s[4];
void main() {{ uint id = gl_GlobalInvocationID.x; float edge = x[3] / x[3];
{0}
}
END
BUFFER out DATA_TYPE uint32 SIZE 8 FILL 0
BUFFER in DATA_TYPE float DATA 0 1 2 3 END
IMAGE ramp FORMAT R32_SFLOAT DIM_2D WIDTH 4 HEIGHT 1 SERIES_FROM 0 INC_BY 1
IMAGE texel FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 1 HEIGHT 1
SAMPLER linear MAG_FILTER linear MIN_FILTER linear
SAMPLER nearest
IMAGE cube FORMAT R32_SFLOAT DIM_CUBE WIDTH 2 HEIGHT 2 SERIES_FROM 0 INC_BY 1
PIPELINE compute p
  ATTACH main
  BIND BUFFER out AS storage DESCRIPTOR_SET 0 BINDING 0
  BIND BUFFER in AS storage DESCRIPTOR_SET 0 BINDING 1
  BIND BUFFER ramp AS combined_image_sampler SAMPLER linear DESCRIPTOR_SET 0 BINDING 2
  BIND BUFFER ramp AS combined_image_sampler SAMPLER nearest DESCRIPTOR_SET 0 BINDING 3
  BIND BUFFER texel AS storage_image DESCRIPTOR_SET 0 BINDING 4
  BIND BUFFER cube AS combined_image_sampler SAMPLER linear DESCRIPTOR_SET 0 BINDING 5
END
RUN p {2} 1 1
)",
                       body, lanes, groups);
}

/// Shades 2 by 2 pixels, in which `v` is 0.25 and 0.75 from left to right.
static Check shade(llvm::StringRef body, bool isOtherDevice = false) {
  return Check(llvm::formatv(R"(SHADER vertex corners GLSL
#version 450
layout(location = 0) out vec2 uv;
void main() {{
  uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;
  gl_Position = vec4(uv * 2 - 1, 0, 1);
}
END
SHADER fragment main GLSL
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out float color;
void main() {{ float v = uv.x; {0} }
END
BUFFER out FORMAT R32_SFLOAT
PIPELINE graphics p
  ATTACH corners
  ATTACH main
  FRAMEBUFFER_SIZE 2 2
  BIND BUFFER out AS color LOCATION 0
END
RUN p DRAW_ARRAY AS TRIANGLE_LIST COUNT 3
)",
                             body),
               {.stage = Stage::Fragment, .isOtherDevice = isOtherDevice});
}

/// Records the vertices of one point or patch. `shaders` follow a vertex shader
/// whose position is 1 give or take a rounding.
static Check record(llvm::StringRef shaders, bool isPatch,
                    ReferenceOptions options) {
  return Check(
      llvm::formatv(R"(SHADER vertex first GLSL
#version 450
void main() {{ float n = gl_VertexIndex + 3; gl_Position = vec4(n / n); }
END
{0}
BUFFER out DATA_TYPE uint32 SIZE 260 FILL 0
PIPELINE graphics p
  ATTACH first
  ATTACH second
  {1}
  BIND BUFFER out AS vertices LOCATIONS 0
END
RUN p DRAW_ARRAY AS {2} COUNT 1
)",
                    shaders,
                    isPatch ? "ATTACH third\nPATCH_CONTROL_POINTS 1" : "",
                    isPatch ? "PATCH_LIST" : "POINT_LIST"),
      options);
}

TEST(Reference, ReportsADifferenceWithItsPlace) {
  Check check(compute("f[1] = edge;"));
  EXPECT_EQ(check->getNumComparable(), 1U);
  EXPECT_EQ(check.with(1, 1 + 0x1p-22F).count(), "1 agreed");
  Verdict verdict = check.with(1, 1.001F).compare();
  ASSERT_EQ(verdict.differences.size(), 1U);
  const Difference &difference = verdict.differences[0];
  EXPECT_EQ(difference.buffer->name, "out");
  EXPECT_EQ(difference.offset, 4U);
  EXPECT_TRUE(difference.isFloat);
  EXPECT_EQ(difference.expected, 0x3f800000U);
  EXPECT_EQ(difference.tolerance, 2.5 * 0x1p-23);
  EXPECT_TRUE(llvm::StringRef(difference.where).contains("test.amber:"));
}

TEST(Reference, UnwrittenBytesMustStay) {
  Check check(compute(""));
  EXPECT_EQ(check.count(), "");
  EXPECT_EQ(check.with(5, 1).count(), "1 different");
}

TEST(Reference, CountsReachedOps) {
  Check some(compute("if (x[1] > 1) f[0] = sqrt(edge);"));
  Check all(compute("if (x[2] > 1) f[0] = sqrt(edge);"));
  EXPECT_TRUE(all->getReached().all());
  EXPECT_FALSE(some->getReached().all());
}

TEST(Reference, TracksUndefinedMemory) {
  EXPECT_EQ(Check(compute("float a[2]; a[id] = 1; f[0] = a[0]; f[1] = a[1];"
                          "u[2] = s[0]; f[3] = x[4];"
                          "f[5] = texelFetch(linear, ivec2(4, 0), 0).x;"))
                .with(1, 7)
                .count(),
            "1 agreed, 4 undefined");
  EXPECT_TRUE(Check(compute("u[0] = s[0];"))->actsOnUndefined());
  EXPECT_TRUE(Check(compute("if (s[0] == 1) u[0] = 1;"))->actsOnUndefined());
  EXPECT_FALSE(Check(compute("s[1] = s[0]; u[0] = 1;"))->actsOnUndefined());
}

TEST(Reference, ADoubtfulBranchTakesBothWays) {
  Check check(compute("float y; if (edge < 1) { y = 5; f[1] = 2; } else y = 6;"
                      "f[0] = y; f[2] = 3;"));
  EXPECT_EQ(check.count(), "2 agreed, 1 unstable");
  EXPECT_EQ(check.with(0, 5.0F).with(1, 2.0F).count(), "2 agreed, 1 unstable");
  EXPECT_EQ(check.with(0, 7.0F).count(), "1 agreed, 1 unstable, 1 different");
}

TEST(Reference, ADoubtfulLoopEndsAtEitherTrip) {
  Check check(
      compute("uint n = 0; while (n < 3 * edge) ++n; u[0] = n; u[1] = 1;"));
  EXPECT_EQ(check.with(0, 4).count(), "1 agreed, 1 unstable");
  EXPECT_EQ(check.with(0, 5).count(), "1 agreed, 1 different");
}

TEST(Reference, ADoubtfulAddressSpoilsOnlyItsRange) {
  Check check(compute("u[uint(2 * edge)] = 1; u[4] = 1;"));
  EXPECT_EQ(check.with(1, 1).compare().different, 0U);
  EXPECT_EQ(check.compare().agreed, 1U);
  EXPECT_EQ(check.with(3, 1).compare().different, 1U);
}

TEST(Reference, BarriersOrderInvocations) {
  EXPECT_EQ(
      Check(compute("s[id] = id; barrier(); u[id] = s[id ^ 1];", 2)).count(),
      "2 agreed");
  EXPECT_EQ(Check(compute("s[id] = id; u[id] = s[id ^ 1];", 2)).count(),
            "2 undefined");
  // The load comes first, and the store that it races with only afterwards.
  EXPECT_EQ(
      Check(compute("s[id] = 1; barrier(); u[id] = s[id ^ 1]; s[id] = 2;", 2))
          .count(),
      "2 undefined");
  EXPECT_EQ(Check(compute("u[id] = 1; barrier(); u[id + 2] = u[id ^ 1];", 1, 2))
                .count(),
            "2 agreed, 2 undefined");
}

TEST(Reference, RacingStoresLeaveEitherValue) {
  EXPECT_EQ(Check(compute("u[0] = id; u[1] = 7;", 2)).with(0, 0).count(),
            "1 agreed, 1 undefined");
}

TEST(Reference, AtomicsCommuteButTheirResultsDoNot) {
  Check check(
      compute("u[id + 1] = atomicAdd(u[0], 2); atomicExchange(u[3], id);", 2));
  EXPECT_EQ(check.with(1, 2).with(2, 0).count(), "1 agreed, 3 unstable");
  EXPECT_EQ(check.with(0, 2).count(), "3 unstable, 1 different");
}

TEST(Reference, SubgroupOpsSeeOnlyActiveLanes) {
  EXPECT_EQ(Check(compute("if (id < 3) u[id] = subgroupShuffleXor(id, 1);", 4))
                .count(),
            "2 agreed, 1 undefined");
  Check sum(
      compute("f[id] = subgroupAdd(id == 2 ? 0.1 : 1000 - 2000.0 * id);", 3));
  EXPECT_EQ(sum.with(0, (1000 + 0.1F) - 1000).count(), "3 agreed");
  EXPECT_EQ(sum.with(0, 0.11F).count(), "2 agreed, 1 different");
}

TEST(Reference, FindsMisbehavior) {
  auto describe = [](llvm::StringRef body) {
    return Check(compute(body, 2))
        ->getMisbehavior()
        .rsplit(" shader ")
        .second.str();
  };
  EXPECT_EQ(describe("u[id + 6] = 1;"), "");
  EXPECT_EQ(describe("u[id + 7] = 1;"), "writes out of bounds");
  EXPECT_EQ(describe("u[id] = s[id + 3];"),
            "reads out of bounds, where no robustness applies");
  EXPECT_EQ(describe("if (id == 0) barrier();"),
            "is not reached by all of its workgroup");
  EXPECT_EQ(describe("f[id] = textureLod(nearest[uint(x[1])], vec2(0), 0).x;"),
            "uses a descriptor that is not bound");
  EXPECT_TRUE(
      llvm::StringRef(describe("for (uint i = 0; i != s[0]; ++i) u[id] = i;"))
          .starts_with("may not end"));
}

TEST(Reference, BoundsSamplesAtDoubtfulCoordinates) {
  Check check(compute("f[0] = textureLod(linear, vec2(edge / 2), 0).x;"
                      "f[1] = textureLod(nearest[0], vec2(edge / 2), 0).x;"
                      "f[2] = textureLod(nearest[0], vec2(edge * 0.6), 0).x;"));
  EXPECT_EQ(check.with(0, 1.500001F).with(1, 1.0F).count(),
            "2 agreed, 1 unstable");
  EXPECT_EQ(check.with(0, 1.501F).with(1, 3.0F).with(2, 2.000001F).count(),
            "3 different");
  EXPECT_EQ(Check(compute("f[0] = textureLod(linear, vec2(0.5), 0).x;"),
                  {.isOtherDevice = true})
                .with(0, 1.51F)
                .count(),
            "1 agreed");
}

TEST(Reference, LetsADriverLoseTheSignOfAPassedZero) {
  std::string passed = compute("f[0] = 0;");
  std::string kept = compute("f[0] = 0; precise float p = x[1] * x[2];"
                             "f[1] = p;");
  ReferenceOptions driver{.isOtherDevice = true};
  EXPECT_EQ(Check(passed, driver).with(0, -0.0F).count(), "1 agreed");
  EXPECT_EQ(Check(passed).with(0, -0.0F).count(), "1 different");
  EXPECT_EQ(Check(kept, driver).with(0, -0.0F).count(),
            "1 agreed, 1 different");
}

TEST(Reference, BoundsSamplesOfACube) {
  // The face +z holds 16 to 19, and its centre is their mean.
  Check check(compute("mediump float k = edge; mediump float s = 4 * k - 4;"
                      "f[0] = textureLod(cube, vec3(s, s, 1), 0).x;"));
  EXPECT_EQ(check.with(0, 17.505F).count(), "1 agreed");
  EXPECT_EQ(check.with(0, 17.6F).count(), "1 different");
}

TEST(Reference, FollowsFloatsThroughPackingAndFormats) {
  Check packed(compute("u[0] = packHalf2x16(vec2(edge * 0.7, 2));"));
  EXPECT_EQ(packed.with(0, 0x40003999).count(), "1 agreed");
  EXPECT_EQ(packed.with(0, 0x40013999).count(), "1 different");
  Check image(compute("imageStore(texel, ivec2(0), vec4(edge / 10));"
                      "f[0] = imageLoad(texel, ivec2(0)).x;"));
  EXPECT_EQ(image.with(0, 25 / 255.0F).count(), "5 agreed");
  EXPECT_EQ(image.with(0, 24 / 255.0F).count(), "4 agreed, 1 different");
}

TEST(Reference, AnotherDeviceHasItsOwnArcTangent) {
  std::string script = compute("f[0] = atan(x[1], x[1]);");
  EXPECT_EQ(Check(script).with(0, 0.7857F).count(), "1 different");
  Check check(script, {.isOtherDevice = true});
  EXPECT_EQ(check.with(0, 0.7857F).count(), "1 agreed");
  EXPECT_EQ(check.with(0, 0.7864F).count(), "1 different");
}

TEST(Reference, BoundsInterpolation) {
  EXPECT_EQ(shade("color = v;").with(0, 0.2500002F).count(), "4 agreed");
  EXPECT_EQ(shade("color = v;").with(0, 0.25001F).count(),
            "3 agreed, 1 different");
  EXPECT_EQ(shade("color = v;", true).with(0, 0.25001F).count(), "4 agreed");
}

TEST(Reference, DerivativesNeedTheWholeQuad) {
  EXPECT_EQ(shade("color = dFdx(v);").count(), "4 agreed");
  EXPECT_EQ(shade("color = 1; if (v < 0.5) color = dFdx(v);").count(),
            "2 agreed, 2 undefined");
}

TEST(Reference, ADoubtfulDiscardMayLeaveThePixel) {
  Check check = shade("if (v < 0.25) discard; color = 1;");
  EXPECT_EQ(check.with(0, 0.0F).count(), "2 agreed, 2 unstable");
  EXPECT_EQ(check.with(1, 0.0F).count(), "1 agreed, 2 unstable, 1 different");
  EXPECT_EQ(shade("if (v < 0.5) color = 1;").count(), "2 agreed, 2 undefined");
}

TEST(Reference, BoundsPassBetweenStages) {
  auto emit = [](llvm::StringRef guard) {
    return record(llvm::formatv(R"(SHADER geometry second GLSL
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
void main() {{ gl_Position = gl_in[0].gl_Position; {0} EmitVertex(); }
END)",
                                guard)
                      .str(),
                  false, {.stage = Stage::Geometry});
  };
  Check check = emit("");
  EXPECT_EQ(check.with(4, 1 + 0x1p-22F).count(), "4 agreed");
  EXPECT_EQ(check.with(0, 2).with(5, 1.1F).count(), "3 agreed, 2 different");
  EXPECT_EQ(emit("if (gl_Position.x < 1)").with(0, 0).count(), "4 unstable");
}

TEST(Reference, AnotherTessellatorHasItsOwnOrder) {
  for (bool isOtherDevice : {false, true}) {
    Check check = record(R"(SHADER tessellation_control second GLSL
#version 450
layout(vertices = 1) out;
void main() { for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = 1; }
END
SHADER tessellation_evaluation third GLSL
#version 450
layout(isolines) in;
// Isolines have no third level.
void main() { gl_Position.xy = vec2(gl_TessCoord.x, gl_TessLevelOuter[2]); }
END)",
                         true, {{}, Stage::TessEval, isOtherDevice});
    EXPECT_EQ(check.count(), "2 agreed, 2 undefined");
    EXPECT_EQ(check.with(4, 1.0F).with(36, 0.0F).count(),
              isOtherDevice ? "2 agreed, 2 undefined"
                            : "2 undefined, 2 different");
  }
}
