#include "levelscope/study/select.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "levelscope/analysis/duplicates.hpp"
#include "levelscope/analysis/similarity_map.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/ranks.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kAnnealingStepsPerPoint = 2000;
constexpr double kFinalTemperature = 1e-3;

/// A sample that keeps what its cost needs, so that swapping a point takes constant time.
class HypercubeSample {
 public:
  HypercubeSample(std::span<const MapPoint> points, std::size_t count) : count_(count) {
    for (const MapPoint& point : points) {
      axes_[0].values.push_back(point.x);
      axes_[1].values.push_back(point.y);
    }
    for (Axis& axis : axes_) {
      axis.members.resize(count);
      axis.strata.resize(points.size());
      std::size_t rank = 0;
      for (const std::uint32_t point : sort_rows(axis.values))
        axis.strata[point] = rank++ * count / points.size();
    }
    target_ = pearson(axes_[0].values, axes_[1].values);
    misfit_ = 2 * static_cast<int>(count);
  }

  /// Adds a point with a `change` of 1, or removes it with -1.
  void update(std::size_t point, int change) {
    for (Axis& axis : axes_) {
      int& members = axis.members[axis.strata[point]];
      misfit_ += std::abs(members + change - 1) - std::abs(members - 1);
      members += change;
      axis.sum += change * axis.values[point];
      axis.squares += change * axis.values[point] * axis.values[point];
    }
    products_ += change * axes_[0].values[point] * axes_[1].values[point];
  }

  /// The paper's O1 + O3.
  [[nodiscard]] double cost() const {
    const auto& [x, y] = axes_;
    const double spread =
        std::sqrt((x.squares - x.sum * x.sum / count_) * (y.squares - y.sum * y.sum / count_));
    const double gap = std::abs((products_ - x.sum * y.sum / count_) / spread - target_);
    return misfit_ + (std::isfinite(gap) ? 2 * gap : 0);
  }

 private:
  struct Axis {
    Numbers values;
    std::vector<std::size_t> strata;  ///< By point.
    std::vector<int> members;         ///< By stratum.
    double sum = 0;
    double squares = 0;
  };

  double count_;
  std::array<Axis, 2> axes_;
  double products_ = 0;
  double target_ = 0;
  int misfit_ = 0;
};

/// Positions in Corpus::levels(), without repeats of a level, and no more than a map holds.
std::vector<std::size_t> list_candidate_rows(const Corpus& corpus, std::size_t limit,
                                             const Context& context) {
  const std::vector<std::size_t> first = find_first_identical(corpus.levels(), context);
  std::vector<std::size_t> distinct;
  for (std::size_t row = 0; row < first.size(); ++row) {
    if (first[row] == row) distinct.push_back(row);
  }
  std::vector<std::size_t> rows = Random(context.seed).sample(distinct.size(), limit);
  if (rows.size() < distinct.size())
    context.log_message(format_text("choosing among a sample of {}", format_count(limit, "level")));
  for (std::size_t& row : rows) row = distinct[row];
  return rows;
}

}  // namespace

std::vector<std::size_t> draw_latin_hypercube(std::span<const MapPoint> points, std::size_t count,
                                              std::uint64_t seed) {
  Random random(seed);
  std::vector<std::size_t> order(points.size());  // The sample, then the other points.
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  HypercubeSample sample(points, count);
  for (std::size_t index = 0; index < count; ++index) sample.update(order[index], 1);
  const auto swap = [&](std::size_t inside, std::size_t outside) {
    sample.update(order[inside], -1);
    sample.update(order[outside], 1);
    std::swap(order[inside], order[outside]);
  };

  std::vector<std::size_t> best(order.begin(), order.begin() + count);
  double best_cost = sample.cost();
  const std::size_t steps = count < points.size() ? kAnnealingStepsPerPoint * count : 0;
  for (std::size_t step = 0; step < steps; ++step) {
    const double temperature = std::pow(kFinalTemperature, static_cast<double>(step) / steps);
    const double before = sample.cost();
    const std::size_t inside = random.below(count);
    const std::size_t outside = count + random.below(points.size() - count);
    swap(inside, outside);
    if (!random.chance(std::exp((before - sample.cost()) / temperature))) swap(inside, outside);
    if (sample.cost() < best_cost) {
      best_cost = sample.cost();
      best.assign(order.begin(), order.begin() + count);
    }
  }
  std::ranges::sort(best);
  return best;
}

Table select_stimuli(const Corpus& corpus, const SelectOptions& options, const Context& context) {
  if (options.count < 3 || options.count > kMaxStimuli) {
    fail("a study has 3 to {} stimuli, not {}", kMaxStimuli, options.count);
  }
  MapOptions mapping{.similarity = options.similarity, .neighbours = 0, .examples = 0};
  mapping.rows = list_candidate_rows(corpus, mapping.max_levels, context);
  if (mapping.rows.size() < options.count) {
    fail("{} cannot be selected from {}; ask for fewer with -n", options.count,
         format_count(mapping.rows.size(), "distinct level"));
  }
  const SimilarityMap map = map_levels(corpus, mapping, context);

  std::vector<std::size_t> rows;
  Numbers x;
  Numbers y;
  for (const std::size_t point : draw_latin_hypercube(map.points, options.count, context.seed)) {
    rows.push_back(map.rows[point]);
    x.push_back(map.points[point].x);
    y.push_back(map.points[point].y);
  }
  Table table = make_level_table(corpus).select_rows(rows);
  table.add("x", std::move(x));
  table.add("y", std::move(y));
  return table;
}

}  // namespace levelscope
