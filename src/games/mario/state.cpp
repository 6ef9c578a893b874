#include "games/mario/state.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "games/mario/simulator/physics.hpp"
#include "games/mario/simulator/snapshots.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/mario/run.hpp"

namespace levelscope::mario {
namespace {

constexpr int kButtonSetCount = 32;

std::string format_events(const World& world) {
  std::vector<std::string> parts;
  for (const Event& event : world.events())
    parts.push_back(format_text("{} {}", get_name(event.type), event.parameter));
  return join(parts, " ");
}

/// Coordinates are written as doubles, like the table's numbers, so that they are exact in either type.
std::string format_bodies(const World& world) {
  std::vector<std::string> parts;
  for (const Body& body : world.bodies())
    parts.push_back(format_text("{} {} {}", static_cast<int>(body.kind),
                                format_number(body.x - get_cell_edge(world.tile_map().padding_width())),
                                format_number(body.y)));
  return join(parts, " ");
}

struct SharedLevel {
  SharedLevel(TileMap tiles, int width) : tile_map(std::move(tiles)), level_width(width) {
    for (int column = 0; column < tile_map.width(); ++column) {
      for (int row = 0; row < tile_map.height(); ++row) {
        const Tile tile = tile_map.tile(column, row);
        if (tile == Tile::coin || tile == Tile::brick) removable_cells.push_back({column, row});
      }
    }
  }
  TileMap tile_map;
  int level_width;  ///< Without padding.
  std::vector<Cell> removable_cells;
};

class MarioState final : public State {
 public:
  MarioState(TileMap tile_map, int level_width, Rules rules)
      : level_(std::make_shared<const SharedLevel>(std::move(tile_map), level_width)),
        world_(level_->tile_map, rules) {}

  [[nodiscard]] std::unique_ptr<State> clone_state() const override {
    return std::make_unique<MarioState>(*this);
  }

  [[nodiscard]] GameStatus get_status() const override {
    if (world_.running()) return GameStatus::running;
    return world_.status() == Status::win ? GameStatus::won : GameStatus::lost;
  }

  void list_legal_actions(std::vector<Action>& actions) const override {
    actions.resize(kButtonSetCount);
    std::ranges::iota(actions, 0);
  }

  void apply_action(Action action) override {
    assert_precondition(action >= 0 && action < kButtonSetCount, "the action is a set of buttons");
    world_.step(static_cast<Buttons>(action));
  }

  void append_key(std::string& key) const override { key += Snapshots::identity(world_); }

  [[nodiscard]] double estimate_cost_to_goal() const override {
    return std::max((get_cell_edge(level_->tile_map.finish_column()) - world_.player().x) / kTopSpeed, 0.0F);
  }

  [[nodiscard]] Point get_position() const override {
    return to_level_point(get_player_center(world_.player()), level_->tile_map);
  }

  [[nodiscard]] Events get_events() const override { return get_player_events(world_); }

  [[nodiscard]] Frame get_frame() const override {
    Frame frame;
    // Oldest first, so that a new body leaves the indices of the others unchanged.
    for (const Body& body : world_.bodies() | std::views::reverse) {
      // A body's y is its lowest pixel.
      Frame::Sprite sprite{static_cast<int>(Kind::bullet) - 1 - static_cast<int>(body.kind),
                           to_level_point({body.x, body.y + 1 - (kCell / 2.0F)}, level_->tile_map)};
      if (is_walker(body.kind)) {
        const Cell spawn_cell = to_level_cell(level_->tile_map.sources()[body.source].cell);
        sprite.appearance = (spawn_cell.row * level_->level_width) + spawn_cell.column;
        frame.cleared_cells.push_back(spawn_cell);
      }
      frame.sprites.push_back(sprite);
    }
    const auto changes_tile = [](const Event& event) {
      return event.type == EventType::collect || event.type == EventType::bump;
    };
    if (std::ranges::any_of(world_.events(), changes_tile)) {
      for (const Cell cell : level_->removable_cells) {
        if (world_.tile(cell.column, cell.row) == Tile::empty)
          frame.cleared_cells.push_back(to_level_cell(cell));
      }
    }
    return frame;
  }

  [[nodiscard]] std::vector<StepField> describe_step(std::string buttons) const override {
    const Player& player = world_.player();
    return {{"status", std::string(get_name(world_.status()))},
            {"x", player.x - get_cell_edge(level_->tile_map.padding_width())},
            {"y", player.y},
            {"vx", player.vx},
            {"vy", player.vy},
            {"grounded", player.grounded ? 1.0 : 0.0},
            {"mode", std::string(get_name(player.mode))},
            {"buttons", buttons.empty() ? to_token(0) : std::move(buttons)},
            {"tick", static_cast<double>(world_.tick())},
            {"remaining_ms", static_cast<double>(world_.remaining_ms())},
            {"coins", static_cast<double>(world_.coins())},
            {"lives", static_cast<double>(world_.lives())},
            {"events", format_events(world_)},
            {"bodies", format_bodies(world_)}};
  }

 private:
  [[nodiscard]] Cell to_level_cell(Cell cell) const {
    return {cell.column - level_->tile_map.padding_width(), cell.row};
  }

  std::shared_ptr<const SharedLevel> level_;
  World world_;
};

}  // namespace

std::unique_ptr<State> create_mario_state(const Level& level, const Game& game, const PlayOptions& options) {
  return std::make_unique<MarioState>(make_tile_map(level, game, get_start_padding(options)), level.width,
                                      make_rules(level, options));
}

std::vector<SpriteKind> list_sprite_kinds() {
  constexpr const char* kMushroom = "M0.05,0.62a0.45,0.48 0 0,1 0.9,0H0.68V1H0.32V0.62Z";
  constexpr const char* kFlower =
      "M0.12,0.1L0.33,0.3L0.5,0.05L0.67,0.3L0.88,0.1Q0.9,0.62 0.57,0.68V1H0.43V0.68Q0.1,0.62 0.12,0.1Z";
  return {{"bullet", "#33363d", "M0.3,0.35h0.4a0.3,0.3 0 0,1 0,0.6H0.3a0.3,0.3 0 0,1 0,-0.6Z"},
          {"plant", "#b0323c", kFlower},
          {"mushroom", "#e6892e", kMushroom},
          {"fire flower", "#e6892e", kFlower},
          {"shell", "#7b3fa0", "M0.05,1a0.45,0.6 0 0,1 0.9,0Z"},
          {"life mushroom", "#5f9e3e", kMushroom},
          {"fireball", "#d55e00", "M0.25,0.75a0.25,0.25 0 1,0 0.5,0a0.25,0.25 0 1,0 -0.5,0"}};
}

}  // namespace levelscope::mario
