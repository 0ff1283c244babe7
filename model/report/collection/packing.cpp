#include "report/collection/packing.h"

#include <resolv.h>
#include <zlib.h>

#include <new>

#include "support/units.h"

namespace warpsim::report_data {
namespace {

/// Higher levels take several times as long to save a tenth.
constexpr int kDeflateLevel = 3;

std::string in_base64(std::string_view bytes) {
  std::string text(divide_up<size_t>(bytes.size(), 3) * 4, '\0');
  b64_ntop(reinterpret_cast<const u_char*>(bytes.data()), bytes.size(), text.data(),
           text.size() + 1);
  return text;
}

}  // namespace

std::string deflated_text(std::string_view bytes) {
  if (bytes.empty()) return "";
  uLongf size = compressBound(bytes.size());
  std::string deflated(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(deflated.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), kDeflateLevel) != Z_OK)
    throw std::bad_alloc();
  deflated.resize(size);
  return in_base64(deflated);
}

}  // namespace warpsim::report_data
