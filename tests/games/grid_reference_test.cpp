// Verdicts, routes and soft locks against brute force, on random levels of random platformers.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>

#include "games/grid/soft_locks.hpp"
#include "games/grid_games.hpp"
#include "games/grid_reference.hpp"
#include "levelscope/games/play.hpp"
#include "levelscope/play/replay.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

using test::draw_between;
using test::ReferencePlatformer;
using Player = ReferencePlatformer::Player;

struct RandomCase {
  /// `extra_objects` are put into the level besides the start, the goal and the pick-ups. Below them are
  /// a floor with holes and `pit_depth` empty rows, unless that is 0.
  RandomCase(Random& random, const std::string& extra_objects, int pit_depth = 0) {
    const bool has_pickups = random.chance(0.4);
    const bool has_wall_jump = has_pickups || random.chance(0.4);
    const int height = random.chance(0.3) ? draw_between(random, 2, 3) : 1;
    std::string keys =
        format_text("air_jumps = {}\n", draw_between(random, has_pickups ? 1 : 0, 2) / (has_pickups ? 1 : 2));
    keys +=
        format_text("dash_length = {}\n", has_pickups || random.chance(0.5) ? draw_between(random, 1, 3) : 0);
    keys += format_text("wall_jump = {}\nalternate_walls = {}\n", has_wall_jump,
                        has_wall_jump && random.chance(0.5));
    keys +=
        format_text("player_height = {}\nwrap = '{}'\n", height, random.chance(0.3) ? "horizontal" : "none");
    if (has_pickups) keys += "pickups = { feather = 'air_jumps', boots = 'dash', claws = 'wall_jump' }\n";
    const int jump_height = draw_between(random, 1, 2);
    game =
        test::platformer_game(jump_height, draw_between(random, 0, 2), keys + "moving_platforms = 'track'");
    const std::string terrain = std::string(draw_between(random, 5, 16) * height, '.') + "#####^=H~";
    const int width = draw_between(random, 4, has_pickups ? 5 : 8);
    rows = test::make_random_rows(random, width, pit_depth > 0 ? 3 : 5, terrain,
                                  "SG" + extra_objects + (has_pickups ? "jdw" : ""));
    rows.insert(rows.begin(), height - 1, std::string(width, '.'));
    if (pit_depth > 0) rows.push_back(test::make_random_rows(random, width, 1, "##.", "").front());
    rows.insert(rows.end(), pit_depth, std::string(width, '.'));
    rows.push_back(test::make_random_rows(random, width, 1, "###^", "").front());
    description = to_text(make_level_from_rows(rows)) + game->source.substr(game->source.find("[movement]"));
  }

  GamePtr game;
  std::vector<std::string> rows;
  std::string description;
};

const std::string& choose_objects(Random& random) {
  static const std::vector<std::string> kChoices = {"", "", "c", "cc", "kK", "kKc"};
  return kChoices[random.below(kChoices.size())];
}

RC_GTEST_PROP(GridReference, VerdictsAndShortestWinsAgree, (std::uint64_t seed)) {
  Random random(seed);
  const auto [game, rows, description] = RandomCase(random, choose_objects(random));
  RC_LOG(description);
  const Level level = make_level_from_rows(rows);
  const SolveResult result = play(level, *game);
  RC_TAG(std::string(to_string(result.verdict)));
  const ReferencePlatformer strict(rows, *game->movement, false);
  const ReferencePlatformer loose(rows, *game->movement, true);
  if (const std::optional<int> step_count = strict.count_steps(strict.list_starts())) {
    RC_ASSERT(result.verdict == Verdict::won);
    RC_ASSERT(result.step_count == *step_count);
    const std::string buttons = get_game_model(*game).format_actions(result.trajectory.actions);
    RC_ASSERT(replay(level, *game, buttons).column("status").text(*step_count) == "win");
  } else {
    RC_ASSERT(result.verdict ==
              (loose.count_steps(loose.list_starts()) ? Verdict::undecided : Verdict::unwinnable));
    const auto state = select_start(get_game_model(*game).create_initial_states(level, *game, {}), {});
    if (state)
      RC_ASSERT(apply_actions(*state, result.trajectory.actions) == result.trajectory.actions.size());
  }
}

RC_GTEST_PROP(GridReference, SoftLocksAgree, (std::uint64_t seed)) {
  Random random(seed);
  const std::string& objects = choose_objects(random);
  const auto [game, rows, description] = RandomCase(random, objects, draw_between(random, 0, 3));
  RC_LOG(description);
  const ReferencePlatformer strict(rows, *game->movement, false);
  const ReferencePlatformer loose(rows, *game->movement, true);
  std::set<std::pair<int, int>> expected;
  std::vector<Player> pending =
      loose.count_steps(loose.list_starts()) ? strict.list_starts() : std::vector<Player>();
  std::set<Player> known_wins;
  std::set<Player> seen(pending.begin(), pending.end());
  while (!pending.empty()) {
    const Player player = pending.back();
    pending.pop_back();
    if (strict.has_won(player)) continue;
    if (player.is_resting && !loose.count_steps({player}, known_wins)) {
      expected.emplace(player.column, player.row);
      continue;
    }
    if (player.is_resting) known_wins.insert(player);
    for (const Player& next : strict.list_successors(player)) {
      if (seen.insert(next).second) pending.push_back(next);
    }
  }
  const auto found =
      grid_model::find_soft_locks(make_kind_grid(make_level_from_rows(rows), *game), *game->movement);
  std::set<std::pair<int, int>> actual;
  for (const Cell cell : found.cells) actual.emplace(cell.column, cell.row);
  RC_CLASSIFY(!expected.empty(), "with soft locks");
  RC_ASSERT(found.is_complete);
  RC_ASSERT(std::ranges::includes(expected, actual));
  RC_ASSERT(actual.empty() == expected.empty());
  if (!objects.contains('c')) RC_ASSERT(actual == expected);
}

RC_GTEST_PROP(GridReference, RotatingALevelThatWrapsChangesNothing, (std::uint64_t seed)) {
  Random random(seed);
  static const std::vector<GamePtr> kGames = {
      test::top_down_game("wrap = 'horizontal'\nneighbours = 8"),
      test::platformer_game(0, 0, "wrap = 'horizontal'\ndig = true\nopen_bottom = false"),
      test::platformer_game(2, 2, "wrap = 'horizontal'\ndash_length = 2\nwall_jump = true\nopen_top = true")};
  const Game& game = *kGames[random.below(kGames.size())];
  std::vector<std::string> rows = test::make_random_rows(random, 8, 5, ".....##bb^H", "SGc");
  const SolveResult expected = play(make_level_from_rows(rows), game);
  const int shift = draw_between(random, 1, 7);
  for (std::string& row : rows) std::ranges::rotate(row, row.begin() + shift);
  const SolveResult actual = play(make_level_from_rows(rows), game);
  RC_ASSERT(actual.verdict == expected.verdict);
  RC_ASSERT(actual.verdict != Verdict::won || actual.step_count == expected.step_count);
}

RC_GTEST_PROP(GridReference, GoalPickEqualsRemovingTheOtherGoals, (std::uint64_t seed)) {
  Random random(seed);
  const std::vector<std::string> picks = {"topmost", "bottommost", "leftmost", "rightmost", "all"};
  const std::size_t pick = random.below(picks.size());
  const std::vector<std::string> rows = test::make_random_rows(random, 7, 6, "..#", "SGGG");
  std::vector<Cell> goals;
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 7; ++column) {
      if (rows[row][column] == 'G') goals.push_back({column, row});
    }
  }
  const auto get_rank = [&](Cell cell) {
    return std::array{cell.row, -cell.row, cell.column, -cell.column, 0}[pick];
  };
  const int best_rank = get_rank(std::ranges::min(goals, {}, get_rank));
  std::size_t picked_count = 0;
  std::size_t won_count = 0;
  for (const Cell goal : goals) {
    if (get_rank(goal) != best_rank) continue;
    const GamePtr game =
        test::top_down_game(format_text("goal = {{ column = {}, row = {} }}", goal.column, goal.row));
    ++picked_count;
    won_count += play(make_level_from_rows(rows), *game).verdict == Verdict::won ? 1 : 0;
  }
  const GamePtr game = test::top_down_game(format_text("goal_pick = '{}'", picks[pick]));
  const bool is_won = picks[pick] == "all" ? won_count == picked_count : won_count > 0;
  RC_ASSERT(play(make_level_from_rows(rows), *game).verdict == (is_won ? Verdict::won : Verdict::unwinnable));
}

RC_GTEST_PROP(GridReference, DugWinsReplayAndNoDiggingBeatsAProof, (std::uint64_t seed)) {
  Random random(seed);
  static const GamePtr kGame =
      test::platformer_game(0, 0, "dig = true\nhole_steps = 12\nopen_bottom = false");
  const Level level = make_level_from_rows(test::make_random_rows(random, 6, 6, "....bbbbHHH#", "SGc"));
  const SolveResult result = play(level, *kGame);
  const auto start = select_start(get_game_model(*kGame).create_initial_states(level, *kGame, {}), {});
  std::vector<Action> actions;
  for (int attempt = 0; attempt < 20 && result.verdict == Verdict::unwinnable; ++attempt) {
    const auto state = start->clone_state();
    for (int step = 0; step < 40 && state->get_status() == GameStatus::running; ++step) {
      state->list_legal_actions(actions);
      state->apply_action(actions[random.below(actions.size())]);
    }
    RC_ASSERT(state->get_status() != GameStatus::won);
  }
  RC_ASSERT(apply_actions(*start, result.trajectory.actions) == result.trajectory.actions.size());
  RC_ASSERT((start->get_status() == GameStatus::won) == (result.verdict == Verdict::won));
}

}  // namespace
}  // namespace levelscope
