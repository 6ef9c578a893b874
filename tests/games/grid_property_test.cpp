// The optimised searches of the grid model against plain ones, on random levels.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>

#include "games/grid/move_graph.hpp"
#include "games/grid/order_search.hpp"
#include "games/grid_games.hpp"
#include "levelscope/games/grid/connectivity.hpp"
#include "levelscope/games/play.hpp"
#include "support/support.hpp"

namespace levelscope::grid_model {
namespace {

using test::draw_between;

Level make_random_level(Random& random, int width, int height, const std::string& terrain,
                        const std::string& objects) {
  return make_level_from_rows(test::make_random_rows(random, width, height, terrain, objects));
}

const GamePtr& choose_game(Random& random) {
  static const std::vector<GamePtr> kGames = {
      test::top_down_game(),
      test::top_down_game("neighbours = 8\nkeep_keys = true"),
      test::top_down_game("start = 'left'\nportals = 'warp'"),
      test::platformer_game(0, 0, "dig = true\nopen_bottom = false"),
      test::platformer_game(1, 1, "open_bottom = false"),
      test::top_down_game("wrap = 'horizontal'\ngoal_pick = 'all'"),
      test::platformer_game(1, 1,
                            "air_jumps = 1\ndash_length = 2\npickups = { key = 'dash', coin = 'air_jumps' }"),
      test::platformer_game(2, 1, "keep_keys = true\nopen_top = true")};
  return kGames[random.below(kGames.size())];
}

/// The fewest steps that win a top-down level, by a search in which each state is the whole level's text.
std::optional<int> count_steps_by_rewriting(const Level& level) {
  struct State {
    std::string text;
    int at;
    int keys;
    int steps;
  };
  const std::string text = to_text(level);
  std::deque<State> queue = {{text, static_cast<int>(text.find('S')), 0, 0}};
  std::set<std::pair<int, std::string>> seen;
  for (; !queue.empty(); queue.pop_front()) {
    const State state = queue.front();
    if (state.text[state.at] == 'G' && !state.text.contains('c')) return state.steps;
    for (const int step : {1, -1, level.width + 1, -level.width - 1}) {
      State next{state.text, state.at + step, state.keys, state.steps + 1};
      if (next.at < 0 || next.at >= std::ssize(text)) continue;
      char& cell = next.text[next.at];
      next.keys += (cell == 'k' ? 1 : 0) - (cell == 'K' ? 1 : 0);
      if (cell == '#' || cell == '\n' || next.keys < 0) continue;
      if (cell != 'G') cell = cell == 'S' ? 'S' : '.';
      if (seen.emplace(next.at, next.text).second) queue.push_back(next);
    }
  }
  return std::nullopt;
}

/// Whether the route follows the rules from a start, has a key for each door, and wins.
bool is_winning_route(const SearchProblem& problem, const std::vector<Node>& route) {
  Inventory inventory(problem);
  std::vector<Move> buffer;
  for (std::size_t step = 0; step < route.size(); ++step) {
    const bool is_legal =
        step == 0 ? std::ranges::contains(problem.starts(), route[0])
                  : std::ranges::contains(
                        problem.rules().list_moves(route[step - 1], inventory.abilities(), buffer),
                        route[step], &Move::target);
    if (!is_legal || inventory.get_effect(route[step].cell_index) == Inventory::Effect::blocked) return false;
    inventory.enter_cell(route[step].cell_index);
  }
  return inventory.wins_at(route.back().cell_index);
}

RC_GTEST_PROP(GridPlay, AgreesWithRewritingTheLevel, (std::uint64_t seed)) {
  static const GamePtr kGame = test::top_down_game();
  Random random(seed);
  const Level level =
      make_random_level(random, draw_between(random, 3, 6), draw_between(random, 3, 4), "...#", "SGkkKKKcc");
  const std::optional<int> steps = count_steps_by_rewriting(level);
  const SolveResult outcome = play(level, *kGame);
  RC_ASSERT(outcome.verdict == (steps ? Verdict::won : Verdict::unwinnable));
  if (steps) RC_ASSERT(std::ssize(outcome.trajectory.positions) == *steps + 1);
  RC_ASSERT((outcome.playability == 1) == steps.has_value());
}

RC_GTEST_PROP(GridPlay, EveryRouteHasAKeyForEachDoor, (std::uint64_t seed)) {
  static const GamePtr kGame = test::top_down_game();
  Random random(seed);
  const Level level = make_random_level(random, draw_between(random, 4, 8), 3, "..#", "SGkkKKKKc");
  std::string text = to_text(level);
  int keys = 0;
  for (const Point point : play(level, *kGame).trajectory.positions) {
    char& cell = text[static_cast<int>(point.y) * (level.width + 1) + static_cast<int>(point.x)];
    keys += (cell == 'k' ? 1 : 0) - (cell == 'K' ? 1 : 0);
    RC_ASSERT(keys >= 0 && cell != '#');
    cell = '.';
  }
}

/// By cell index, whether the player can touch it.
std::vector<bool> list_touched_cells(Jumps jumps, const Terrain& terrain) {
  const MoveRules rules(terrain, jumps);
  NodeCounter nodes;
  Flood flood(rules, nodes);
  SearchProblem(rules).explore(flood);
  std::vector<bool> touched(terrain.cell_count());
  for (const Flood::Entry& entry : flood.entries()) touched[entry.node.cell_index] = true;
  return touched;
}

RC_GTEST_PROP(GridPlay, SkippingDominatedNodesLosesNoCellAndNoRestingNode, (std::uint64_t seed)) {
  Random random(seed);
  static const GamePtr kGame = test::platformer_game(1, 1, "moving_platforms = 'track'");
  Movement movement = *kGame->movement;
  movement.jump_height = draw_between(random, 1, 4);
  movement.jump_length = draw_between(random, 0, 5);
  movement.air_jumps = draw_between(random, 0, 2);
  movement.dash_length = draw_between(random, 0, 4);
  movement.wall_jump = static_cast<Movement::WallJump>(random.below(3));
  movement.wraps_horizontally = random.chance(0.3);
  const std::string terrain_symbols = std::string(draw_between(random, 6, 30), '.') + "^^^^^^###=H~";
  const KindGrid grid = make_kind_grid(make_random_level(random, 16, 10, terrain_symbols, "S"), *kGame);
  const Terrain terrain(grid, movement);
  const MoveRules rules(terrain, random.chance(0.5) ? Jumps::arcs : Jumps::loose);
  const MoveGraph graph = *build_graph(rules);
  GraphSearch search(graph.edges);
  search.run(graph.starts.front(), [](int) { return true; });
  // The first distance of each cell, and of its resting node.
  using Distances = std::map<std::pair<int, bool>, int>;
  const auto add_node = [](Distances& distances, Node node, int distance) {
    distances.try_emplace({node.cell_index, false}, distance);
    distances.try_emplace({node.cell_index, node.is_resting()}, distance);
  };
  Distances expected;
  for (const int vertex : search.order())
    add_node(expected, graph.nodes[vertex], search.get_distance(vertex));
  for (const FloodOrder order : {FloodOrder::by_steps, FloodOrder::by_cost}) {
    NodeCounter nodes;
    Flood flood(rules, nodes, order);
    flood.run(rules.list_start_nodes(), movement.get_abilities(), [](Node) { return Visit::pass; });
    Distances actual;
    std::vector<int> depths;
    for (const Flood::Entry& entry : flood.entries()) {
      depths.push_back(depths.empty() ? 0 : depths[entry.parent] + 1);
      add_node(actual, entry.node, depths.back());
    }
    RC_ASSERT(std::ranges::equal(actual | std::views::keys, expected | std::views::keys));
    RC_ASSERT(order == FloodOrder::by_cost || actual == expected);
  }
}

RC_GTEST_PROP(GridPlay, NeitherLooseJumpsNorLaddersTakeAnythingAway, (std::uint64_t seed)) {
  Random random(seed);
  const GamePtr game = test::platformer_game(draw_between(random, 1, 4), draw_between(random, 0, 6));
  const KindGrid grid = make_kind_grid(make_random_level(random, 9, 7, "........##=^H-", "S"), *game);
  KindGrid bare = grid;
  const auto holds = [&](std::uint16_t kind) {
    return (grid.roles[kind] & (role::kLadder | role::kRope)) != 0;
  };
  std::ranges::replace_if(bare.cells, holds, *game->find_kind_by_name("air"));
  const auto touched = [&](Jumps jumps, const KindGrid& cells) {
    return list_touched_cells(jumps, {cells, *game->movement});
  };
  RC_ASSERT(std::ranges::equal(touched(Jumps::arcs, grid), touched(Jumps::loose, grid), std::less_equal{}));
  for (const Jumps jumps : {Jumps::arcs, Jumps::loose}) {
    RC_ASSERT(std::ranges::equal(touched(jumps, bare), touched(jumps, grid), std::less_equal{}));
  }
}

RC_GTEST_PROP(GridPlay, BacktrackingDecidesAsTheFullSearchDoes, (std::uint64_t seed)) {
  Random random(seed);
  for (int round = 0; round < 5; ++round) {
    const Game& game = *choose_game(random);
    const std::string objects = game.movement->start.side ? "GOOkKKcc" : "SGkkKKccc";
    const KindGrid grid = make_kind_grid(
        make_random_level(random, draw_between(random, 3, 7), 4, "........#bH-=", objects), game);
    const Terrain terrain(grid, *game.movement);
    const MoveRules rules(terrain, random.chance(0.5) ? Jumps::arcs : Jumps::loose);
    const SearchProblem problem(rules);
    if (problem.starts().empty()) continue;
    NodeCounter nodes;
    const SearchResult shortest = find_shortest_win(problem, nodes);
    const SearchResult found = OrderSearch(problem, nodes).run();
    RC_ASSERT(found.end == shortest.end);
    if (shortest.end != SearchResult::End::won) continue;
    RC_ASSERT(is_winning_route(problem, shortest.route));
    RC_ASSERT(is_winning_route(problem, found.route));
    RC_ASSERT(shortest.route.size() <= found.route.size());
  }
}

RC_GTEST_PROP(GridPlay, NoLevelThatBreakingCratesWinsIsCalledUnwinnable, (std::uint64_t seed)) {
  Random random(seed);
  const Game& game = *choose_game(random);
  const Level level = make_random_level(random, 6, 4, "....#bbH", "SGc");
  Level broken = level;
  const auto air = std::ranges::find(broken.symbols, ".");
  RC_PRE(air != broken.symbols.end());
  for (std::uint16_t& cell : broken.cells) {
    if (broken.symbols[cell] == "b" && random.chance(0.5)) cell = air - broken.symbols.begin();
  }
  RC_ASSERT(play(broken, game).verdict != Verdict::won || play(level, game).verdict != Verdict::unwinnable);
}

RC_GTEST_PROP(ConnectivityStats, LongestPathAndRegionsAgreeWithASearchFromEveryCell, (std::uint64_t seed)) {
  Random random(seed);
  const Game& game = *choose_game(random);
  const std::string terrain = std::string(draw_between(random, 2, 12), '.') + "##bH";
  const int scale = random.chance(0.1) ? 3 : 1;
  const KindGrid grid = make_kind_grid(make_random_level(random, scale * draw_between(random, 1, 11),
                                                         scale * draw_between(random, 1, 9), terrain, "H"),
                                       game);
  const Terrain cells(grid, *game.movement);
  const MoveGraph graph = *build_graph({cells, Jumps::loose});
  GraphSearch search(graph.edges);
  int longest = 0;
  std::set<std::vector<bool>> reaches;  // Two cells reach the same ones exactly if they share a region.
  for (int source = 0; source < graph.resting_count; ++source) {
    search.run(source, [](int) { return true; });
    std::vector<bool> reach(graph.resting_count);
    for (const int vertex : search.order()) {
      if (vertex >= graph.resting_count) continue;
      reach[vertex] = true;
      longest = std::max(longest, search.get_distance(vertex));
    }
    reaches.insert(reach);
  }
  RC_ASSERT(compute_longest_shortest_path(grid, game) == longest);
  RC_ASSERT(compute_connectivity(grid, game).regions == reaches.size());
}

RC_GTEST_PROP(JumpReach, IsWhatTheGraphReaches, (std::uint64_t seed)) {
  static const GamePtr kGame = test::platformer_game(1, 1, "start = 'left'");
  Random random(seed);
  Movement movement = *kGame->movement;
  movement.jump_height = draw_between(random, 0, 4);
  movement.jump_length = movement.jump_height == 0 ? 0 : draw_between(random, 0, Movement::kMaxJump);
  movement.open_top = random.chance(0.5);
  movement.open_bottom = random.chance(0.5);
  movement.start.side = static_cast<Side>(random.below(4));
  const std::string terrain = std::string(draw_between(random, 4, 40), '.') + "##=^";
  const Level level = make_random_level(random, draw_between(random, 1, 100), draw_between(random, 1, 7),
                                        terrain, random.chance(0.5) ? "S" : "");
  const KindGrid grid = make_kind_grid(level, *kGame);
  const Terrain cells(grid, movement);

  const std::vector<bool> touched = list_touched_cells(Jumps::loose, cells);
  RC_ASSERT(count_jump_reach(cells) ==
            std::count(touched.begin() + cells.get_index({0, 0}), touched.end(), true));
}

TEST(GridPlay, CollectsHundredsOfItemsAndProvesWhereKeysFallShort) {
  std::vector<std::string> rows(20, std::string(20, 'c') + "##");
  rows[0] = "Sk" + std::string(18, 'c') + "KG";
  EXPECT_THAT(play(make_level_from_rows(rows), *test::top_down_game()).reason,
              ::testing::MatchesRegex("won in .* steps, perhaps not the fewest.*"));
  rows[9].replace(20, 2, "Kc");
  EXPECT_EQ(play(make_level_from_rows(rows), *test::top_down_game()).verdict, Verdict::unwinnable);
}

}  // namespace
}  // namespace levelscope::grid_model
