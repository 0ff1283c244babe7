#pragma once

#include "compiler/translate/translator.h"

namespace warpsim {

// For the checker, each address of a shared, local or constant variable comes from a kPointer.

/// `place` is the variable's. That of any other kind of variable stays as it is.
Address as_pointer(KernelContext& kernel, Builder& builder, const ptx::Variable& variable,
                   const Address& place);

/// For after each instruction. LLVM puts all arrays of a function in one variable, and takes the
/// address of each by adding a number to the register %SP or %SPL. That tells them apart.
void mark_local_array(Translator& translator);

}  // namespace warpsim
