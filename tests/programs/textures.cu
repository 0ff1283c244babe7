// Texture objects: every address mode and filter, in one and two dimensions.
// textures.out was recorded on an H100.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int kWidth = 12;
constexpr int kHeight = 7;
constexpr int kSamples = 256;

__global__ void sample(cudaTextureObject_t texture, int dimensions, float scale_x, float scale_y,
                       float* out) {
  const int i = static_cast<int>(threadIdx.x);
  const float x = static_cast<float>(i * 37 % 509 - 130) * scale_x;
  const float y = static_cast<float>(i * 91 % 499 - 120) * scale_y;
  out[i] = dimensions == 1 ? tex1D<float>(texture, x) : tex2D<float>(texture, x, y);
}

__global__ void fetch(cudaTextureObject_t texture, float* out) {
  const uchar4 texel = tex1Dfetch<uchar4>(texture, static_cast<int>(threadIdx.x) - 3);
  out[threadIdx.x] = static_cast<float>(texel.x + 2 * texel.y + 3 * texel.z + 4 * texel.w);
}

static void report(const char* name, const float* device) {
  std::vector<float> values(kSamples);
  const cudaError_t error =
      cudaMemcpy(values.data(), device, kSamples * sizeof(float), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < kSamples; ++i) sum += values[i] * static_cast<double>(i % 13 + 1);
  printf("%s: %d %.4f %.5f %.5f %.5f\n", name, static_cast<int>(error), sum, values[5], values[77],
         values[200]);
}

static void try_every_mode(const cudaResourceDesc& resource, int dimensions, float* out) {
  for (int mode = 0; mode < 16; ++mode) {
    cudaTextureDesc description = {};
    description.addressMode[0] = description.addressMode[1] =
        static_cast<cudaTextureAddressMode>(mode % 4);
    description.filterMode = static_cast<cudaTextureFilterMode>(mode / 4 % 2);
    description.normalizedCoords = mode / 8;
    description.borderColor[0] = 0.5F;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    const bool normalized = description.normalizedCoords != 0;
    sample<<<1, kSamples>>>(texture, dimensions, normalized ? 1 / 256.0F : 0.047F,
                            normalized ? 1 / 256.0F : 0.029F, out);
    char name[64];
    snprintf(name, sizeof name, "%dD address %d filter %d normalized %d", dimensions, mode % 4,
             mode / 4 % 2, mode / 8);
    report(name, out);
    cudaDestroyTextureObject(texture);
  }
}

int main() {
  std::vector<float> image(static_cast<size_t>(kWidth) * kHeight);
  for (size_t i = 0; i < image.size(); ++i) image[i] = static_cast<float>(i * i % 61);
  float* out = nullptr;
  cudaMalloc(&out, kSamples * sizeof(float));
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const size_t row_bytes = kWidth * sizeof(float);

  for (int dimensions = 1; dimensions <= 2; ++dimensions) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    cudaMallocArray(&resource.res.array.array, &format, kWidth, dimensions == 1 ? 0 : kHeight);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, image.data(), row_bytes, row_bytes,
                        dimensions == 1 ? 1 : kHeight, cudaMemcpyHostToDevice);
    try_every_mode(resource, dimensions, out);
    cudaFreeArray(resource.res.array.array);
  }

  cudaResourceDesc linear = {};
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear.desc = cudaCreateChannelDesc<uchar4>();
  linear.res.linear.sizeInBytes = image.size() * sizeof(float);
  cudaMalloc(&linear.res.linear.devPtr, linear.res.linear.sizeInBytes);
  cudaMemcpy(linear.res.linear.devPtr, image.data(), linear.res.linear.sizeInBytes,
             cudaMemcpyHostToDevice);
  const cudaTextureDesc plain = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &linear, &plain, nullptr);
  fetch<<<1, kSamples>>>(texture, out);
  report("fetch from linear memory", out);
}
