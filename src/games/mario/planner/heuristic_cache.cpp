#include "games/mario/planner/heuristic_cache.hpp"

#include <algorithm>
#include <bit>

namespace levelscope::mario {
namespace {

/// Each block doubles the guides that may be made, so a large level heeds fewer.
std::span<const Cell> list_heeded_blocks(const TileMap& tile_map, std::span<const Cell> hidden) {
  constexpr std::size_t kMaxHeuristics = 64;
  constexpr std::size_t kMaxCells = std::size_t{1} << 21;  // in all guides, at about 50 bytes each
  const std::size_t cells = static_cast<std::size_t>(tile_map.width()) * tile_map.height();
  const std::size_t heuristics = std::clamp(kMaxCells / cells, std::size_t{1}, kMaxHeuristics);
  return hidden.first(std::min<std::size_t>(hidden.size(), std::bit_width(heuristics) - 1));
}

}  // namespace

HeuristicCache::HeuristicCache(const TileMap& tile_map, int finish, DistanceHeuristic::AirJumps costs,
                               const EntityReachability* reachability, std::span<const Cell> hidden)
    : tile_map_(tile_map),
      finish_(finish),
      costs_(costs),
      reachability_(reachability),
      hidden_(list_heeded_blocks(tile_map, hidden)),
      with_all_revealed_(tile_map, finish, costs, reachability, {.carrying = hidden_}),
      by_revealed_((std::size_t{1} << hidden_.size()) - 1) {}

unsigned HeuristicCache::revealed(const World& world) const {
  unsigned bits = 0;
  for (std::size_t block = 0; block < hidden_.size(); ++block) {
    if (!is_hidden(world.tile(hidden_[block].column, hidden_[block].row))) bits |= 1U << block;
  }
  return bits;
}

float HeuristicCache::compute_ticks_to_go(const World& world, float momentum) {
  // A heuristic counts the way to one more block only, so revealing a block must outweigh the way to the
  // next.
  constexpr float kTicksPerBlock = 20;
  const unsigned bits = revealed(world);
  if (bits == by_revealed_.size()) return with_all_revealed_.compute_ticks_to_go(world.player(), momentum);
  std::optional<DistanceHeuristic>& heuristic = by_revealed_[bits];
  if (!heuristic) heuristic = make_guide(bits);
  const auto unseen = static_cast<float>(hidden_.size() - std::popcount(bits));
  return heuristic->compute_ticks_to_go(world.player(), momentum) + (kTicksPerBlock * unseen);
}

DistanceHeuristic HeuristicCache::make_guide(unsigned revealed) const {
  std::vector<Cell> carrying;
  std::vector<Cell> to_reveal;
  for (std::size_t block = 0; block < hidden_.size(); ++block) {
    ((revealed >> block & 1U) != 0 ? carrying : to_reveal).push_back(hidden_[block]);
  }
  return {tile_map_, finish_, costs_, reachability_, {carrying, to_reveal, &with_all_revealed_}};
}

}  // namespace levelscope::mario
