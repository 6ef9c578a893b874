#include <deque>
#include <map>
#include <set>

#include "levelscope/games/defects.hpp"
#include "levelscope/games/play.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

const Game& get_sokoban() { return *get_builtin_game("sokoban"); }

SolveResult solve_rows(const std::vector<std::string>& rows, const PlayOptions& options = {}) {
  return play(make_level_from_rows(rows), get_sokoban(), options);
}

std::vector<std::string> make_random_puzzle(Random& random) {
  const std::size_t width = 3 + random.below(2);
  std::string cells(width * 4, ' ');
  for (char& cell : cells) cell = random.chance(0.12) ? '#' : ' ';
  const auto put_symbol = [&](std::string_view from, std::string_view to, bool avoids_edges) {
    for (;;) {
      const std::size_t index = random.below(cells.size());
      const bool is_edge =
          index < width || index >= 3 * width || index % width == 0 || index % width == width - 1;
      if (!from.contains(cells[index]) || (avoids_edges && is_edge && random.chance(0.9))) continue;
      cells[index] = to[from.find(cells[index])];
      return;
    }
  };
  const std::size_t box_count = 1 + random.below(3);
  for (std::size_t box = 0; box < box_count; ++box) put_symbol(" ", ".", false);
  for (std::size_t box = 0; box < box_count; ++box) put_symbol(" .", "$*", true);
  put_symbol(" .", "@+", false);
  std::vector<std::string> rows;
  rows.reserve(4);
  for (std::size_t row = 0; row < 4; ++row) rows.push_back(cells.substr(row * width, width));
  return rows;
}

/// The fewest pushes or moves, by a search over single steps that prunes nothing.
std::optional<int> solve_by_brute_force(const Level& level, bool counts_moves) {
  std::deque<std::pair<int, std::unique_ptr<State>>> queue;
  queue.emplace_back(
      0, std::move(get_game_model(get_sokoban()).create_initial_states(level, get_sokoban(), {}).front()));
  std::set<std::string> visited_keys;
  std::vector<Action> actions;
  while (!queue.empty()) {
    const auto [cost, state] = std::move(queue.front());
    queue.pop_front();
    std::string key;
    state->append_key(key);
    if (!visited_keys.insert(key).second) continue;
    if (state->get_status() == GameStatus::won) return cost;
    state->list_legal_actions(actions);
    for (const Action action : actions) {
      std::unique_ptr<State> child = state->clone_state();
      child->apply_action(action);
      if (counts_moves || child->get_events() == event::kPush) {
        queue.emplace_back(cost + 1, std::move(child));
      } else {
        queue.emplace_front(cost, std::move(child));
      }
    }
  }
  return std::nullopt;
}

TEST(Sokoban, VerdictsAndOptimaEqualThoseOfBruteForce) {
  Random random(1);
  std::map<Verdict, int> level_counts;
  for (int trial = 0; trial < 200; ++trial) {
    const Level level = make_level_from_rows(make_random_puzzle(random));
    SCOPED_TRACE(to_text(level));
    const bool counts_moves = trial % 2 == 0;
    const SolveResult result =
        play(level, get_sokoban(), {.parameters = {{"objective", counts_moves ? "moves" : "pushes"}}});
    const std::optional<int> expected = solve_by_brute_force(level, counts_moves);
    ASSERT_EQ(result.verdict, expected ? Verdict::won : Verdict::unwinnable);
    ++level_counts[result.verdict];
    if (!expected) continue;
    EXPECT_TRUE(result.is_optimal);
    EXPECT_EQ(counts_moves ? std::ssize(result.trajectory.actions)
                           : std::ranges::count(result.trajectory.events, event::kPush),
              *expected);
  }
  EXPECT_GT(level_counts[Verdict::won], 20);
  EXPECT_GT(level_counts[Verdict::unwinnable], 20);
}

TEST(Sokoban, AProofNamesItsCause) {
  using ::testing::HasSubstr;
  EXPECT_THAT(solve_rows({"@$$ ."}).reason, HasSubstr("2 boxes and 1 goal"));
  EXPECT_THAT(solve_rows({"$ @ ."}).reason, HasSubstr("box at column 0, row 0 cannot be pushed to any goal"));
  EXPECT_THAT(solve_rows({"@ $$ ..", "       "}).reason, HasSubstr("freeze deadlock"));
  EXPECT_THAT(solve_rows({"@ .#$ "}).reason, HasSubstr("walled off"));
  EXPECT_THAT(solve_rows({"  $ . @ "}).reason, HasSubstr("column 2, row 0"));
}

TEST(Sokoban, FindsEachDefect) {
  const auto list_defects = [](const std::vector<std::string>& rows) {
    std::vector<std::string> names;
    for (const Defect& defect : find_defects(make_level_from_rows(rows), get_sokoban()))
      names.push_back(defect.name);
    return names;
  };
  using ::testing::ElementsAre;
  EXPECT_THAT(list_defects({"#####", "#@$.#", "#####"}), ElementsAre());
  EXPECT_THAT(list_defects({"######", "#@$..#", "######"}), ElementsAre("unequal_boxes_and_goals"));
  EXPECT_THAT(list_defects({"#####", "#.@$#", "#####"}), ElementsAre("dead_boxes"));
  EXPECT_THAT(list_defects({"#####", " @$.#", "#####"}), ElementsAre("open_border"));
  EXPECT_THAT(list_defects({"#####", "#@* #", "#####"}), ElementsAre("starts_solved"));
}

}  // namespace
}  // namespace levelscope
