#include "analysis/compare/shifts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/compare/samples.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/stats/two_sample.hpp"

namespace levelscope {
namespace {

/// The rows of one permutation test.
constexpr std::size_t kMaxTestedRows = 4000;
constexpr int kMinPermutations = 999;
constexpr int kMaxPermutations = 19'999;

using SampleList = std::vector<const LevelSample*>;

/// Computes the shifts of groups of samples.
class ShiftCalculator {
 public:
  explicit ShiftCalculator(const Evaluation& evaluation)
      : evaluation_(evaluation), samples_(evaluation.get_samples()), metrics_(samples_.plan.metrics) {}

  [[nodiscard]] SampleList list_samples(const Method& group) const {
    SampleList list;
    for (const std::size_t set : group.sets) list.push_back(&samples_.sets[set]);
    return list;
  }

  [[nodiscard]] RankShiftTest run_test(std::span<const SampleList> groups, int permutations) const {
    std::vector<Numbers> columns(metrics_.size());
    Rows sizes;
    const std::uint64_t seed = evaluation_.get_context().seed;
    for (const SampleList& group : groups) {
      std::size_t& size = sizes.emplace_back(0);
      for (const LevelSample* sample : group) {
        const Rows items =
            sample->select_independent_items(kMaxTestedRows / groups.size() / group.size() + 1, seed);
        size += items.size();
        for (std::size_t metric = 0; metric < metrics_.size(); ++metric) {
          columns[metric].append_range(metrics_[metric].is_comparable
                                           ? select_items(sample->values.columns()[metric].numbers(), items)
                                           : Numbers(items.size(), kMissing));
        }
      }
    }
    return {columns, sizes, permutations, evaluation_.get_context()};
  }

  /// `test_count` is the number of tests like this one, for which its p-values are adjusted too.
  [[nodiscard]] std::vector<MetricShift> compute_shifts(const SampleList& own, const SampleList& others,
                                                        const RankShiftTest& test, std::size_t group,
                                                        std::size_t test_count) const {
    std::vector<MetricShift> shifts(metrics_.size());
    const double own_share = compute_independent_share(own);
    const double others_share = compute_independent_share(others);
    parallel_for(evaluation_.get_context(), shifts.size(), [&](std::size_t metric) {
      const Numbers own_values = list_values(own, metric);
      const Numbers other_values = list_values(others, metric);
      MetricShift& shift = shifts[metric];
      shift = {.metric = metrics_[metric].name,
               .mean = mean(own_values),
               .reference_mean = mean(other_values),
               .effect = compute_cliffs_delta(own_values, other_values, own_share, others_share),
               .missing = static_cast<std::size_t>(std::ranges::count_if(own_values, is_missing))};
      if (metrics_[metric].is_comparable)
        shift.p_adjusted = std::min(test.get_adjusted_p(metric, group, shift.effect.value) * test_count, 1.0);
    });
    std::ranges::stable_sort(shifts, std::greater(), [](const MetricShift& shift) {
      return is_missing(shift.effect.value) ? -1 : std::abs(shift.effect.value);
    });
    return shifts;
  }

 private:
  /// Of every level, or of the sample's windows.
  [[nodiscard]] Numbers list_values(const SampleList& samples, std::size_t metric) const {
    const Numbers& whole = evaluation_.table.column(metrics_[metric].name).numbers();
    Numbers values;
    for (const LevelSample* sample : samples) {
      values.append_range(sample->windows && metrics_[metric].is_measured_on_windows
                              ? sample->values.columns()[metric].numbers()
                              : select_items(whole, sample->source_rows));
    }
    return values;
  }

  static double compute_independent_share(const SampleList& samples) {
    double share = 1;
    for (const LevelSample* sample : samples) share = std::min(share, sample->get_independent_share());
    return share;
  }

  const Evaluation& evaluation_;
  const ComparedSamples& samples_;
  const std::vector<ComparedMetric>& metrics_;
};

}  // namespace

std::string MetricShift::get_direction() const {
  if (!is_significant()) return "unclear";
  return effect.value > 0 ? "higher" : "lower";
}

GroupShifts compute_shifts_from_reference(const Evaluation& evaluation, std::span<const Method> groups) {
  const ShiftCalculator calculator(evaluation);
  const SampleList reference{&evaluation.get_samples().reference};
  // The least p-value must remain significant once it is multiplied by the number of groups.
  const auto permutations = static_cast<int>(
      std::clamp<double>(4 * groups.size() / kShiftSignificanceLevel, kMinPermutations, kMaxPermutations));
  GroupShifts shifts;
  for (const Method& group : groups) {
    const SampleList own = calculator.list_samples(group);
    const RankShiftTest test = calculator.run_test(std::array{own, reference}, permutations);
    shifts.push_back(calculator.compute_shifts(own, reference, test, 0, groups.size()));
  }
  return shifts;
}

GroupShifts compute_shifts_from_others(const Evaluation& evaluation, std::span<const Method> groups) {
  const ShiftCalculator calculator(evaluation);
  std::vector<SampleList> lists;
  for (const Method& group : groups) lists.push_back(calculator.list_samples(group));
  const RankShiftTest test = calculator.run_test(lists, kMinPermutations);
  GroupShifts shifts;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    SampleList others;
    for (const SampleList& list : lists) {
      if (&list != &lists[group]) others.append_range(list);
    }
    shifts.push_back(calculator.compute_shifts(lists[group], others, test, group, 1));
  }
  return shifts;
}

}  // namespace levelscope
