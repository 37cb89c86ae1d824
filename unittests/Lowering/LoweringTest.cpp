//===- LoweringTest.cpp - A lowering keeps a shader's results -------------===//
//
// Each test interprets a small shader before and after lowering, on edge and
// seeded random values. The conversion to LLVM is run on the host instead.
//
//===----------------------------------------------------------------------===//

#include "Dialect/NIR/IR/Evaluate.h"
#include "Dialect/NIR/Lowering/Passes.h"
#include "Execution/Host/Host.h"
#include "Execution/Interpreter/Interpreter.h"

#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassRegistry.h"

#include <gtest/gtest.h>
#include <random>

using llvm::formatv;
using llvm::StringRef;
using namespace ir3::exec;

namespace {

/// Four operands, which a shader may overwrite with its results.
using Record = std::array<uint64_t, 4>;
using Records = std::vector<Record>;
constexpr unsigned numRecords = 2048;

/// In place of passes.
constexpr StringRef throughLLVM = "llvm";

class Lowering : public testing::Test {
protected:
  static void SetUpTestSuite() { nir::registerLoweringPasses(); }
  Lowering() { context.loadDialect<nir::NirDialect>(); }

  /// `body` has the invocation's record at `%h[%at] shift 5`.
  Records run(StringRef body, Records records, StringRef passes,
              StringRef removed = "");

  /// `op` computes `%r` from `%a` to `%d`.
  static std::string wrap(StringRef op, llvm::ArrayRef<StringRef> operands,
                          StringRef result);

  void expectSame(StringRef body, const Records &records, StringRef passes,
                  StringRef removed);
  void checkIntegerOps(StringRef passes, StringRef removed);

  /// Small numbers, powers of two and their neighbours, and numbers of any
  /// size.
  uint64_t pick(unsigned width) {
    uint64_t choices[] = {
        random() % 4, (uint64_t(1) << random() % width) + random() % 3 - 1,
        random() >> (64 - width) >> random() % width, random()};
    uint64_t value = choices[random() % 4];
    return (random() % 4 ? value : -value) & llvm::maxUIntN(width);
  }

  Records makeRecords(unsigned width,
                      llvm::function_ref<void(Record &)> adjust = nullptr) {
    Records records(numRecords);
    for (Record &record : records) {
      for (uint64_t &value : record)
        value = pick(width);
      if (adjust)
        adjust(record);
    }
    return records;
  }

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  std::mt19937_64 random{1};
};

} // namespace

Records Lowering::run(StringRef body, Records records, StringRef passes,
                      StringRef removed) {
  std::string text = (R"(
    module attributes {nir.shader = #nir.shader<workgroup_size = [128, 1, 1]>} {
      func.func @main() {
        %zero = nir.constant 0 : i32
        %h = nir.resource storage_buffer set 0 binding 0 [%zero]
        %at = nir.system_value global_invocation_id : i32
      )" + body + "\nreturn\n}}")
                         .str();
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
  modules.push_back(mlir::parseSourceString<mlir::ModuleOp>(text, &context));
  mlir::PassManager manager(&context);
  if (!modules[0] ||
      failed(parsePassPipeline(passes == throughLLVM ? "" : passes, manager)) ||
      failed(manager.run(*modules[0]))) {
    ADD_FAILURE() << text;
    return {};
  }
  std::string lowered;
  llvm::raw_string_ostream(lowered) << *modules[0];
  EXPECT_TRUE(removed.empty() || !StringRef(lowered).contains(removed))
      << lowered;

  Memory memory;
  BufferRange buffer = memory.allocate(records.size() * sizeof(Record));
  std::memcpy(buffer.bytes.data(), records.data(), buffer.bytes.size());
  Resources resources{&memory, {{.elements = {{buffer}}}}};
  std::unique_ptr<Executor> executor;
  if (passes != throughLLVM)
    executor = cantFail(createInterpreter(std::move(modules)));
#if IR3_ENABLE_LLVM
  else
    executor = cantFail(createHostExecutor(*modules[0], numRecords));
#endif
  if (!executor)
    return {};
  EXPECT_EQ(toString(executor->dispatch(resources, {numRecords / 128, 1, 1})),
            "");
  std::memcpy(records.data(), buffer.bytes.data(), buffer.bytes.size());
  return records;
}

std::string Lowering::wrap(StringRef op, llvm::ArrayRef<StringRef> operands,
                           StringRef result) {
  std::string body;
  for (auto [i, type] : llvm::enumerate(operands))
    body += formatv("%{0} = nir.load storage %h[%at] shift 5 base {1} : {2}\n",
                    char('a' + i), 8 * i, type);
  body += op;
  if (result == "i1")
    return body + "\n%w = nir.zext %r : i1 to i32\n"
                  "nir.store %w to storage %h[%at] shift 5 : i32";
  return body + "\nnir.store %r to storage %h[%at] shift 5 : " + result.str();
}

void Lowering::expectSame(StringRef body, const Records &records,
                          StringRef passes, StringRef removed) {
  Records expected = run(body, records, "");
  Records actual = run(body, records, passes, removed);
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i != actual.size(); ++i)
    ASSERT_EQ(actual[i], expected[i])
        << body.str() << "\nwith " << passes.str() << " on record " << i << ": "
        << testing::PrintToString(records[i]);
}

static constexpr StringRef everything =
    "nir-lower{int64 min-int-width=16 accesses expand=udiv,umod,idiv,irem,imod,"
    "imul_high,umul_high,uadd_carry,usub_borrow,uadd_sat,usub_sat,iadd_sat,"
    "isub_sat,ubfe,ibfe,bfi,sdot_4x8,udot_4x8,sudot_4x8,sdot_2x16,udot_2x16,"
    "imul24,umul24,pack,unpack_high,ldexp,frexp_sig,frexp_exp,fsat,ffract}";

static std::string spell(StringRef name, unsigned numOperands, StringRef type) {
  return formatv("%r = nir.{0} {1} : {2}", name,
                 StringRef("%a, %b, %c, %d").take_front(4 * numOperands - 2),
                 type);
}

void Lowering::checkIntegerOps(StringRef passes, StringRef removed) {
  auto check = [&](StringRef names, unsigned numOperands, bool compares,
                   llvm::function_ref<void(Record &, unsigned)> adjust) {
    for (StringRef name : llvm::split(names, ' ')) {
      for (unsigned width : {8, 16, 32, 64}) {
        std::string type = "i" + std::to_string(width);
        std::vector<StringRef> types(numOperands, type);
        expectSame(
            wrap(spell(name, numOperands, type), types, compares ? "i1" : type),
            makeRecords(width, [&](Record &r) { adjust(r, width); }), passes,
            removed);
      }
    }
  };
  auto anything = [](Record &, unsigned) {};
  check("ineg iabs inot bit_count bit_reverse find_lsb ufind_msb ifind_msb", 1,
        false, anything);
  check("iadd isub imul imul_high umul_high imin imax umin umax iadd_sat "
        "isub_sat uadd_sat usub_sat uadd_carry usub_borrow iand ior ixor ishl "
        "ishr ushr",
        2, false, anything);
  check("ieq ine ilt ige ult uge", 2, true, anything);
  check("udiv umod idiv irem imod", 2, false, [&](Record &r, unsigned width) {
    r[1] += !r[1];
    // An estimate is most likely to be off next to a multiple of the divisor.
    if (random() % 2)
      r[0] = (r[0] / r[1] * r[1] - random() % 2) & llvm::maxUIntN(width);
  });
  auto pickField = [&](uint64_t &offset, uint64_t &count, unsigned width) {
    count = random() % (width + 1);
    offset = random() % (width - count + 1);
  };
  check("ubfe ibfe", 3, false,
        [&](Record &r, unsigned width) { pickField(r[1], r[2], width); });
  check("bfi", 4, false,
        [&](Record &r, unsigned width) { pickField(r[2], r[3], width); });
}

TEST_F(Lowering, IntegerOps) { checkIntegerOps(everything, ": i64\n"); }

#if IR3_ENABLE_LLVM
TEST_F(Lowering, IntegerOpsThroughLLVM) { checkIntegerOps(throughLLVM, ""); }

TEST_F(Lowering, FloatOpsThroughLLVM) {
  Records records = makeRecords(32, [&](Record &r) {
    const double edges[] = {0.0, 0.5, 1, 2.5, 65519, 65520, INFINITY};
    for (uint64_t &bits : r) {
      double x = random() % 2 ? edges[random() % std::size(edges)]
                              : std::ldexp(bits, int(random() % 40) - 44);
      bits = nir::encodeFloat(random() % 2 ? x : -x, nir::ScalarType::F32);
    }
  });
  auto check = [&](StringRef names, unsigned numOperands, StringRef spelled,
                   StringRef result) {
    for (StringRef name : llvm::split(names, ','))
      expectSame(
          wrap(spell(name, numOperands, spelled), {"f32", "f32"}, result),
          records, throughLLVM, "");
  };
  check("fsat exact,fsign exact,ffloor exact,fceil exact,ftrunc "
        "exact,fround_even exact",
        1, "f32", "f32");
  check("fmin exact,fmax exact", 2, "f32", "f32");
  check("f2f rte,f2f rtz,f2f rtp,f2f rtn", 1, "f32 to f16", "f16");
  for (Record &record : llvm::drop_end(records, numRecords / 2))
    record[1] = nir::encodeFloat(NAN, nir::ScalarType::F32);
  check("feq,fne,flt,fge", 2, "f32", "i1");
  check("fmin exact,fmax exact", 2, "f32", "f32");
  for (StringRef name : {"i2f rtz", "i2f rtn", "u2f rtp", "u2f"})
    expectSame(wrap(spell(name, 1, "i32 to f32"), {"i32"}, "f32"),
               makeRecords(32), throughLLVM, "");
}
#endif

TEST_F(Lowering, ShiftsByConstants) {
  for (StringRef name : {"ishl", "ishr", "ushr"})
    for (unsigned count : {0, 1, 31, 32, 33, 63, 64})
      expectSame(wrap(formatv("%b = nir.constant {0} : i64\n{1}", count,
                              spell(name, 2, "i64"))
                          .str(),
                      {"i64"}, "i64"),
                 makeRecords(64), everything, ": i64\n");
}

TEST_F(Lowering, DotProducts) {
  for (StringRef name :
       {"sdot_4x8", "udot_4x8", "sudot_4x8", "sdot_2x16", "udot_2x16",
        "sdot_4x8 sat", "udot_4x8 sat", "sudot_4x8 sat", "udot_2x16 sat"})
    expectSame(wrap(spell(name, 3, "i32"), {"i32", "i32", "i32"}, "i32"),
               makeRecords(32), everything, "dot");
}

TEST_F(Lowering, Conversions) {
  auto check = [&](StringRef name, StringRef from, StringRef to,
                   const Records &records) {
    expectSame(wrap(spell(name, 1, (from + " to " + to).str()), {from}, to),
               records, everything, (from + " to " + to).str());
  };
  for (StringRef name : {"i2f", "u2f", "i2f rtz", "u2f rtz"})
    for (StringRef to : {"f16", "f32"})
      for (StringRef from : {"i8", "i64"})
        check(name, from, to, makeRecords(64));
  for (StringRef name : {"sext", "zext"})
    check(name, "i16", "i64", makeRecords(16));
  check("trunc", "i64", "i8", makeRecords(64));

  auto floats = [&](bool isSigned) {
    return makeRecords(62, [&](Record &r) {
      r[0] = nir::encodeFloat(r[0] * (isSigned && r[1] % 2 ? -1.25 : 1.25),
                              nir::ScalarType::F32);
    });
  };
  check("f2u", "f32", "i64", floats(false));
  check("f2i", "f32", "i64", floats(true));
}

TEST_F(Lowering, Exponents) {
  for (nir::ScalarType scalar : {nir::ScalarType::F16, nir::ScalarType::F32}) {
    std::string type = "f" + std::to_string(nir::getBitWidth(scalar));
    int limit = scalar == nir::ScalarType::F16 ? 14 : 126;
    // Normal numbers, and exponents that lead to other normal numbers.
    Records records = makeRecords(32, [&](Record &r) {
      int from = random() % (2 * limit) - limit,
          to = random() % (2 * limit) - limit;
      double fraction = r[2] % 16 ? 1 + r[0] % 1024 / 1024.0 : 0;
      r[0] = nir::encodeFloat(std::ldexp(r[3] % 2 ? fraction : -fraction, from),
                              scalar);
      r[1] = to - from;
    });
    expectSame(wrap(spell("ldexp", 2, type), {type, "i32"}, type), records,
               everything, "ldexp");
    expectSame(wrap(spell("frexp_sig", 1, type), {type}, type), records,
               everything, "frexp");
    expectSame(wrap(spell("frexp_exp", 1, type), {type}, "i32"), records,
               everything, "frexp");
  }
}

TEST_F(Lowering, FusedMultiplyAdd) {
  using nir::ScalarType;
  for (ScalarType scalar : {ScalarType::F16, ScalarType::F32}) {
    std::string type = "f" + std::to_string(nir::getBitWidth(scalar));
    int limit = scalar == ScalarType::F16 ? 14 : 126;
    // Few set bits make ties, and an addend near the product cancels it.
    auto draw = [&](int exponent) {
      uint64_t fraction = random() % (1 << 23);
      for (unsigned thinnings = random() % 4; thinnings; --thinnings)
        fraction &= random();
      double x = std::ldexp(1 + std::ldexp(fraction, -23),
                            std::clamp(exponent, -limit, limit + 1));
      const double specials[] = {0, INFINITY};
      x = random() % 32 ? x : specials[random() % 2];
      return nir::encodeFloat(random() % 2 ? x : -x, scalar);
    };
    Records records = makeRecords(32, [&](Record &r) {
      int first = random() % (2 * limit) - limit;
      int ofProduct = random() % (2 * limit + 8) - limit;
      r = {draw(first), draw(ofProduct - first),
           draw(ofProduct + int(random() % 128) - 80)};
      if (random() % 4 == 0)
        r[2] =
            nir::evaluate({nir::Opcode::FMul, scalar, scalar}, {r[0], r[1]}) ^
            (1u << (nir::getBitWidth(scalar) - 1));
      // The routine takes denormals for zero.
      uint64_t sum = nir::evaluate({nir::Opcode::FFmaFused, scalar, scalar},
                                   llvm::ArrayRef(r).drop_back());
      for (uint64_t bits : {r[2], sum})
        if (double x = std::abs(nir::decodeFloat(bits, scalar));
            x > 0 && x <= std::ldexp(1, -limit))
          r = {};
    });
    expectSame(wrap(spell("ffma_fused", 3, type), {type, type, type}, type),
               records, "nir-lower{expand=ffma_fused}", "ffma_fused");
  }
}

TEST_F(Lowering, NarrowUniformLoads) {
  // The second form hides the alignment.
  for (StringRef place : {"[%at] shift 5", "[%byte]"})
    for (StringRef load :
         {"base 9 align 1 : vector<3xi8>", "base 10 align 2 : vector<3xi16>",
          "base 8 : vector<2xf16>"})
      expectSame(wrap(formatv(R"(%five = nir.constant 5 : i32
                                 %byte = nir.ishl %at, %five : i32
                                 %r = nir.load uniform %h{0} {1})",
                              place, load)
                          .str(),
                      {}, load.split(": ").second),
                 makeRecords(64), everything, load);
}

TEST_F(Lowering, FloatAtomics) {
  Records records = makeRecords(8, [](Record &r) {
    r[0] = r[1] = nir::encodeFloat(r[0], nir::ScalarType::F32);
  });
  for (StringRef kind : {"fadd", "fmin", "fmax"})
    expectSame(formatv(R"(%a = nir.load storage %h[%at] shift 5 : f32
                          %old = nir.atomic {0} %a to storage %h[%zero] base 8 : f32)",
                       kind)
                   .str(),
               records, everything, "atomic f");
}

static constexpr StringRef subgroupLowerings[] = {
    "nir-lower{int64 min-int-width=16 accesses ballot-size=64 "
    "subgroup-size=64}",
    "nir-lower{int64 min-int-width=16 accesses ballot-size=128 has-scans "
    "has-relative-shuffles has-quad-shuffles}"};

/// Runs `op` only in the lanes whose fourth operand is odd.
static std::string inSomeLanes(StringRef op) {
  return (R"(%choice = nir.load storage %h[%at] shift 5 base 24 : i32
             %one = nir.constant 1 : i32
             %bit = nir.iand %choice, %one : i32
             %odd = nir.ine %bit, %zero : i32
             nir.if %odd {)" +
          op + "\nnir.yield\n}")
      .str();
}

TEST_F(Lowering, Scans) {
  for (StringRef passes : subgroupLowerings)
    for (StringRef type : {"i8", "i32", "i64"})
      for (StringRef op :
           {"reduce add %a", "inclusive mul %a", "exclusive smin %a",
            "exclusive smax %a", "exclusive umin %a", "exclusive and %a",
            "reduce xor %a cluster 4", "reduce umax %a cluster 64"})
        expectSame(
            inSomeLanes(wrap(formatv("%r = nir.scan {0} : {1}", op, type).str(),
                             {type}, type)),
            makeRecords(64), passes, "cluster");
}

TEST_F(Lowering, Shuffles) {
  std::pair<StringRef, unsigned> shuffles[] = {
      {"index %a, %b", 64}, {"xor %a, %b", 64}, {"quad_broadcast %a, %b", 1}};
  for (StringRef passes : subgroupLowerings) {
    for (StringRef type : {"i8", "f32", "i64"}) {
      auto check = [&](StringRef op, const Records &records) {
        expectSame(wrap(formatv("%r = nir.shuffle {0} : {1}", op, type).str(),
                        {type, "i32"}, type),
                   records, passes, "shuffle index");
      };
      for (auto [op, bound] : shuffles)
        check(op, makeRecords(
                      64, [&, bound = bound](Record &r) { r[1] %= bound; }));
      for (StringRef op :
           {"broadcast %a, %b", "rotate %a, %b", "rotate %a, %b cluster 8"})
        check(op, makeRecords(64, [](Record &r) { r[1] = 37; }));
    }
  }
}

TEST_F(Lowering, LaneMasks) {
  for (StringRef relation : {"eq", "ge", "gt", "le", "lt"})
    for (StringRef type : {"i64", "vector<4xi32>"})
      expectSame(
          wrap(formatv("%r = nir.system_value subgroup_{0}_mask : {1}",
                       relation, type)
                   .str(),
               {}, type),
          makeRecords(8),
          formatv("nir-lower{{system-values=subgroup_{0}_mask}", relation)
              .str(),
          "mask");
}
