#pragma once

#include <span>
#include <vector>

#include "games/mario/proof/jump_envelope.hpp"

namespace levelscope::mario {

/// A second bound on the player's flights. An envelope bounds only how high a flight is at each distance, so
/// it lets the player drop through a shaft and then hover beneath it. But a player who has begun to fall
/// spends only a few ticks in each row.
class DescentFilter {
 public:
  explicit DescentFilter(const TileMap& tile_map) : depths_(tile_map, kOutside) {}

  /// Those of `traced`, the result of EnvelopeTracer::trace for the other arguments, that satisfy this bound
  /// too. The list lasts until the next call.
  std::span<const Spot> filter_spots(std::span<const Spot> traced, const JumpEnvelope& envelope,
                                     std::span<const Spot> launches, const RelaxedTileMap& tiles);

 private:
  static constexpr std::uint8_t kOutside = 255;  ///< Not traced.
  static constexpr std::uint8_t kTraced = 254;   ///< Traced, but not reached so far.

  /// Lowers the depth of a traced cell, and returns whether that changed it.
  bool reach_cell(Cell cell, std::uint8_t depth);
  void mark_ascent(const JumpEnvelope& envelope, std::span<const Spot> launches);
  void mark_descent(const RelaxedTileMap& tiles);

  /// The fewest rows that the player has fallen on reaching each cell.
  CellMap<std::uint8_t> depths_;
  std::vector<Cell> ascent_;
  std::vector<Spot> kept_;
};

}  // namespace levelscope::mario
