#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/diversity.hpp"
#include "levelscope/stats/energy.hpp"

namespace levelscope {

/// A metric of the energy distance, and what it is divided by.
struct MetricScale {
  std::string metric;
  double deviation = 1;
  double missing_value = 0;  ///< Stands in where a level lacks a metric that the whole reference has.
};

/// The distances of sets from a reference's sample, with all that depends on the reference computed once. The
/// intervals include the reference's own sampling variance, by a jackknife over groups of its levels.
class ReferenceModel {
 public:
  /// The permutation test takes a sample of this many levels from either side.
  static constexpr std::size_t kMaxTestedLevels = 500;

  /// `ids` are the sample's in `scorer`. Without `scales` there is no energy distance.
  ReferenceModel(const LevelSample& sample, const Scorer& scorer, LevelIdSpan ids,
                 std::optional<std::vector<MetricScale>> scales, const CompareOptions& options,
                 const Context& context);

  /// Each fills in the members of its name. For one thread at a time.
  void estimate_energy_distance(const ScoredSet& scored, SetComparison& result) const;
  void estimate_pattern_kl(const ScoredSet& scored, SetComparison& result);
  /// Fills in `precision` and `coverage`, unless the reference is a single level. `similarities` are those of
  /// the set's items to get_centers(). Returns the reference's part of the variance of the distance to it.
  double estimate_overlap(const ScoredSet& scored, const Matrix& similarities, SetComparison& result) const;

  [[nodiscard]] const LevelIds& get_centers() const { return centers_; }

 private:
  /// The scores of samples of the set's items, without one group of the reference.
  using PartialScore = std::function<Numbers(std::span<const Rows> samples, std::size_t omitted_group)>;

  void build_neighbourhoods(const Scorer& scorer, LevelIdSpan ids, const Context& context);
  [[nodiscard]] Matrix compute_scaled_points(const LevelSample& sample, const Rows& items) const;
  [[nodiscard]] double compute_reference_variance(const ScoredSet& scored, const PartialScore& score) const;

  const LevelSample& sample_;
  CompareOptions options_;
  Rows group_of_item_;
  std::vector<Rows> groups_;

  std::vector<MetricScale> scales_;
  std::optional<EnergyReference> energy_;
  PatternModel patterns_;
  std::map<std::size_t, double> pattern_baselines_;  ///< By sample size.

  /// A ball around each distinct level reaches its k-th nearest other, for precision (Kynkaanniemi et al.
  /// 2019) and coverage (Naeem et al. 2020). It includes its boundary, and repeated levels share one:
  /// otherwise ties and duplicates shrink the balls to nothing, and a set fails to cover itself.
  LevelIds centers_;
  Rows group_of_center_;
  /// The least similarity within each ball: a row for each omitted group, and a last one for none.
  Matrix thresholds_;
  Numbers least_thresholds_;
};

}  // namespace levelscope
