// Decides a SearchProblem. With items and doors that is NP-hard, so the cheap searches run first.
#include <algorithm>
#include <climits>

#include "games/grid/order_search.hpp"
#include "games/grid/search_problem.hpp"

namespace levelscope::grid_model {
namespace {

using End = SearchResult::End;

/// Floods all that the player might reach. The end is `won` if nothing is out of reach, which proves a win
/// only in a problem without waypoints. Sets `missing` to the required waypoints that are out of reach.
SearchResult check_reach(const SearchProblem& problem, Flood& flood, std::vector<int>& missing) {
  const Abilities abilities = problem.explore(flood, problem.required_count() == 0);
  missing = problem.list_unreachable(flood, std::vector<bool>(problem.waypoints().size()));
  const End end = !missing.empty()                 ? End::item_out_of_reach
                  : problem.has_reached_end(flood) ? End::won
                                                   : End::goal_out_of_reach;
  return {.end = end,
          .collected_count = problem.required_count() - static_cast<int>(missing.size()),
          .abilities = abilities};
}

/// For a problem in which nothing is out of reach.
SearchResult search_waypoints(const SearchProblem& problem, NodeCounter& nodes) {
  SearchResult shortest = find_shortest_win(problem, nodes);
  if (shortest.end == End::won) return shortest;
  SearchResult result = OrderSearch(problem, nodes).run();
  if (shortest.end == End::no_order) result.end = End::no_order;
  return result;
}

}  // namespace

std::vector<Node> approach_target(const Terrain& terrain, const Flood& flood, const std::vector<int>& targets,
                                  int& missed_index) {
  const auto compute_squared_distance = [&](int cell_index, Cell target) {
    const std::int64_t columns = terrain.get_cell(cell_index).column - target.column;
    const std::int64_t rows = terrain.get_cell(cell_index).row - target.row;
    return columns * columns + rows * rows;
  };
  // A route is easier to read if it ends at rest, so nodes in the air count only if there is no other.
  const std::vector<Flood::Entry>& entries = flood.entries();
  const bool has_resting = std::ranges::any_of(entries, &Node::is_resting, &Flood::Entry::node);
  const auto find_nearest = [&](int target_index) {
    return std::ranges::min_element(entries, {},
                                    [&, target = terrain.get_cell(target_index)](const Flood::Entry& entry) {
                                      return has_resting && !entry.node.is_resting()
                                                 ? INT64_MAX
                                                 : compute_squared_distance(entry.node.cell_index, target);
                                    });
  };
  auto nearest = find_nearest(targets.front());
  missed_index =
      std::ranges::min(targets, {}, [&, cell = terrain.get_cell(nearest->node.cell_index)](int target_index) {
        return compute_squared_distance(target_index, cell);
      });
  if (missed_index != targets.front()) nearest = find_nearest(missed_index);
  return flood.get_path_to(static_cast<int>(nearest - entries.begin()));
}

SearchResult search_problem(const SearchProblem& problem, NodeCounter& nodes) {
  // With so few waypoints, a check of the reach costs about as much as the search that it might save.
  constexpr std::size_t kMaxUncheckedWaypoints = 2;
  if (!problem.waypoints().empty() && problem.waypoints().size() <= kMaxUncheckedWaypoints) {
    if (SearchResult shortest = find_shortest_win(problem, nodes); shortest.end == End::won) return shortest;
  }
  std::vector<int> missing;
  SearchResult result;
  {
    const bool finds_shortest = problem.waypoints().empty() && !problem.rules().is_large();
    Flood flood(problem.rules(), nodes, finds_shortest ? FloodOrder::by_steps : FloodOrder::by_cost);
    result = check_reach(problem, flood, missing);
    if (result.end != End::won) {
      const std::vector<int> targets =
          missing.empty() ? problem.goals() : std::vector{problem.waypoints()[missing.front()].cell_index};
      result.route = approach_target(problem.terrain(), flood, targets, result.missed_index);
    } else if (problem.waypoints().empty()) {
      return {.end = End::won, .route = flood.get_path_to_last(), .is_shortest = finds_shortest};
    }
  }
  if (result.end == End::won) return search_waypoints(problem, nodes);
  if (problem.has_doors() || result.abilities != problem.terrain().movement().get_initial_abilities()) {
    // The flood uses keys and abilities without fetching them, which no run can.
    SearchResult run = search_waypoints(problem.reduce(missing, result.route.back().cell_index), nodes);
    result.route = std::move(run.route);
    result.collected_count = run.collected_count;
  }
  return result;
}

bool prove_unwinnable(const SearchProblem& problem, NodeCounter& nodes) {
  std::vector<int> missing;
  if (Flood flood(problem.rules(), nodes); check_reach(problem, flood, missing).end != End::won) return true;
  if (problem.waypoints().empty()) return false;
  const End end = OrderSearch(problem, nodes).run().end;
  return (end == End::limit_reached ? find_shortest_win(problem, nodes).end : end) == End::no_order;
}

}  // namespace levelscope::grid_model
