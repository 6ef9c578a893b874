#include "levelscope/study/score.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/stats/agreement.hpp"
#include "levelscope/stats/summary.hpp"
#include "levelscope/study/design.hpp"
#include "study/triplet_counts.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kLevelResamples = 1000;

constexpr std::array<std::pair<const char*, double Agreement::*>, 5> kAgreementFigures{
    {{"kappa", &Agreement::kappa},
     {"kappa_max", &Agreement::kappa_max},
     {"unachieved", &Agreement::unachieved},
     {"quantity", &Agreement::quantity},
     {"allocation", &Agreement::allocation}}};

/// Without the patterns that are larger than some stimulus.
std::vector<SimilarityOptions> get_default_study_metrics(const Judgements& judgements, const Corpus& corpus) {
  int largest_pattern = 4;
  for (const Condition& condition : judgements.conditions) {
    for (const LevelRef& level : get_levels(condition, corpus)) {
      largest_pattern = std::min({largest_pattern, level.level->width, level.level->height});
    }
  }
  std::vector<SimilarityOptions> metrics{{"perceptual"}, {"ncd"}, {"hamming"}, {"tile_frequencies"}};
  for (int side = 2; side <= largest_pattern; ++side)
    metrics.push_back({format_text("tile_patterns_{0}x{0}", side)});
  for (const char* axis : {"horizontal", "vertical", "diagonal_forward", "diagonal_backward"}) {
    metrics.push_back({format_text("symmetry_{}", axis)});
  }
  return metrics;
}

std::vector<SimilarityOptions> drop_repeats(const std::vector<SimilarityOptions>& asked) {
  std::vector<SimilarityOptions> metrics;
  for (const SimilarityOptions& metric : asked) {
    if (std::ranges::count(metrics, metric.metric, &SimilarityOptions::metric) == 0)
      metrics.push_back(metric);
  }
  return metrics;
}

/// 1 - distance / largest distance.
Matrix compute_human_similarities(const Matrix& points) {
  require_room_for_pairs(points.rows, points.rows);
  Matrix result = Matrix::zeros(points.rows, points.rows);
  for (std::size_t a = 0; a < points.rows; ++a) {
    for (std::size_t b = 0; b < points.rows; ++b) {
      for (std::size_t axis = 0; axis < points.columns; ++axis) {
        result.at(a, b) = std::hypot(result.at(a, b), points.at(a, axis) - points.at(b, axis));
      }
    }
  }
  const double largest = std::ranges::max(result.values);
  for (double& value : result.values) value = 1 - value / largest;
  return result;
}

/// After scaling the metric to [0, 1]. All are missing if it gives every pair the same value.
Matrix compute_squared_errors(Matrix metric, const Matrix& human) {
  // As in the paper, a metric that depends on the order counts with the earlier level first.
  for (std::size_t a = 0; a < metric.rows; ++a) {
    for (std::size_t b = 0; b < a; ++b) metric.at(a, b) = metric.at(b, a);
  }
  const Summary range = summarize(metric.values);
  for (std::size_t cell = 0; cell < metric.values.size(); ++cell) {
    const double error = (metric.values[cell] - range.min) / (range.max - range.min) - human.values[cell];
    metric.values[cell] = error * error;
  }
  return metric;
}

/// The questions, sorted by the option that a metric picks. In a tie it picks the first.
class Picks {
 public:
  Picks(const Matrix& metric, const std::vector<TripletCounts>& tallies) {
    for (const TripletCounts& entry : tallies) {
      const double lead = metric.at(entry.reference, entry.first) - metric.at(entry.reference, entry.second);
      if (!is_missing(lead)) by_pick_[lead < 0 ? 1 : 0].push_back(entry);
    }
  }

  /// `copies` says how often each level was drawn.
  [[nodiscard]] Agreement compute_agreement_with_people(const Numbers& copies) const {
    RatingCounts counts{};
    for (const std::size_t pick : {0, 1}) {
      double chose_first = 0;
      double chose_second = 0;
      for (const TripletCounts& entry : by_pick_[pick]) {
        const double weight = copies[entry.reference] * copies[entry.first] * copies[entry.second];
        chose_first += weight * entry.chose_first;
        chose_second += weight * entry.chose_second;
      }
      counts[0][pick] = chose_first;
      counts[1][pick] = chose_second;
    }
    return agreement(counts);
  }

 private:
  std::array<std::vector<TripletCounts>, 2> by_pick_;
};

/// Two copies of one level are no pair, so the diagonal keeps the share that it has without resampling.
double compute_resampled_error(const Matrix& errors, const Numbers& copies) {
  double diagonal = 0;
  double sum = 0;
  double pairs = 0;
  for (std::size_t a = 0; a < errors.rows; ++a) {
    diagonal += copies[a] * errors.at(a, a);
    for (std::size_t b = 0; b < a; ++b) {
      sum += copies[a] * copies[b] * errors.at(a, b);
      pairs += copies[a] * copies[b];
    }
  }
  const double levels = errors.rows;
  return (diagonal / levels + (levels - 1) * sum / pairs) / levels;
}

/// What people said in one condition, in the forms that metrics are held against.
class People {
 public:
  People(const Condition& condition, const Matrix& points)
      : condition_(condition),
        similarities_(compute_human_similarities(points)),
        pooled_(count_triplets(condition.judgements)),
        once_each_(points.rows, 1) {
    std::vector<std::vector<Judgement>> own(condition.participants.size());
    if (own.empty()) return;
    for (const Judgement& judgement : condition.judgements) own[judgement.participant].push_back(judgement);
    for (const auto& judgements : own) by_participant_.push_back(count_triplets(judgements));
  }

  [[nodiscard]] Table participant_rows(const std::string& name, const Matrix& metric) const {
    std::vector<Agreement> agreements;
    agreements.reserve(by_participant_.size());
    for (const auto& tallies : by_participant_)
      agreements.push_back(Picks(metric, tallies).compute_agreement_with_people(once_each_));
    Table table;
    table.add("metric", Texts(agreements.size(), name));
    table.add("participant", condition_.participants);
    for (const auto& [figure, member] : kAgreementFigures) table.add(figure, agreements, member);
    return in_condition(condition_.name, table);
  }

  [[nodiscard]] Table make_metric_row(const std::string& name, const Matrix& metric,
                                      const Table& participants) const {
    const Agreement pooled = Picks(metric, pooled_).compute_agreement_with_people(once_each_);
    Table row;
    row.add("metric", Texts{name});
    row.add("mse", Numbers{mean(compute_squared_errors(metric, similarities_).values)});
    for (const auto& [figure, member] : kAgreementFigures) {
      row.add(figure, Numbers{participants.rows() > 0 ? mean(participants.column(figure).numbers())
                                                      : pooled.*member});
    }
    return row;
  }

  /// A percentile bootstrap over the levels, with the embedding and the metric's scale held fixed.
  void add_intervals(Table& row, const Matrix& metric, const Context& context) const {
    const Matrix errors = compute_squared_errors(metric, similarities_);
    const Picks picks(metric, pooled_);
    // Few participants would keep enough triplets in a sample, so kappa is pooled and moved to their mean.
    const double shift =
        row.column("kappa").numbers()[0] - picks.compute_agreement_with_people(once_each_).kappa;
    Numbers mse(kLevelResamples);
    Numbers kappa(kLevelResamples);
    parallel_for(context, kLevelResamples, [&](std::size_t sample) {
      Random random(context.seed, sample);
      Numbers copies(errors.rows);
      for (std::size_t draw = 0; draw < copies.size(); ++draw) ++copies[random.below(copies.size())];
      mse[sample] = compute_resampled_error(errors, copies);
      kappa[sample] = picks.compute_agreement_with_people(copies).kappa + shift;
    });
    row.add("mse_low", Numbers{quantile(mse, 0.025)});
    row.add("mse_high", Numbers{quantile(mse, 0.975)});
    row.add("kappa_low", Numbers{quantile(kappa, 0.025)});
    row.add("kappa_high", Numbers{quantile(kappa, 0.975)});
  }

 private:
  const Condition& condition_;
  Matrix similarities_;
  std::vector<TripletCounts> pooled_;
  std::vector<std::vector<TripletCounts>> by_participant_;
  Numbers once_each_;
};

}  // namespace

void require_participants(const Judgements& judgements) {
  for (const Condition& condition : judgements.conditions) {
    if (condition.participants.empty()) {
      fail("the judgements of {} have no `participant` column; add one to get a row for each",
           condition.name);
    }
  }
}

std::filesystem::path find_images_of_condition(const std::filesystem::path& directory,
                                               const Condition& condition) {
  if (directory.empty()) return {};
  if (std::error_code ignored; is_directory(directory / condition.name, ignored))
    return directory / condition.name;
  return condition.name == kPatternCondition ? std::filesystem::path() : directory;
}

std::filesystem::path require_images_of_condition(const std::filesystem::path& directory,
                                                  const Condition& condition) {
  if (directory.empty() && condition.name == kImageCondition) {
    fail("participants of the condition {} saw screenshots; give the study's directory stimuli as `images=`",
         condition.name);
  }
  return find_images_of_condition(directory, condition);
}

Scores score_metrics(const Judgements& judgements, const Corpus& corpus, const ScoreOptions& options,
                     const Context& context) {
  const std::vector<SimilarityOptions> metrics =
      options.metrics.empty() ? get_default_study_metrics(judgements, corpus) : drop_repeats(options.metrics);
  if (options.inputs.weights && std::ranges::none_of(metrics, takes_weights)) {
    fail("weights are for the metric `perceptual`; add it to the metrics");
  }
  if (options.embedding && options.embedding->find("condition") == nullptr &&
      judgements.conditions.size() > 1) {
    fail("the embedding is of one condition, but the judgements have {}; choose one with `condition=`",
         judgements.conditions.size());
  }
  const auto reads_images = [](const SimilarityOptions& metric) {
    return static_cast<bool>(attach_inputs({.metric = metric.metric}, {}).scorer);
  };
  if (std::ranges::any_of(metrics, reads_images)) {
    for (const Condition& condition : judgements.conditions)
      require_images_of_condition(options.inputs.images, condition);
  }
  Scores scores{.embedding = options.embedding ? *options.embedding
                                               : embed(judgements, corpus, options.embed, context).points};
  for (const Condition& condition : judgements.conditions) {
    const std::vector<LevelRef> levels = get_levels(condition, corpus);
    const People people(condition, get_points(scores.embedding, condition, levels));
    SimilarityInputs inputs = options.inputs;
    inputs.images = find_images_of_condition(inputs.images, condition);
    std::vector<std::unique_ptr<Scorer>> scorers;  // Made first, so that a wrong name fails before the work.
    scorers.reserve(metrics.size());
    for (const SimilarityOptions& metric : metrics)
      scorers.push_back(make_scorer(attach_inputs(metric, inputs)));

    for (std::size_t index = 0; index < metrics.size(); ++index) {
      const LevelIds ids = scorers[index]->add(levels, context);
      const Matrix matrix = score_matrix(*scorers[index], ids, ids, context);
      const Table participants = people.participant_rows(metrics[index].metric, matrix);
      Table row = people.make_metric_row(metrics[index].metric, matrix, participants);
      if (options.intervals) people.add_intervals(row, matrix, context);
      scores.participants.append(participants);
      append_condition(scores.metrics, row, condition, judgements);
    }
  }
  return scores;
}

}  // namespace levelscope
