#pragma once

#include <array>
#include <span>
#include <vector>

#include "games/mario/proof/jump_envelope.hpp"
#include "games/mario/proof/walker_path.hpp"

namespace levelscope::mario {

/// Every position where a body that can help the player may ever be, at any time: enemies and shells to
/// bounce on, and items to grow by. It is over-estimated, and grows as the player is found to stomp koopas
/// and bump blocks.
class EntityReachability {
 public:
  explicit EntityReachability(const TileMap& tile_map);

  /// The least y from which a player whose feet are in this cell may bounce; kUnreached if there is none.
  [[nodiscard]] float get_bounce_y(Cell cell) const { return bounce_y_[cell]; }
  /// The same for bullets, which the above leaves out. They ignore tiles and last as long as the player
  /// follows them, so they fill their rows.
  [[nodiscard]] float get_bullet_y(int row) const { return bullet_y_[{0, row}]; }
  /// The columns of the cannons that have fired. One in the first or last column repeats outside the level.
  [[nodiscard]] std::span<const int> get_cannon_columns() const { return cannon_columns_; }
  /// Whether a player there may touch a mushroom or a flower.
  [[nodiscard]] bool item_near(Spot player) const { return player.y < item_y_[player.cell]; }

  /// The player may be in this column, and so set off the cannons in view. Returns whether that adds bullets.
  bool fire_cannons_up_to(int player_column);
  /// The player may come back from this column alive, and so respawn the walkers that then re-enter the view,
  /// facing right. Returns whether there are new ones.
  bool respawn_walkers_up_to(int player_column);
  /// The player may be in this cell, and so stomp any koopa near it.
  void stomp_koopas_near(Cell cell);
  /// This block may be bumped. Does nothing unless it holds a power-up.
  void release_item(Cell block);

  /// Follows the shells and items that the calls above have set free, and breaks the bricks that the shells
  /// can hit. Returns whether there were any.
  bool spread(RelaxedTileMap& player_tiles);

  /// As EnvelopeTracer::work.
  [[nodiscard]] std::size_t work() const { return tracer_.work() + paths_.get_work(); }

 private:
  /// A kind of body, and the cells from which it has set out already.
  struct EntityFrontier {
    const JumpEnvelope& from_ground;
    CellMap<std::uint8_t> stood_in;
    const JumpEnvelope* from_bump = nullptr;  ///< null if a bump kills it
  };

  void relax_tiles();
  [[nodiscard]] bool enters_from_the_side(const Source& source) const;
  void add_walker(const Source& source, int facing, bool is_entering);
  void add_walker_envelope(const Body& walker, bool is_at_spawn);
  void add_walker_spots(std::span<const Spot> spots, bool is_koopa);
  std::vector<Spot> roam(EntityFrontier& roamer, const JumpEnvelope& envelope,
                         const std::vector<Spot>& launches);
  void allow_bounce(Spot body, Kind kind, CellMap<float>& least_y, std::pair<int, int> columns) const;
  void allow_growth(Spot item);

  const TileMap& tile_map_;
  RelaxedTileMap tiles_;
  EnvelopeTracer tracer_;
  WalkerPaths paths_;
  /// For walkers whose path is not known, by whether they are koopas.
  std::array<EntityFrontier, 2> hoppers_;
  std::array<EntityFrontier, 2> walkers_;
  EntityFrontier shells_;
  EntityFrontier items_;
  CellMap<float> bounce_y_;
  CellMap<float> item_y_;   // a player's feet above this y may touch an item
  CellMap<float> koopa_y_;  // of koopas that have not been made shells yet
  CellMap<std::uint8_t> released_;
  CellMap<float> bullet_y_;  // in column 0
  std::vector<int> cannon_columns_;
  std::size_t sources_seen_ = 0;
  std::size_t sources_respawned_ = 0;
  std::vector<Spot> new_shells_;
  std::vector<Spot> new_items_;
};

}  // namespace levelscope::mario
