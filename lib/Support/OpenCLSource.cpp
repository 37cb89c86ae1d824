//===- OpenCLSource.cpp - From OpenCL C to SPIR-V -------------------------===//
//
// clang runs twice: to make and optimize LLVM's IR, and to translate that. In
// between, we keep from LLVM 22's back end for SPIR-V what it would get wrong.
// docs/opencl.md lists those faults.
//
//===----------------------------------------------------------------------===//

#include "OpenCLSource.h"

#include "ExternalTool.h"
#include "LineMarkers.h"

#include "Support/Files.h"
#include "Support/Unsupported.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace ir3;

static constexpr ExternalTool clang = {
    "clang", "clang-22", "^([^:]+):([0-9]+):[0-9]+: [a-z ]*error: (.*)$",
    IR3_LLVM_TOOLS_DIR};

/// Kernels choose their code by the macros of these, and clang would define
/// every vendor's.
static constexpr StringLiteral extensions =
    "-cl-ext=-all,+cl_clang_storage_class_specifiers,+cl_khr_3d_image_writes,"
    "+cl_khr_byte_addressable_store,+cl_khr_extended_bit_ops,+cl_khr_fp16,"
    "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
    "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
    "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,"
    "+cl_khr_integer_dot_product,+cl_khr_subgroups,+cl_khr_subgroup_ballot,"
    "+cl_khr_subgroup_clustered_reduce,+cl_khr_subgroup_extended_types,"
    "+cl_khr_subgroup_non_uniform_arithmetic,+cl_khr_subgroup_non_uniform_vote,"
    "+cl_khr_subgroup_shuffle,+cl_khr_subgroup_shuffle_relative,"
    "+__opencl_c_3d_image_writes,+__opencl_c_atomic_order_acq_rel,"
    "+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,"
    "+__opencl_c_atomic_scope_all_devices,"
    "+__opencl_c_generic_address_space,+__opencl_c_images,"
    "+__opencl_c_integer_dot_product_input_4x8bit,"
    "+__opencl_c_integer_dot_product_input_4x8bit_packed,"
    "+__opencl_c_read_write_images,+__opencl_c_subgroups,"
    "+__opencl_c_work_group_collective_functions";

static Expected<std::string> compileToIR(const ShaderSource &source,
                                         const FrontEndOptions &options,
                                         bool optimizes) {
  std::string beside = "-I" + getFolder(source);
  SmallVector<StringRef> flags = {
      "--target=spirv64", "-xcl",    "-S",       "-emit-llvm",
      "-cl-std=CL1.2",    "-Xclang", extensions, "-fno-discard-value-names"};
  // For "-", clang would look for includes in the current folder first.
  append_values(flags, "/dev/stdin", beside);
  // A plain `inline` function must keep its body if it is not inlined.
  flags.push_back("-fgnu89-inline");
  // Drivers only warn of this, so real kernels have it.
  flags.push_back("-Wno-error=incompatible-pointer-types");
  // A GPU gains nothing by vectors, and loses by counters of 64 bits.
  append_values(flags, "-fno-vectorize", "-fno-slp-vectorize", "-mllvm",
                "-indvars-widen-indvars=false");
  flags.push_back(optimizes ? "-O2" : "-O0");
  if (options.lineInfo)
    append_values(flags, "-gline-tables-only", "-fdebug-compilation-dir=.");
  append_range(flags, options.preprocessorFlags);
  // Rearranging is left to us. LLVM's order of a long sum needs more registers.
  for (StringRef flag : options.kernelFlags) {
    if (flag == "-cl-fast-relaxed-math")
      append_values(flags, "-cl-finite-math-only", "-D__FAST_RELAXED_MATH__");
    else if (flag != "-cl-unsafe-math-optimizations")
      flags.push_back(flag);
  }
  flags.push_back("-I.");
  return runTool({clang, flags, normalizeText(source.contents), source}, {});
}

/// The type of an instruction, such as "i33", that SPIR-V has no width for. The
/// back end would compute with more bits, and not clear the extra ones.
static StringRef findOddInteger(StringRef ir) {
  for (StringRef line : split(ir, '\n')) {
    if (!line.starts_with("  "))
      continue;
    for (StringRef word : split(line, ' ')) {
      word = word.substr(word.rfind('(') + 1).rtrim(",)]>");
      unsigned width;
      if (word.starts_with("i") && to_integer(word.drop_front(), width, 10) &&
          !is_contained({1u, 8u, 16u, 32u, 64u}, width))
        return word;
    }
  }
  return "";
}

/// Renames some functions, so that the back end leaves their calls to our
/// importer. It would make a costly `fma` of each `a * b + c` that may be
/// contracted, and it gets the others wrong.
static std::string hideFromBackEnd(StringRef ir) {
  static const Regex product("@llvm\\.fmuladd\\."),
      conversion("@(_Z[0-9]+(convert_|vloada_half|get_image_channel_|dot_[a-z_]"
                 "*4x8))");
  std::string result;
  for (StringRef line : split(ir, '\n')) {
    // Such a line defines a variable, which may hold any text.
    bool mayCall = !line.starts_with("@") && line.contains('@');
    result += mayCall ? conversion.sub("@opencl.\\1",
                                       product.sub("@opencl._Z3mad", line))
                      : line.str();
    result += '\n';
  }
  return result;
}

static Expected<std::string> translateIR(StringRef ir,
                                         const ShaderSource &source,
                                         const FrontEndOptions &options) {
  constexpr ExternalTool backEnd = {clang.name, clang.package, "",
                                    clang.folder};
  // It asks for the last even of some formats that are in constant memory.
  StringRef allowed = "--spirv-ext=+SPV_KHR_bit_instructions,"
                      "+SPV_KHR_integer_dot_product,"
                      "+SPV_EXT_relaxed_printf_string_address_space";
  // Above -O0, its strength reduction makes integers of odd widths.
  return runTool({backEnd,
                  {"--target=spirv64", "-xir", "-O0", "-Xclang",
                   "-disable-llvm-passes", "-fno-discard-value-names",
                   "-fno-crash-diagnostics", "-mllvm", allowed, "-c", "-"},
                  hideFromBackEnd(ir),
                  source},
                 options);
}

Expected<std::string> ir3::compileOpenCL(const ShaderSource &source,
                                         const FrontEndOptions &options) {
  for (StringRef flag : options.kernelFlags)
    if (!flag.starts_with("-cl-") && !flag.starts_with("-D") &&
        !flag.starts_with("-I"))
      return createStringError(
          source.fileName + ": '" + flag +
          "' is not a build option; expected -D, -I or -cl-");

  Expected<std::string> ir = compileToIR(source, options, /*optimizes=*/true);
  if (ir && !findOddInteger(*ir).empty())
    ir = compileToIR(source, options, /*optimizes=*/false);
  if (!ir)
    return ir;
  if (StringRef type = findOddInteger(*ir); !type.empty())
    return unsupported(source.fileName + ": an integer of " +
                       type.drop_front() + " bits");
  if (!options.lineInfo)
    return translateIR(*ir, source, options);

  LineMarkers markers;
  Expected<std::string> module =
      translateIR(markers.addTo(*ir), source, options);
  if (!module)
    return module;
  return markers.replaceIn(*module, source);
}
