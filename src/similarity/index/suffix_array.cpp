// Construction by prefix doubling, and search, follow Manber and Myers 1993. Earlier matches are the "longest
// previous factors" of Crochemore and Ilie 2008.

#include "levelscope/similarity/suffix_array.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace levelscope {
namespace {

using Positions = std::vector<std::uint32_t>;

/// How far two texts agree, given that they do for the first `known` values.
inline std::size_t common_length(SuffixArray::Text a, SuffixArray::Text b, std::size_t known) {
  constexpr std::size_t kStep = 8;
  const std::size_t end = std::min(a.size(), b.size());
  if (known < end && a[known] != b[known]) return known;
  while (known + kStep <= end && std::memcmp(&a[known], &b[known], kStep * sizeof(a[0])) == 0) known += kStep;
  while (known < end && a[known] == b[known]) ++known;
  return known;
}

/// Writes the positions in order of rank, keeping the order of equals.
void sort_by_rank(const Positions& positions, const Positions& ranks, std::size_t distinct,
                  Positions& sorted) {
  Positions starts(distinct + 1);
  for (const std::uint32_t rank : ranks) ++starts[rank + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const std::uint32_t position : positions) sorted[starts[ranks[position]]++] = position;
}

}  // namespace

SuffixArray::SuffixArray(std::vector<std::uint32_t> text) : text_(std::move(text)), order_(text_.size()) {
  const std::size_t size = text_.size();
  if (size == 0) return;
  Positions ranks = text_;
  Positions scratch(size);
  std::iota(scratch.begin(), scratch.end(), 0);
  std::size_t distinct = std::size_t{*std::ranges::max_element(ranks)} + 1;
  sort_by_rank(scratch, ranks, distinct, order_);

  // Each round turns an order by the first `known` values into one by twice as many.
  for (std::size_t known = 1; known < size; known *= 2) {
    auto next = scratch.begin();
    for (std::size_t position = size - known; position < size; ++position) *next++ = position;
    for (const std::uint32_t position : order_) {
      if (position >= known) *next++ = position - known;
    }
    sort_by_rank(scratch, ranks, distinct, order_);

    distinct = 0;
    std::uint64_t last_key = UINT64_MAX;
    for (const std::uint32_t position : order_) {
      const std::uint32_t second = position + known < size ? ranks[position + known] + 1 : 0;
      const std::uint64_t key = std::uint64_t{ranks[position]} << 32 | second;
      distinct += key != last_key ? 1 : 0;
      last_key = key;
      scratch[position] = distinct - 1;
    }
    ranks.swap(scratch);
    if (distinct == size) break;
  }
}

SuffixArray::Match SuffixArray::find_longest_match(Text query) const {
  // The suffixes between two that agree with the query for some length do so too, which spares rereading.
  Match below;
  Match above;
  for (std::size_t low = 0, high = order_.size(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    const Text suffix = text().subspan(order_[middle]);
    const Match match{order_[middle], common_length(suffix, query, std::min(below.length, above.length))};
    if (match.length == query.size()) return match;
    if (match.length == suffix.size() || suffix[match.length] < query[match.length]) {
      below = match;
      low = middle + 1;
    } else {
      above = match;
      high = middle;
    }
  }
  return below.length >= above.length ? below : above;
}

std::vector<std::uint32_t> SuffixArray::compute_earlier_match_lengths() const {
  // The best earlier match is the nearest suffix in the order, on either side, that starts earlier.
  constexpr std::uint32_t kNone = UINT32_MAX;
  Positions before(text_.size(), kNone);
  Positions after(text_.size(), kNone);
  std::uint32_t open = kNone;  // The top of a stack that is linked through `before`.
  for (const std::uint32_t position : order_) {
    for (; open != kNone && open > position; open = before[open]) after[open] = position;
    before[position] = open;
    open = position;
  }

  Positions lengths(text_.size());
  for (const Positions* partners : {&before, &after}) {
    std::size_t length = 0;
    for (std::size_t position = 0; position < text_.size(); ++position) {
      // A match loses at most its first value from one position to the next.
      const std::uint32_t partner = (*partners)[position];
      const std::size_t known = std::max<std::size_t>(length, 1) - 1;
      length = partner == kNone ? 0 : common_length(text().subspan(partner), text().subspan(position), known);
      lengths[position] = std::max<std::size_t>(lengths[position], length);
    }
  }
  return lengths;
}

}  // namespace levelscope
