// Random operands. Each fills an allocation exactly, and has random values in its gaps.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "matrix.h"

inline unsigned long long random_state;
inline cudaStream_t stream;

inline int pick(int count) {
  random_state = random_state * 6364136223846793005ULL + 1442695040888963407ULL;
  return int((random_state >> 33) % count);
}

#define CHECK(condition) check(condition, __FILE__, __LINE__)
inline void check(bool condition, const char* file, int line) {
  if (condition) return;
  printf("%s:%d failed, in random state %llu\n", file, line, random_state);
  exit(1);
}

struct Type {
  cudaDataType code;
  /// Of each part.
  int bytes;
  int parts;
  /// 0 for an integer.
  double tolerance;

  double load(const char* part) const {
    if (code == CUDA_R_16F) return __half2float(*(const __half*)part);
    if (code == CUDA_R_16BF) return __bfloat162float(*(const __nv_bfloat16*)part);
    if (tolerance == 0) return bytes == 1 ? *(const signed char*)part : *(const int*)part;
    return bytes == 4 ? *(const float*)part : *(const double*)part;
  }
  void store(char* part, double value) const {
    if (code == CUDA_R_16F) {
      *(__half*)part = __float2half(float(value));
    } else if (code == CUDA_R_16BF) {
      *(__nv_bfloat16*)part = __float2bfloat16(float(value));
    } else if (tolerance == 0) {
      bytes == 1 ? * part = char(value * 127) : *(int*)part = int(value * 127);
    } else {
      bytes == 4 ? *(float*)part = float(value) : *(double*)part = value;
    }
  }
  bool is_near(Value a, Value b) const { return abs(a - b) <= tolerance * (1 + abs(b)); }
};

constexpr Type kS{CUDA_R_32F, 4, 1, 2e-5}, kD{CUDA_R_64F, 8, 1, 1e-13};
constexpr Type kC{CUDA_C_32F, 4, 2, 2e-5}, kZ{CUDA_C_64F, 8, 2, 1e-13};
constexpr Type kHalf{CUDA_R_16F, 2, 1, 5e-4}, kBfloat{CUDA_R_16BF, 2, 1, 4e-3};
constexpr Type kByte{CUDA_R_8I, 1, 1, 0}, kComplexByte{CUDA_C_8I, 1, 2, 0};
constexpr Type kInt{CUDA_R_32I, 4, 1, 0};

struct Layout {
  int rows;
  int columns;
  /// Between rows, and between columns.
  int increment;
  int leading;
  /// Of a batch, each `stride` after the last.
  int count = 1;
  int stride = 0;

  int index(int i, int j, int number) const {
    return (increment < 0 ? i + 1 - rows : i) * increment + j * leading + number * stride;
  }
  int elements() const {
    if (rows == 0 || columns == 0) return 0;
    return index(increment < 0 ? 0 : rows - 1, columns - 1, count - 1) + 1;
  }
};

class Operand : public Layout {
 public:
  /// The diagonal of a `dominant` one is large, and the rest small, so that solving is stable.
  Operand(Type type, Layout layout, bool on_host = false, bool dominant = false)
      : Layout(layout), type_(type), on_host_(on_host), bytes_(size_t(elements()) * size()) {
    const int special = elements() == 1 && !dominant ? pick(6) : -1;
    for (size_t at = 0; at < bytes_.size(); at += type.bytes) {
      double value = pick(1 << 30) / double(1 << 29) - 1;
      if (dominant) value = at / size() % (leading + 1) == 0 ? value + 2 : value / rows;
      if (special == 0 || special == 1) value = at == 0 ? special : 0;
      type.store(&bytes_[at], value);
    }
    first_bytes_ = bytes_;
    pointer_ = bytes_.data();
    if (on_host) return;
    cudaMalloc(&pointer_, bytes_.size());
    cudaMemcpy(pointer_, bytes_.data(), bytes_.size(), cudaMemcpyHostToDevice);
  }
  Operand(const Operand&) = delete;
  ~Operand() {
    if (!on_host_) cudaFree(pointer_);
  }

  template <class T>
  operator T*() const {
    return (T*)pointer_;
  }
  void* member(int number) const { return (char*)pointer_ + size_t(number) * stride * size(); }

  /// What it held at first.
  Matrix old(int number = 0) const { return matrix_in(first_bytes_, number); }
  Value scalar() const { return old()(0, 0); }

  /// What it holds now. Its gaps must be as they were.
  Matrix now(int number = 0) {
    if (!on_host_) {
      cudaMemcpyAsync(bytes_.data(), pointer_, bytes_.size(), cudaMemcpyDeviceToHost, stream);
      CHECK(cudaStreamSynchronize(stream) == cudaSuccess);
    }
    std::vector<char> gaps = bytes_;
    for (int other = 0; other < count; ++other) {
      FOR_EACH_ELEMENT(*this) {
        const int at = index(i, j, other) * size();
        memcpy(&gaps[at], &first_bytes_[at], size());
      }
    }
    CHECK(gaps == first_bytes_);
    return matrix_in(bytes_, number);
  }

  bool is_near(const Matrix& a, const Matrix& b) const {
    FOR_EACH_ELEMENT(a) {
      if (!type_.is_near(a(i, j), b(i, j))) return false;
    }
    return true;
  }
  bool holds(const Matrix& expected, int number = 0) { return is_near(now(number), expected); }
  bool holds(Value expected) { return type_.is_near(now()(0, 0), expected); }

 private:
  int size() const { return type_.bytes * type_.parts; }

  Matrix matrix_in(const std::vector<char>& bytes, int number) const {
    Matrix a(rows, columns);
    FOR_EACH_ELEMENT(a) {
      const char* at = &bytes[size_t(index(i, j, number)) * size()];
      a(i, j) = {type_.load(at), type_.parts == 2 ? type_.load(at + type_.bytes) : 0};
    }
    return a;
  }

  Type type_;
  bool on_host_;
  std::vector<char> bytes_;
  std::vector<char> first_bytes_;
  void* pointer_;
};
