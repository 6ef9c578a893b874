#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "levelscope/analysis/evaluation.hpp"

namespace levelscope {

/// Scores batch after batch against one reference, as in a training loop. The values are those of `compare`
/// with BoundsSource::reference, so that they compare from batch to batch. For one thread at a time.
class Evaluator {
 public:
  using Scores = std::vector<std::pair<std::string, double>>;

  /// Measures the reference. What depends on the size of a batch's levels is prepared for the first batch,
  /// and again if that size changes. Of `context`, only the seed and the threads are kept.
  Evaluator(Corpus reference, const EvaluationOptions& options, const Context& context = {});
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  ~Evaluator();

  [[nodiscard]] const GridAxes& get_axes() const;

  /// Columns of `compare` without their intervals, then "mean/METRIC" for each metric. Every batch gives the
  /// same names. `batch` has one set.
  Scores score_batch(const Corpus& batch);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace levelscope
