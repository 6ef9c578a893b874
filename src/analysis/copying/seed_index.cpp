// A level's seeds are the patches with the least hashes (a bottom-k sketch; Broder 1997), so that two levels
// with much in common select the same ones. Small patches survive edits, and large ones are rare enough to
// identify a level that is mostly sky.

#include "analysis/copying/seed_index.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <ranges>
#include <tuple>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"

namespace levelscope::copying {
namespace {

constexpr std::array kPatchSides = {4, 6, 8, 12};
constexpr int kPatchMargin = kPatchSides.back() / 2;
constexpr std::size_t kSeedsPerSide = 12;
/// A patch that occurs more often in a level does not tell a position.
constexpr std::size_t kMaxPatchRepeats = 4;
/// Of a larger level, only the middle is seeded.
constexpr double kMaxSeededCells = 1 << 16;
/// The number of matching seeds that a query examines.
constexpr std::size_t kMaxVotes = 384;

std::uint64_t hash_word_pair(std::uint64_t first, std::uint64_t second, std::uint64_t position) {
  const __uint128_t product = static_cast<__uint128_t>(first ^ (0xa0761d6478bd642f * (2 * position + 1))) *
                              (second ^ (0xe7037ed1a0b428db * (2 * position + 1)));
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

template <std::size_t kSize>
std::uint64_t load_bytes(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word << 8 * (sizeof(word) - kSize);
}

/// A grid whose outermost cells are repeated outwards, so that a thicker floor changes no patch.
class PaddedGrid {
 public:
  explicit PaddedGrid(const ClassGrid& grid)
      : stride_(grid.height + 2 * kPatchMargin),
        cells_((grid.width + 2 * kPatchMargin) * stride_ + ClassGrid::kPadding) {
    for (int x = -kPatchMargin; x < grid.width + kPatchMargin; ++x) {
      const std::uint8_t* column = grid.get_column(std::clamp(x, 0, grid.width - 1));
      std::uint8_t* out = &cells_[(x + kPatchMargin) * stride_];
      std::memset(out, column[0], kPatchMargin);
      std::memcpy(out + kPatchMargin, column, grid.height);
      std::memset(out + kPatchMargin + grid.height, column[grid.height - 1], kPatchMargin);
    }
  }

  template <int kSide>
  [[nodiscard]] std::uint32_t hash_patch(Vertex center) const {
    const std::uint8_t* column =
        &cells_[(center.x + kPatchMargin - kSide / 2) * stride_ + center.y + kPatchMargin - kSide / 2];
    std::uint64_t hash = kSide;
    if constexpr (kSide <= 8) {
      for (int x = 0; x < kSide; x += 2, column += 2 * stride_)
        hash += hash_word_pair(load_bytes<kSide>(column), load_bytes<kSide>(column + stride_), x);
    } else {
      for (int x = 0; x < kSide; ++x, column += stride_)
        hash += hash_word_pair(load_bytes<8>(column), load_bytes<kSide - 8>(column + 8), x);
    }
    return hash >> 32;
  }

 private:
  std::size_t stride_;
  std::vector<std::uint8_t> cells_;
};

std::uint32_t hash_grid(const ClassGrid& grid) {
  std::uint64_t hash = mix_bits(grid.width);
  for (std::size_t first = 0; first < grid.count_cells(); first += sizeof(hash))
    hash += hash_word_pair(load_bytes<8>(&grid.cells[first]), 0, first);
  return hash >> 32;
}

std::uint32_t get_vertex_index(const ClassGrid& grid, Vertex vertex) {
  return vertex.x * (grid.height + 1) + vertex.y;
}

Vertex get_vertex(const ClassGrid& grid, std::uint32_t index) {
  return {static_cast<int>(index / (grid.height + 1)), static_cast<int>(index % (grid.height + 1))};
}

/// Whether one of the four cells at `vertex` has four equal neighbours of another class.
bool touches_isolated_cell(const ClassGrid& grid, Vertex vertex) {
  for (int x = std::max(vertex.x - 1, 1); x <= std::min(vertex.x, grid.width - 2); ++x) {
    for (int y = std::max(vertex.y - 1, 1); y <= std::min(vertex.y, grid.height - 2); ++y) {
      const std::uint8_t* cell = grid.get_column(x) + y;
      if (cell[-1] != *cell && cell[1] == cell[-1] && cell[-grid.height] == cell[-1] &&
          cell[grid.height] == cell[-1])
        return true;
    }
  }
  return false;
}

/// Counts all corners, and lists those in a central rectangle of up to `max_cells`. Scattered edits add
/// isolated cells, so their corners are listed only if there are few others.
std::vector<Vertex> list_corners(const ClassGrid& grid, double max_cells, std::size_t& corner_count) {
  const double side = std::sqrt(max_cells);
  const auto get_margin = [&](double length, double other_length) {
    return static_cast<int>(std::max(length - std::max(side, max_cells / other_length), 0.0) / 2);
  };
  const int margin_x = get_margin(grid.width, grid.height);
  const int margin_y = get_margin(grid.height, grid.width);
  std::vector<Vertex> corners;
  for (int x = 1; x < grid.width; ++x) {
    const std::uint8_t* left = grid.get_column(x - 1);
    const std::uint8_t* right = grid.get_column(x);
    if (count_differences(left, right, grid.height, 0) == 0) continue;
    const bool is_listed = x > margin_x && x < grid.width - margin_x;
    for (int y = 1; y < grid.height; ++y) {
      if (!is_corner(left, right, y)) continue;
      ++corner_count;
      if (is_listed && y > margin_y && y < grid.height - margin_y) corners.push_back({x, y});
    }
  }
  const auto isolated =
      std::ranges::partition(corners, [&](Vertex corner) { return !touches_isolated_cell(grid, corner); });
  if (corners.size() - isolated.size() >= kSeedsPerSide) corners.erase(isolated.begin(), isolated.end());
  return corners;
}

/// Appends about `count` of the candidates: those with the least hashes, each with all its occurrences.
void select_seeds(std::vector<Seed>& candidates, std::size_t count, std::vector<Seed>& seeds) {
  const auto get_key = [](const Seed& seed) { return std::uint64_t{seed.hash} << 32 | seed.vertex_index; };
  // Hashes are uniform, so the least are below a threshold that is raised until it yields enough.
  const std::size_t target_size = seeds.size() + count;
  auto rest = candidates.begin();
  for (double threshold = 0x1p33 * count / (candidates.size() + 1.0);
       rest != candidates.end() && seeds.size() < target_size; threshold *= 2) {
    const auto end =
        std::partition(rest, candidates.end(), [&](const Seed& seed) { return seed.hash < threshold; });
    std::ranges::sort(rest, end, {}, get_key);
    while (rest != end && seeds.size() < target_size) {
      const auto next = std::find_if(rest, end, [&](const Seed& seed) { return seed.hash != rest->hash; });
      if (next - rest <= kMaxPatchRepeats) seeds.insert(seeds.end(), rest, next);
      rest = next;
    }
  }
}

void add_seeds(SeededLevel& level, double density) {
  const ClassGrid& grid = level.grid;
  const std::vector<Vertex> corners = list_corners(grid, kMaxSeededCells * density, level.corner_count);
  // By side and corner: the least hash so far, with its orientation in the last 3 bits.
  std::array<std::vector<std::uint64_t>, kPatchSides.size()> least;
  least.fill(std::vector<std::uint64_t>(corners.size(), UINT64_MAX));
  Seed whole{.hash = UINT32_MAX};
  for (Orientation orientation = 0; orientation < grid.orientation_count; ++orientation) {
    const ClassGrid oriented = orient_grid(grid, orientation);
    if (const std::uint32_t hash = hash_grid(oriented); hash <= whole.hash) {
      for (const Vertex vertex : {Vertex{}, {grid.width, 0}, {0, grid.height}, {grid.width, grid.height}}) {
        if (orient_vertex(vertex, grid.width, grid.height, orientation) == Vertex{})
          whole = {hash, get_vertex_index(grid, vertex), orientation};
      }
    }
    const PaddedGrid padded(oriented);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      const Vertex center = orient_vertex(corners[corner], grid.width, grid.height, orientation);
      const std::array hashes{
          padded.hash_patch<kPatchSides[0]>(center), padded.hash_patch<kPatchSides[1]>(center),
          padded.hash_patch<kPatchSides[2]>(center), padded.hash_patch<kPatchSides[3]>(center)};
      for (std::size_t side = 0; side < hashes.size(); ++side)
        least[side][corner] = std::min(least[side][corner], std::uint64_t{hashes[side]} << 3 | orientation);
    }
  }
  // A minimum of several hashes is not uniform, so it is hashed again.
  whole.hash = mix_bits(whole.hash);
  level.seeds.push_back(whole);
  std::vector<Seed> candidates(corners.size());
  for (const std::vector<std::uint64_t>& keys : least) {
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
      candidates[corner] = {static_cast<std::uint32_t>(mix_bits(keys[corner] >> 3)),
                            get_vertex_index(grid, corners[corner]),
                            static_cast<Orientation>(keys[corner] & 7)};
    }
    select_seeds(candidates, static_cast<std::size_t>(kSeedsPerSide * density), level.seeds);
  }
  level.seeds.shrink_to_fit();
}

/// By the orientations that make two patches equal, the one that turns the first into the second.
constexpr auto kRelativeOrientations = [] {
  std::array<std::array<Orientation, kOrientationCount>, kOrientationCount> table{};
  const auto orient = [](Vertex vertex, Orientation orientation) {
    return orient_vertex(vertex, 9, 9, orientation);
  };
  for (Orientation second = 0; second < kOrientationCount; ++second) {
    for (Orientation relative = 0; relative < kOrientationCount; ++relative) {
      for (Orientation first = 0; first < kOrientationCount; ++first) {
        if (orient(orient({1, 2}, relative), second) == orient({1, 2}, first))
          table[first][second] = relative;
      }
    }
  }
  return table;
}();

struct Vote {
  Placement placement;
  float weight = 0;
  int count = 1;

  /// Dropped columns change the horizontal offset along a level, so votes that differ only in it agree.
  [[nodiscard]] std::uint64_t get_group_key() const {
    return std::uint64_t{placement.level} << 32 | static_cast<std::uint32_t>(placement.offset.y) << 3 |
           placement.orientation;
  }
};

/// The share of the oriented query that lies on the other level.
float compute_overlap_share(const ClassGrid& query, const ClassGrid& other, const Placement& placement) {
  const auto get_share = [](int length, int other_length, int offset) {
    return static_cast<float>(std::min(length + offset, other_length) - std::max(offset, 0)) / length;
  };
  const bool transposes = (placement.orientation & kTransposes) != 0;
  return get_share(transposes ? query.height : query.width, other.width, placement.offset.x) *
         get_share(transposes ? query.width : query.height, other.height, placement.offset.y);
}

/// Merges each group of votes into one, at the offset with the greatest weight.
std::vector<Vote> tally_votes(std::vector<Vote>& votes) {
  std::ranges::sort(votes, {}, [](const Vote& vote) {
    return std::tuple(vote.get_group_key(), vote.placement.offset.x, vote.placement.anchor.x);
  });
  std::vector<Vote> groups;
  for (auto vote = votes.begin(); vote != votes.end();) {
    Vote group{vote->placement, 0, 0};
    const std::uint64_t key = vote->get_group_key();
    for (float best_weight = 0; vote != votes.end() && vote->get_group_key() == key;) {
      const Placement& placement = vote->placement;
      float weight = 0;
      for (;
           vote != votes.end() && vote->get_group_key() == key && vote->placement.offset == placement.offset;
           ++vote) {
        weight += vote->weight;
        group.count += vote->count;
      }
      group.weight += weight;
      if (weight > best_weight) std::tie(best_weight, group.placement) = std::tie(weight, placement);
    }
    if (group.count > 1) groups.push_back(group);
  }
  return groups;
}

}  // namespace

std::vector<SeededLevel> make_seeded_levels(std::vector<ClassGrid> grids, std::size_t unit_cell_count,
                                            const Context& context) {
  std::vector<SeededLevel> levels(grids.size());
  const auto seed_level = [&](std::size_t index) {
    levels[index].grid = std::move(grids[index]);
    add_seeds(levels[index], std::max(1.0 * levels[index].grid.count_cells() / unit_cell_count, 1.0));
  };
  parallel_for(context, levels.size(), seed_level, "Indexing levels");
  return levels;
}

SeedIndex::SeedIndex(std::span<const SeededLevel> levels) : levels_(levels) {
  std::size_t entry_count = 0;
  for (const SeededLevel& level : levels) entry_count += level.seeds.size();
  const int bucket_bits = std::clamp(std::bit_width(entry_count / 8), 1, 22);
  bucket_shift_ = 32 - bucket_bits;
  bucket_starts_.resize((std::size_t{1} << bucket_bits) + 2);
  for (const SeededLevel& level : levels) {
    for (const Seed& seed : level.seeds) ++bucket_starts_[(seed.hash >> bucket_shift_) + 2];
  }
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  entries_.resize(entry_count);
  for (std::uint32_t level = 0; level < levels.size(); ++level) {
    for (const Seed& seed : levels[level].seeds)
      entries_[bucket_starts_[(seed.hash >> bucket_shift_) + 1]++] = {seed, level};
  }
  const auto get_key = [](const Entry& entry) { return std::uint64_t{entry.seed.hash} << 32 | entry.level; };
  for (std::size_t bucket = 0; bucket + 2 < bucket_starts_.size(); ++bucket) {
    const std::span entries(entries_.begin() + bucket_starts_[bucket],
                            entries_.begin() + bucket_starts_[bucket + 1]);
    if (!std::ranges::is_sorted(entries, {}, get_key)) std::ranges::sort(entries, {}, get_key);
  }
}

std::span<const SeedIndex::Entry> SeedIndex::find_entries(std::uint32_t hash,
                                                          std::uint32_t level_count) const {
  const auto end = entries_.begin() + bucket_starts_[(hash >> bucket_shift_) + 1];
  const auto first = std::partition_point(entries_.begin() + bucket_starts_[hash >> bucket_shift_], end,
                                          [&](const Entry& entry) { return entry.seed.hash < hash; });
  return {first, std::partition_point(first, end, [&](const Entry& entry) {
            return entry.seed.hash == hash && entry.level < level_count;
          })};
}

std::vector<Placement> SeedIndex::find_placements(const SeededLevel& query,
                                                  const PlacementLimits& limits) const {
  // The lookups are independent, so their cache misses can overlap.
  for (const Seed& seed : query.seeds) __builtin_prefetch(&bucket_starts_[seed.hash >> bucket_shift_]);
  for (const Seed& seed : query.seeds)
    __builtin_prefetch(entries_.data() + bucket_starts_[seed.hash >> bucket_shift_]);
  std::vector<std::pair<const Seed*, std::span<const Entry>>> matches;
  for (const Seed& seed : query.seeds) {
    const std::span<const Entry> entries = find_entries(seed.hash, limits.level_count);
    if (!entries.empty()) matches.emplace_back(&seed, entries);
  }
  const Seed* const whole = query.seeds.data();
  std::ranges::sort(matches, {}, [&](const auto& match) {
    return std::pair(match.first == whole ? 0 : match.second.size(), match.first);
  });

  std::vector<Vote> votes;
  for (std::size_t examined_count = 0; const auto& [seed, entries] : matches) {
    if (examined_count >= kMaxVotes) break;
    const Vertex own_vertex = get_vertex(query.grid, seed->vertex_index);
    for (const Entry& entry : entries | std::views::take(seed == whole ? 1 : limits.matches_per_seed)) {
      ++examined_count;
      const ClassGrid& other = levels_[entry.level].grid;
      const Orientation orientation = kRelativeOrientations[seed->orientation][entry.seed.orientation];
      if (orientation >= query.grid.orientation_count) continue;
      const Vertex anchor = orient_vertex(own_vertex, query.grid.width, query.grid.height, orientation);
      const Vertex target = get_vertex(other, entry.seed.vertex_index);
      const Placement placement{entry.level, orientation, anchor, {target.x - anchor.x, target.y - anchor.y}};
      const float overlap_share = compute_overlap_share(query.grid, other, placement);
      if (overlap_share < kMinCopiedShare) continue;
      votes.push_back(seed == whole ? Vote{placement, 1.0F * query.seeds.size(), 2}
                                    : Vote{placement, overlap_share / entries.size()});
    }
  }
  std::vector<Vote> groups = tally_votes(votes);
  const auto best_end = groups.begin() + std::min(groups.size(), limits.placement_count);
  std::ranges::partial_sort(groups, best_end, {}, [](const Vote& group) {
    return std::pair(-group.weight, group.get_group_key());
  });
  std::vector<Placement> placements;
  std::ranges::transform(groups.begin(), best_end, std::back_inserter(placements), &Vote::placement);
  return placements;
}

}  // namespace levelscope::copying
