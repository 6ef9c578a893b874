// The other proof: trying every button at every step. Only states that are equal bit for bit are merged, so
// it ends only where the player dies or the clock runs out within a few steps.
#include <string>
#include <unordered_set>
#include <utility>

#include "games/mario/proof/proof.hpp"
#include "games/mario/simulator/physics.hpp"
#include "games/mario/simulator/snapshots.hpp"

namespace levelscope::mario {

std::optional<Proof> prove_by_exhaustion(const TileMap& tile_map, Rules rules) {
  constexpr std::size_t kMaxStates = 4'000;
  constexpr Buttons kAllButtons = kLeft | kRight | kDown | kSpeed | kJump;

  World world(tile_map, rules);
  if (world.status() == Status::win) return std::nullopt;
  Snapshots snapshots;
  std::unordered_set<std::string> seen;
  Proof proof{Obstacle::no_standable_cell, tile_map.start(), tile_map.start().column};
  const auto note = [&] {
    const Player& player = world.player();
    proof.last_column = std::max(proof.last_column, to_cell(player.x + kHalfWidth));
    proof.last_standable_cell.column = proof.last_column;
    if (world.status() == Status::timeout) proof.obstacle = Obstacle::time_limit;
    if (world.status() == Status::lose && player.y < get_cell_edge(tile_map.height()))
      proof.obstacle = Obstacle::enemy;
  };
  note();
  for (Snapshots::Id next = snapshots.save(world), last = next; next <= last; ++next) {
    for (Buttons buttons = 0; buttons <= kAllButtons; ++buttons) {
      snapshots.load(next, world);
      world.step(buttons);
      if (world.status() == Status::win || seen.size() > kMaxStates || snapshots.full()) return std::nullopt;
      note();
      if (world.running() && seen.insert(Snapshots::identity(world)).second)
        last = snapshots.save(world, next);
    }
  }
  return proof;
}

}  // namespace levelscope::mario
