#include "fuzz/targets.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <stdexcept>

#include "compiler/lower.h"
#include "compiler/ptx/parser.h"
#include "config/load.h"
#include "harness/binary_files.h"
#include "host/argument_syntax.h"
#include "isa/disassembly.h"
#include "loader/cubin.h"
#include "loader/fat_binary.h"
#include "loader/module_image.h"
#include "support/error.h"
#include "support/files.h"

namespace warpsim::fuzz {
namespace {

using namespace std::string_literals;

void ensure(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

template <class Action>
bool is_accepted(Action action) {
  try {
    action();
    return true;
  } catch (const InputError&) {
    return false;
  } catch (const UnsupportedError&) {
    return false;
  }
}

/// Warps trust all of this without a check.
void check_program(const Program& program) {
  for (uint32_t pc = 0; pc < program.length; ++pc) {
    const Instruction& instruction = program.code[pc];
    const Opcode opcode = instruction.operation.opcode;
    const auto check_row = [&](uint32_t row) {
      ensure(row < program.rows_per_warp(), "registers exist");
    };
    for_each_read(instruction, check_row);
    for (const uint32_t row : instruction.destinations()) check_row(row);
    for (const Operand source : instruction.sources())
      ensure(!source.uniform || source.index < program.uniforms.size(), "uniforms exist");
    const bool jumps = opcode == Opcode::kBranch || opcode == Opcode::kCall;
    ensure(!jumps || instruction.target < program.length, "targets are in the program");
    ensure(opcode >= Opcode::kStep || instruction.routine != nullptr, "arithmetic has a routine");
    ensure(instruction.origin < program.origins.size(), "origins exist");
    ensure(!disassemble(program, pc).empty(), "instructions can be listed");
  }
  const Instruction& last = program.code.at(program.length - 1);
  const Opcode ending = last.operation.opcode;
  ensure(last.guard == Guard::kAlways &&
             (ending == Opcode::kExit || ending == Opcode::kReturn || ending == Opcode::kBranch),
         "no warp runs off the end");
  for (const KernelParameter& parameter : program.parameters)
    ensure(uint64_t{parameter.offset} + parameter.bytes <= program.parameter_bytes,
           "parameters fit");
}

void lower_for_each_chip(std::string_view text) {
  constexpr uint64_t kLargestVariableBytes = 1 << 20;
  constexpr uint32_t kRegistersThatSpill = 8;
  static const std::array chips{load_config("gtx280"), load_config("gtx480"), load_config("h100")};
  const ptx::Image image({ptx::parse(text, "fuzz.ptx")});
  // Each has a vector of its own size, so that a write past its end is seen.
  std::deque<std::vector<uint8_t>> memory;
  const VariableLayout layout = place_variables(image, [&](uint64_t bytes, bool /*managed*/) {
    if (bytes > kLargestVariableBytes) throw InputError("the device is full");
    uint8_t* data = memory.emplace_back(bytes).data();
    return Region{memory.size() << 32, bytes, bytes, data};
  });
  for (const ptx::Symbol& symbol : image.symbols()) {
    if (symbol.function == nullptr || !symbol.function->is_kernel) continue;
    for (const GpuConfig& chip : chips) check_program(lower(image, symbol, layout, chip));
    check_program(
        lower(image, symbol, layout, chips[text.size() % chips.size()], kRegistersThatSpill));
  }
}

bool run_ptx(std::string_view input) {
  return is_accepted([input] { lower_for_each_chip(input); });
}

std::vector<std::string> ptx_seeds() {
  std::vector<std::string> seeds;
  for (const auto& file :
       std::filesystem::directory_iterator(WARPSIM_SOURCE_FOLDER "/tests/fuzz/ptx"))
    seeds.push_back(read_file(file));
  return seeds;
}

/// The bytes as a program, as a cubin, and as a fat binary.
bool run_binary(std::string_view input) {
  static const CodeChoice chip = CodeChoice::of(load_config("h100").gpu);
  const std::string image(input);
  const std::array accepted{
      is_accepted([&] {
        ElfFile program(image, "damaged");
        program.needed_libraries();
        program.functions_containing("cuda");
        extract_all_ptx(program, chip);
      }),
      is_accepted([&] { read_cubin_registers(image); }),
      is_accepted([&] { read_module(input, "image", chip); }), is_accepted([&] {
        ensure(!ptx_in_section(input, false, chip).empty(), "there is PTX, or an error");
      }),
      is_accepted([&] { read_cubin_registers(cubin_in_container(input, chip).value_or("")); })};
  return std::find(accepted.begin(), accepted.end(), true) != accepted.end();
}

std::vector<std::string> binary_seeds() {
  using test::Packing;
  const std::string text = ".version 8.0\n.entry one() { ret; }\n.entry two() { ret; }\n";
  const std::string cubin =
      test::cubin_with(test::count_record(test::kRegisterCountAttribute, 1, 12) + "\3\x1b\xff\0"s);
  const test::ElfSection needs{".dynamic", test::bytes_of(Elf64_Dyn{DT_NEEDED, {1}}), SHT_DYNAMIC};
  const test::ElfSection symbols{".symtab", test::bytes_of(Elf64_Sym{4, STT_FUNC, 0, 1, 64, 0}),
                                 SHT_SYMTAB};
  std::vector<std::string> seeds{cubin,
                                 test::elf_with({{".nv_fatbin", text + '\0' + text + '\0'}})};
  for (const Packing packing : {Packing::kPlain, Packing::kLz4, Packing::kZstd}) {
    const std::string container = test::container_with(
        {{cubin, packing, true, 90}, {text, packing, false, 90}, {text, packing}});
    seeds.push_back(container);
    for (const char* name : {".nv_fatbin", "__nv_relfatbin"})
      seeds.push_back(
          test::elf_with({needs, symbols, {name, container + container}}, "\0libcudart.so.13\0"s));
  }
  return seeds;
}

/// For a parameter of each type.
bool run_argument(std::string_view input) {
  bool accepted = false;
  for (const TypeInfo& info : kTypes) {
    const Type type = *type_named(info.name);
    accepted |= is_accepted([&] {
      const ArgumentSyntax argument = parse_argument(input, type);
      ensure(argument.bytes.empty() == (argument.is_buffer || argument.input),
             "contents have one source");
      ensure(argument.is_buffer || !argument.output, "only a buffer is saved");
      ensure(argument.input != "" && argument.output != "", "files have names");
      if (input.find(':') == std::string_view::npos)
        ensure(argument.bytes.size() == bytes_of(type), "a plain number has its parameter's size");
    });
  }
  return accepted;
}

std::vector<std::string> argument_seeds() {
  return {"7",          "-128",           "0xffffffffffffffff", "1.5e-3",
          "f32:inf",    "f64:-2.5",       "s16:-0x8000",        "b8:255",
          "in:a.bin",   "out:4096:b.bin", "inout:a.bin:b.bin",  "zeros:64",
          "value:c.bin"};
}

constexpr auto kTargets = std::to_array<Target>({{"ptx", run_ptx, ptx_seeds},
                                                 {"binary", run_binary, binary_seeds},
                                                 {"argument", run_argument, argument_seeds}});

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace warpsim::fuzz
