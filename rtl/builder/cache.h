#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace warpsim::rtl {

/// The path of the file `name` that the user's cache has under `key`. If it has none, `make` is
/// called to write one at a scratch path. Of the processes that want the same file one makes it
/// while the others wait, and a file is there whole or not at all. Throws InputError.
std::filesystem::path cached_file(const std::string& key, const std::string& name,
                                  const std::function<void(const std::filesystem::path&)>& make);

}  // namespace warpsim::rtl
