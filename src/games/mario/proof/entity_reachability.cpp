#include "games/mario/proof/entity_reachability.hpp"

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

namespace levelscope::mario {
namespace {

/// From the camera's edge to the far end of the spawn window.
constexpr int kWindowCells = 17;

struct BodyEnvelopes {
  /// From the middle of a cell. A koopa whose head is in a ceiling may first be snapped to the cell's edge.
  JumpEnvelope spawned{{.head_start = 0}};
  JumpEnvelope walking{{}};
  JumpEnvelope hopping{{.vy = kHopSpeed, .gravity = kWingedGravity}};
  JumpEnvelope bumped_item{{.vy = kHopSpeed}};
  JumpEnvelope sliding{{.speed = kShellSpeed}};
  JumpEnvelope popped_shell{{.vy = kShellPopSpeed, .speed = kShellSpeed}};
  JumpEnvelope bumped_shell{{.vy = kHopSpeed, .speed = kShellSpeed}};
};

const BodyEnvelopes& get_body_envelopes() {
  static const BodyEnvelopes kEnvelopes;
  return kEnvelopes;
}

Spot standing_in(Cell cell) { return {cell, get_standing_y(cell.row)}; }

/// Calls `use` for the cells of these rows, in the column and the two beside it. No body is touched from
/// further.
template <class Value, class Use>
void for_cells_near(CellMap<Value>& map, int column, int top, int bottom, Use use) {
  for (int near = column - 1; near <= column + 1; ++near) {
    for (int row = top; row <= bottom; ++row) {
      if (map.contains({near, row})) use(Cell{near, row}, map[{near, row}]);
    }
  }
}

bool any_tile_near(const TileMap& tile_map, int column, int from_row) {
  constexpr int kColumns = 3;
  for (int near = column - kColumns; near <= column + kColumns; ++near) {
    for (int row = from_row; row < tile_map.height(); ++row) {
      if (has(tile_map.tile(near, row), kStopsUpward)) return true;
    }
  }
  return false;
}

/// Walkers that stand and fall in their column can be touched from the two beside it.
std::pair<int, int> get_columns_near(Cell cell) { return {cell.column - 1, cell.column + 1}; }

Spot get_spot(const Body& body, const TileMap& tile_map) {
  return {{std::clamp(to_cell(body.x), 0, tile_map.width() - 1), get_row(body.y)}, body.y};
}

bool gives_bounce(const Source& source) { return is_walker(source.kind) && !is_spiky(source.kind); }

}  // namespace

EntityReachability::EntityReachability(const TileMap& tile_map)
    : tile_map_(tile_map),
      tiles_(tile_map),
      tracer_(tile_map),
      paths_(tile_map),
      hoppers_{
          {{get_body_envelopes().hopping, {tile_map, 0}}, {get_body_envelopes().hopping, {tile_map, 0}}}},
      walkers_{
          {{get_body_envelopes().walking, {tile_map, 0}}, {get_body_envelopes().walking, {tile_map, 0}}}},
      shells_{get_body_envelopes().sliding, {tile_map, 0}, &get_body_envelopes().bumped_shell},
      items_{get_body_envelopes().walking, {tile_map, 0}, &get_body_envelopes().bumped_item},
      bounce_y_(tile_map, kUnreached),
      item_y_(tile_map, -kUnreached),
      koopa_y_(tile_map, kUnreached),
      released_(tile_map, 0),
      bullet_y_(tile_map, kUnreached) {
  relax_tiles();
  for (const Source& source : tile_map.sources() | std::views::filter(gives_bounce)) {
    // A walker starts towards the player, or to the right if that is within a cell.
    const bool is_in_first_window =
        std::abs(source.cell.column - tile_map.start().column) <= kWindowCells + 1;
    add_walker(source, -1, !is_in_first_window && enters_from_the_side(source));
    if (!enters_from_the_side(source) ||
        (is_in_first_window && source.cell.column <= tile_map.start().column + 1))
      add_walker(source, 1, false);
  }
}

bool EntityReachability::fire_cannons_up_to(int player_column) {
  const int camera_column = std::max(player_column - to_cell(kView / 2), 0);
  bool fired = false;
  for (const std::span<const Source> sources = tile_map_.sources(); sources_seen_ < sources.size();
       ++sources_seen_) {
    const auto [cell, kind] = sources[sources_seen_];
    if (cell.column > camera_column + kWindowCells) break;
    if (kind != Kind::bullet) continue;
    fired = true;
    const int copy_count = cell.column == 0 || cell.column == tile_map_.width() - 1 ? kWindowCells + 2 : 1;
    cannon_columns_.insert(cannon_columns_.end(), copy_count, cell.column);
    allow_bounce(standing_in(cell), kind, bullet_y_, {0, 0});
  }
  return fired;
}

bool EntityReachability::respawn_walkers_up_to(int player_column) {
  constexpr int kLeftWindowCells = 10;  // From a column just outside the window to the player's.
  bool has_respawned = false;
  for (const std::span<const Source> sources = tile_map_.sources(); sources_respawned_ < sources.size();
       ++sources_respawned_) {
    const Source& source = sources[sources_respawned_];
    if (source.cell.column + kLeftWindowCells > player_column) break;
    if (!gives_bounce(source) || !enters_from_the_side(source)) continue;
    has_respawned = true;
    add_walker(source, 1, true);
  }
  return has_respawned;
}

/// Bodies are taken to pass all bricks, and whatever they may be created in.
void EntityReachability::relax_tiles() {
  for (int column = 0; column < tile_map_.width(); ++column) {
    tiles_.soften({column, 0});  // whoever lands on the first row sinks into it
    if (tiles_.soft({column, 0})) tiles_.soften_under_roof(column);
    for (int row = 1; row < tile_map_.height(); ++row) {
      tiles_.break_brick({column, row});
      if (tile_map_.tile(column, row) == Tile::power_block) tiles_.soften({column, row - 1});
    }
  }
  for (const Source& source : tile_map_.sources()) {
    if (is_koopa(source.kind)) tiles_.soften({source.cell.column, source.cell.row - 1});
  }
}

/// Whether its row is in the window at every height of the camera.
bool EntityReachability::enters_from_the_side(const Source& source) const {
  return source.cell.row <= kWindowCells && source.cell.row >= tile_map_.height() - kWindowCells;
}

/// One that `is_entering` the window from the side cannot be touched until the player has closed the
/// distance.
void EntityReachability::add_walker(const Source& source, int facing, bool is_entering) {
  constexpr float kEntryDistance =
      152;  // From the player to a spawn point just outside the window, at least.
  constexpr float kSnapGain =
      kCell - kTopSpeed;  // Of being snapped out of a soft tile, which stops the player.
  constexpr float kSnapHeight = kBigHeight + 20;  // Of the head above the feet of the next tick.
  const WalkerPaths::Path path = paths_.trace_path(source, facing);
  if (path.uncertain_from) add_walker_envelope(*path.uncertain_from, path.states.empty());
  const bool is_koopa_path = is_koopa(source.kind);
  const float spawn_x = get_cell_center(source.cell.column);
  std::vector<Spot> winged_spots;
  for (const auto [age, walker] : path.states | std::views::enumerate) {
    const float gap = kEntryDistance - reach_of(source.kind) - (kTopSpeed * static_cast<float>(age + 2)) -
                      (static_cast<float>(facing) * (walker.x - spawn_x));
    const bool is_out_of_reach =
        is_entering && std::cmp_less(age, path.transient_count) && gap > 0 &&
        (gap > kSnapGain ||
         !any_tile_near(tile_map_, to_cell(walker.x),
                        get_row(walker.y - static_cast<float>(get_height(source.kind)) - kSnapHeight)));
    if (is_out_of_reach) continue;
    // A player that touches it has a box that overlaps one of these columns.
    const float margin = reach_of(source.kind) - kHalfWidth;
    const Spot spot = get_spot(walker, tile_map_);
    allow_bounce(spot, source.kind, bounce_y_, {to_cell(walker.x - margin), to_cell(walker.x + margin)});
    if (!koopa_y_.contains(spot.cell)) continue;
    if (is_koopa_path) koopa_y_[spot.cell] = std::min(koopa_y_[spot.cell], spot.y);
    if (walker.winged) winged_spots.push_back(spot);
  }
  // After losing its wings, anywhere on the way.
  if (!winged_spots.empty())
    add_walker_spots(roam(walkers_[is_koopa_path], get_body_envelopes().walking, winged_spots),
                     is_koopa_path);
}

void EntityReachability::add_walker_envelope(const Body& walker, bool is_at_spawn) {
  const BodyEnvelopes& envelopes = get_body_envelopes();
  const bool is_koopa_path = is_koopa(walker.kind);
  std::vector<Spot> launches{get_spot(walker, tile_map_)};
  if (walker.winged) {
    launches = roam(hoppers_[is_koopa_path], envelopes.hopping, launches);
    add_walker_spots(launches, is_koopa_path);
  }
  add_walker_spots(roam(walkers_[is_koopa_path],
                        is_at_spawn && !walker.winged ? envelopes.spawned : envelopes.walking, launches),
                   is_koopa_path);
}

void EntityReachability::add_walker_spots(std::span<const Spot> spots, bool is_koopa) {
  for (const Spot& spot : spots) {
    allow_bounce(spot, is_koopa ? Kind::green_koopa : Kind::goomba, bounce_y_, get_columns_near(spot.cell));
    if (is_koopa) koopa_y_[spot.cell] = std::min(koopa_y_[spot.cell], spot.y);
  }
}

/// Everywhere new that a body gets to from these launches, and from each footing on the way.
std::vector<Spot> EntityReachability::roam(EntityFrontier& roamer, const JumpEnvelope& envelope,
                                           const std::vector<Spot>& launches) {
  std::vector<Spot> spots;
  std::vector<Spot> footings;
  std::vector<Spot> bumped;
  const auto stand_in = [&](Cell cell) {
    if (!tiles_.is_standable(cell) || std::exchange(roamer.stood_in[cell], 1) != 0) return;
    footings.push_back(standing_in(cell));
    // A bump reaches the whole cell above it, and the first row also takes in the 16 pixels over it.
    if (roamer.from_bump != nullptr && is_bumpable(tile_map_.tile(cell.column, cell.row + 1))) {
      bumped.push_back({cell, get_cell_edge(cell.row > 0 ? cell.row : cell.row - 1)});
    }
  };
  const auto follow = [&](const JumpEnvelope& path, const std::vector<Spot>& from) {
    for (const Spot& spot : tracer_.trace(path, from, tiles_)) {
      spots.push_back(spot);
      stand_in(spot.cell);
      if (path.rise() < 1) continue;
      // A head that rises in a soft tile is lifted to its top.
      for (Cell head = spot.cell; head.row >= std::max(get_row(spot.y - kBigHeight), 0); --head.row) {
        if (tiles_.soft(head)) stand_in(head);
      }
    }
  };
  follow(envelope, launches);
  while (!footings.empty()) {
    follow(roamer.from_ground, std::exchange(footings, {}));
    if (!bumped.empty()) follow(*roamer.from_bump, std::exchange(bumped, {}));
  }
  return spots;
}

void EntityReachability::allow_bounce(Spot body, Kind kind, CellMap<float>& least_y,
                                      std::pair<int, int> columns) const {
  const auto height = static_cast<float>(get_height(kind));
  const float y = body.y - (height / 2);
  if (y > get_cell_edge(tile_map_.height()) + kFallMargin) return;  // the next tick ends the run
  for (Cell cell{columns.first, 0}; cell.column <= columns.second; ++cell.column) {
    for (cell.row = get_row(body.y - height - 1); cell.row <= body.cell.row; ++cell.row) {
      if (least_y.contains(cell)) least_y[cell] = std::min(least_y[cell], y);
    }
  }
}

void EntityReachability::allow_growth(Spot item) {
  // An item that sinks below where it would stand is in the next row as well, or is caught by the floor.
  const bool caught =
      tiles_.blocks_falls({item.cell.column, std::min(item.cell.row + 1, tile_map_.height())});
  const float y = get_standing_y(item.cell.row) + (caught ? 0.0F : 2.0F) + kSmallHeight;
  for_cells_near(item_y_, item.cell.column, get_row(item.y - kSmallHeight - 1), item.cell.row + 1,
                 [y](Cell, float& most) { most = std::max(most, y); });
}

void EntityReachability::stomp_koopas_near(Cell cell) {
  for_cells_near(koopa_y_, cell.column, cell.row, cell.row + 2, [&](Cell koopa, float& y) {
    // A shell that pops up too little to be back in the level is culled before it can be touched.
    if (y + kShellPopSpeed <= get_cell_edge(tile_map_.height()) + kFallMargin)
      new_shells_.push_back({koopa, std::exchange(y, kUnreached)});
  });
}

void EntityReachability::release_item(Cell block) {
  if (tile_map_.tile(block.column, block.row) != Tile::power_block || std::exchange(released_[block], 1) != 0)
    return;
  allow_growth({block, get_cell_edge(block.row)});  // while it rises out of the block
  new_items_.push_back(standing_in({block.column, block.row - 1}));
}

bool EntityReachability::spread(RelaxedTileMap& player_tiles) {
  if (new_shells_.empty() && new_items_.empty()) return false;
  for (const Spot& shell : roam(shells_, get_body_envelopes().popped_shell, std::exchange(new_shells_, {}))) {
    allow_bounce(shell, Kind::shell, bounce_y_, get_columns_near(shell.cell));
    for_cells_near(released_, shell.cell.column, get_row(shell.y - kSmallHeight),
                   shell.cell.row + (shell.cell.row < 0), [&](Cell hit, std::uint8_t) {
                     player_tiles.break_brick(hit);
                     release_item(hit);
                   });
  }
  for (const Spot& item : roam(items_, get_body_envelopes().walking, std::exchange(new_items_, {})))
    allow_growth(item);
  return true;
}

}  // namespace levelscope::mario
