// Tile-pattern KL divergence (Lucas and Volz 2019). A pattern counted c times among n windows has the share
// (c + e) / ((n + e) (1 + e)), and KL(P || Q) sums P log(P / Q) over the patterns that occur in P.

#include "levelscope/similarity/pattern_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"
#include "similarity/scorers/pattern_counter.hpp"

namespace levelscope {
namespace {

/// The e above, which keeps the term of an absent pattern finite.
constexpr double kPatternSmoothing = 1e-5;

double compute_denominator(double total) { return (total + kPatternSmoothing) * (1 + kPatternSmoothing); }

/// The logarithm of the smoothed count. Most counts are small, and theirs come from a table.
double compute_log_count(double count) {
  static const Numbers kTable = [] {
    Numbers table(1024);
    for (std::size_t index = 0; index < table.size(); ++index)
      table[index] = std::log(index + kPatternSmoothing);
    return table;
  }();
  return count < kTable.size() ? kTable[static_cast<std::size_t>(count)]
                               : std::log(count + kPatternSmoothing);
}

/// The summed counts of some levels. It takes time in proportion to their patterns, not to all patterns,
/// since each thread reuses one array. A thread has one instance at a time.
class PooledCounts {
 public:
  PooledCounts(std::span<const PatternCounts> levels, std::span<const std::size_t> sample)
      : counts_(get_thread_counts()) {
    for (const std::size_t index : sample) {
      const PatternCounts& level = levels[index];
      for (std::size_t entry = 0; entry < level.ids.size(); ++entry) {
        const std::uint32_t id = level.ids[entry];
        if (id >= counts_.size()) counts_.resize(2 * std::size_t{id} + 1);
        if (counts_[id] == 0) ids.push_back(id);
        counts_[id] += level.counts[entry];
      }
      total += static_cast<double>(level.total);
    }
  }
  PooledCounts(const PooledCounts&) = delete;
  PooledCounts& operator=(const PooledCounts&) = delete;
  ~PooledCounts() {
    for (const std::uint32_t id : ids) counts_[id] = 0;
  }

  [[nodiscard]] double get_count(std::uint32_t id) const { return id < counts_.size() ? counts_[id] : 0; }

  std::vector<std::uint32_t> ids;  ///< The patterns that occur.
  double total = 0;

 private:
  static Numbers& get_thread_counts() {
    thread_local Numbers counts;
    return counts;
  }

  Numbers& counts_;
};

}  // namespace

struct PatternModel::Reference {
  PatternCounter counter;
  std::vector<PatternCounts> levels;
};

PatternModel::PatternModel(std::span<const LevelRef> reference, Window window, const Context& context) {
  PatternCounter counter(window, true);
  std::vector<PatternCounts> levels = counter.count(reference, context);
  counts_.resize(counter.size());
  for (const PatternCounts& level : levels) add_level(level, 1);
  update_logarithms();
  reference_ = std::make_shared<const Reference>(std::move(counter), std::move(levels));
}

void PatternModel::add_level(const PatternCounts& level, double sign) {
  for (std::size_t entry = 0; entry < level.ids.size(); ++entry)
    counts_[level.ids[entry]] += sign * level.counts[entry];
  total_ += sign * static_cast<double>(level.total);
}

void PatternModel::update_logarithms() {
  log_counts_.resize(counts_.size());
  count_sum_ = count_log_sum_ = 0;
  for (std::size_t id = 0; id < counts_.size(); ++id) {
    log_counts_[id] = compute_log_count(counts_[id]);
    if (counts_[id] == 0) continue;
    count_sum_ += counts_[id] + kPatternSmoothing;
    count_log_sum_ += (counts_[id] + kPatternSmoothing) * log_counts_[id];
  }
}

PatternModel PatternModel::omit_levels(std::span<const std::size_t> group) const {
  PatternModel model = *this;
  for (const std::size_t index : group) model.add_level(reference_->levels[index], -1);
  model.update_logarithms();
  return model;
}

std::vector<PatternCounts> PatternModel::count_patterns(std::span<const LevelRef> levels,
                                                        const Context& context) const {
  return PatternCounter(reference_->counter).count(levels, context);
}

PatternDivergence PatternModel::compute_divergence(std::span<const PatternCounts> levels,
                                                   std::span<const std::size_t> sample) const {
  const PooledCounts own(levels, sample);
  if (total_ == 0 || own.total == 0) return {};
  const double log_absent = compute_log_count(0);
  const double log_ratio = std::log(compute_denominator(own.total) / compute_denominator(total_));
  // `missing` starts as if the sample had no pattern, and each pattern that it has corrects that.
  double missing = count_log_sum_ + count_sum_ * (log_ratio - log_absent);
  double invented = 0;
  for (const std::uint32_t id : own.ids) {
    const bool is_known = id < counts_.size() && counts_[id] > 0;
    const double log_count = compute_log_count(own.get_count(id));
    invented += (own.get_count(id) + kPatternSmoothing) *
                (log_count - log_ratio - (is_known ? log_counts_[id] : log_absent));
    if (is_known) missing -= (counts_[id] + kPatternSmoothing) * (log_count - log_absent);
  }
  // Rounding, and smoothed shares that do not sum to 1, leave a residue on either side of 0.
  const auto clamp_residue = [](double divergence) { return divergence < 1e-11 ? 0 : divergence; };
  return {clamp_residue(missing / compute_denominator(total_)),
          clamp_residue(invented / compute_denominator(own.total))};
}

/// The expected divergence between two independent samples of `size` levels: the cross-entropy of each group
/// under a sample of the other groups, minus the entropy of that sample.
double PatternModel::estimate_self_divergence(std::span<const std::vector<std::size_t>> groups,
                                              std::size_t size, const Context& context) const {
  constexpr std::size_t kSampledLevels = 2000;
  const std::span<const PatternCounts> levels = reference_->levels;
  const std::size_t repeats = std::clamp(kSampledLevels / (size * groups.size()), 1UZ, 10UZ);
  struct Trial {
    double cross_entropy_sum = 0;
    double held_out_total = 0;
    double entropy_sum = 0;
    double sample_total = 0;
  };
  std::vector<Trial> trials(repeats * groups.size());
  parallel_for(context, trials.size(), [&](std::size_t index) {
    const std::vector<std::size_t>& held_out = groups[index % groups.size()];
    std::vector<std::size_t> others;
    for (const std::vector<std::size_t>& group : groups) {
      if (&group != &held_out) others.append_range(group);
    }
    Random(context.seed, index).shuffle(others);
    const PooledCounts sample(levels, std::span(others).first(std::min(size, others.size())));
    if (sample.total == 0) return;
    const double log_denominator = std::log(compute_denominator(sample.total));
    const auto get_surprisal = [&](std::uint32_t id) {
      return log_denominator - compute_log_count(sample.get_count(id));
    };
    Trial trial{.sample_total = sample.total};
    for (const std::uint32_t id : sample.ids) trial.entropy_sum += sample.get_count(id) * get_surprisal(id);
    for (const std::size_t level : held_out) {
      for (std::size_t entry = 0; entry < levels[level].ids.size(); ++entry)
        trial.cross_entropy_sum += levels[level].counts[entry] * get_surprisal(levels[level].ids[entry]);
      trial.held_out_total += static_cast<double>(levels[level].total);
    }
    trials[index] = trial;
  });
  const auto sum_trials = [&](double Trial::* member) {
    double sum = 0;
    for (const Trial& trial : trials) sum += trial.*member;
    return sum;
  };
  const double divergence = sum_trials(&Trial::cross_entropy_sum) / sum_trials(&Trial::held_out_total) -
                            sum_trials(&Trial::entropy_sum) / sum_trials(&Trial::sample_total);
  return divergence < 1e-11 ? 0 : divergence;
}

// Cross-entropy is linear in its first argument, so the expectation of the mean of both directions, for n and
// m levels, is the mean of the self-divergences at n and at m. Beyond the largest size that leaves a group
// out, the self-divergence is extrapolated as a power of the size.
double PatternModel::estimate_baseline(std::span<const std::vector<std::size_t>> groups,
                                       std::size_t sample_size, const Context& context) const {
  if (groups.size() < 2) return kMissing;
  const std::size_t level_count = reference_->levels.size();
  const std::size_t max_size = level_count - (level_count + groups.size() - 1) / groups.size();
  const std::size_t smaller_size = std::max(max_size / 3, 1UZ);
  const double at_max_size = estimate_self_divergence(groups, max_size, context);
  const double at_smaller_size = estimate_self_divergence(groups, smaller_size, context);
  const double exponent =
      max_size > smaller_size && at_smaller_size > at_max_size && at_max_size > 0
          ? std::max(std::log(at_max_size / at_smaller_size) / std::log(1.0 * max_size / smaller_size), -1.0)
          : 0;
  const auto estimate_at = [&](std::size_t size) {
    return size < max_size ? estimate_self_divergence(groups, size, context)
                           : at_max_size * std::pow(1.0 * size / max_size, exponent);
  };
  return (estimate_at(sample_size) + estimate_at(level_count)) / 2;
}

}  // namespace levelscope
