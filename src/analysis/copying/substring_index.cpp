#include "analysis/copying/substring_index.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <string_view>

namespace levelscope::copying {
namespace {

/// In the index, this ends each level. In a query it never occurs.
constexpr std::uint32_t kLevelEnd = 0;
/// All columns that the index lacks.
constexpr std::uint32_t kUnknownColumn = 1;
constexpr std::uint32_t kFirstColumn = 2;
/// Fewer runs than this, such as a pipe on flat ground, match by chance.
constexpr std::size_t kMinMatchedRuns = 6;

/// The rows at the bottom that only repeat the row above them.
int count_repeated_floor_rows(const ClassGrid& grid) {
  int count = grid.height - 1;
  for (int x = 0; x < grid.width && count > 0; ++x) {
    const std::uint8_t* bottom = grid.get_column(x) + grid.height - 1;
    int repeats = 0;
    while (repeats < count && bottom[-repeats - 1] == *bottom) ++repeats;
    count = repeats;
  }
  return count;
}

/// Calls `visit` with the ids of the grid's columns, or of its rows. In a side view it does so again with the
/// floor reduced to one row, which makes a raised level equal to its source.
template <typename GetId, typename Visit>
void visit_texts(const ClassGrid& level, bool of_rows, const GetId& get_id, const Visit& visit) {
  const std::optional<ClassGrid> transposed =
      of_rows ? std::optional(orient_grid(level, kTransposes)) : std::nullopt;
  const ClassGrid& grid = transposed ? *transposed : level;
  const int sky_class = of_rows ? -1 : grid.sky_class;
  const auto visit_rows = [&](int height) {
    std::vector<std::uint32_t> text(grid.width);
    for (int x = 0; x < grid.width; ++x) {
      const std::uint8_t* top = grid.get_column(x);
      const std::uint8_t* end = top + height;
      if (x > 0 && count_differences(top, grid.get_column(x - 1), height, 0) == 0) {
        text[x] = text[x - 1];
        continue;
      }
      while (top != end && *top == sky_class) ++top;
      text[x] = get_id(std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(top), static_cast<std::size_t>(end - top)}));
    }
    visit(text);
  };
  visit_rows(grid.height);
  const int repeated_count = sky_class < 0 ? 0 : count_repeated_floor_rows(grid);
  if (repeated_count > 0) visit_rows(grid.height - repeated_count);
}

}  // namespace

SubstringIndex::SubstringIndex(std::span<const SeededLevel> levels, bool of_rows) : of_rows_(of_rows) {
  const auto add_id = [&](std::uint64_t hash) {
    return ids_by_hash_.try_emplace(hash, kFirstColumn + ids_by_hash_.size()).first->second;
  };
  Text all;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    visit_texts(levels[level].grid, of_rows, add_id, [&](const Text& text) {
      segments_.push_back({all.size(), level});
      all.append_range(text);
      all.push_back(kLevelEnd);
    });
  }
  segments_.push_back({all.size(), levels.size()});
  suffixes_ = SuffixArray(std::move(all));
}

const SubstringIndex::Segment& SubstringIndex::find_segment(std::size_t position) const {
  return std::ranges::upper_bound(segments_, position, {}, &Segment::start)[-1];
}

/// With text[index] laid on `position` of the index.
bool SubstringIndex::is_mostly_matched(const Text& text, std::span<const std::size_t> run_ends,
                                       std::size_t index, std::size_t position) const {
  const Segment* segment = &find_segment(position);
  const auto is_matched = [&](std::size_t column) {
    const std::size_t target = position + column - index;  // It wraps around before the text's start.
    return target >= segment[0].start && target < segment[1].start &&
           suffixes_.text()[target] == text[column];
  };
  std::size_t miss_count = 0;
  for (std::size_t first = 0; const std::size_t last : run_ends) {
    if (!std::ranges::all_of(std::views::iota(first, last + 1), is_matched) &&
        4 * ++miss_count > run_ends.size())
      return false;
    first = last + 1;
  }
  return run_ends.size() - miss_count >= kMinMatchedRuns;
}

void SubstringIndex::match_text(const Text& text, Orientation orientation, SubstringMatch& best) const {
  // A substring is no shorter for starting at the last column of a run, so only those are tried.
  std::vector<std::size_t> run_ends;
  for (std::size_t column = 0; column < text.size(); ++column) {
    if (column + 1 == text.size() || text[column + 1] != text[column]) run_ends.push_back(column);
  }
  const auto get_best_length = [&] { return std::max(best.substring.length, 1); };
  auto unknown = run_ends.begin();
  for (auto run = run_ends.begin(); run_ends.end() - run > get_best_length(); ++run) {
    unknown = std::find_if(std::max(run, unknown), run_ends.end(),
                           [&](std::size_t column) { return text[column] == kUnknownColumn; });
    if (unknown - run <= (orientation == 0 && !best.mostly_matched_level ? 1 : get_best_length())) continue;
    std::size_t start = *run;
    auto [position, span] = suffixes_.find_longest_match(std::span(text).subspan(start));
    const int length = std::lower_bound(run, run_ends.end(), start + span - 1) - run + 1;
    if (orientation == 0 && length > 1 && !best.mostly_matched_level &&
        is_mostly_matched(text, run_ends, start, position)) {
      best.mostly_matched_level = find_segment(position).level;
    }
    if (length <= get_best_length()) continue;
    // The match takes as much of its first run as both sides have.
    for (; start > 0 && position > 0 && text[start - 1] == suffixes_.text()[position - 1];
         --start, --position)
      ++span;
    const bool is_reversed = (orientation & (of_rows_ ? kFlipsY : kFlipsX)) != 0;
    best.substring = {.length = length,
                      .span = static_cast<int>(span),
                      .start = static_cast<int>(is_reversed ? text.size() - start - span : start),
                      .reference = find_segment(position).level,
                      .reference_start = static_cast<int>(position - find_segment(position).start),
                      .of_rows = of_rows_ != ((orientation & kTransposes) != 0),
                      .of_reference_rows = of_rows_,
                      .symmetry = get_symmetry_name(orientation)};
  }
}

SubstringMatch SubstringIndex::find_longest_substring(const ClassGrid& query) const {
  const auto find_id = [&](std::uint64_t hash) {
    const auto found = ids_by_hash_.find(hash);
    return found == ids_by_hash_.end() ? kUnknownColumn : found->second;
  };
  // This flip only reverses the text.
  const Orientation reversal = of_rows_ ? kFlipsY : kFlipsX;
  SubstringMatch best;
  for (Orientation orientation = 0; orientation < query.orientation_count; ++orientation) {
    if ((orientation & reversal) != 0) continue;
    std::vector<Text> texts;
    visit_texts(orientation == 0 ? query : orient_grid(query, orientation), of_rows_, find_id,
                [&](const Text& text) { match_text(texts.emplace_back(text), orientation, best); });
    if ((orientation | reversal) >= query.orientation_count) continue;
    for (Text& text : texts) {
      std::ranges::reverse(text);
      match_text(text, orientation | reversal, best);
    }
  }
  return best;
}

}  // namespace levelscope::copying
