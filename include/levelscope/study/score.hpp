#pragma once

#include <optional>
#include <vector>

#include "levelscope/neural/similarity_inputs.hpp"
#include "levelscope/study/embed.hpp"

// How well similarity metrics match people, by the two measures of Berns et al. (2024).
namespace levelscope {

struct ScoreOptions {
  /// None means `perceptual` and the default forms of the paper's tile metrics.
  std::vector<SimilarityOptions> metrics;
  SimilarityInputs inputs;  ///< Its images are found by find_images_of_condition.
  /// The people's space, as Embedding::points. Without it, one is made with `embed`.
  std::optional<Table> embedding;
  EmbedOptions embed;
  /// Adds `mse_low, mse_high, kappa_low, kappa_high`: 95% intervals from resampling the levels.
  bool intervals = false;
};

struct Scores {
  /// `metric, mse, kappa, kappa_max, unachieved, quantity, allocation`, after `condition` if there are
  /// several. Agreement is the mean over participants, or that of all judgements pooled if no participants
  /// are named.
  Table metrics;
  /// `condition, metric, participant`, then the same five figures of agreement. No rows without participants.
  Table participants;
  Table embedding;  ///< The one that `mse` was taken against.
};

Scores score_metrics(const Judgements& judgements, const Corpus& corpus, const ScoreOptions& options = {},
                     const Context& context = {});

/// Throws Error unless the judgements say who made them, for a caller who wants Scores::participants.
void require_participants(const Judgements& judgements);

/// The directory's subdirectory of the condition's name if it has one, else the directory itself. But the
/// condition "pattern" of design_study showed no screenshots, and has no images unless it has such a
/// subdirectory.
std::filesystem::path find_images_of_condition(const std::filesystem::path& directory,
                                               const Condition& condition);

/// As find_images_of_condition, for a caller that needs what participants saw. Throws Error for the condition
/// "image" of design_study if `directory` is empty.
std::filesystem::path require_images_of_condition(const std::filesystem::path& directory,
                                                  const Condition& condition);

/// Joins tables such as Scores::participants, keeping `condition, metric, participant` and the figure.
/// A table without `condition` is a condition named by the stem of its name.
Table join_participant_tables(const std::vector<std::pair<std::string, Table>>& named_tables,
                              const std::string& figure = "kappa");

/// The paper's tests on a joined table, as `test, within, a, b, p, statistic, degrees_of_freedom`:
/// - `anova` over the metrics within a condition;
/// - `paired_t` between two metrics within a condition, by participant;
/// - `independent_t_bh` between two conditions within a metric, Benjamini-Hochberg corrected over its pairs.
Table run_significance_tests(const Table& participants, const std::string& figure = "kappa");

}  // namespace levelscope
