#include "levelscope/games/mario/run.hpp"

#include <algorithm>

#include "games/mario/simulator/physics.hpp"

namespace levelscope::mario {
namespace {

void add_step(Totals& totals, const World& world) {
  ++totals.steps;
  totals.grounded_steps += world.player().grounded ? 1 : 0;
  totals.y_sum += world.player().y;
  for (const Event& event : world.events()) {
    switch (event.type) {
      case EventType::jump:
        ++totals.events.jumps;
        break;
      case EventType::stomp_kill:
        ++totals.events.stomp_kills;
        break;
      case EventType::fire_kill:
        ++totals.events.fire_kills;
        break;
      case EventType::shell_kill:
        ++totals.events.shell_kills;
        break;
      case EventType::fall_kill:
        ++totals.events.fall_kills;
        break;
      default:
        break;
    }
  }
}

}  // namespace

Run run_buttons(const TileMap& tile_map, Rules rules, std::span<const Buttons> buttons) {
  Run run;
  World world(tile_map, rules);
  run.path.reserve(buttons.size() + 1);
  run.path.push_back(get_player_center(world.player()));
  run.path_events.push_back(0);
  int jump_tick = 0;
  for (const Buttons held : buttons) {
    if (!world.running()) break;
    const int tick_before = world.tick();
    world.step(held);
    run.path.push_back(get_player_center(world.player()));
    run.path_events.push_back(world.tick() == tick_before ? 0 : get_player_events(world));
    add_step(run.logged, world);
    if (world.tick() == tick_before) continue;
    add_step(run.once, world);
    for (const Event& event : world.events()) {
      if (event.type == EventType::jump) jump_tick = world.tick();
      if (event.type == EventType::land)
        run.max_air_ticks = std::max(run.max_air_ticks, world.tick() - jump_tick);
    }
  }
  run.buttons.assign(buttons.begin(), buttons.begin() + run.logged.steps);
  run.status = world.status();
  run.ticks = world.tick();
  run.remaining_ms = world.remaining_ms();
  run.coins = world.coins();
  run.lives = world.lives();
  run.completion = world.player().x / get_cell_edge(tile_map.finish_column());
  return run;
}

double compute_mean_over_runs(const SolveResult& result, double (*get_value)(const Run&)) {
  double sum = 0;
  int count = 0;
  for (const Run& run : std::any_cast<const Runs&>(result.details)) {
    if (const double value = get_value(run); !is_missing(value)) {
      sum += value;
      ++count;
    }
  }
  return count == 0 ? kMissing : sum / count;
}

std::vector<Buttons> parse_buttons(std::string_view text, std::string_view source) {
  std::vector<Buttons> buttons;
  parse_action_tokens(
      text, source,
      "write each step as LRDSJ (left, right, down, speed, jump) with a dot for each button not "
      "held, such as .R.SJ, and separate steps by white space",
      [&](std::string_view token) {
        const std::optional<Buttons> held = parse_token(token);
        if (held) buttons.push_back(*held);
        return held.has_value();
      });
  return buttons;
}

std::string format_buttons(std::span<const Buttons> buttons) {
  std::string text;
  for (const Buttons held : buttons) {
    if (!text.empty()) text += ' ';
    text += to_token(held);
  }
  return text;
}

Rules make_rules(const Level& level, const PlayOptions& options) {
  const int default_seconds = std::min(20 + ((level.width + level.height) / 4), kMaxSeconds);
  Rules rules{.seconds = options.get_integer("time_limit").value_or(default_seconds)};
  for (const Mode mode : {Mode::large, Mode::fire}) {
    if (options.get_choice("mode") == get_name(mode)) rules.mode = mode;
  }
  return rules;
}

Point to_level_point(Position position, const TileMap& tile_map) {
  return {(position.x - get_cell_edge(tile_map.padding_width())) / kCell, position.y / kCell};
}

Events get_player_events(const World& world) {
  Events events = 0;
  for (const auto [type, parameter] : world.events()) {
    const auto kind = static_cast<Kind>(parameter);
    if (type == EventType::jump) events |= event::kJump;
    if (type == EventType::stomp_kill) events |= event::kAttack;
    if (type == EventType::kick) events |= event::kPush;
    if (type == EventType::collect && (kind == Kind::mushroom || kind == Kind::fire_flower))
      events |= event::kCollect;
  }
  return events;
}

Position get_player_center(const Player& player) {
  return {player.x, player.y - (static_cast<float>(player.height) / 2)};
}

}  // namespace levelscope::mario
