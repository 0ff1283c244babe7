#include "compiler/translate/translator.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/translate/call_layout.h"
#include "compiler/translate/handlers.h"
#include "compiler/translate/pointers.h"
#include "support/error.h"

namespace warpsim {

Translator::Translator(KernelContext& kernel, const ptx::Symbol& symbol)
    : kernel_(kernel),
      cursor_(kernel, symbol),
      builder_(kernel.result.uniforms, kernel.nodes),
      names_(*symbol.function, builder_),
      frame_(kernel, builder_, cursor_),
      operands_(kernel, builder_, cursor_, names_, frame_) {}

Body Translator::run() {
  const ptx::Function& function = *symbol().function;
  if (function.flaw) std::rethrow_exception(function.flaw);
  builder_.body().frame_base = function.is_kernel ? builder_.literal(0) : Operand{kStackPointer};
  frame_.lay_out_parameters();
  lay_out_calls();
  number_labels();

  kernel_.start_function(symbol());
  go_to(function.instructions.size());
  builder_.set_origin(kernel_.origin_of(*symbol().module, instruction()));
  frame_.find_shared_base();
  mark_allocas(*this);
  move_register_parameters(Opcode::kLoad);
  auto label = function.labels.begin();
  for (size_t position = 0; position <= function.instructions.size(); ++position) {
    for (; label != function.labels.end() && label->position == position; ++label) {
      builder_.place(builder_label(*label));
    }
    go_to(position);
    translate_instruction();
  }
  // The closing return opened one more block.
  builder_.body().blocks.pop_back();
  return builder_.finish();
}

void Translator::go_to(size_t position) {
  cursor_.go_to(position);
  names_.look_from({instruction().scope, position});
  operands_.forget_parts();
}

void Translator::number_labels() {
  for (const ptx::Label& label : symbol().function->labels) {
    if (names_.label(label.name, label.scope) != &label) {
      throw InputError(fmt::format("{}:{}: the label {} is defined twice", symbol().module->origin,
                                   label.line, label.name));
    }
    builder_.new_label();
  }
}

void Translator::move_register_parameters(Opcode opcode) {
  const ptx::Function& function = *symbol().function;
  const Names::Viewpoint viewpoint = names_.look_from(Names::kSignature);
  for (const ptx::Variable& variable :
       opcode == Opcode::kLoad ? function.parameters : function.results) {
    if (variable.space != ptx::StateSpace::kRegister && !is_unsized(variable)) continue;
    if (function.is_kernel) fail("a kernel's parameters must be .param, and have a size");
    Address& address = frame_.addresses[&variable];
    if (!is_unsized(variable)) {
      move_through_frame(opcode, {ptx::Operand::Kind::kName, variable.name}, variable, address);
    } else if (opcode == Opcode::kLoad) {
      emit_access(builder_, {opcode}, address, shape_of(Type::kU32), {});
      address = {Space::kLocal, builder_.add_value(Type::kU32)};
    }
  }
  names_.look_from(viewpoint);
}

void Translator::move_through_frame(Opcode opcode, const ptx::Operand& operand,
                                    const ptx::Variable& formal, Address address) {
  if (formal.elements != formal.vector_length) refuse("passing an array in registers");
  const bool halved = formal.element_bytes == 16;
  const Type type = halved ? Type::kU64 : *type_named(formal.type);
  const MemoryAccess shape = shape_of(type == Type::kPred ? Type::kU8 : type);
  for (const ptx::Operand& part :
       halved ? operands_.halves(operand) : operands_.parts(operand, formal.vector_length)) {
    if (opcode == Opcode::kStore) {
      const Value value = read(part, type);
      const std::array words{value.low, value.high};
      emit_access(builder_, {opcode}, address, shape, std::span(words).first(words_of(type)));
    } else {
      emit_access(builder_, {opcode}, address, shape, {});
      write(part, builder_.add_value(type), type);
    }
    address.offset += static_cast<int32_t>(shape.bytes());
  }
}

/// Compilers give each call a block with its own .param variables. Those can lie right in the area
/// that all calls share. Any others lie in the frame, and their calls copy them.
void Translator::lay_out_calls() {
  const ptx::Function& function = *symbol().function;
  std::vector<uint32_t> calls_within(function.scope_parents.size());
  for (const ptx::Instruction& instruction : function.instructions)
    calls_within[instruction.scope] += instruction.opcode == "call" ? 1U : 0U;
  for (size_t scope = calls_within.size() - 1; scope != 0; --scope)
    calls_within[function.scope_parents[scope]] += calls_within[scope];

  for (size_t position = 0; position < function.instructions.size(); ++position) {
    if (function.instructions[position].opcode != "call") continue;
    go_to(position);
    for (const CallSlot& slot : lay_out_call(*this).slots) {
      if (slot.passing == Passing::kInMemory && calls_within[slot.variable->scope] == 1)
        frame_.addresses.emplace(slot.variable, frame_.outgoing(slot.offset));
    }
  }
}

void Translator::translate_instruction() {
  const ptx::Instruction& instruction = cursor_.instruction();
  const Mnemonic* mnemonic = find_mnemonic(instruction.opcode);
  if (mnemonic == nullptr) mnemonic = &kNewMnemonic;
  builder_.set_origin(kernel_.origin_of(*symbol().module, instruction));
  if (instruction.no_unroll) builder_.forbid_unrolling();
  builder_.set_guard(Guard::kAlways);
  if (!instruction.guard.name.empty()) {
    const Names::Register* guard = names_.find_register(instruction.guard.name);
    if (guard == nullptr)
      fail(fmt::format("the predicate {} is not declared", instruction.guard.name));
    operands_.check_holds(*guard, instruction.guard.name, Type::kPred);
    builder_.set_guard(instruction.guard.negated ? Guard::kIfFalse : Guard::kIfTrue,
                       guard->words.low);
  }
  suffixes_ = Suffixes(instruction);
  try {
    mnemonic->handler(*this, *mnemonic);
  } catch (const UndefinedOperation&) {
    cursor_.refuse_instruction();
  }
  if (!suffixes_.empty()) cursor_.refuse_instruction();
  if (kernel_.as_written) mark_local_array(*this);
}

uint32_t Translator::carry_flag() {
  if (!carry_flag_) carry_flag_ = builder_.new_register(true);
  return *carry_flag_;
}

const ptx::Label& Translator::label_named(std::string_view name, uint32_t scope) {
  const ptx::Label* label = names_.label(name, scope);
  if (label == nullptr) fail(fmt::format("there is no label '{}'", name));
  return *label;
}

uint32_t Translator::builder_label(const ptx::Label& label) const {
  return static_cast<uint32_t>(&label - symbol().function->labels.data());
}

size_t Translator::take_cache_hint() {
  if (!suffixes_.take("L2::cache_hint")) return 0;
  if (!instruction().operands.empty()) read(instruction().operands.back(), Type::kU64);
  return 1;
}

uint32_t Translator::number(size_t index) {
  const std::optional<uint32_t> known = builder_.known(read_word(index));
  if (!known)
    fail(fmt::format("operand {} of {} must be a number", index + 1, instruction().mnemonic()));
  return *known;
}

void Translator::expect_operands(size_t least, size_t most) const {
  const size_t count = instruction().operands.size();
  if (count >= least && count <= most) return;
  // An unknown suffix may well be what takes the extra operands.
  if (count > most && !suffixes_.empty()) throw UndefinedOperation{};
  fail(fmt::format("{} takes {} operands, not {}", instruction().mnemonic(),
                   count < least ? least : most, count));
}

namespace {

Translation translate_functions(KernelContext& context, const ptx::Symbol& kernel) {
  context.result.program.name = kernel.function->name;
  context.result.program.required_block = kernel.function->required_block;
  if (!kernel.function->required_block)
    context.result.program.max_threads_per_block = kernel.function->max_threads;
  context.result.program.required_cluster = kernel.function->required_cluster;
  context.result.program.max_cluster_blocks = kernel.function->max_cluster_blocks;
  context.result.program.needs_cluster = kernel.function->needs_cluster;
  context.result.program.constant_base = context.variables.constant_base;
  context.result.program.new_instructions = new_instructions_for(context.config);
  context.body_of(kernel);
  while (context.result.bodies.size() < context.functions.size()) {
    Body body = Translator(context, *context.functions[context.result.bodies.size()].first).run();
    context.result.bodies.push_back(std::move(body));
  }
  return context.finish();
}

}  // namespace

Translation translate_kernel(const ptx::Image& image, const ptx::Symbol& kernel,
                             const VariableLayout& variables, const GpuConfig& config,
                             bool as_written) {
  KernelContext alone(image, variables, config, as_written);
  Translation translation = translate_functions(alone, kernel);
  if (!translation.program.uses_clusters) return translation;
  KernelContext in_cluster(image, variables, config, as_written);
  in_cluster.in_cluster = true;
  return translate_functions(in_cluster, kernel);
}

}  // namespace warpsim
