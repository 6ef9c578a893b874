#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace levelscope {

/// A column ranked once, so that it can be correlated with many others without sorting again.
/// Each pair of columns uses the rows in which both have a value, and gives kMissing if either is then
/// constant.
class RankedColumn {
 public:
  RankedColumn() = default;
  explicit RankedColumn(std::span<const double> values);

  /// The number of different values.
  [[nodiscard]] std::size_t distinct() const { return group_sizes_.size() - 1; }

  /// Spearman's rho, ties sharing their mean rank.
  friend double spearman(const RankedColumn& a, const RankedColumn& b);
  /// Linfoot's (1957) sqrt(1 - exp(-2 I)), I being the mutual information of quantile bins. It runs from 0 to
  /// 1, is near |rho| for normal data, and also sees dependence that is not monotonic.
  friend double compute_informational_correlation(const RankedColumn& a, const RankedColumn& b);

 private:
  /// Twice the distance of each group's rank from the mean rank, once some rows are left out.
  /// `squares` becomes the sum of their squares over the remaining rows.
  [[nodiscard]] std::vector<std::int32_t> group_ranks(std::span<const std::uint32_t> rows_left_out,
                                                      double& squares) const;

  /// Equal values form a group. Groups are numbered in ascending order, and one more holds the missing
  /// values.
  std::vector<std::uint32_t> group_of_row_;
  std::vector<std::uint32_t> group_sizes_ = {0};
  std::vector<std::uint32_t> missing_rows_;
  /// By row, as group_ranks gives them; 0 for a missing value.
  std::vector<std::int32_t> ranks_;
  double rank_squares_ = 0;
};

}  // namespace levelscope
