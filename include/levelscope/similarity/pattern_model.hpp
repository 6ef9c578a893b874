#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

/// The size of a tile pattern.
struct Window {
  int rows = 3;
  int columns = 3;
};

/// Reads "2x3" as 2 rows and 3 columns, and "3" as 3x3.
Window parse_window(std::string_view text);

/// Tile-pattern Kullback-Leibler divergence (Lucas and Volz 2019), in nats. It is 0 for the same patterns in
/// the same shares, and missing if either side has no level as large as the window.
struct PatternDivergence {
  double missing = kMissing;   ///< KL(reference || levels): charges patterns that the levels lack.
  double invented = kMissing;  ///< KL(levels || reference): charges patterns that the reference lacks.

  /// The paper's weighted sum; `weight` goes to the missing patterns.
  [[nodiscard]] double total(double weight = 0.5) const { return weight * missing + (1 - weight) * invented; }
};

/// The distinct patterns of one level and how often each occurs. Empty if the window does not fit.
struct PatternCounts {
  std::vector<std::uint32_t> ids;
  std::vector<std::uint32_t> counts;
  std::size_t total = 0;
};

/// The tile patterns of reference levels, counted once. Several threads may use it at once. A sample or a
/// group is a list of indices of levels.
class PatternModel {
 public:
  explicit PatternModel(std::span<const LevelRef> reference, Window window = {}, const Context& context = {});

  /// The levels' patterns, numbered as the reference's.
  [[nodiscard]] std::vector<PatternCounts> count_patterns(std::span<const LevelRef> levels,
                                                          const Context& context = {}) const;
  /// Of the patterns of the sample's levels taken together.
  [[nodiscard]] PatternDivergence compute_divergence(std::span<const PatternCounts> levels,
                                                     std::span<const std::size_t> sample) const;
  /// The model of the reference without these of its levels.
  [[nodiscard]] PatternModel omit_levels(std::span<const std::size_t> group) const;

  /// The expected total divergence of `sample_size` further levels from the reference's own distribution.
  /// `groups` partition the reference, and are independent of each other. Missing with fewer than two.
  [[nodiscard]] double estimate_baseline(std::span<const std::vector<std::size_t>> groups,
                                         std::size_t sample_size, const Context& context = {}) const;

 private:
  struct Reference;

  void add_level(const PatternCounts& level, double sign);
  void update_logarithms();
  [[nodiscard]] double estimate_self_divergence(std::span<const std::vector<std::size_t>> groups,
                                                std::size_t size, const Context& context) const;

  std::shared_ptr<const Reference> reference_;
  Numbers counts_;      ///< By pattern.
  Numbers log_counts_;  ///< Of the smoothed counts.
  double total_ = 0;
  double count_sum_ = 0;      ///< Of the smoothed counts of the patterns that occur.
  double count_log_sum_ = 0;  ///< Of those times their logarithms.
};

}  // namespace levelscope
