#include "trace/files/wave_file.h"

#include <fmt/format.h>
#include <vector>
#include "support/output_files.h"

namespace warpsim {
namespace {

/// Text signals are GTKWave's extension of the format.
class VcdFile final : public WaveFile {
 public:
  explicit VcdFile(const std::filesystem::path& path) : file_(path) {}

  void declare(std::span<const SignalDeclaration> signals) override {
    text_ += "$version warpsim " WARPSIM_VERSION " $end\n$timescale 1ps $end\n";
    walk_scopes(
        signals,
        [this](const std::string& scope) {
          text_ += fmt::format("$scope module {} $end\n", scope);
        },
        [this] { text_ += "$upscope $end\n"; },
        [this](const SignalDeclaration& signal) {
          const std::string code = code_of(signals_.size());
          text_ += fmt::format("$var {} {} {} {} $end\n", signal.bits == 0 ? "string" : "wire",
                               std::max(signal.bits, 1U), code, name_with_range(signal));
          signals_.push_back({signal.bits == 1, (signal.bits == 1 ? "" : " ") + code + "\n"});
        });
    text_ += "$enddefinitions $end\n";
  }

  void advance(uint64_t picoseconds) override {
    constexpr size_t kBufferBytes = 1U << 16;
    if (text_.size() >= kBufferBytes) {
      file_.append(text_);
      text_.clear();
    }
    fmt::format_to(std::back_inserter(text_), "#{}\n", picoseconds);
  }

  void write_number(SignalId signal, uint64_t value) override {
    const auto& [scalar, ending] = signals_.at(signal);
    fmt::format_to(std::back_inserter(text_), "{}{:b}{}", scalar ? "" : "b", value, ending);
  }

  void write_nothing(SignalId signal) override {
    text_ += (signals_.at(signal).scalar ? "z" : "bz") + signals_[signal].ending;
  }

  void write_text(SignalId signal, std::string_view text) override {
    text_ += 's';
    for (const char c : text) {
      if (c > ' ' && c < '\x7f' && c != '\\') {
        text_ += c;
      } else {
        fmt::format_to(std::back_inserter(text_), "\\{:03o}", static_cast<uint8_t>(c));
      }
    }
    text_ += signals_.at(signal).ending;
  }

  void finish() override {
    file_.append(text_);
    file_.commit();
  }

 private:
  struct Signal {
    bool scalar = false;
    /// What follows a value.
    std::string ending;
  };

  /// The number in the printable characters as digits.
  static std::string code_of(size_t number) {
    constexpr size_t kDigits = '~' - '!' + 1;
    std::string code;
    do code += static_cast<char>('!' + number % kDigits);
    while ((number /= kDigits) != 0);
    return code;
  }

  DraftFile file_;
  std::vector<Signal> signals_;
  std::string text_;
};

}  // namespace

std::unique_ptr<WaveFile> make_vcd_file(const std::filesystem::path& path) {
  return std::make_unique<VcdFile>(path);
}

}  // namespace warpsim
