#include "levelscope/stats/ranked_column.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "levelscope/stats/ranks.hpp"

namespace levelscope {
namespace {

template <typename Product>
double sum_of_products(std::size_t count, Product product) {
  double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
  for (std::size_t row = 0; row < count; ++row) sum += product(row);
  return sum;
}

double compute_correlation_from_sums(double products, double squares_a, double squares_b) {
  return squares_a > 0 && squares_b > 0 ? std::clamp(products / std::sqrt(squares_a * squares_b), -1.0, 1.0)
                                        : kMissing;
}

/// In nats, with Miller and Madow's correction for the bias of a small sample.
double compute_corrected_entropy(const std::vector<std::size_t>& counts, double total) {
  double entropy = -0.5 / total;
  for (const std::size_t count : counts) {
    if (count > 0) entropy += count / total * std::log(total / count) + 0.5 / total;
  }
  return entropy;
}

}  // namespace

RankedColumn::RankedColumn(std::span<const double> values)
    : group_of_row_(values.size()), ranks_(values.size()) {
  const std::vector<std::uint32_t> order = sort_rows(values);
  group_sizes_.assign(order.size() + 1, 0);
  std::uint32_t groups = 0;
  std::uint32_t size = 0;
  double previous = kMissing;
  for (const std::uint32_t row : order) {
    const bool is_new = values[row] != previous;
    previous = values[row];
    groups += is_new ? 1 : 0;
    size = is_new ? 1 : size + 1;
    group_of_row_[row] = groups - 1;
    group_sizes_[groups - 1] = size;
  }
  group_sizes_.resize(groups + 1);
  group_sizes_.shrink_to_fit();
  for (std::uint32_t row = 0; order.size() + missing_rows_.size() < values.size(); ++row) {
    if (!is_missing(values[row])) continue;
    group_of_row_[row] = groups;
    missing_rows_.push_back(row);
  }
  const std::vector<std::int32_t> rank_of = group_ranks({}, rank_squares_);
  std::ranges::transform(group_of_row_, ranks_.begin(), [&](std::uint32_t group) { return rank_of[group]; });
}

std::vector<std::int32_t> RankedColumn::group_ranks(std::span<const std::uint32_t> rows_left_out,
                                                    double& squares) const {
  std::vector<std::int32_t> ranks(group_sizes_.begin(), group_sizes_.end());
  for (const std::uint32_t row : rows_left_out) --ranks[group_of_row_[row]];
  ranks.back() = 0;
  // Each entry turns from the group's size into its rank: the rows below it less the rows above it.
  std::int32_t balance = -std::accumulate(ranks.begin(), ranks.end(), 0);
  double sum = 0;
  for (std::size_t group = 0; group < distinct(); ++group) {
    const std::int32_t size = ranks[group];
    ranks[group] = balance + size;
    balance = ranks[group] + size;
    sum += static_cast<double>(size) * ranks[group] * ranks[group];
  }
  squares = sum;
  return ranks;
}

double spearman(const RankedColumn& a, const RankedColumn& b) {
  if (a.missing_rows_ == b.missing_rows_) {
    const auto product = [x = a.ranks_.data(), y = b.ranks_.data()](std::size_t row) {
      return static_cast<double>(x[row]) * y[row];
    };
    return compute_correlation_from_sums(sum_of_products(a.ranks_.size(), product), a.rank_squares_,
                                         b.rank_squares_);
  }
  double squares_a = 0;
  double squares_b = 0;
  const std::vector<std::int32_t> rank_a = a.group_ranks(b.missing_rows_, squares_a);
  const std::vector<std::int32_t> rank_b = b.group_ranks(a.missing_rows_, squares_b);
  const auto product = [&](std::size_t row) {
    return static_cast<double>(rank_a[a.group_of_row_[row]]) * rank_b[b.group_of_row_[row]];
  };
  return compute_correlation_from_sums(sum_of_products(a.ranks_.size(), product), squares_a, squares_b);
}

double compute_informational_correlation(const RankedColumn& a, const RankedColumn& b) {
  const std::size_t rows = a.ranks_.size();
  const std::size_t present_a = rows - a.missing_rows_.size();
  const std::size_t present_b = rows - b.missing_rows_.size();
  // About 20 rows to a cell keep the estimate steady, and three bins are the fewest that show a U.
  const std::size_t bins = std::clamp<std::size_t>(std::sqrt(std::min(present_a, present_b) / 20.0), 3, 16);
  const auto get_bin = [bins](std::int32_t rank, double present) {
    return static_cast<std::size_t>((rank + present) * bins / (2 * present));
  };

  std::vector<std::size_t> joint(bins * bins);
  std::vector<std::size_t> margin_a(bins);
  std::vector<std::size_t> margin_b(bins);
  for (std::size_t row = 0; row < rows; ++row) {
    if (a.group_of_row_[row] == a.distinct() || b.group_of_row_[row] == b.distinct()) continue;
    ++joint[get_bin(a.ranks_[row], present_a) * bins + get_bin(b.ranks_[row], present_b)];
  }
  for (std::size_t cell = 0; cell < joint.size(); ++cell) {
    margin_a[cell / bins] += joint[cell];
    margin_b[cell % bins] += joint[cell];
  }
  if (is_missing(spearman(a, b))) return kMissing;
  const double total = std::accumulate(joint.begin(), joint.end(), 0.0);
  const double information = compute_corrected_entropy(margin_a, total) +
                             compute_corrected_entropy(margin_b, total) -
                             compute_corrected_entropy(joint, total);
  return std::sqrt(1 - std::exp(-2 * std::max(information, 0.0)));
}

}  // namespace levelscope
