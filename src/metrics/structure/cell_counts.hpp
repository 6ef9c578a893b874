#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "levelscope/metrics/registry.hpp"

// The counting that the default metrics share with the published ones, which differ in the tiles that they
// count.
namespace levelscope {

/// The places where two runs of cells agree.
std::size_t count_equal(const std::uint16_t* a, const std::uint16_t* b, std::size_t length);

/// A column's lowest block and those stacked on it without a break.
struct BlockStack {
  int lowest_row = 0;
  int blocks = 0;  ///< 0 in a column without any.
};

/// A level's cells sorted into the three classes that the counts below know. A cell may be in none.
class CellClasses {
 public:
  static constexpr std::uint8_t kBlock = 1;
  static constexpr std::uint8_t kOpen = 2;
  static constexpr std::uint8_t kEnemy = 4;

  /// `classes` has an entry for each of the level's symbols.
  CellClasses(const Level& level, const std::vector<std::uint8_t>& classes);

  /// Pairs of blocks side by side, and one above the other.
  [[nodiscard]] std::size_t horizontal_block_pairs() const;
  [[nodiscard]] std::size_t vertical_block_pairs() const;
  /// Blocks with an open cell above.
  [[nodiscard]] std::size_t surfaces() const;
  /// Columns that are all open.
  [[nodiscard]] std::size_t clear_columns() const;
  [[nodiscard]] std::vector<BlockStack> find_lowest_stacks() const;
  /// For each column the row of its highest block, or 0 if it has none.
  [[nodiscard]] std::vector<int> find_highest_block_rows() const;
  /// Over each column with an enemy, the sum of 6 - distance to each other such column from 5 to its left up
  /// to `right_reach` to its right.
  [[nodiscard]] std::size_t enemy_closeness(int right_reach) const;

 private:
  [[nodiscard]] const std::uint8_t* row_at(int row) const {
    return &cells_[static_cast<std::size_t>(row) * width_];
  }

  int width_;
  int height_;
  std::vector<std::uint8_t> cells_;
};

/// A level by its tiles' roles. Solids and platforms are blocks, and every other cell is open.
class RoleCells {
 public:
  explicit RoleCells(MetricContext& metric_context);

  /// The cells that have any of these roles.
  [[nodiscard]] double count(Roles roles) const;
  /// How often each kind of the level's KindGrid occurs.
  [[nodiscard]] const std::vector<std::size_t>& kind_counts() const { return counts_; }
  [[nodiscard]] const CellClasses& classes() const { return classes_; }

 private:
  const std::vector<Roles>& roles_;
  std::vector<std::size_t> counts_;
  CellClasses classes_;
};

inline constexpr const char* kSchaaSource = "Schaa and Barriga 2024";
inline constexpr const char* kWithingtonSource = "Withington and Tokarchuk 2023";

inline constexpr Roles kBlockRoles = role::kSolid | role::kPlatform;

/// Missing where there is nothing to divide by.
inline double compute_ratio_or_missing(double part, double whole) {
  return whole > 0 ? part / whole : kMissing;
}

}  // namespace levelscope
