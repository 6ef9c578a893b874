#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "levelscope/core/random.hpp"
#include "levelscope/stats/matrix.hpp"
#include "study/triplet_counts.hpp"

namespace levelscope {

struct TsteFit {
  Matrix points;  ///< A row for each level.
  double loss = 0;
  int iterations = 0;
};

/// The t-STE loss of some judgements. Several threads may use it at once.
class Tste {
 public:
  Tste(std::span<const Judgement> judgements, std::size_t levels);

  /// Descends from one random start.
  [[nodiscard]] TsteFit fit(int dimensions, Random random) const;

  /// The negative log-likelihood of the judgements. Also fills `gradient`, which has the shape of the points.
  double loss(const Matrix& points, std::span<double> gradient) const;
  [[nodiscard]] double loss(const Matrix& points) const;
  /// How many judgements chose the level that is not the nearer one.
  [[nodiscard]] double violations(const Matrix& points) const;
  /// The squared distance of each pair of levels that some judgement compares.
  [[nodiscard]] Numbers squared_distances(const Matrix& points) const;

 private:
  struct Pair {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    double chosen = 0;  ///< How often it was judged the more similar pair.
  };
  /// A Tally by positions in `pairs_`.
  struct Question {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    double chose_first = 0;
    double chose_second = 0;
  };

  std::size_t levels_;
  std::vector<Pair> pairs_;
  std::vector<std::uint32_t> chosen_pairs_;  ///< Those whose `chosen` is not 0.
  std::vector<Question> questions_;
};

/// The points centred and turned so that each dimension spreads more than the next. Distances are unchanged.
Matrix on_principal_axes(const Matrix& points);

}  // namespace levelscope
