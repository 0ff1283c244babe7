#pragma once

#include <span>
#include <string_view>

#include "compiler/translate/translator.h"

// The table of PTX mnemonics, a family to a file. An instruction that is one machine operation
// needs only a row here and a Form in isa/forms/.
namespace warpsim {

struct Mnemonic {
  std::string_view name;
  void (*handler)(Translator&, const Mnemonic&);
  Opcode opcode{};
  /// For translate_plain, a letter for each operand, the result first: t has the instruction's
  /// type, w twice its width, u is a 32-bit integer and p a predicate.
  std::string_view operands{};
};

const Mnemonic* find_mnemonic(std::string_view name);

std::span<const Mnemonic> arithmetic_mnemonics();
std::span<const Mnemonic> comparison_mnemonics();
std::span<const Mnemonic> movement_mnemonics();
std::span<const Mnemonic> memory_mnemonics();
std::span<const Mnemonic> control_mnemonics();
std::span<const Mnemonic> collective_mnemonics();
std::span<const Mnemonic> video_mnemonics();
std::span<const Mnemonic> hint_mnemonics();
std::span<const Mnemonic> atomic_mnemonics();
std::span<const Mnemonic> matrix_mnemonics();
std::span<const Mnemonic> copy_mnemonics();
std::span<const Mnemonic> cluster_mnemonics();
std::span<const Mnemonic> stack_mnemonics();
std::span<const Mnemonic> texture_mnemonics();

/// For any that is in none of those. It refuses all but the kernel's new instructions.
extern const Mnemonic kNewMnemonic;
/// Throws InputError if one is spelt like an instruction of PTX.
std::vector<NewInstruction> new_instructions_for(const GpuConfig& config);

void translate_call(Translator& translator, const Mnemonic& mnemonic);
void translate_mbarrier(Translator& translator, const Mnemonic& mnemonic);
void translate_wmma(Translator& translator, const Mnemonic& mnemonic);
/// barrier.cluster.
void translate_cluster_barrier(Translator& translator);
/// st.async and red.async. False if the instruction is neither.
bool translate_async_update(Translator& translator, Opcode opcode);
/// The commit_group, wait_group and wait_all of a token. Likewise.
bool translate_grouping(Translator& translator, Token token);
/// The conversions to and from 8-bit floats, and cvt.pack. Likewise.
bool translate_packing(Translator& translator);
/// A function gives back at its return what it has taken with alloca. These are for its two ends.
void mark_allocas(Translator& translator);
void release_allocas(Translator& translator);

/// add, min and max on .s16x2 or .u16x2, and with .relu. False if the instruction is none of those.
bool translate_packed_integers(Translator& translator, Opcode opcode);

/// The state space among the suffixes, if any.
Space take_space(Suffixes& suffixes);

/// Appends a load, store or atomic; a load's or atomic's results are still to be added.
Node& emit_access(Builder& builder, const Operation& operation, const Address& address,
                  MemoryAccess shape, std::span<const Operand> data);

/// The shape of `count` values of a type.
MemoryAccess shape_of(Type type, uint32_t count = 1);

}  // namespace warpsim
