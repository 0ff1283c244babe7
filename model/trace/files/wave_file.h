#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include "probe/wave_writer.h"

namespace warpsim {

/// A waveform on its way to a file. Any call may throw InputError if the file cannot be written.
class WaveFile : public WaveWriter {
 public:
  /// Ends the file and puts it in place.
  virtual void finish() = 0;
};

std::unique_ptr<WaveFile> make_vcd_file(const std::filesystem::path& path);
std::unique_ptr<WaveFile> make_fst_file(const std::filesystem::path& path);

/// Walks the declarations as a tree: into and out of scopes, and `declare` for each signal.
void walk_scopes(std::span<const SignalDeclaration> signals,
                 const std::function<void(const std::string&)>& enter,
                 const std::function<void()>& leave,
                 const std::function<void(const SignalDeclaration&)>& declare);

/// "pc [15:0]" for a vector, as viewers expect.
std::string name_with_range(const SignalDeclaration& signal);

}  // namespace warpsim
