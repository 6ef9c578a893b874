#include "analysis/findings/comparisons.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/samples.hpp"
#include "analysis/compare/shifts.hpp"
#include "analysis/findings/phrases.hpp"
#include "levelscope/analysis/summarize.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope {
namespace {

/// Of each superlative. There are four, and one has two tests; with kShiftSignificanceLevel they stay below
/// 5%.
constexpr double kSuperlativeSignificanceLevel = 0.003;
/// The size of Cliff's delta from which a difference is more than small (Romano et al. 2006).
constexpr double kMinNamedEffect = 0.33;
constexpr std::size_t kMaxNamedShifts = 3;
/// Of two metrics whose MC is lower, and so whose correlation is above 0.95 in size, only one is named.
constexpr double kRedundantMc = 0.05;

/// One metric of all methods.
class MethodScores {
 public:
  MethodScores(const Evaluation& evaluation, const std::vector<Method>& methods, const std::string& metric)
      : seed_(evaluation.get_context().seed) {
    for (const Method& method : methods) scores_.push_back(score_method(evaluation, method, metric));
  }

  [[nodiscard]] double get_value(std::size_t method) const { return scores_[method].estimate.value; }
  [[nodiscard]] bool is_significantly_lower(std::size_t a, std::size_t b) const {
    return get_value(a) < get_value(b) &&
           test_scores(scores_[a], scores_[b], seed_).p.get_two_sided() <= kSuperlativeSignificanceLevel;
  }

  /// The method that has a value and precedes every other one that has.
  [[nodiscard]] std::optional<std::size_t> find_first(
      const std::function<bool(std::size_t, std::size_t)>& precedes) const {
    Rows scored = list_row_range(0, scores_.size());
    std::erase_if(scored, [&](std::size_t method) { return is_missing(get_value(method)); });
    for (const std::size_t method : scored) {
      const auto follows = [&](std::size_t other) { return other == method || precedes(method, other); };
      if (scored.size() > 1 && std::ranges::all_of(scored, follows)) return method;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::optional<std::size_t> find_lowest() const {
    return find_first([&](std::size_t a, std::size_t b) { return is_significantly_lower(a, b); });
  }

 private:
  std::uint64_t seed_;
  std::vector<MethodScore> scores_;
};

/// As the shares of solid and of empty cells are in a maze.
bool are_redundant(const PairRanking& ranking, const std::string& a, const std::string& b) {
  return std::ranges::any_of(ranking.pairs, [&](const RankedPair& pair) {
    return pair.mc < kRedundantMc && std::minmax(pair.x, pair.y) == std::minmax(a, b);
  });
}

/// The levels of one run are alike by more than their method, so a shift must also stand out from the
/// variation between runs, which is pooled over the methods. True if no method has two runs.
bool holds_across_runs(const Evaluation& evaluation, const std::vector<Method>& methods, std::size_t method,
                       const MetricShift& shift, bool is_from_reference) {
  const ComparedSamples& samples = evaluation.get_samples();
  Numbers own_means;
  Numbers other_means;
  double squares = 0;
  double degrees_of_freedom = 0;
  for (const Method& each : methods) {
    Numbers means;
    for (const std::size_t set : each.sets)
      means.push_back(mean(samples.sets[set].values.column(shift.metric).numbers()));
    std::erase_if(means, is_missing);
    (&each == &methods[method] ? own_means : other_means).append_range(means);
    if (means.size() < 2) continue;
    squares += std::pow(compute_standard_deviation(means), 2) * (means.size() - 1.0);
    degrees_of_freedom += means.size() - 1.0;
  }
  if (degrees_of_freedom == 0) return true;
  const double pooled_variance = squares / degrees_of_freedom;
  const double variance =
      std::fmax(std::pow(compute_standard_deviation(own_means), 2), pooled_variance) / own_means.size() +
      (is_from_reference ? 0 : pooled_variance / other_means.size());
  const TailProbabilities p =
      run_estimate_test({.value = mean(own_means),
                         .standard_error = std::sqrt(variance),
                         .degrees_of_freedom = degrees_of_freedom},
                        {.value = is_from_reference ? shift.reference_mean : mean(other_means),
                         .standard_error = 0,
                         .degrees_of_freedom = degrees_of_freedom + 1});
  return 2 * (shift.effect.value > 0 ? p.higher : p.lower) * methods.size() * samples.plan.metrics.size() <=
         kShiftSignificanceLevel;
}

/// "has higher density (1.2 against 0.4) and lower linearity (...)", or nothing if no shift is notable.
std::optional<Statement> describe_shifts(const Evaluation& evaluation, const std::vector<Method>& methods,
                                         std::size_t method, const std::vector<MetricShift>& shifts,
                                         bool is_from_reference) {
  Statement statement{"difference", methods[method].name};
  std::vector<std::string> parts;
  for (const MetricShift& shift : shifts) {
    // The total of defects says less than its parts.
    if (is_size_metric(shift.metric) || shift.metric == kDefectTotal) continue;
    if (!shift.is_significant() || !(std::abs(shift.effect.value) >= kMinNamedEffect)) continue;
    const auto is_repeated = [&](const std::string& other) {
      return are_redundant(evaluation.get_ranking(), shift.metric, other);
    };
    if (std::ranges::any_of(statement.metrics, is_repeated) ||
        !holds_across_runs(evaluation, methods, method, shift, is_from_reference)) {
      continue;
    }
    statement.metrics.push_back(shift.metric);
    parts.push_back(format_text("{} {}", shift.get_direction(), shift.metric));
    // Outliers can pull the means against the order of most levels, and would then only confuse.
    if ((shift.mean - shift.reference_mean) * shift.effect.value > 0) {
      parts.back() += format_text(" ({} against {})", format_brief_number(shift.mean),
                                  format_brief_number(shift.reference_mean));
    }
    if (parts.size() == kMaxNamedShifts) break;
  }
  if (parts.empty()) return std::nullopt;
  statement.text = format_text("has {}.", format_word_list(parts));
  return statement;
}

bool has_runs(const std::vector<Method>& methods) {
  return std::ranges::any_of(methods, [](const Method& method) { return method.sets.size() > 1; });
}

}  // namespace

std::vector<Statement> describe_lowest_won_share(const Evaluation& evaluation,
                                                 const std::vector<Method>& methods) {
  const MethodScores shares(evaluation, methods, "won");
  const auto lowest = shares.find_lowest();
  if (!lowest) return {};
  return {{"lowest_won_share",
           methods[*lowest].name,
           format_text("has the lowest share: {}.", format_percent(shares.get_value(*lowest))),
           {"won_share"}}};
}

// Repeating few levels is a lack of variety however unlike they are, so the share of distinct levels decides
// first, and the distance between levels only among sets that repeat about equally.
std::vector<Statement> describe_variety(const Evaluation& evaluation, const std::vector<Method>& methods) {
  constexpr double kMaxShareRatio = 1.25;
  const MethodScores shares(evaluation, methods, "distinct_share");
  const MethodScores distances(evaluation, methods, "diversity");
  const auto is_less_varied = [&](std::size_t a, std::size_t b) {
    return shares.is_significantly_lower(a, b) ||
           (!(shares.get_value(a) > kMaxShareRatio * shares.get_value(b)) &&
            !shares.is_significantly_lower(b, a) && distances.is_significantly_lower(a, b));
  };
  std::vector<Statement> statements;
  const auto add_statement = [&](const char* kind, const char* words, std::optional<std::size_t> method) {
    if (!method) return;
    std::string text = format_text("is the {} varied: its levels lie {} apart on average", words,
                                   format_brief_number(distances.get_value(*method)));
    if (shares.get_value(*method) < 0.995) {
      text +=
          format_text(", and {} of a sample of {} are distinct", format_percent(shares.get_value(*method)),
                      format_thousands(evaluation.get_comparison().sample_size));
    }
    statements.push_back({kind, methods[*method].name, text + ".", {"mean_distance"}});
  };
  add_statement("most_varied", "most",
                distances.find_first([&](auto a, auto b) { return is_less_varied(b, a); }));
  add_statement("least_varied", "least", distances.find_first(is_less_varied));
  return statements;
}

std::vector<Statement> describe_nearest_to_reference(const Evaluation& evaluation,
                                                     const std::vector<Method>& methods) {
  const MethodScores distances(evaluation, methods, "energy_distance");
  const auto nearest = distances.find_lowest();
  if (!nearest) return {};
  return {{"nearest_to_reference",
           methods[*nearest].name,
           format_text("is the nearest, at an energy distance of {}.",
                       format_brief_number(distances.get_value(*nearest))),
           {"energy_distance"}}};
}

std::vector<Statement> describe_shifts_from_reference(const Evaluation& evaluation,
                                                      const std::vector<Method>& methods) {
  GroupShifts shifts;
  if (has_runs(methods)) {
    shifts = compute_shifts_from_reference(evaluation, methods);
  } else {
    for (const Method& method : methods)
      shifts.push_back(evaluation.get_comparison().sets[method.sets.front()].shifts);
  }
  std::vector<Statement> statements;
  statements.reserve(methods.size());
  for (std::size_t method = 0; method < methods.size(); ++method) {
    statements.push_back(describe_shifts(evaluation, methods, method, shifts[method], true)
                             .value_or(Statement{"no_difference", methods[method].name,
                                                 "shows no clear shift in any single metric."}));
  }
  return statements;
}

std::vector<Statement> describe_shifts_from_others(const Evaluation& evaluation,
                                                   const std::vector<Method>& methods) {
  const GroupShifts shifts = compute_shifts_from_others(evaluation, methods);
  std::vector<Statement> statements;
  for (std::size_t method = 0; method < methods.size(); ++method) {
    if (auto statement = describe_shifts(evaluation, methods, method, shifts[method], false))
      statements.push_back(*std::move(statement));
  }
  if (statements.empty()) {
    statements.push_back({"no_difference", "",
                          has_runs(methods)
                              ? "No method stands out from the variation between runs on any one metric."
                              : "No set stands out clearly on any one metric."});
  }
  return statements;
}

}  // namespace levelscope
