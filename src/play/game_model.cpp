#include "levelscope/play/game_model.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/play/players.hpp"
#include "levelscope/play/replay.hpp"

namespace levelscope {

std::string_view to_string(Verdict verdict) {
  constexpr std::array<std::string_view, 3> kNames{"won", "unwinnable", "undecided"};
  return kNames.at(std::to_underlying(verdict));
}

std::vector<StepField> State::describe_step(std::string buttons) const {
  constexpr std::array kStatusNames{"running", "win", "lose"};
  const Point position = get_position();
  return {{"status", kStatusNames.at(std::to_underlying(get_status()))},
          {"x", position.x},
          {"y", position.y},
          {"buttons", std::move(buttons)}};
}

std::string_view PlayOptions::get_choice(std::string_view name) const {
  const auto found = parameters.find(name);
  return found != parameters.end() ? found->second : std::string_view();
}

std::optional<int> PlayOptions::get_integer(std::string_view name) const {
  return parse_number(get_choice(name)).transform([](double value) { return static_cast<int>(value); });
}

std::unique_ptr<SimulatedPlayer> GameModel::create_player(const Level& level, const Game& game,
                                                          const PlayOptions& options,
                                                          const SolveResult& result) const {
  std::unique_ptr<State> start =
      select_start(create_initial_states(level, game, options), result.trajectory.actions);
  return start ? create_state_player(std::move(start), result.trajectory.actions, level, game) : nullptr;
}

SolveResult make_unsearched_result(Verdict verdict, std::string obstacle, std::string reason,
                                   std::optional<Cell> stop) {
  return {.verdict = verdict,
          .reason = std::move(reason),
          .playability = verdict == Verdict::unwinnable ? 0 : kMissing,
          .obstacle = std::move(obstacle),
          .stop = stop.transform(get_center),
          .expanded_node_count = 0};
}

std::optional<SolveResult> reject_unknown_tile(const Level& level, const Game& game) {
  for (std::size_t symbol = 0; symbol < level.symbols.size(); ++symbol) {
    if (game.find_kind(level.symbols[symbol])) continue;
    const auto index = static_cast<int>(std::ranges::find(level.cells, symbol) - level.cells.begin());
    if (index == std::ssize(level.cells)) continue;
    const Cell cell{index % level.width, index / level.width};
    return make_unsearched_result(Verdict::undecided, kUnknownTileObstacle,
                                  format_text("the game {} lacks the symbol {:?} at column {}, row {}",
                                              game.name, level.symbols[symbol], cell.column, cell.row),
                                  cell);
  }
  return std::nullopt;
}

void parse_action_tokens(std::string_view text, std::string_view source, std::string_view syntax,
                         const std::function<bool(std::string_view)>& parse_token) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  constexpr std::size_t kMaxQuoteLength = 20;
  if (text.contains('\0')) fail("{}: this is not UTF-8 text; save the buttons as UTF-8 or ASCII", source);
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::size_t token_count = 0;
  for (std::size_t begin = text.find_first_not_of(kSpace); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kSpace, begin);
    const std::string_view token = text.substr(begin, end - begin);
    ++token_count;
    if (!parse_token(token)) {
      fail("{}:{}: step {} is {:?}; {}", source, 1 + std::ranges::count(text.substr(0, begin), '\n'),
           token_count, token.substr(0, kMaxQuoteLength), syntax);
    }
    begin = text.find_first_not_of(kSpace, end);
  }
}

}  // namespace levelscope
