#include "compiler/passes/tensor_costs.h"

#include <algorithm>

#include "isa/matrix/tiles.h"

namespace warpsim {
namespace {

struct ProductTime {
  uint32_t held_cycles;
  uint32_t latency_cycles;
};

/// It works on 16 rows at a time, and on as many values of each as fit the place of 16-bit ones.
uint32_t multiplying_cycles(const MatrixProduct& product, const TensorCoreConfig& tensor) {
  return divide_up(16 * product.products() * product.n * product.a_bytes() / 2,
                   tensor.multiplies_per_cycle);
}

ProductTime time_of(const MatrixProduct& product, const GpuConfig& config) {
  const TensorCoreConfig& tensor = config.tensor;
  if (product.a == Element::kF64) {
    return {divide_up(16U * product.n * product.k, tensor.fp64_multiplies_per_cycle),
            tensor.fp64_latency_cycles + product.k / 4 * tensor.fp64_step_cycles};
  }
  const uint32_t cycles = multiplying_cycles(product, tensor);
  if (product.of_warpgroup) {
    return {std::max({cycles, tensor.group_least_cycles, tile_cycles_of(product, config.shared)}),
            cycles + tensor.group_latency_cycles +
                (product.a_in_shared ? tensor.group_fetch_cycles : 0)};
  }
  // 8-bit floats go through twice, as f16.
  const uint32_t rounds = is_eight_bit_float(product.a) ? 2 : 1;
  return {
      rounds * (cycles + tensor.register_cycles),
      rounds * (tensor.latency_cycles + divide_up(product.a_bytes(), 16U) * tensor.step_cycles)};
}

}  // namespace

void bind_product(Node& node, const GpuConfig& config) {
  const ProductTime time = time_of(node.product, config);
  node.unit = Unit::kTensor;
  node.passes = static_cast<uint16_t>(std::min<uint32_t>(time.held_cycles, UINT16_MAX));
  node.latency_cycles = static_cast<uint16_t>(std::min<uint32_t>(time.latency_cycles, UINT16_MAX));
}

uint32_t wait_cycles_of(const Node& node, const GpuConfig& config) {
  const auto token = node.operation.variant_as<Token>();
  if (token == Token::kCopy) return config.lsu.copy_wait_cycles;
  return token == Token::kBulkStore && !node.access.read_only ? config.tma.store_latency_cycles : 1;
}

}  // namespace warpsim
