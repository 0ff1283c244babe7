#include <fmt/format.h>

#include <algorithm>

#include "compiler/translate/call_layout.h"
#include "compiler/translate/handlers.h"

// Arguments and results travel in local memory, just past the caller's frame.
namespace warpsim {
namespace {

using Offsets = std::vector<uint32_t>;

Value load_pointer(Translator& translator, uint32_t offset) {
  Builder& builder = translator.builder();
  emit_access(builder, {Opcode::kLoad}, translator.frame().outgoing(offset), shape_of(Type::kU64),
              {});
  return builder.add_value(Type::kU64);
}

Value call_heap(Translator& translator, Combine request, Value argument) {
  Builder& builder = translator.builder();
  translator.kernel().result.program.uses_heap = true;
  const Address heap{Space::kGlobal,
                     {builder.uniform(Uniform::Kind::kHeapAddress, 0),
                      builder.uniform(Uniform::Kind::kHeapAddress, 1)}};
  // A block changes hands only when every access to it has landed.
  builder.effect({Opcode::kFence});
  emit_access(builder, Operation{Opcode::kAtomic, Type::kU64}.with_variant(request), heap,
              shape_of(Type::kU64), std::array{argument.low, argument.high})
      .access.coherent = true;
  return builder.add_value(Type::kU64);
}

void call_malloc(Translator& translator, const Offsets& offsets) {
  const Value block = call_heap(translator, Combine::kMalloc, load_pointer(translator, offsets[1]));
  emit_access(translator.builder(), {Opcode::kStore}, translator.frame().outgoing(0),
              shape_of(Type::kU64), std::array{block.low, block.high});
}

void call_free(Translator& translator, const Offsets& /*offsets*/) {
  Builder& builder = translator.builder();
  builder.set_guard(Guard::kIfTrue,
                    call_heap(translator, Combine::kFree, load_pointer(translator, 0)).low);
  const uint32_t after = builder.skip_unless_guard();
  builder.effect(Operation{Opcode::kTrap}.with_variant(TrapReason::kBadFree));
  builder.place(after);
}

void call_vprintf(Translator& translator, const Offsets& offsets) {
  Builder& builder = translator.builder();
  const Value format = load_pointer(translator, offsets[1]);
  const Value arguments = load_pointer(translator, offsets[2]);
  // On silicon, loads after a printf find nothing stale in L1.
  builder.effect({Opcode::kFence});
  builder.effect({Opcode::kPrint},
                 std::array{format.low, format.high, arguments.low, arguments.high});
  const Operand count = builder.add_result();
  emit_access(builder, {Opcode::kStore}, translator.frame().outgoing(0), shape_of(Type::kU32),
              std::array{count});
}

void call_assert(Translator& translator, const Offsets& offsets) {
  Builder& builder = translator.builder();
  const Value condition = load_pointer(translator, offsets[0]);
  const Value file = load_pointer(translator, offsets[1]);
  const Value line = load_pointer(translator, offsets[2]);
  builder.effect({Opcode::kAssertFailed},
                 std::array{condition.low, condition.high, file.low, file.high, line.low});
}

struct Builtin {
  std::string_view name;
  /// Of its result and arguments together.
  uint32_t bytes;
  size_t variables;
  void (*emit)(Translator&, const Offsets&);
};

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"vprintf", 24, 3, call_vprintf},
    {"__assertfail", 40, 5, call_assert},
    {"malloc", 16, 2, call_malloc},
    {"free", 8, 1, call_free},
});

void call_external(Translator& translator, const std::string& name, const Offsets& offsets) {
  for (const Builtin& builtin : kBuiltins) {
    if (builtin.name != name) continue;
    if (offsets.back() != builtin.bytes || offsets.size() != builtin.variables + 1) {
      translator.fail(fmt::format("the call does not match the parameters of {}", name));
    }
    KernelContext& kernel = translator.kernel();
    kernel.result.builtin_frame_bytes = std::max(kernel.result.builtin_frame_bytes, builtin.bytes);
    builtin.emit(translator, offsets);
    return;
  }
  const bool launches = name.starts_with("cuda") || name.starts_with("__cudaCDP");
  translator.refuse(launches
                        ? fmt::format("dynamic parallelism ({})", name)
                        : fmt::format("a call to {}, whose code is not in the program,", name));
}

bool accepts(Translator& translator, const ptx::Symbol& callee, const Offsets& offsets) {
  return translator.frame().parameter_offsets(signature_of(*callee.function)) == offsets;
}

void call_direct(Translator& translator, const ptx::Symbol& callee) {
  const uint32_t body = translator.kernel().body_of(callee);
  translator.builder().effect({Opcode::kCall}, std::array{Operand{kStackPointer}}).target = body;
}

/// Tests the pointer against each function that it could name.
void call_indirect(Translator& translator, Value pointer, const Offsets& offsets, uint32_t after) {
  Builder& builder = translator.builder();
  for (const ptx::Symbol* callee : translator.kernel().image.address_taken()) {
    if (!accepts(translator, *callee, offsets)) continue;
    const Value address = builder.literal64(function_address(*callee));
    builder.set_guard(
        Guard::kIfTrue,
        builder.compute(Operation{Opcode::kCompare, Type::kU64}.with_variant(kEqual),
                        {pointer.low, pointer.high, address.low, address.high}, Type::kPred));
    const uint32_t next = builder.skip_unless_guard();
    call_direct(translator, *callee);
    builder.branch(after);
    builder.place(next);
  }
  builder.effect(Operation{Opcode::kTrap}.with_variant(TrapReason::kBadFunctionPointer));
}

void copy_parameter(Builder& builder, Address to, Address from, const ptx::Variable& variable) {
  const bool by_word = variable.alignment % kWordBytes == 0 && variable.bytes() % kWordBytes == 0;
  const MemoryAccess shape = shape_of(by_word ? Type::kU32 : Type::kU8);
  for (uint64_t done = 0; done < variable.bytes(); done += shape.bytes()) {
    emit_access(builder, {Opcode::kLoad}, from, shape, {});
    emit_access(builder, {Opcode::kStore}, to, shape, std::array{builder.add_result()});
    from.offset += shape.element_bytes;
    to.offset += shape.element_bytes;
  }
}

/// Takes an argument to its place in the calls' area, or a result from there.
void pass(Translator& translator, const CallSlot& slot) {
  Builder& builder = translator.builder();
  const Address place = translator.frame().outgoing(slot.offset);
  if (slot.passing == Passing::kAsValue) {
    translator.move_through_frame(slot.is_result ? Opcode::kLoad : Opcode::kStore, *slot.operand,
                                  *slot.variable, place);
    return;
  }
  if (slot.passing == Passing::kLeftOut) return;
  const Address home = translator.frame().address_of(*slot.variable);
  if (slot.passing == Passing::kByAddress) {
    const Operand pointer = translator.operands().value_of(home).low;
    emit_access(builder, {Opcode::kStore}, place, shape_of(Type::kU32), std::array{pointer});
  } else if (!home.past_frame || home.offset != place.offset) {
    copy_parameter(builder, slot.is_result ? home : place, slot.is_result ? place : home,
                   *slot.variable);
  }
}

}  // namespace

void translate_call(Translator& translator, const Mnemonic& /*mnemonic*/) {
  translator.suffixes().take("uni");
  Builder& builder = translator.builder();
  const CallLayout layout = lay_out_call(translator);
  const ptx::Operand* callee = layout.callee;
  const Offsets& offsets = layout.offsets;
  const uint32_t skipped = builder.skip_unless_guard();
  const uint32_t after = builder.new_label();
  for (const CallSlot& slot : layout.slots) {
    if (!slot.is_result) pass(translator, slot);
  }

  const ptx::Symbol* symbol =
      translator.kernel().image.resolve(*translator.symbol().module, callee->name);
  if (translator.operands().is_register(*callee)) {
    call_indirect(translator, translator.read(*callee, Type::kU64), offsets, after);
  } else if (symbol == nullptr) {
    call_external(translator, callee->name, offsets);
  } else if (symbol->function == nullptr || symbol->function->is_kernel ||
             !accepts(translator, *symbol, offsets)) {
    translator.fail(fmt::format("{} is not a device function with these parameters", callee->name));
  } else {
    call_direct(translator, *symbol);
  }
  builder.place(after);
  for (const CallSlot& slot : layout.slots) {
    if (slot.is_result) pass(translator, slot);
  }
  builder.place(skipped);
}

}  // namespace warpsim
