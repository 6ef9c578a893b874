#include "analysis/copying/alignment.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace levelscope::copying {
namespace {

/// What a dropped column counts for, in differing cells.
constexpr std::size_t kDropCost = 2;
/// Independent levels differ in whole objects, and edited copies often in single cells.
constexpr double kIsolatedDifferenceCost = 0.15;
constexpr std::size_t kMaxSmallEditCount = 7;
constexpr int kMaxConsecutiveDrops = 3;
constexpr std::size_t kMinColumnsPerDrop = 8;
/// Whether columns were dropped is decided by this many of the following ones.
constexpr int kLookaheadColumns = 10;
/// A pipe and an enemy have this many corners, and so match by chance.
constexpr double kChanceCorners = 9;
constexpr double kDifferencesPerCorner = 0.7;

using Block = std::array<std::uint8_t, 4>;

/// Equal, or the same corner of an object of another class: of a platform of bricks and one of stone.
bool is_same_corner(const Block& a, const Block& b) {
  if (a == b) return true;
  const auto cell = std::ranges::mismatch(a, b).in1 - a.begin();
  Block substituted = a;
  substituted[cell] = b[cell];
  return substituted == b && std::ranges::count(a, a[cell]) == 1 && std::ranges::count(b, b[cell]) == 1;
}

/// Walks along both grids from the anchor, to the right and then to the left. Where columns differ, it skips
/// columns of one grid if the following ones then match better.
class ColumnWalk {
 public:
  ColumnWalk(const ClassGrid& a, const ClassGrid& b, Vertex anchor, Vertex offset)
      : a_(a),
        b_(b),
        anchor_(anchor.x),
        offset_(offset),
        first_row_(std::max(-offset.y, 0)),
        row_count_(std::min(a.height, b.height - offset.y) - first_row_),
        column_count_(std::min(a.width, b.width - offset.x) - std::max(-offset.x, 0)) {}

  std::optional<Alignment> run(std::size_t tolerated_count) {
    if (row_count_ <= 0 || column_count_ <= 0) return std::nullopt;
    max_difference_count_ = std::max(get_max_edit_count(1UZ * row_count_ * column_count_), tolerated_count);
    if (!walk_columns(anchor_, 1)) return std::nullopt;
    std::ranges::reverse(pairs_);
    if (!walk_columns(anchor_ - 1, -1)) return std::nullopt;
    result_.aligned_cell_count = pairs_.size() * row_count_;
    count_shared_corners();
    if (result_.difference_count > 0) count_isolated_differences();
    return result_;
  }

 private:
  [[nodiscard]] bool contains_columns(int x, int other_x) const {
    return x >= 0 && x < a_.width && other_x >= 0 && other_x < b_.width;
  }
  [[nodiscard]] const std::uint8_t* get_own_cells(int x) const { return a_.get_column(x) + first_row_; }
  [[nodiscard]] const std::uint8_t* get_other_cells(int x) const {
    return b_.get_column(x) + first_row_ + offset_.y;
  }
  [[nodiscard]] std::size_t compare_columns(int x, int other_x) const {
    return count_differences(get_own_cells(x), get_other_cells(other_x), row_count_);
  }

  /// The differences in the next `length` columns, or `limit` if there are more, or if a grid ends before.
  [[nodiscard]] std::size_t look_ahead(int x, int other_x, int step, int length, std::size_t limit) const {
    const int last = step * (length - 1);
    if (!contains_columns(x, other_x) || !contains_columns(x + last, other_x + last)) return limit;
    if (row_count_ == a_.height && row_count_ == b_.height) {
      const int first = std::min(last, 0);
      return std::min(count_differences(get_own_cells(x + first), get_other_cells(other_x + first),
                                        1UZ * length * row_count_, limit),
                      limit);
    }
    std::size_t count = 0;
    for (int index = 0; index < length && count < limit; ++index, x += step, other_x += step)
      count += compare_columns(x, other_x);
    return std::min(count, limit);
  }

  /// The columns to skip: of `a_` if positive, of `b_` if negative.
  [[nodiscard]] int choose_drop(int x, int other_x, int step) const {
    int length = kLookaheadColumns;
    while (!contains_columns(x + step * (length - 1), other_x + step * (length - 1))) --length;
    // Near the end of a grid, the columns that a drop needs are taken from the lookahead.
    if (length < kLookaheadColumns) length = std::max(length - 1, 1);
    std::size_t best_cost = look_ahead(x, other_x, step, length, SIZE_MAX);
    int best_drop = 0;
    for (int size = 1; size <= kMaxConsecutiveDrops; ++size) {
      for (const int drop : {size, -size}) {
        const std::size_t drop_cost = size * kDropCost;
        if (drop_cost > best_cost) continue;
        // A drop wins a tie with no drop, since the columns after the lookahead will then match too.
        const std::size_t limit = best_cost - drop_cost + (best_drop == 0 ? 1 : 0);
        const std::size_t cost = look_ahead(x + step * std::max(drop, 0), other_x + step * std::max(-drop, 0),
                                            step, length, limit);
        if (cost < limit) std::tie(best_cost, best_drop) = std::pair(cost + drop_cost, drop);
      }
    }
    return best_drop;
  }

  /// False once too much differs. Half of the allowance is granted at once, and the rest column by column, so
  /// that unrelated levels fail early.
  bool walk_columns(int x, int step) {
    for (int other_x = x + offset_.x; contains_columns(x, other_x); x += step, other_x += step) {
      std::size_t count = compare_columns(x, other_x);
      if (count > 0 && result_.dropped_line_count <= column_count_ / kMinColumnsPerDrop) {
        if (const int drop = choose_drop(x, other_x, step); drop != 0) {
          (drop > 0 ? x : other_x) += step * std::abs(drop);
          result_.dropped_line_count += std::abs(drop);
          count = compare_columns(x, other_x);
        }
      }
      pairs_.emplace_back(x, other_x);
      result_.difference_count += count;
      const double granted_share = std::min(0.5 + 1.0 * pairs_.size() / column_count_, 1.0);
      if (result_.difference_count > granted_share * max_difference_count_) return false;
    }
    return true;
  }

  /// `pairs_` is in descending order.
  void count_shared_corners() {
    for (std::size_t index = 1; index < pairs_.size(); ++index) {
      const std::uint8_t* left = get_own_cells(pairs_[index].first);
      const std::uint8_t* right = get_own_cells(pairs_[index - 1].first);
      const std::uint8_t* other_left = get_other_cells(pairs_[index].second);
      const std::uint8_t* other_right = get_other_cells(pairs_[index - 1].second);
      if (count_differences(left, right, row_count_, 0) == 0) continue;
      for (int y = 1; y < row_count_; ++y) {
        if (!is_corner(left, right, y)) continue;
        const Block own{left[y - 1], left[y], right[y - 1], right[y]};
        const Block other{other_left[y - 1], other_left[y], other_right[y - 1], other_right[y]};
        result_.shared_corner_count += is_same_corner(own, other) ? 1 : 0;
      }
    }
  }

  void count_isolated_differences() {
    const auto differs = [&](std::size_t index, int y) {
      return index < pairs_.size() && y >= 0 && y < row_count_ &&
             get_own_cells(pairs_[index].first)[y] != get_other_cells(pairs_[index].second)[y];
    };
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      if (compare_columns(pairs_[index].first, pairs_[index].second) == 0) continue;
      for (int y = 0; y < row_count_; ++y) {
        result_.isolated_difference_count += differs(index, y) && !differs(index, y - 1) &&
                                                     !differs(index, y + 1) && !differs(index - 1, y) &&
                                                     !differs(index + 1, y)
                                                 ? 1
                                                 : 0;
      }
    }
  }

  const ClassGrid& a_;
  const ClassGrid& b_;
  int anchor_;
  Vertex offset_;
  int first_row_;  ///< In `a_`.
  int row_count_;
  int column_count_;  ///< That overlap at the anchor's offset.
  std::size_t max_difference_count_ = 0;
  std::vector<std::pair<int, int>> pairs_;  ///< The aligned columns.
  Alignment result_;
};

}  // namespace

bool Alignment::indicates_copy(std::size_t template_corner_count) const {
  const double cost = static_cast<double>(difference_count + kDropCost * dropped_line_count) -
                      (1 - kIsolatedDifferenceCost) * isolated_difference_count;
  const double evidence = 1.0 * shared_corner_count - 1.0 * template_corner_count - kChanceCorners;
  return difference_count <= get_max_edit_count(aligned_cell_count) &&
         cost < kDifferencesPerCorner * evidence;
}

bool Alignment::is_small_edit() const {
  return dropped_line_count == 0 &&
         difference_count <= std::min(kMaxSmallEditCount, get_max_edit_count(aligned_cell_count));
}

std::optional<Alignment> Aligner::align_level(const ClassGrid& other, const Placement& placement,
                                              std::size_t tolerated_count) {
  std::optional<ClassGrid>& oriented = oriented_[placement.orientation];
  if (!oriented && placement.orientation != 0) oriented = orient_grid(query_, placement.orientation);
  const ClassGrid& query = oriented ? *oriented : query_;
  const auto by_columns = ColumnWalk(query, other, placement.anchor, placement.offset).run(tolerated_count);
  const bool is_side_scroller = query.orientation_count < kOrientationCount && query.width >= query.height;
  if (is_side_scroller || query.height == other.height || (by_columns && by_columns->difference_count == 0))
    return by_columns;
  // Rows may have been dropped instead.
  const auto by_rows =
      ColumnWalk(orient_grid(query, kTransposes), orient_grid(other, kTransposes),
                 {placement.anchor.y, placement.anchor.x}, {placement.offset.y, placement.offset.x})
          .run(tolerated_count);
  const bool prefers_rows =
      by_rows && (!by_columns || by_rows->difference_count < by_columns->difference_count);
  return prefers_rows ? by_rows : by_columns;
}

}  // namespace levelscope::copying
