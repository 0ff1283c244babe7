#include "trace/files/fst_block.h"

#include <unordered_map>
#include <utility>

#include "trace/files/fst_encoding.h"

namespace warpsim::fst {
namespace {

/// The length before packing comes first, or 0 if the changes are as they were.
void put_packed(std::string& body, std::string_view changes) {
  const std::string packed = lz4_packed(changes);
  const bool saves = packed.size() < changes.size();
  put_varint(body, saves ? changes.size() : 0);
  body += saves ? std::string_view(packed) : changes;
}

}  // namespace

ChangeBlock::ChangeBlock(std::span<const SignalDeclaration> signals) {
  for (const SignalDeclaration& signal : signals) signals_.emplace_back().bits = signal.bits;
  first_values_ = snapshot();
}

void ChangeBlock::advance(uint64_t time) {
  if (time_count_ == 0) begin_ = time;
  put_varint(times_, time_count_ == 0 ? time : time - end_);
  end_ = time;
  ++time_count_;
}

void ChangeBlock::put_step(Signal& signal, uint32_t code_bits, uint32_t code) {
  const uint32_t now = time_count_ - 1;
  const uint64_t step = now - std::exchange(signal.changed_at, now);
  put_varint(signal.changes, step << code_bits | code);
  ++changes_;
}

void ChangeBlock::add_number(SignalId id, uint64_t value) {
  Signal& signal = signals_.at(id);
  signal.filler = 0;
  signal.value = value;
  if (signal.bits == 1) return put_step(signal, 2, (value & 1) != 0 ? 0b10 : 0b00);
  put_step(signal, 1, 0);
  value <<= 64 - signal.bits;
  for (uint32_t done = 0; done < signal.bits; done += 8, value <<= 8)
    signal.changes += static_cast<char>(value >> 56);
}

void ChangeBlock::add_nothing(SignalId id) {
  constexpr uint32_t kOneBitZ = 0b0011;
  constexpr uint32_t kSpelledOut = 1;
  Signal& signal = signals_.at(id);
  signal.filler = 'z';
  if (signal.bits == 1) return put_step(signal, 4, kOneBitZ);
  put_step(signal, 1, kSpelledOut);
  signal.changes.append(signal.bits, 'z');
}

void ChangeBlock::add_text(SignalId id, std::string_view text) {
  Signal& signal = signals_.at(id);
  put_step(signal, 1, 0);
  put_varint(signal.changes, text.size());
  signal.changes += text;
}

std::string ChangeBlock::snapshot() const {
  std::string digits;
  for (const Signal& signal : signals_) {
    for (uint32_t bit = signal.bits; bit-- != 0;)
      digits += signal.filler != 0 ? signal.filler : "01"[signal.value >> bit & 1];
  }
  const std::string packed = deflated(digits);
  std::string bytes;
  for (const size_t number : {digits.size(), packed.size(), signals_.size()})
    put_varint(bytes, number);
  return bytes + packed;
}

// An index follows the changes. An even entry skips signals that have none. An odd one gives the
// distance from the last signal's changes or, if negative, an earlier signal with the same ones.
void ChangeBlock::put_changes(std::string& body) const {
  constexpr char kPackedWithLz4 = '4';
  put_varint(body, signals_.size());
  size_t last_start = body.size();
  body += kPackedWithLz4;

  std::string index;
  std::unordered_map<std::string_view, int64_t> first_with;
  uint64_t unchanged = 0;
  int64_t number = 0;
  for (const Signal& signal : signals_) {
    ++number;
    if (signal.changes.empty()) {
      ++unchanged;
      continue;
    }
    if (unchanged != 0) put_varint(index, 2 * std::exchange(unchanged, 0));
    const auto [first, is_new] = first_with.try_emplace(signal.changes, number);
    int64_t entry = -first->second;
    if (is_new) {
      entry = static_cast<int64_t>(body.size() - last_start);
      last_start = body.size();
      put_packed(body, signal.changes);
    }
    put_signed_varint(index, 2 * entry + 1);
  }
  if (unchanged != 0) put_varint(index, 2 * unchanged);
  body += index;
  put_word(body, index.size());
}

void ChangeBlock::put_times(std::string& body) const {
  const std::string packed = deflated(times_);
  body += packed;
  put_word(body, times_.size());
  put_word(body, packed.size());
  put_word(body, time_count_);
}

std::string ChangeBlock::take() {
  uint64_t unpacked_bytes = 0;
  for (const Signal& signal : signals_) unpacked_bytes += signal.changes.size();
  std::string body;
  for (const uint64_t word : {begin_, end_, unpacked_bytes}) put_word(body, word);
  body += std::exchange(first_values_, snapshot());
  put_changes(body);
  put_times(body);

  for (Signal& signal : signals_) {
    signal.changed_at = 0;
    // Kept, the buffers would grow to the sum of every signal's busiest block.
    std::string().swap(signal.changes);
  }
  times_.clear();
  changes_ = time_count_ = 0;
  advance(end_);
  return section(Section::kChanges, body);
}

}  // namespace warpsim::fst
