// `tile_frequencies` and `tile_patterns_RxC` (Berns et al. 2024, after Lucas and Volz 2019): 1 - the square
// root of the Jensen-Shannon divergence, in bits, between the distributions of two levels' windows.
//
// A pattern that only one level has adds just its share to the divergence. So a block indexes its columns by
// pattern, and a row meets only the patterns that it shares with them. Many columns hold a pattern
// equally often, and those share one logarithm.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "levelscope/core/error.hpp"
#include "levelscope/similarity/kernels.hpp"
#include "levelscope/similarity/scorers.hpp"
#include "similarity/scorers/pattern_counter.hpp"

namespace levelscope {
namespace {

double compute_rounded_share(double count, double total) {
  return (count / total + kernels::kShareRounder) - kernels::kShareRounder;
}

/// Room for `count` numbers and for the kernels to overrun them, filled with 1s, which are safe to work on.
Numbers padded_numbers(std::size_t count) {
  Numbers ones(round_up(count, kernels::kVectorDoubles) + kernels::kVectorDoubles, 1);
  return ones;
}

Numbers x_log2_x(const Numbers& padded) {
  Numbers terms(padded.size());
  kernels::x_log2_x(padded.data(), terms.data(), padded.size());
  return terms;
}

/// The levels of a block's columns, indexed by pattern. For one thread.
class PatternIndex {
 public:
  PatternIndex(const std::vector<PatternCounts>& levels, LevelIdSpan ids)
      : masses_(padded_numbers(ids.size())), overlaps_(masses_.size()), terms_(masses_.size()) {
    // Step 1: find the distinct shares of each pattern, and count them and the columns that hold them.
    SequenceIds keys;
    std::vector<DistinctShare> distinct;
    std::vector<std::uint32_t> share_of_entry;
    for (const std::uint32_t id : ids) {
      const PatternCounts& level = levels[id];
      const auto total = static_cast<std::uint32_t>(level.total);
      for (std::size_t entry = 0; entry < level.ids.size(); ++entry) {
        const std::uint32_t key = keys.add(std::array{level.ids[entry], level.counts[entry], total});
        if (key == distinct.size()) {
          const std::uint32_t slot = slots_.add({&level.ids[entry], 1});
          extents_.resize(slots_.size());
          distinct.push_back(
              {slot, extents_[slot].shares++, compute_rounded_share(level.counts[entry], total)});
        }
        ++extents_[distinct[key].slot].postings;
        share_of_entry.push_back(key);
      }
    }

    // Step 2: lay both out, pattern by pattern.
    for (std::size_t slot = 1; slot < extents_.size(); ++slot) {
      const Extent& before = extents_[slot - 1];
      extents_[slot].first_share = before.first_share + before.shares;
      extents_[slot].first_posting = before.first_posting + before.postings;
    }
    shares_ = padded_numbers(distinct.size());
    for (const DistinctShare& share : distinct)
      shares_[extents_[share.slot].first_share + share.rank] = share.value;
    share_terms_ = x_log2_x(shares_);

    postings_.resize(share_of_entry.size());
    std::vector<std::uint32_t> filled(extents_.size());
    auto key = share_of_entry.begin();
    for (std::uint32_t column = 0; column < ids.size(); ++column) {
      masses_[column] = 0;
      for (const auto end = key + levels[ids[column]].ids.size(); key != end; ++key) {
        const DistinctShare& share = distinct[*key];
        postings_[extents_[share.slot].first_posting + filled[share.slot]++] = {column, share.rank};
        masses_[column] += share.value;
      }
    }
  }

  void score(const PatternCounts& level, std::span<double> out) {
    Numbers own = padded_numbers(level.ids.size());
    double mass = 0;
    for (std::size_t entry = 0; entry < level.ids.size(); ++entry) {
      mass += own[entry] = compute_rounded_share(level.counts[entry], static_cast<double>(level.total));
    }
    const Numbers own_terms = x_log2_x(own);

    std::ranges::fill(overlaps_, 0);
    for (std::size_t entry = 0; entry < level.ids.size(); ++entry) {
      if (const auto slot = slots_.find({&level.ids[entry], 1})) {
        add_overlaps(own[entry], own_terms[entry], extents_[*slot]);
      }
    }
    kernels::overlaps_to_similarities(mass, masses_.data(), overlaps_.data(), overlaps_.size());
    std::copy_n(overlaps_.begin(), out.size(), out.begin());
  }

 private:
  struct DistinctShare {
    std::uint32_t slot;
    std::uint32_t rank;  ///< Among the shares of its pattern.
    double value;
  };
  struct Posting {
    std::uint32_t column;
    std::uint32_t rank;
  };
  /// Where one pattern's shares and postings lie.
  struct Extent {
    std::size_t first_share = 0;
    std::size_t first_posting = 0;
    std::uint32_t shares = 0;
    std::uint32_t postings = 0;
  };

  void add_overlaps(double share, double share_term, const Extent& extent) {
    kernels::share_overlaps(share, share_term, &shares_[extent.first_share],
                            &share_terms_[extent.first_share], extent.shares, terms_.data());
    const std::span<const Posting> postings(&postings_[extent.first_posting], extent.postings);
#pragma GCC unroll 4
    for (const Posting& posting : postings) overlaps_[posting.column] += terms_[posting.rank];
  }

  SequenceIds slots_;  ///< Of the patterns that some column has.
  std::vector<Extent> extents_;
  Numbers shares_;
  Numbers share_terms_;
  std::vector<Posting> postings_;
  Numbers masses_;  ///< The sum of each column's shares, which their rounding moves off 1.
  Numbers overlaps_;
  Numbers terms_;
};

/// The authors add 1e-7 to both shares of each pattern that either level has, so a value can fall just below
/// 0. That orders the pairs that share no pattern, which otherwise tie, and so moves the paper's kappas.
double compute_published_similarity(const PatternCounts& a, const PatternCounts& b) {
  constexpr double kSmoothing = 1e-7;
  std::map<std::uint32_t, std::array<double, 2>> shares;
  for (const int side : {0, 1}) {
    const PatternCounts& level = side == 0 ? a : b;
    for (std::size_t entry = 0; entry < level.ids.size(); ++entry) {
      shares[level.ids[entry]][side] = level.counts[entry] / static_cast<double>(level.total);
    }
  }
  double divergence = 0;
  for (const auto& [pattern, pair] : shares) {
    const double p = pair[0] + kSmoothing;
    const double q = pair[1] + kSmoothing;
    divergence += (p * std::log2(2 * p / (p + q)) + q * std::log2(2 * q / (p + q))) / 2;
  }
  return 1 - std::sqrt(std::max(divergence, 0.0));
}

class PatternScorer : public Scorer {
 public:
  PatternScorer(Window window, bool as_published) : counter_(window), as_published_(as_published) {}

  void score(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const override {
    if (as_published_) return score_as_published(rows, columns, out);
    // One row gives the same values in the same order as one column, whose index is smaller.
    if (rows.size() == 1) std::swap(rows, columns);
    PatternIndex index(levels_, columns);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      index.score(levels_[rows[row]], out.subspan(row * columns.size(), columns.size()));
    }
  }

  [[nodiscard]] bool reads_tiles_only() const override { return true; }

 private:
  void score_as_published(LevelIdSpan rows, LevelIdSpan columns, std::span<double> out) const {
    auto value = out.begin();
    for (const std::uint32_t a : rows) {
      for (const std::uint32_t b : columns) *value++ = compute_published_similarity(levels_[a], levels_[b]);
    }
  }

  void add_features(std::span<const LevelRef> levels, const Context& context) override {
    for (const LevelRef& level : levels) {
      if (counter_.fits(*level.level)) continue;
      fail(
          "{}: a level of {}x{} cells (rows x columns) holds no pattern of {}x{}; use a smaller pattern, or "
          "tile_frequencies",
          level.full_name(), level.level->height, level.level->width, counter_.window().rows,
          counter_.window().columns);
    }
    std::ranges::move(counter_.count(levels, context), std::back_inserter(levels_));
  }

  PatternCounter counter_;
  bool as_published_;
  std::vector<PatternCounts> levels_;
};

}  // namespace

std::unique_ptr<Scorer> make_pattern_scorer(Window window) {
  return std::make_unique<PatternScorer>(window, false);
}

std::unique_ptr<Scorer> make_berns_pattern_scorer(Window window) {
  return std::make_unique<PatternScorer>(window, true);
}

}  // namespace levelscope
