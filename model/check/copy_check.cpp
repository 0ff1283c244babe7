#include "check/copy_check.h"

#include <fmt/format.h>
#include <algorithm>

namespace warpsim {

CopyCheck::CopyCheck(CheckedDevice& device, const char* name, uint64_t stream, Knowledge& order)
    : device_(device),
      order_(order),
      command_(device.begin({.name = name, .stream = stream}, order)),
      view_{{order}} {
  device.log.tidy_up();
}

CopyCheck::~CopyCheck() {
  device_.end(command_, order_);
  if (may_be_polled_) device_.host_known.add(order_);
}

AccessId CopyCheck::access(bool writes) {
  AccessId& id = accesses_[writes ? 1 : 0];
  if (id == 0) id = device_.log.add({.command = command_, .kind = {.writes = writes}});
  return id;
}

void CopyCheck::move(std::optional<uint64_t> to, std::optional<uint64_t> from, uint64_t bytes) {
  TrackedObject* source = from ? touch(*from, bytes, false) : nullptr;
  TrackedObject* target = to ? touch(*to, bytes, true) : nullptr;
  may_be_polled_ |= target != nullptr && target->is.host_visible && bytes <= sizeof(uint64_t);
  if (target == nullptr || target->is.host_visible) return;
  target->shadow.copy_written(target->offset_of(*to), source != nullptr ? &source->shadow : nullptr,
                              source != nullptr ? source->offset_of(*from) : 0, bytes);
}

TrackedObject* CopyCheck::touch(uint64_t address, uint64_t bytes, bool writes) {
  const AccessId id = access(writes);
  TrackedObject* object = device_.memory.nearest(address);
  // The runtime has refused all else that strays.
  if (object == nullptr || !object->holds(address, bytes)) return nullptr;
  if (object->freed) {
    device_.findings.add(CheckFinding::Kind::kUseAfterFree, device_.site_of(device_.log[id]),
                         nullptr, [&](CheckFinding& finding) {
                           finding.object = object->is.name;
                           finding.message = fmt::format("{} was freed", object->text());
                           finding.sides = {device_.side_of(id)};
                         });
    return nullptr;
  }
  RaceFinder finder(device_.log, id, {view_}, clashes_);
  for (uint64_t offset = object->offset_of(address), end = offset + bytes; offset < end;) {
    const uint32_t first = offset % Shadow::kPageBytes;
    // No access lies past the object's end, so its last page need not be cut there.
    const uint64_t wanted = address + bytes == object->is.address + object->is.bytes
                                ? Shadow::kPageBytes
                                : end - offset;
    const auto count = low_word(std::min<uint64_t>(wanted, Shadow::kPageBytes - first));
    finder.touch(object->shadow.page(offset), first, count, 0);
    report_clashes(*object, offset - first, id);
    offset += count;
  }
  return object;
}

void CopyCheck::free(uint64_t address) {
  TrackedObject* object = device_.memory.find(address, 1);
  if (object == nullptr) return;
  const AccessId id = access(true);
  RaceFinder finder(device_.log, id, {view_}, clashes_);
  object->shadow.for_each_used_page([&](Shadow::Page& page, uint64_t offset) {
    finder.touch(page, 0, Shadow::kPageBytes, 0);
    report_clashes(*object, offset, id);
  });
  device_.memory.free(address);
}

void CopyCheck::report_clashes(const TrackedObject& object, uint64_t page_start, AccessId own) {
  for (const Clash& clash : clashes_) {
    device_.findings.add(
        CheckFinding::Kind::kRace, device_.site_of(device_.log[clash.earlier]),
        device_.site_of(device_.log[own]), [&](CheckFinding& finding) {
          finding.object = object.is.name;
          finding.message =
              fmt::format("byte {} of {}, between streams",
                          std::max(page_start + clash.offset, object.offset_of(object.is.address)) -
                              object.offset_of(object.is.address),
                          object.text());
          finding.sides = {device_.side_of(clash.earlier), device_.side_of(own)};
        });
  }
  clashes_.clear();
}

}  // namespace warpsim
