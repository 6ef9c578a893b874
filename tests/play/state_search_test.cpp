#include "levelscope/play/state_search.hpp"

#include "levelscope/play/external.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

struct Graph {
  std::vector<std::vector<Action>>
      edges;  ///< An action is the vertex that it leads to. The last vertex wins.
  std::vector<double> estimates;
};

class GraphState final : public State {
 public:
  explicit GraphState(const Graph& graph) : graph_(&graph) {}
  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    return std::make_unique<GraphState>(*this);
  }
  [[nodiscard]] GameStatus get_status() const override {
    return vertex_ + 1 == std::ssize(graph_->edges) ? GameStatus::won : GameStatus::running;
  }
  void list_legal_actions(std::vector<Action>& actions) const override { actions = graph_->edges[vertex_]; }
  void apply_action(Action action) override { vertex_ = action; }
  void append_key(std::string& key) const override { key += std::to_string(vertex_); }
  [[nodiscard]] double estimate_cost_to_goal() const override { return graph_->estimates[vertex_]; }
  [[nodiscard]] Point get_position() const override { return {static_cast<float>(vertex_), 0}; }

 private:
  const Graph* graph_;
  Action vertex_ = 0;
};

/// The estimates are the exact distances.
Graph make_random_graph(Random& random) {
  const std::size_t size = 2 + random.below(40);
  Graph graph{std::vector<std::vector<Action>>(size), std::vector<double>(size, INFINITY)};
  for (std::vector<Action>& edges : graph.edges) {
    for (std::size_t count = random.below(4); count > 0; --count)
      edges.push_back(static_cast<Action>(random.below(size)));
  }
  graph.estimates.back() = 0;
  for (std::size_t round = 0; round < size; ++round) {
    for (std::size_t vertex = 0; vertex + 1 < size; ++vertex) {
      for (const Action next : graph.edges[vertex])
        graph.estimates[vertex] = std::min(graph.estimates[vertex], graph.estimates[next] + 1);
    }
  }
  return graph;
}

TEST(StateSearch, FindsTheShortestWinUnderAnInconsistentLowerBound) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Graph graph = make_random_graph(random);
    const double distance = graph.estimates.front();
    for (double& estimate : graph.estimates) estimate = random.chance(0.5) ? estimate : 0;
    GraphState start(graph);
    const SolveResult result = make_search_result(start, StateSearch<GraphState>({1000}).search_from(start));
    ASSERT_EQ(result.verdict, std::isinf(distance) ? Verdict::unwinnable : Verdict::won);
    EXPECT_EQ(result.is_optimal, result.verdict == Verdict::won);
    EXPECT_TRUE(!result.is_optimal || result.step_count == distance);
  }
}

TEST(StateSearch, AUsersEstimateNeverDecidesAVerdict) {
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    Graph graph = make_random_graph(random);
    const double distance = graph.estimates.front();
    for (double& estimate : graph.estimates)
      estimate = std::array<double, 4>{0, 50, INFINITY, NAN}[random.below(4)];
    const GameModelPtr model = create_simulator_model("graph", [&](const Level&, const Game&, ActionNames&) {
      return std::make_unique<GraphState>(graph);
    });
    const SolveResult result = model->create_solver(*get_builtin_game("generic"), {})->solve_level({}, {});
    ASSERT_EQ(result.verdict, std::isinf(distance) ? Verdict::unwinnable : Verdict::won);
    EXPECT_TRUE(!result.is_optimal || result.step_count == distance);
  }
}

TEST(StateSearch, TheNodeLimitGivesUndecided) {
  const Graph chain{{{1}, {2}, {3}, {}}, {0, 0, 0, 0}};
  EXPECT_EQ(StateSearch<GraphState>({2}).search_from(GraphState(chain)).verdict, Verdict::undecided);
  EXPECT_EQ(StateSearch<GraphState>({3}).search_from(GraphState(chain)).verdict, Verdict::won);
}

}  // namespace
}  // namespace levelscope
