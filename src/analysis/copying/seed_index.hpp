#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "analysis/copying/class_grid.hpp"

// Finds where a level may match others, without looking at every pair: the first half of seed-and-extend.
namespace levelscope::copying {

/// A square patch around a corner, hashed in the orientation that gives the least hash.
struct Seed {
  std::uint32_t hash = 0;
  std::uint32_t vertex_index : 29 = 0;  ///< x * (height + 1) + y.
  std::uint32_t orientation : 3 = 0;
};

struct SeededLevel {
  ClassGrid grid;
  /// The first stands for the whole level, so its hash is equal for levels that are equal up to a symmetry.
  std::vector<Seed> seeds;
  std::size_t corner_count = 0;
};

/// A level has a fixed number of seeds, or proportionally more if it is larger than `unit_cell_count`.
std::vector<SeededLevel> make_seeded_levels(std::vector<ClassGrid> grids, std::size_t unit_cell_count,
                                            const Context& context);

/// The query, once oriented, may match the indexed level with its vertex `anchor` at `anchor + offset`.
struct Placement {
  std::uint32_t level = 0;
  Orientation orientation = 0;
  Vertex anchor;
  Vertex offset;
};

struct PlacementLimits {
  std::uint32_t level_count = UINT32_MAX;  ///< Only the levels with a lower index are searched.
  std::size_t matches_per_seed = 0;
  std::size_t placement_count = 0;
};

/// The share of a level that an alignment must cover for the level to count as a copy.
inline constexpr double kMinCopiedShare = 0.5;

class SeedIndex {
 public:
  /// The levels must outlive it.
  explicit SeedIndex(std::span<const SeededLevel> levels);

  /// The placements that the rarest seeds agree on, best first.
  [[nodiscard]] std::vector<Placement> find_placements(const SeededLevel& query,
                                                       const PlacementLimits& limits) const;

 private:
  struct Entry {
    Seed seed;
    std::uint32_t level = 0;
  };

  [[nodiscard]] std::span<const Entry> find_entries(std::uint32_t hash, std::uint32_t level_count) const;

  std::span<const SeededLevel> levels_;
  std::vector<Entry> entries_;  ///< In order of hash, then of level.
  int bucket_shift_ = 0;
  std::vector<std::uint32_t> bucket_starts_;  ///< By the leading bits of the hash.
};

}  // namespace levelscope::copying
