#include "isa/semantics.h"

#include "isa/forms/forms.h"

namespace warpsim {

HostPath best_host_path() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return HostPath::kVector;
#endif
  return HostPath::kPortable;
}

const Form* find_form(const Operation& operation) {
  for (const std::span<const Form> table : {integer_forms(), bit_forms(), float_forms(),
                                            compare_forms(), convert_forms(), collective_forms()}) {
    for (const Form& form : table) {
      if (form.opcode == operation.opcode && form.types.contains(operation.type) &&
          form.source_types.contains(operation.source_type) &&
          (operation.modifiers & ~form.accepted_modifiers) == 0) {
        return &form;
      }
    }
  }
  return nullptr;
}

}  // namespace warpsim
