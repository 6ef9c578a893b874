#include "analysis/run_similarity.hpp"

#include <ranges>
#include <unordered_map>

#include "levelscope/similarity/gameplay.hpp"

namespace levelscope {

SimilarityOptions make_run_similarity(const Evaluation& evaluation) {
  const EvaluationOptions& options = evaluation.get_options();
  SimilarityOptions similarity = options.compare.similarity;
  if (!is_gameplay(similarity)) return similarity;

  const auto results = std::make_shared<std::unordered_map<const Level*, CachedResult>>();
  for (const EvaluatedSet& set : evaluation.sets) {
    for (const auto& [level, result] : std::views::zip(set.input->levels, set.get_part(evaluation.results))) {
      if (result) results->try_emplace(&level, *result);
    }
  }
  similarity.scorer = [results, play = options.measure.play] {
    return make_gameplay_scorer(play, [results](const Level& level) {
      const auto found = results->find(&level);
      return found == results->end() ? nullptr : &found->second;
    });
  };
  return similarity;
}

}  // namespace levelscope
