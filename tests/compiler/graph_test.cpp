#include "compiler/ir/graph.h"

#include <gmock/gmock.h>

#include <random>

// The graph algorithms against their definitions, on random graphs.
namespace warpsim::test {
namespace {

constexpr uint32_t kGraphNodes = 12;

Graph random_graph(uint32_t seed) {
  std::mt19937 random(seed);
  Graph graph(kGraphNodes);
  for (uint32_t edge = 0; edge < kGraphNodes + seed % 40; ++edge) {
    ShortList& from = graph[random() % kGraphNodes];
    from.push_back(static_cast<uint32_t>(random() % kGraphNodes));
  }
  return graph;
}

bool has_path(const Graph& graph, uint32_t from, uint32_t to, uint32_t avoided = kNoNode) {
  std::vector<bool> reached(graph.size());
  reached[from] = from != avoided;
  for (size_t round = 0; round < graph.size(); ++round) {
    for (uint32_t node = 0; node < graph.size(); ++node) {
      for (const uint32_t next : graph[node])
        reached[next] = reached[next] || (reached[node] && next != avoided);
    }
  }
  return reached[to];
}

TEST(Graphs, ADominatorIsOnEveryPathFromTheRoot) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Graph graph = random_graph(seed);
    const Dominance dominance(graph, 0);
    for (uint32_t node = 0; node < kGraphNodes; ++node) {
      ASSERT_EQ(dominance.reaches(node), has_path(graph, 0, node)) << seed;
      for (uint32_t above = 0; above < kGraphNodes && dominance.reaches(node); ++above)
        ASSERT_EQ(dominance.dominates(above, node), !has_path(graph, 0, node, above)) << seed;
    }
  }
}

TEST(Graphs, AClosedComponentIsAllThatItsNodesReach) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Graph graph = random_graph(seed);
    std::vector<std::vector<uint32_t>> found(kGraphNodes);
    for (const std::vector<uint32_t>& component : closed_components(graph)) {
      for (const uint32_t node : component) found[node] = component;
    }
    for (uint32_t node = 0; node < kGraphNodes; ++node) {
      const std::vector<uint32_t> reached = postorder(graph, node);
      const bool closed = std::all_of(reached.begin(), reached.end(),
                                      [&](uint32_t other) { return has_path(graph, other, node); });
      ASSERT_THAT(found[node],
                  testing::UnorderedElementsAreArray(closed ? reached : std::vector<uint32_t>{}))
          << seed;
    }
  }
}

}  // namespace
}  // namespace warpsim::test
