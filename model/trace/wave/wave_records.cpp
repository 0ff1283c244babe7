#include "trace/wave/wave_records.h"

#include <cstring>
#include <utility>

namespace warpsim {
namespace {

constexpr size_t kWaveRecordBytes = 1U << 16;

/// An entry starts with a word that holds its kind, and above that a signal or a count.
enum class Entry : uint8_t { kDeclarations, kTime, kWord, kNumber, kNothing, kText };
constexpr uint32_t kEntryKindBits = 3;

constexpr uint32_t entry(Entry kind, size_t about = 0) {
  return static_cast<uint32_t>(about) << kEntryKindBits | static_cast<uint32_t>(kind);
}

std::string_view unpack_bytes(std::string_view& record, size_t bytes) {
  const std::string_view taken = record.substr(0, bytes);
  record = record.substr(bytes);
  return taken;
}

template <class Number>
Number unpack_number(std::string_view& record) {
  Number number = 0;
  std::memcpy(&number, unpack_bytes(record, sizeof number).data(), sizeof number);
  return number;
}

std::string_view unpack_text(std::string_view& record) {
  return unpack_bytes(record, unpack_number<uint32_t>(record));
}

std::vector<SignalDeclaration> unpack_declarations(std::string_view& record, size_t count) {
  std::vector<SignalDeclaration> signals(count);
  for (SignalDeclaration& signal : signals) {
    signal.scope = unpack_text(record);
    signal.name = unpack_text(record);
    signal.bits = unpack_number<uint32_t>(record);
  }
  return signals;
}

}  // namespace

inline char* WavePacker::extend(size_t bytes) {
  length_ += bytes;
  if (length_ > buffer_.size()) [[unlikely]]
    buffer_.resize(2 * length_);
  return buffer_.data() + length_ - bytes;
}

template <class... Numbers>
void WavePacker::pack(Numbers... numbers) {
  char* next = extend((sizeof numbers + ...));
  ((std::memcpy(next, &numbers, sizeof numbers), next += sizeof numbers), ...);
}

void WavePacker::pack_text(std::string_view text) {
  pack(static_cast<uint32_t>(text.size()));
  text.copy(extend(text.size()), text.size());
}

void WavePacker::declare(std::span<const SignalDeclaration> signals) {
  pack(entry(Entry::kDeclarations, signals.size()));
  for (const SignalDeclaration& signal : signals) {
    pack_text(signal.scope);
    pack_text(signal.name);
    pack(signal.bits);
  }
}

void WavePacker::advance(uint64_t picoseconds) {
  if (length_ >= kWaveRecordBytes) flush();
  pack(entry(Entry::kTime), picoseconds);
}

void WavePacker::write_number(SignalId signal, uint64_t value) {
  high_word(value) == 0 ? pack(entry(Entry::kWord, signal), low_word(value))
                        : pack(entry(Entry::kNumber, signal), value);
}

void WavePacker::write_nothing(SignalId signal) { pack(entry(Entry::kNothing, signal)); }

void WavePacker::write_text(SignalId signal, std::string_view text) {
  pack(entry(Entry::kText, signal));
  pack_text(text);
}

void WavePacker::flush() {
  context_.send(RecordKind::kWave, {buffer_.data(), std::exchange(length_, 0)});
}

void unpack_wave(std::string_view record, WaveWriter& writer) {
  while (!record.empty()) {
    const auto word = unpack_number<uint32_t>(record);
    const uint32_t about = word >> kEntryKindBits;
    switch (static_cast<Entry>(word & first_lanes(kEntryKindBits))) {
      case Entry::kDeclarations:
        writer.declare(unpack_declarations(record, about));
        break;
      case Entry::kTime:
        writer.advance(unpack_number<uint64_t>(record));
        break;
      case Entry::kWord:
        writer.write_number(about, unpack_number<uint32_t>(record));
        break;
      case Entry::kNumber:
        writer.write_number(about, unpack_number<uint64_t>(record));
        break;
      case Entry::kNothing:
        writer.write_nothing(about);
        break;
      case Entry::kText:
        writer.write_text(about, unpack_text(record));
    }
  }
}

}  // namespace warpsim
