#include "levelscope/stats/ranks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>

#include "levelscope/stats/ranked_column.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope {
namespace {

/// Bits that order as the numbers do. Adding 0 turns -0 into 0.
std::uint64_t ordered_bits(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);
  return static_cast<std::uint64_t>(bits ^ (bits >> 63)) | (bits >= 0 ? std::uint64_t{1} << 63 : 0);
}

/// Many metrics are counts. Whole numbers that lie no further from 0 than there are rows are sorted by
/// counting.
std::optional<std::vector<std::uint32_t>> rows_sorted_by_counting(std::span<const double> values) {
  int low = 0;
  int high = 0;
  const double reach = std::min<double>(values.size(), 1 << 30);
  for (const double value : values) {
    if (is_missing(value)) continue;
    if (std::abs(value) > reach || static_cast<int>(value) != value) return std::nullopt;
    low = std::min(low, static_cast<int>(value));
    high = std::max(high, static_cast<int>(value));
  }
  const auto slot = [low](double value) {
    return static_cast<std::size_t>(static_cast<std::int64_t>(value) - low);
  };
  std::vector<std::uint32_t> starts(slot(high) + 2);
  for (const double value : values) {
    if (!is_missing(value)) ++starts[slot(value) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> rows(starts.back());
  for (std::uint32_t row = 0; row < values.size(); ++row) {
    if (!is_missing(values[row])) rows[starts[slot(values[row])]++] = row;
  }
  return rows;
}

/// The keys of sort_rows have a row number in place of the value's last bits. Keys arrive in the order of
/// their rows, so a stable radix sort can skip the digits that lie within `row_mask`.
void sort_row_keys(std::vector<std::uint64_t>& keys, std::uint64_t row_mask) {
  constexpr std::size_t kMinRadixSize = 512;
  constexpr int kDigitBits = 11;
  constexpr std::uint64_t kDigitMask = (1U << kDigitBits) - 1;
  if (keys.size() < kMinRadixSize) {
    std::ranges::sort(keys);
    return;
  }
  std::vector<std::uint64_t> sorted(keys.size());
  for (int shift = std::bit_width(row_mask); shift < 64; shift += kDigitBits) {
    std::array<std::uint32_t, kDigitMask + 1> offsets{};
    for (const std::uint64_t key : keys) ++offsets[(key >> shift) & kDigitMask];
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), 0U);
    for (const std::uint64_t key : keys) sorted[offsets[(key >> shift) & kDigitMask]++] = key;
    keys.swap(sorted);
  }
}

}  // namespace

std::vector<std::uint32_t> sort_rows(std::span<const double> values) {
  if (auto rows = rows_sorted_by_counting(values)) return std::move(*rows);
  constexpr std::size_t kMinRowCapacity = 1U << 20U;  // Leaves four digits to sort by.
  const std::uint64_t row_mask = std::bit_ceil(std::max(values.size(), kMinRowCapacity)) - 1;
  std::vector<std::uint64_t> keys(values.size());
  std::size_t count = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    keys[count] = (ordered_bits(values[row]) & ~row_mask) | row;
    count += is_missing(values[row]) ? 0 : 1;
  }
  keys.resize(count);
  sort_row_keys(keys, row_mask);

  std::vector<std::uint32_t> rows(count);
  std::transform(keys.data(), keys.data() + count, rows.begin(),
                 [=](std::uint64_t key) { return key & row_mask; });
  // Values that differ only in those last bits are rare, and put right here.
  const auto by_value = [&](std::uint32_t a, std::uint32_t b) { return values[a] < values[b]; };
  for (auto wrong = rows.begin();
       (wrong = std::is_sorted_until(wrong, rows.end(), by_value)) != rows.end();) {
    const std::uint64_t prefix = keys[wrong - rows.begin()] & ~row_mask;
    const auto first =
        rows.begin() + (std::lower_bound(keys.data(), keys.data() + count, prefix) - keys.data());
    wrong =
        rows.begin() + (std::upper_bound(keys.data(), keys.data() + count, prefix | row_mask) - keys.data());
    std::stable_sort(first, wrong, by_value);
  }
  return rows;
}

Numbers compute_mean_ranks(std::span<const double> values) {
  const std::vector<std::uint32_t> rows = sort_rows(values);
  Numbers ranks(values.size(), kMissing);
  for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
    while (end < rows.size() && values[rows[end]] == values[rows[first]]) ++end;
    for (std::size_t place = first; place < end; ++place) ranks[rows[place]] = (first + end + 1) / 2.0;
  }
  return ranks;
}

double pearson(std::span<const double> a, std::span<const double> b) {
  Numbers x;
  Numbers y;
  for (std::size_t row = 0; row < a.size(); ++row) {
    if (is_missing(a[row]) || is_missing(b[row])) continue;
    x.push_back(a[row]);
    y.push_back(b[row]);
  }
  const auto is_constant = [](const Numbers& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
  };
  if (is_constant(x) || is_constant(y)) return kMissing;
  const double mean_x = mean(x);
  const double mean_y = mean(y);
  double products = 0;
  for (std::size_t row = 0; row < x.size(); ++row) products += (x[row] - mean_x) * (y[row] - mean_y);
  return std::clamp(
      products / (x.size() - 1) / (compute_standard_deviation(x) * compute_standard_deviation(y)), -1.0, 1.0);
}

double spearman(std::span<const double> a, std::span<const double> b) {
  return spearman(RankedColumn(a), RankedColumn(b));
}

}  // namespace levelscope
