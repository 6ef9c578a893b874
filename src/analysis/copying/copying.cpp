#include "levelscope/analysis/copying.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/copying/alignment.hpp"
#include "analysis/copying/identical.hpp"
#include "analysis/copying/substring_index.hpp"
#include "analysis/sampling.hpp"
#include "levelscope/core/parallel.hpp"

namespace levelscope {
namespace {

/// The share of a level's corners that a near copy shares with its source.
constexpr double kMinCopiedCornerShare = 0.35;

bool is_taller_than_wide(std::span<const LevelRef> levels) {
  std::int64_t excess = 0;
  for (const LevelRef& level : levels) excess += level.level->height - level.level->width;
  return excess > 0;
}

std::size_t get_min_cell_count(std::span<const LevelRef> levels) {
  std::size_t count = SIZE_MAX;
  for (const LevelRef& level : levels) count = std::min(count, level.level->cells.size());
  return count;
}

/// Calls `visit` with a key for each corner, made of its position and its four cells.
template <typename Visit>
void visit_corners(const copying::ClassGrid& grid, const Visit& visit) {
  for (int x = 1; x < grid.width; ++x) {
    const std::uint8_t* left = grid.get_column(x - 1);
    const std::uint8_t* right = grid.get_column(x);
    for (int y = 1; y < grid.height; ++y) {
      if (!copying::is_corner(left, right, y)) continue;
      const std::uint64_t position = 1ULL * x * grid.height + y;
      visit((((position << 8 | left[y - 1]) << 8 | left[y]) << 8 | right[y - 1]) << 8 | right[y]);
    }
  }
}

/// For each level, the corners that a fifth of the levels, and at least four, have at the same position: the
/// frame and the doors of a room. A generator that reproduces them has copied no level.
Rows count_template_corners(std::span<const copying::SeededLevel> levels, const Context& context) {
  constexpr std::size_t kMaxSampleSize = 100;
  constexpr std::size_t kMaxCellCount = 1 << 14;
  const std::size_t sample_size = std::min(levels.size(), kMaxSampleSize);
  std::vector<std::uint64_t> keys;
  for (std::size_t index = 0; index < sample_size; ++index) {
    const copying::ClassGrid& grid = levels[index * levels.size() / sample_size].grid;
    if (grid.count_cells() <= kMaxCellCount)
      visit_corners(grid, [&](std::uint64_t key) { keys.push_back(key); });
  }
  std::ranges::sort(keys);
  std::vector<std::uint64_t> template_keys;
  for (const std::span<const std::uint64_t> run : keys | std::views::chunk_by(std::equal_to())) {
    if (run.size() >= std::max(sample_size / 5, 4UZ)) template_keys.push_back(run.front());
  }
  Rows counts(levels.size());
  if (template_keys.empty()) return counts;
  parallel_for(context, levels.size(), [&](std::size_t index) {
    visit_corners(levels[index].grid, [&](std::uint64_t key) {
      counts[index] += std::ranges::binary_search(template_keys, key) ? 1 : 0;
    });
  });
  return counts;
}

std::vector<LevelRef> concatenate_levels(std::span<const LevelRef> first, std::span<const LevelRef> second) {
  std::vector<LevelRef> levels(std::from_range, first);
  levels.append_range(second);
  return levels;
}

}  // namespace

/// Its indices count the reference's distinct levels.
struct CopyFinder::Index {
  Index(std::span<const LevelRef> reference, std::span<const LevelRef> typical_levels, const Context& context)
      : identical(reference, context),
        classes(concatenate_levels(reference, typical_levels)),
        levels(copying::make_seeded_levels(
            classes.make_grids(select_items(reference, identical.distinct_levels), context),
            get_min_cell_count(typical_levels), context)),
        template_corner_counts(count_template_corners(levels, context)),
        seeds(levels),
        of_rows(is_taller_than_wide(reference)),
        substrings(levels, of_rows) {}

  struct AlignedSource {
    std::size_t level;
    bool is_copy;
  };

  /// The level that explains most of the query. A cell that is not aligned counts as half a difference, so a
  /// window is matched with itself and not with the window next to it.
  [[nodiscard]] std::optional<AlignedSource> find_aligned_source(const copying::SeededLevel& query) const {
    copying::Aligner aligner(query.grid);
    const std::size_t cell_count = query.grid.count_cells();
    std::optional<AlignedSource> best;
    std::pair<bool, std::size_t> best_rank{true, SIZE_MAX};
    for (const copying::Placement& placement :
         seeds.find_placements(query, {.matches_per_seed = 96, .placement_count = 6})) {
      const copying::SeededLevel& other = levels[placement.level];
      const auto alignment = aligner.align_level(other.grid, placement);
      if (!alignment || alignment->aligned_cell_count < copying::kMinCopiedShare * cell_count) continue;
      const std::size_t cost = 2 * alignment->difference_count + cell_count - alignment->aligned_cell_count;
      const bool is_equal = cost == 0 && other.grid.count_cells() == cell_count && query.corner_count > 0;
      // The template counts as evidence if under 1% of the cells differ, for it may be a level that the
      // reference has in several versions.
      const std::size_t template_count =
          100 * alignment->difference_count < cell_count ? 0 : template_corner_counts[placement.level];
      const bool is_copy =
          is_equal || (alignment->indicates_copy(template_count) &&
                       1.0 * alignment->shared_corner_count - 1.0 * template_count >=
                           kMinCopiedCornerShare * (1.0 * query.corner_count - 1.0 * template_count));
      if (const std::pair rank(!is_copy, cost); rank < best_rank) {
        best_rank = rank;
        best = {placement.level, is_copy};
      }
      if (is_equal) break;
    }
    return best;
  }

  /// `exact_source` counts all levels of the reference, as the result does.
  [[nodiscard]] LevelCopy find_copy(const copying::SeededLevel& query,
                                    std::optional<std::size_t> exact_source) const {
    const Rows& rows = identical.distinct_levels;
    copying::SubstringMatch match;
    std::optional<std::size_t> source;
    if (exact_source) {
      source = std::ranges::lower_bound(rows, *exact_source) - rows.begin();
    } else {
      const std::optional<AlignedSource> aligned = find_aligned_source(query);
      if (!aligned || !aligned->is_copy) match = substrings.find_longest_substring(query.grid);
      source = aligned && (aligned->is_copy || match.mostly_matched_level) ? aligned->level
                                                                           : match.mostly_matched_level;
    }
    if (source) {
      match = copying::SubstringIndex({&levels[*source], 1}, of_rows).find_longest_substring(query.grid);
      match.substring.reference = *source;
    }
    match.substring.reference = rows[match.substring.reference];
    return {source ? std::optional(rows[*source]) : std::nullopt, exact_source.has_value(), match.substring};
  }

  copying::IdenticalIndex identical;
  copying::TileClasses classes;
  std::vector<copying::SeededLevel> levels;
  Rows template_corner_counts;
  copying::SeedIndex seeds;
  bool of_rows;
  copying::SubstringIndex substrings;
};

CopyFinder::CopyFinder(std::span<const LevelRef> reference, std::span<const LevelRef> typical_levels,
                       const Context& context)
    : index_(std::make_unique<Index>(reference, typical_levels, context)) {}

CopyFinder::~CopyFinder() = default;

std::vector<LevelCopy> CopyFinder::find_copies(std::span<const LevelRef> levels, const Context& context) {
  // Batches bound the memory of the grids.
  constexpr std::size_t kBatchSize = 2048;
  const auto exact_sources = index_->identical.find_levels(levels, context);
  std::vector<LevelCopy> copies(levels.size());
  Progress progress(context, "Finding copies", levels.size());
  const Context batch_context{.seed = context.seed, .threads = context.threads};
  for (std::size_t first = 0; first < levels.size(); first += kBatchSize) {
    const auto batch = levels.subspan(first, std::min(kBatchSize, levels.size() - first));
    const std::vector<copying::SeededLevel> queries = copying::make_seeded_levels(
        index_->classes.make_grids(batch, batch_context), SIZE_MAX, batch_context);
    parallel_for(batch_context, batch.size(), [&](std::size_t index) {
      copies[first + index] = index_->find_copy(queries[index], exact_sources[first + index]);
    });
    progress.update(first + batch.size());
  }
  return copies;
}

}  // namespace levelscope
