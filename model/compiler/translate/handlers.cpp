#include "compiler/translate/handlers.h"

namespace warpsim {

const Mnemonic* find_mnemonic(std::string_view name) {
  for (const std::span<const Mnemonic> table :
       {memory_mnemonics(), movement_mnemonics(), arithmetic_mnemonics(), comparison_mnemonics(),
        control_mnemonics(), collective_mnemonics(), video_mnemonics(), hint_mnemonics(),
        atomic_mnemonics(), matrix_mnemonics(), copy_mnemonics(), cluster_mnemonics(),
        stack_mnemonics(), texture_mnemonics()}) {
    for (const Mnemonic& mnemonic : table) {
      if (mnemonic.name == name) return &mnemonic;
    }
  }
  return nullptr;
}

}  // namespace warpsim
