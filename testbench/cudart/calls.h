#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <map>
#include <memory>
#include <type_traits>
#include <utility>

// What the bodies of all calls use.
namespace warpsim::cudart {

/// Thrown by a call's body, and returned to the program.
struct ApiError {
  cudaError_t code;
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw ApiError{code};
}

inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

/// Stores a call's result, if the program gave somewhere to put it.
template <class T>
void give(T* place, std::type_identity_t<T> value) {
  require(place != nullptr);
  *place = value;
}

template <class T>
void give_if_wanted(T* place, std::type_identity_t<T> value) {
  if (place != nullptr) *place = value;
}

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
// NOLINTNEXTLINE(performance-no-int-to-ptr): the API passes device addresses as pointers.
inline void* pointer_to(uint64_t address) { return reinterpret_cast<void*>(address); }

/// Objects whose addresses the program holds as handles. Another handle gives `kError`.
template <class T, cudaError_t kError = cudaErrorInvalidResourceHandle>
class Handles {
 public:
  T* add(T object) { return add(std::make_shared<T>(std::move(object))); }
  T* add(std::shared_ptr<T> object) {
    return objects_.emplace(object.get(), object).first->second.get();
  }
  T& operator[](const T* handle) const { return *share(handle); }
  /// It then outlives its handle.
  [[nodiscard]] const std::shared_ptr<T>& share(const T* handle) const {
    require(objects_.contains(handle), kError);
    return objects_.at(handle);
  }
  void remove(const T* handle) { require(objects_.erase(handle) != 0, kError); }

  [[nodiscard]] bool empty() const { return objects_.empty(); }

 private:
  std::map<const T*, std::shared_ptr<T>> objects_;
};

}  // namespace warpsim::cudart
