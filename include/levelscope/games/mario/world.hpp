// The Mario simulator: the game of the Mario AI Framework 0.8.0, bit for bit, but for
// Rules::has_framework_clips.
//
//   const TileMap tile_map(rows);
//   World world(tile_map, {.mode = Mode::small, .seconds = 20});
//   while (world.running()) world.step(kRight | kSpeed);
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "levelscope/games/mario/tile_map.hpp"

namespace levelscope::mario {

/// The buttons held during one step: any of the five below, joined with `|`.
using Buttons = std::uint8_t;
inline constexpr Buttons kLeft = 1;
inline constexpr Buttons kRight = 2;
inline constexpr Buttons kDown = 4;
inline constexpr Buttons kSpeed = 8;
inline constexpr Buttons kJump = 16;

inline constexpr int kTickMs = 30;
/// The longest time limit, in seconds: a day.
inline constexpr int kMaxSeconds = 86'400;

enum class Mode : std::uint8_t { small, large, fire };
enum class Status : std::uint8_t { running, win, lose, timeout };

enum class EventType : std::uint8_t {
  jump,
  land,
  win,
  lose,
  bump,
  collect,
  stomp_kill,
  fire_kill,
  shell_kill,
  fall_kill,
  hurt,
  kick,
};

struct Event {
  EventType type = EventType::jump;
  /// The other body's `Kind`; 15 for a coin tile, 22 for a broken brick, 24 for a bumped block; otherwise 0.
  std::uint8_t parameter = 0;
};

/// `LRDSJ`, with a dot for each button not held.
[[nodiscard]] std::string to_token(Buttons buttons);
/// The reverse of `to_token`, in either letter case; nothing if `token` is not of that form.
[[nodiscard]] std::optional<Buttons> parse_token(std::string_view token);
[[nodiscard]] std::string_view get_name(Mode mode);
[[nodiscard]] std::string_view get_name(Status status);
[[nodiscard]] std::string_view get_name(EventType type);

/// (x, y) is the middle of the feet, in pixels; speeds are in pixels per tick.
struct Player {
  float x = 0;
  float y = 0;
  float vx = 0;
  float vy = 0;
  Mode mode = Mode::small;
  std::int8_t facing = 1;
  std::uint8_t height = 12;
  std::uint8_t boost = 0;   ///< ticks for which holding jump still lifts
  std::uint8_t shield = 0;  ///< ticks of safety from harm
  bool alive = true;
  bool grounded = false;
  bool was_grounded = false;
  bool ducking = false;
  bool jump_ready = false;
  bool fire_ready = false;
  bool jump_open = false;  ///< jumped, and has not landed since
};

/// Anything that moves, other than the player.
struct Body {
  static constexpr std::int32_t kNoSource = -1;

  float x = 0;
  float y = 0;
  float vy = 0;
  std::int32_t source = kNoSource;  ///< the spawn point that it belongs to, in `TileMap::sources`
  Kind kind = Kind::goomba;
  std::int8_t facing = 1;
  std::int8_t sliding = 0;  ///< a shell: the sign of its horizontal speed
  std::uint8_t timer = 0;   ///< an item: ticks spent rising from its block; a plant: ticks spent waiting
  bool grounded = false;
  bool winged = false;
  bool armed = false;  ///< a shell that strikes in this tick
  bool removed = false;
};

struct Rules {
  Mode mode = Mode::small;
  int seconds = 0;  ///< the time limit, up to `kMaxSeconds`; 0 is none
  /// Two ways through a solid tile that no person can rely on. The framework computes the cell that a blocked
  /// body snaps to in single precision, which one float step from a wall at a power of two rounds into it.
  /// And a player who grows in mid-air, within 4 pixels of a ceiling, rises through it.
  bool has_framework_clips = false;
};

/// One run in progress. A copy continues on its own. The tile map must outlive the world and its copies.
class World {
 public:
  /// Opens the run, which includes the idle step that the game makes before it asks for buttons.
  World(const TileMap& tile_map, Rules rules);

  /// Makes one step: a tick, or a pause, or the timeout. Changes nothing once the run has ended.
  void step(Buttons buttons);

  [[nodiscard]] const TileMap& tile_map() const { return *tile_map_; }
  [[nodiscard]] Status status() const { return state_.status; }
  [[nodiscard]] bool running() const { return state_.status == Status::running; }
  /// Whether the next step is one of those that freeze the game after the player grows or shrinks.
  [[nodiscard]] bool paused() const { return state_.pause > 0; }
  [[nodiscard]] int tick() const { return state_.tick; }
  /// 0 after a timeout, and with no limit.
  [[nodiscard]] int remaining_ms() const { return state_.remaining_time_ms; }
  [[nodiscard]] int coins() const { return state_.coins; }
  [[nodiscard]] int lives() const { return state_.lives; }
  /// How many bricks were broken and blocks bumped.
  [[nodiscard]] int bumps() const { return state_.bumps; }
  [[nodiscard]] const Player& player() const { return state_.player; }
  /// Newest first.
  [[nodiscard]] std::span<const Body> bodies() const { return bodies_; }
  /// Those of the latest tick. Paused steps and the timeout leave them in place.
  [[nodiscard]] std::span<const Event> events() const { return events_; }
  /// The tile as play has left it.
  [[nodiscard]] Tile tile(int column, int row) const { return get_tile_at(tile_map_->index(column, row)); }

 private:
  friend class Snapshots;
  friend class WalkerPaths;

  /// The cells in which enemies may appear; bounds are inclusive.
  struct Window {
    int left = 0;
    int right = -1;
    int top = 0;
    int bottom = -1;
    friend bool operator==(const Window&, const Window&) = default;
  };

  /// All that a step changes, apart from the bodies and the tiles.
  struct State {
    Player player;
    Window window;
    int tick = 0;
    int remaining_time_ms = 0;
    int coins = 0;
    int lives = 0;
    int bumps = 0;
    Status status = Status::running;
    std::uint8_t pause = 0;
  };
  static_assert(std::is_trivially_copyable_v<State> && sizeof(State) <= 68);
  static_assert(std::is_trivially_copyable_v<Body> && sizeof(Body) <= 24);

  [[nodiscard]] Tile get_tile_at(std::size_t index) const {
    const Tile tile = tile_map_->tile(index);
    if (!has(tile, kChangeable)) return tile;
    const std::uint32_t bit = tile_map_->change_bit(index);
    if (((changed_[bit / 64] >> (bit % 64)) & 1U) == 0) return tile;
    return tile == Tile::coin || tile == Tile::brick ? Tile::empty : Tile::solid;
  }

  // world.cpp: the course of a tick
  void run_tick(Buttons buttons);
  int cull(float camera_x);
  void spawn(const Window& window);
  void spawn_column(int column, const Window& window, bool cannons_fire);
  void create(Body body);
  void remove(Body& body);
  void settle_bodies();
  void emit(EventType type, Kind kind) { emit(type, static_cast<std::uint8_t>(kind)); }
  void emit(EventType type, std::uint8_t parameter = 0) { events_.push_back({type, parameter}); }

  // collision.hpp: boxes against tiles
  [[nodiscard]] float get_next_cell_edge(float coordinate) const;
  [[nodiscard]] bool is_head_stuck(const Player& player) const;
  template <class Mover>
  bool probe(const Mover& mover, int column, int row, unsigned sense);
  template <class Mover>
  bool probe_overhead(const Mover& mover, float y);
  template <class Mover>
  bool move_across(Mover& mover, float distance);
  template <class Mover>
  bool move_up(Mover& mover, float distance);
  template <class Mover>
  bool move_down(Mover& mover, float distance);
  template <class Mover>
  bool sweep_horizontally(Mover& mover, float distance);
  template <class Mover>
  void sweep_vertically(Mover& mover, float distance);

  // motion.cpp
  void move_player(Buttons buttons, int fireballs);
  void jump(bool held);
  void steer(Buttons buttons);
  void keep_player_in_level();
  void move_bodies();
  void move_body(Body& body);
  void move_walker(Body& body);
  void move_mushroom(Body& body);
  void move_shell(Body& body);
  void move_fireball(Body& body);
  void move_plant(Body& body) const;

  // contact.cpp
  void change_tile(int column, int row);
  void take_coin(int column, int row);
  void gain_coin();
  void gain_life();
  void bump(int column, int row, bool strongly);
  void shake(int column, int row);
  void touch_bodies();
  void touch(Body& body, bool from_above);
  void stomp(Body& body);
  void touch_shell(Body& shell, bool from_above);
  void collect(Body& item);
  void bounce(const Body& body);
  void harm(const Body& body);
  void die();
  void strike_bodies();
  void strike_with(Body& striker);

  const TileMap* tile_map_;
  bool has_framework_clips_;
  State state_;
  std::vector<Body> bodies_;
  std::vector<std::uint64_t> changed_;  // one bit for each changeable tile
  std::vector<Event> events_;
  // Used within a tick only:
  std::vector<Body> created_;
  bool any_removed_ = false;
  bool any_striker_ = false;
};

}  // namespace levelscope::mario
