#pragma once

#include "metrics/structure/cell_counts.hpp"

namespace levelscope {

/// What the published Mario suites need.
Requirements require_mario_alphabet();

/// A level in the alphabet that a paper's metrics are defined on.
class PublishedSymbols {
 public:
  PublishedSymbols(const MetricContext& metric_context, std::string_view alphabet);

  [[nodiscard]] const Level& level() const { return level_; }
  /// The cells that hold one of these one-letter symbols.
  [[nodiscard]] double count(std::string_view symbols) const;
  [[nodiscard]] CellClasses classes(std::string_view blocks, std::string_view open,
                                    std::string_view enemies) const;

 private:
  Level level_;
  std::vector<std::size_t> counts_;
};

}  // namespace levelscope
