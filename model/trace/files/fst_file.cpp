#include <array>
#include <bit>
#include <cerrno>
#include <fstream>
#include <numbers>

#include "support/output_files.h"
#include "trace/files/fst_block.h"
#include "trace/files/fst_encoding.h"
#include "trace/files/wave_file.h"

// No distribution has a library for FST, and the copy inside Verilator changes with its version.
namespace warpsim {
namespace fst {
namespace {

/// A header, blocks of changes, the signals' widths, and their names.
class FstFile final : public WaveFile {
 public:
  explicit FstFile(const std::filesystem::path& path)
      : file_(path, true), stream_(file_.draft_path(), std::ios::binary) {
    write(header());
  }

  void declare(std::span<const SignalDeclaration> signals) override {
    constexpr char kScope = '\xfe';
    constexpr char kEndOfScope = '\xff';
    constexpr char kModule = 0;
    walk_scopes(
        signals,
        [this](const std::string& scope) {
          hierarchy_ += {kScope, kModule};
          // The name of the module's type follows, and is empty.
          hierarchy_.append(scope).append(2, '\0');
          ++scopes_;
        },
        [this] { hierarchy_ += kEndOfScope; },
        [this](const SignalDeclaration& signal) { add_signal(signal); });
    block_ = ChangeBlock(signals);
  }

  void advance(uint64_t picoseconds) override {
    constexpr size_t kChangesPerBlock = 1U << 18;
    if (block_.size() == 0) begin_ = picoseconds;
    if (block_.size() >= kChangesPerBlock) write_block();
    block_.advance(end_ = picoseconds);
  }

  void write_number(SignalId signal, uint64_t value) override { block_.add_number(signal, value); }
  void write_nothing(SignalId signal) override { block_.add_nothing(signal); }
  void write_text(SignalId signal, std::string_view text) override {
    block_.add_text(signal, text);
  }

  void finish() override {
    write_block();
    std::string widths;
    put_word(widths, widths_.size());
    put_word(widths, signals_);
    write(section(Section::kWidths, widths + deflated(widths_)));
    std::string hierarchy;
    put_word(hierarchy, hierarchy_.size());
    write(section(Section::kHierarchy, hierarchy + lz4_packed(hierarchy_)));

    stream_.seekp(0);
    write(header());
    stream_.close();
    if (stream_.fail()) file_.fail(errno);
    file_.commit();
  }

 private:
  void add_signal(const SignalDeclaration& signal) {
    constexpr char kWire = 16;
    constexpr char kText = 21;
    constexpr char kNoDirection = 0;
    constexpr uint64_t kNoAlias = 0;
    constexpr uint32_t kAnyWidth = ~0U;
    hierarchy_ += {signal.bits == 0 ? kText : kWire, kNoDirection};
    hierarchy_ += name_with_range(signal) + '\0';
    put_varint(hierarchy_, signal.bits);
    put_varint(hierarchy_, kNoAlias);
    put_varint(widths_, signal.bits == 0 ? kAnyWidth : signal.bits);
    ++signals_;
  }

  [[nodiscard]] std::string header() const {
    constexpr size_t kHeaderBytes = 321;
    constexpr uint64_t kWriterMemory = 0;
    constexpr int8_t kPicoseconds = -12;
    std::string body;
    put_word(body, begin_);
    put_word(body, end_);
    // A reader learns the byte order of real numbers from this one.
    const auto known = std::bit_cast<std::array<char, sizeof(double)>>(std::numbers::e);
    body.append(known.data(), known.size());
    // The signals are counted with aliases and without.
    for (const uint64_t word : {kWriterMemory, scopes_, signals_, signals_, blocks_})
      put_word(body, word);
    body += static_cast<char>(kPicoseconds);
    body += "warpsim " WARPSIM_VERSION;
    // The date stays empty, so that the same run gives the same file.
    body.resize(kHeaderBytes);
    return section(Section::kHeader, body);
  }

  void write_block() {
    write(block_.take());
    ++blocks_;
  }

  void write(std::string_view bytes) {
    if (stream_.write(bytes.data(), std::ssize(bytes)).flush().fail()) file_.fail(errno);
  }

  DraftFile file_;
  std::ofstream stream_;
  ChangeBlock block_;
  std::string hierarchy_;
  std::string widths_;
  uint64_t scopes_ = 0;
  uint64_t signals_ = 0;
  uint64_t blocks_ = 0;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
};

}  // namespace
}  // namespace fst

std::unique_ptr<WaveFile> make_fst_file(const std::filesystem::path& path) {
  return std::make_unique<fst::FstFile>(path);
}

}  // namespace warpsim
