#pragma once

#include "levelscope/play/solver.hpp"

namespace levelscope {

/// A SolveResult without its details, compact enough to keep for every level of a corpus: about 4 bytes a
/// step.
class CachedResult {
 public:
  /// Positions are rounded to this fraction of a cell.
  static constexpr int kPositionScale = 16;

  explicit CachedResult(const SolveResult& result);
  [[nodiscard]] Trajectory unpack_trajectory() const;

  Verdict verdict;
  std::string obstacle;
  std::string reason;
  std::optional<Point> stop;

 private:
  std::string packed_trajectory_;
};

}  // namespace levelscope
