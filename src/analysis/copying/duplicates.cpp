#include "levelscope/analysis/duplicates.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/copying/alignment.hpp"
#include "analysis/copying/identical.hpp"
#include "analysis/copying/near_duplicates.hpp"
#include "analysis/sampling.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"

namespace levelscope {
namespace copying {
namespace {

/// The share of the cells, and of the corners, of both levels that a shifted near duplicate keeps.
constexpr double kMinDuplicatedCellShare = 0.7;
constexpr double kMinDuplicatedCornerShare = 0.6;
/// The share of the corners of both levels that a variant keeps.
constexpr double kMinVariantCornerShare = 0.35;

/// An earlier level, or else the level's own index.
struct EarlierMatches {
  std::size_t near_duplicate;
  std::size_t variant;
};

bool keeps_cells(const SeededLevel& a, const SeededLevel& b, const Alignment& alignment, double share) {
  return alignment.aligned_cell_count >= share * std::max(a.grid.count_cells(), b.grid.count_cells());
}

bool is_variant(const SeededLevel& a, const SeededLevel& b, const Alignment& alignment) {
  // A cell that was edited in one of the levels adds four corners to it.
  const double unedited_corner_count =
      std::max(a.corner_count, b.corner_count) - 2.0 * alignment.isolated_difference_count;
  return alignment.shared_corner_count >= kMinVariantCornerShare * unedited_corner_count &&
         ((alignment.indicates_copy() && keeps_cells(a, b, alignment, kMinCopiedShare)) ||
          (alignment.is_small_edit() && keeps_cells(a, b, alignment, kMinDuplicatedCellShare)));
}

EarlierMatches find_earlier_matches(std::span<const SeededLevel> levels, const Rows& contents,
                                    const SeedIndex& index, std::uint32_t own, double tolerance) {
  EarlierMatches matches{own, own};
  const SeededLevel& level = levels[own];
  Aligner aligner(level.grid);
  for (const Placement& placement :
       index.find_placements(level, {.level_count = own, .matches_per_seed = 8, .placement_count = 4})) {
    const SeededLevel& other = levels[placement.level];
    const std::size_t allowance =
        get_allowance(std::min(contents[own], contents[placement.level]), tolerance);
    const std::optional<Alignment> alignment = aligner.align_level(other.grid, placement, allowance);
    if (!alignment) continue;
    if (alignment->difference_count <= allowance &&
        keeps_cells(level, other, *alignment, kMinDuplicatedCellShare) &&
        alignment->shared_corner_count >=
            kMinDuplicatedCornerShare * std::max(level.corner_count, other.corner_count)) {
      return {placement.level, placement.level};
    }
    if (matches.variant == own && is_variant(level, other, *alignment)) matches.variant = placement.level;
  }
  return matches;
}

/// Tries each horizontal shift that leaves enough cells, without seeds.
bool is_shifted_variant(const SeededLevel& level, const SeededLevel& other) {
  constexpr int kMaxShift = 12;
  const ClassGrid& grid = level.grid;
  if (grid.width != other.grid.width || grid.height != other.grid.height) return false;
  const int max_shift = std::min(static_cast<int>(grid.width * (1 - kMinDuplicatedCellShare)), kMaxShift);
  for (int shift = -max_shift; shift <= max_shift; ++shift) {
    const int first = std::max(-shift, 0);
    const std::size_t cell_count = 1UZ * (grid.width - std::abs(shift)) * grid.height;
    const std::size_t limit = get_max_edit_count(cell_count);
    if (count_differences(grid.get_column(first), other.grid.get_column(first + shift), cell_count, limit) >
        limit)
      continue;
    const auto alignment =
        Aligner(grid).align_level(other.grid, {.anchor = {first, 0}, .offset = {shift, 0}});
    if (alignment && is_variant(level, other, *alignment)) return true;
  }
  return false;
}

/// Edits destroy most seeds of a sparse level, so some variants find no match. That distorts the count only
/// where the groups are few. There, each group is also compared directly with the larger ones.
void merge_unmatched_variants(std::span<const SeededLevel> levels, DisjointSets& sets,
                              const Context& context) {
  constexpr std::size_t kMaxGroupCount = 128;
  constexpr std::size_t kMinLevelsPerGroup = 2;
  constexpr std::size_t kComparedMemberCount = 3;
  std::vector<Rows> groups(levels.size());
  for (std::size_t level = 0; level < levels.size(); ++level) groups[sets.find_root(level)].push_back(level);
  std::erase(groups, Rows());
  if (groups.size() > std::min(kMaxGroupCount, levels.size() / kMinLevelsPerGroup)) return;
  std::ranges::sort(groups, {},
                    [](const Rows& group) { return std::pair(-std::ssize(group), group.front()); });
  Rows matches = list_row_range(0, groups.size());
  parallel_for(context, groups.size(), [&](std::size_t own) {
    const auto is_match = [&](std::size_t other) {
      return is_shifted_variant(levels[groups[own].front()], levels[other]);
    };
    for (std::size_t larger = 0; larger < own && matches[own] == own; ++larger) {
      if (std::ranges::any_of(groups[larger] | std::views::take(kComparedMemberCount), is_match))
        matches[own] = larger;
    }
  });
  for (std::size_t own = 0; own < groups.size(); ++own)
    sets.merge_sets(groups[own].front(), groups[matches[own]].front());
}

}  // namespace
}  // namespace copying

// Each level is linked to at most one earlier level that it matches after a transformation, in an order that
// the hashes make random. A cluster of mutual matches then forms one group, and a chain of overlapping
// windows breaks into groups of the length of the overlap.
Duplicates find_duplicates(std::span<const LevelRef> levels, double tolerance, const Context& context) {
  using namespace copying;
  if (!(tolerance >= 0 && tolerance <= 1))
    fail("`near_duplicate=` must be a share from 0 to 1, not {}", tolerance);
  const IdenticalIndex identical(levels, context);
  const Rows& rows = identical.distinct_levels;
  if (rows.size() < 2)
    return {identical.first_identical, identical.first_identical, identical.first_identical};

  std::vector<SeededLevel> unordered = make_seeded_levels(
      TileClasses(levels).make_grids(select_items(levels, rows), context), SIZE_MAX, context);
  Rows order(std::from_range, std::views::iota(0UZ, rows.size()));
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return unordered[index].seeds.front().hash; });
  std::vector<SeededLevel> seeded;
  seeded.reserve(order.size());
  Rows position_of_row(levels.size());
  for (const std::size_t index : order) {
    position_of_row[rows[index]] = seeded.size();
    seeded.push_back(std::move(unordered[index]));
  }

  Rows contents(seeded.size());
  parallel_for(context, seeded.size(),
               [&](std::size_t own) { contents[own] = count_content(seeded[own].grid); });
  const SeedIndex index(seeded);
  std::vector<EarlierMatches> matches(seeded.size());
  const auto match_level = [&](std::size_t own) {
    matches[own] = find_earlier_matches(seeded, contents, index, own, tolerance);
  };
  parallel_for(context, seeded.size(), match_level, "Finding duplicates");

  DisjointSets sets(seeded.size());
  const auto merge_matches = [&](std::size_t EarlierMatches::* match) {
    for (std::size_t own = 0; own < matches.size(); ++own) sets.merge_sets(own, matches[own].*match);
  };
  const auto list_first_rows = [&] {
    Rows first_row_of_root(seeded.size(), levels.size());
    Rows first_rows;
    for (const std::size_t row : identical.first_identical) {
      std::size_t& first_row = first_row_of_root[sets.find_root(position_of_row[row])];
      first_rows.push_back(first_row = std::min(first_row, row));
    }
    return first_rows;
  };
  merge_matches(&EarlierMatches::near_duplicate);
  merge_aligned_duplicates(seeded, contents, tolerance, sets, context);
  Duplicates duplicates{.exact = identical.first_identical, .near = list_first_rows()};
  merge_matches(&EarlierMatches::variant);
  merge_unmatched_variants(seeded, sets, context);
  duplicates.variants = list_first_rows();
  return duplicates;
}

}  // namespace levelscope
