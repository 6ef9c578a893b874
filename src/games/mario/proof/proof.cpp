// The relaxation behind `unwinnable`. Its player can do all that the real one can, and more:
//
// - it is always at top speed, turns at once, and jumps from every footing that it touches;
// - no enemy hurts it, and it may bounce wherever an enemy or a shell can ever be (entity_reachability.hpp);
// - between two other launches it bounces on no more bullets than the cannons can supply;
// - once it can touch a power-up it is both small and big, breaks the bricks above it, and passes through any
//   ceiling that it can stand up into (RelaxedTileMap in jump_envelope.hpp).
//
// If even that player cannot reach the finish column, nobody can.
#include "games/mario/proof/proof.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "games/mario/proof/descent_filter.hpp"
#include "games/mario/proof/entity_reachability.hpp"
#include "games/mario/proof/jump_envelope.hpp"

namespace levelscope::mario {
namespace {

/// A gap that ends in a cliff this near to the last footing is called a wall.
constexpr int kWallDistance = 5;
/// Beyond this many cells, coordinates round by more than a flight allows for.
constexpr int kMaxProofSide = 16'384;
/// In EnvelopeTracer::work. Without a bound, each new shell in a deep shaft would cost its whole depth.
constexpr std::size_t kBaseWork = 2'000'000;
constexpr std::size_t kWorkPerCell = 50;

struct PlayerEnvelopes {
  JumpEnvelope opening_fall{{.gravity = kPlayerGravity, .from_rest = true, .head_start = -kHalfWidth}};
  JumpEnvelope jump{{.take_off = true, .boost = kJumpBoost, .gravity = kPlayerGravity, .speed = kTopSpeed}};
  JumpEnvelope fall{{.gravity = kPlayerGravity, .speed = kTopSpeed}};
  JumpEnvelope bounce{{.boost = kBounceBoost, .gravity = kPlayerGravity, .speed = kTopSpeed}};
};

/// The most ticks from a bounce at `y` until the player has fallen out of the level.
int compute_max_flight_ticks(const TileMap& tile_map, float y) {
  int tick_count = 0;
  for (float vy = 0; y <= get_cell_edge(tile_map.height()) + kFallMargin; ++tick_count) {
    if (tick_count < kBounceBoost) vy = static_cast<float>(kBounceBoost - tick_count) * kBoostSpeed;
    y += vy;
    vy = compute_next_fall_speed(vy, kPlayerGravity, false);
  }
  return tick_count;
}

/// How many pixels beyond its last launch point a player can turn around, in a flight of `tick_count`, and
/// survive: by returning there, or by meeting a walker that the turn has respawned.
float compute_max_excursion(int tick_count) {
  constexpr int kTicksToRespawnedWalker = 16;  // 129 pixels, from rest, towards a walker that approaches.
  constexpr float kSnapAllowance = 2 * kCell;
  float speed = 0;
  float way_back = 0;
  for (int back_ticks = 1; back_ticks < std::min(kTicksToRespawnedWalker, tick_count); ++back_ticks) {
    way_back += speed = (speed * kHorizontalDrag) + kRunAcceleration;
    if (way_back >= kTopSpeed * static_cast<float>(tick_count - back_ticks)) return way_back + kSnapAllowance;
  }
  return std::max(way_back, kTopSpeed * static_cast<float>(tick_count - kTicksToRespawnedWalker + 1)) +
         kSnapAllowance;
}

/// The launches of one kind of flight.
class Launches {
 public:
  explicit Launches(const TileMap& tile_map) : least_y_(tile_map, kUnreached) {}

  void add(Cell cell, float y) {
    if (y >= least_y_[cell]) return;
    least_y_[cell] = y;
    waiting_.push_back({cell, y});
  }
  [[nodiscard]] bool waiting() const { return !waiting_.empty(); }
  std::vector<Spot> take() { return std::exchange(waiting_, {}); }

 private:
  CellMap<float> least_y_;
  std::vector<Spot> waiting_;
};

class RelaxedPlayer {
 public:
  RelaxedPlayer(const TileMap& tile_map, Mode mode, bool bounds_descent)
      : tile_map_(tile_map),
        tiles_(tile_map),
        reachability_(tile_map),
        tracer_(tile_map),
        jumps_(tile_map),
        bounces_(tile_map),
        falls_(tile_map),
        arrived_at_(tile_map, kUnreached) {
    if (bounds_descent) descent_.emplace(tile_map);
    tiles_.soften(tile_map.start());
    if (mode != Mode::small) grow({tile_map.start(), get_standing_y(tile_map.start().row)});
  }

  /// Explores again while that finds new things to use: an item, a shell, a tile that gives way.
  std::optional<Proof> prove() {
    constexpr int kMaxPasses = 64;
    for (int pass = 0; pass < kMaxPasses; ++pass) {
      changed_ = false;
      explore();
      if (finished_ || spent()) return std::nullopt;
      if (!changed_) return proof();
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool spent() const {
    return tracer_.work() + reachability_.work() >
           kBaseWork + (kWorkPerCell * tile_map_.width() * tile_map_.height());
  }

  void explore() {
    static const PlayerEnvelopes kEnvelopes;
    jumps_ = bounces_ = falls_ = Launches(tile_map_);
    bullet_bounces_.clear();
    arrived_at_ = {tile_map_, kUnreached};
    follow(kEnvelopes.opening_fall, {{tile_map_.start(), get_standing_y(tile_map_.start().row)}});
    const auto has_launches = [&] {
      return jumps_.waiting() || bounces_.waiting() || falls_.waiting() ||
             std::ranges::any_of(bullet_bounces_, &Launches::waiting);
    };
    while (has_launches() && !finished_ && !spent()) {
      follow(kEnvelopes.jump, jumps_.take());
      follow(kEnvelopes.bounce, bounces_.take());
      follow(kEnvelopes.fall, falls_.take());
      for (std::size_t index = 0; index < bullet_bounces_.size(); ++index)
        follow(kEnvelopes.bounce, bullet_bounces_[index].take(), index + 1);
    }
  }

  /// `bullet_count` is the number of counted bullets in the chain of bounces that the launches end.
  void follow(const JumpEnvelope& envelope, const std::vector<Spot>& launches, std::size_t bullet_count = 0) {
    if (launches.empty()) return;
    for (const auto [cell, y] : launches) {
      last_launch_column_ = std::max(last_launch_column_, cell.column);
      least_launch_y_ = std::min(least_launch_y_, y);
    }
    const int flight_ticks = compute_max_flight_ticks(tile_map_, least_launch_y_);
    changed_ |= std::exchange(max_flight_ticks_, flight_ticks) != flight_ticks &&
                !reachability_.get_cannon_columns().empty();
    std::span<const Spot> spots = tracer_.trace(envelope, launches, tiles_);
    if (descent_) spots = descent_->filter_spots(spots, envelope, launches, tiles_);
    for (const Spot& spot : spots) {
      arrive(spot);
      bounce_on_bullet(spot.cell, bullet_count);
      last_flight_column_ = std::max(last_flight_column_, spot.cell.column);
    }
    const int last_turn_column =
        last_launch_column_ + 1 + to_cell(kHalfWidth + compute_max_excursion(max_flight_ticks_));
    changed_ |= reachability_.respawn_walkers_up_to(std::min(last_flight_column_, last_turn_column));
    changed_ |= reachability_.spread(tiles_);
  }

  /// A standable cell keeps the player from sinking to the enemy's middle.
  [[nodiscard]] float limit_to_standing_y(Cell cell, float y) const {
    return tiles_.is_standable(cell) ? std::min(y, get_standing_y(cell.row)) : y;
  }

  /// A cannon's bullets are 400 pixels apart, more than the view keeps, and a bounce removes one. So a chain
  /// of bounces has one bullet of each cannon, unless it lingers where a cannon fires again.
  void bounce_on_bullet(Cell cell, std::size_t bullet_count) {
    constexpr std::size_t kMaxCountedBullets = 8;
    constexpr int kMinReloadTicks = 40;  // From a bounce on a bullet to meeting the same cannon's next one.
    constexpr int kFiringColumns = 18;
    const float y = reachability_.get_bullet_y(cell.row);
    if (y == kUnreached) return;
    const std::span<const int> cannons = reachability_.get_cannon_columns();
    const int reload_distance =
        kFiringColumns + 2 + to_cell(kTopSpeed * static_cast<float>(max_flight_ticks_));
    const bool can_reload = (cannons.size() > 1 || max_flight_ticks_ >= kMinReloadTicks) &&
                            std::ranges::any_of(cannons, [&](int column) {
                              return std::abs(column - cell.column) <= reload_distance;
                            });
    if (can_reload || cannons.size() > kMaxCountedBullets) {
      bounces_.add(cell, limit_to_standing_y(cell, y));
    } else if (bullet_count < cannons.size()) {
      if (bullet_count == bullet_bounces_.size()) bullet_bounces_.emplace_back(tile_map_);
      bullet_bounces_[bullet_count].add(cell, limit_to_standing_y(cell, y));
    }
  }

  void arrive(Spot spot) {
    const Cell cell = spot.cell;
    if (spot.y >= arrived_at_[cell]) return;
    arrived_at_[cell] = spot.y;
    note_progress(cell);
    changed_ |= reachability_.fire_cannons_up_to(cell.column);
    if (tiles_.is_standable(cell)) stand_in(cell);
    // Feet up to 16 pixels above the level count as inside the first row, and so sink into it.
    if (cell.row == -1) changed_ |= tiles_.soften({cell.column, 0});
    if (const float y = reachability_.get_bounce_y(cell); y != kUnreached) {
      bounces_.add(cell, limit_to_standing_y(cell, y));
      reachability_.stomp_koopas_near(cell);
    }
    const bool under_ceiling = cell.row > 0 && tiles_.blocks({cell.column, cell.row - 1});
    const Spot highest{cell,
                       std::max(spot.y, get_cell_edge(cell.row) + (under_ceiling ? kSmallHeight : 0.0F))};
    if (reachability_.item_near(highest)) grow_in_air(highest);
    raise_head(spot);
  }

  void stand_in(Cell cell) {
    jumps_.add(cell, get_standing_y(cell.row));
    if (!last_standable_cell_ || cell.column > last_standable_cell_->column) last_standable_cell_ = cell;
    if (!big_) return;
    // Standing up from ducking, perhaps at the very edge of the footing.
    for (Cell feet{cell.column - 1, cell.row}; feet.column <= cell.column + 1; ++feet.column) {
      if (arrived_at_.contains(feet) && !tiles_.blocks(feet)) grow({feet, get_standing_y(feet.row)});
    }
  }

  void grow(Spot spot) {
    changed_ |= !std::exchange(big_, true);
    for (Cell head = spot.cell; head.row >= get_row(spot.y - kBigHeight); --head.row) {
      // The first row also takes in the 16 pixels above it.
      const Cell overlapped{head.column, head.row == -1 ? 0 : head.row};
      if (has(tile_map_.tile(overlapped.column, overlapped.row), kStopsPlain))
        changed_ |= tiles_.soften(overlapped);
    }
  }

  /// A head that grows into a ceiling is lifted to the top of that tile at most, and snapped to a side of its
  /// column.
  void grow_in_air(Spot spot) {
    const int head_row = get_row(spot.y - kBigHeight);
    if (head_row <= 0) return grow(spot);
    changed_ |= !std::exchange(big_, true);
    for (int row = head_row; row < spot.cell.row; ++row) {
      if (!has(tile_map_.tile(spot.cell.column, row), kStopsPlain)) continue;
      for (Cell feet{spot.cell.column - 1, row + 1}; feet.column <= spot.cell.column + 1; ++feet.column) {
        if (arrived_at_.contains(feet) && !tiles_.blocks(feet))
          falls_.add(feet, get_cell_edge(row) + kBigHeight);
      }
    }
  }

  /// Bumps the tiles that the head can reach, and is lifted by the soft ones.
  void raise_head(Spot spot) {
    const int top = std::max(get_row(spot.y - static_cast<float>(big_ ? kBigHeight : kSmallHeight)), 0);
    for (Cell head = spot.cell; head.row >= top; --head.row) {
      reachability_.release_item(head);
      if (big_) changed_ |= tiles_.break_brick(head);
      if (tiles_.soft(head)) bounces_.add(head, get_cell_edge(head.row) + kSmallHeight);
      if (big_ && head.row == 0 && tiles_.soft(head)) changed_ |= tiles_.soften_under_roof(head.column);
      if (tiles_.blocks(head)) return;
    }
  }

  void note_progress(Cell cell) {
    finished_ |= cell.column >= tile_map_.finish_column();
    if (finished_ || cell.row >= tile_map_.height() || cell.column < last_column_) return;
    if (cell.column > last_column_) at_wall_ = false;
    last_column_ = cell.column;
    at_wall_ |= tiles_.blocks({cell.column + 1, cell.row});
  }

  [[nodiscard]] Proof proof() const {
    if (!last_standable_cell_) return {Obstacle::no_standable_cell, tile_map_.start(), last_column_};
    const bool wall = at_wall_ && last_column_ - last_standable_cell_->column <= kWallDistance;
    return {wall ? Obstacle::wall : Obstacle::gap, *last_standable_cell_, last_column_};
  }

  const TileMap& tile_map_;
  RelaxedTileMap tiles_;
  EntityReachability reachability_;
  EnvelopeTracer tracer_;
  std::optional<DescentFilter> descent_;
  Launches jumps_;
  Launches bounces_;
  Launches falls_;
  std::vector<Launches> bullet_bounces_;  // by the number of counted bullets before them
  int last_launch_column_ = 0;
  int last_flight_column_ = 0;
  float least_launch_y_ = kUnreached;
  int max_flight_ticks_ = 0;
  CellMap<float> arrived_at_;  // the least y, in this pass
  bool big_ = false;
  bool changed_ = false;
  bool finished_ = false;
  std::optional<Cell> last_standable_cell_;
  int last_column_ = 0;
  bool at_wall_ = false;
};

std::optional<Proof> prove_too_far(const TileMap& tile_map, Rules rules) {
  if (rules.seconds == 0) return std::nullopt;
  // The idle tick goes nowhere. Being snapped out of a tile can beat top speed, but stops the player, so it
  // gains only at the very end. Far to the right, floats are so coarse that each piece of a sweep may round
  // up.
  const double rounding =
      get_cell_edge(tile_map.finish_column()) * double{std::numeric_limits<float>::epsilon()};
  const double furthest = get_cell_center(tile_map.start().column) +
                          ((kTopSpeed + rounding) * (get_last_tick(rules.seconds) - 1)) + kCell;
  if (furthest > get_cell_edge(tile_map.finish_column())) return std::nullopt;
  return Proof{Obstacle::time_limit, tile_map.start(), static_cast<int>(furthest / kCell)};
}

}  // namespace

std::string_view get_name(Obstacle obstacle) {
  constexpr std::array kNames{"no footing", "gap", "wall", "clock", "enemy", "budget"};
  return kNames.at(static_cast<std::size_t>(obstacle));
}

std::optional<Proof> prove_unwinnable(const TileMap& tile_map, Rules rules) {
  std::optional<Proof> proof;
  if (tile_map.width() <= kMaxProofSide && tile_map.height() <= kMaxProofSide) {
    // The bound on descents doubles the time, and few proofs need it.
    proof = RelaxedPlayer(tile_map, rules.mode, false).prove();
    if (!proof) proof = RelaxedPlayer(tile_map, rules.mode, true).prove();
  }
  return proof ? proof : prove_too_far(tile_map, rules);
}

}  // namespace levelscope::mario
