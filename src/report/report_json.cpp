#include "report/report_json.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include "levelscope/analysis/findings.hpp"
#include "levelscope/analysis/summarize.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/games/defects.hpp"
#include "levelscope/stats/summary.hpp"
#include "report/motion.hpp"

namespace levelscope {
namespace {

/// The groups of duplicates of each set that the page can show.
constexpr std::size_t kLargestGroups = 6;
/// Bodies, counted at each step, that the drawn runs share out evenly. This bounds the size of the page.
constexpr std::size_t kMaxDrawnBodies = 30'000'000;
/// Below this, a double also holds the half steps between integers.
constexpr double kMaxExactInteger = 0x1p52;
constexpr std::size_t kMaxListedMalformedSamples = 1000;  ///< Of each set.

std::span<const DuplicateGroup> list_largest_groups(const SetComparison& set) {
  return std::span(set.groups).first(std::min(set.groups.size(), kLargestGroups));
}

Json serialize_estimate(const Estimate& estimate) { return {estimate.value, estimate.low, estimate.high}; }

Json serialize_set_comparison(const SetComparison& set) {
  Json groups = Json::array();
  for (const DuplicateGroup& group : list_largest_groups(set)) {
    groups.push_back({{"row", group.rows.front()}, {"size", group.rows.size()}, {"isExact", group.is_exact}});
  }
  Json shifts = Json::array();
  for (const MetricShift& shift : set.shifts) {
    shifts.push_back({{"metric", shift.metric},
                      {"mean", shift.mean},
                      {"referenceMean", shift.reference_mean},
                      {"effect", serialize_estimate(shift.effect)},
                      {"direction", shift.get_direction()}});
  }
  return {{"sampleSize", set.sample_size},
          {"malformedCount", set.malformed_count},
          {"wonShare", serialize_estimate(set.won_share)},
          {"effectiveLevelCount", serialize_estimate(set.effective_level_count)},
          {"vendi", serialize_estimate(set.vendi)},
          {"meanDistance", serialize_estimate(set.mean_distance)},
          {"nearestDistance", serialize_estimate(set.nearest_distance)},
          {"rangeCoverage", serialize_estimate(set.range_coverage)},
          {"duplicates", set.duplicates},
          {"nearDuplicates", set.near_duplicates},
          {"groups", groups},
          {"energyDistance", serialize_estimate(set.energy_distance)},
          {"energyDistanceBaseline", set.energy_distance_baseline},
          {"patternKlBaseline", set.pattern_kl_baseline},
          {"energyP", set.energy_p},
          {"patternKl", serialize_estimate(set.pattern_kl)},
          {"patternKlMissing", set.pattern_kl_missing},
          {"patternKlInvented", set.pattern_kl_invented},
          {"precision", serialize_estimate(set.precision)},
          {"coverage", serialize_estimate(set.coverage)},
          {"exactCopies", set.exact_copies},
          {"copyingLevels", set.copying_levels},
          {"longestCopyRow", set.longest_copy_row ? Json(*set.longest_copy_row) : Json()},
          {"shifts", shifts}};
}

Json serialize_malformed_samples(const LevelSet& set) {
  Json list = Json::array();
  for (const MalformedSample& sample : set.malformed_samples | std::views::take(kMaxListedMalformedSamples))
    list.push_back({{"name", sample.name}, {"reason", strip_absolute_directories(sample.reason)}});
  return list;
}

Json serialize_sets(const Evaluation& evaluation) {
  const std::vector<SetComparison>& compared = evaluation.get_comparison().sets;
  Json sets = Json::array();
  for (std::size_t index = 0; index < evaluation.sets.size(); ++index) {
    const EvaluatedSet& set = evaluation.sets[index];
    sets.push_back({{"name", set.name()},
                    {"firstRow", set.first_row},
                    {"size", set.size()},
                    {"isReference", set.is_reference},
                    {"malformedSamples", serialize_malformed_samples(*set.source)},
                    {"typical", evaluation.get_map().examples[index].typical},
                    {"extreme", evaluation.get_map().examples[index].extreme},
                    {"comparison", serialize_set_comparison(compared[index])}});
  }
  return sets;
}

/// The methods with their runs, and `summarize`'s default table.
Json serialize_methods(const Evaluation& evaluation, const std::vector<Method>& methods) {
  const MethodSummary summary = score_methods(evaluation, methods, list_default_summary_metrics(evaluation));
  Json list = Json::array();
  for (std::size_t index = 0; index < methods.size(); ++index) {
    Json scores = Json::object();
    for (std::size_t metric = 0; metric < summary.metrics.size(); ++metric)
      scores[summary.metrics[metric]] = serialize_estimate(summary.scores[metric][index].estimate);
    list.push_back({{"name", methods[index].name}, {"sets", methods[index].sets}, {"scores", scores}});
  }
  return list;
}

Json serialize_metric(const Evaluation& evaluation, const Metric& metric) {
  const Numbers& values = evaluation.get_values(metric);
  Json summaries = Json::array();
  for (const EvaluatedSet& set : evaluation.sets) {
    const Summary summary = evaluation.summarize_metric(metric, set);
    summaries.push_back({{"count", summary.count},
                         {"missing", summary.missing},
                         {"mean", summary.mean},
                         {"lowerWhisker", summary.lower_whisker},
                         {"lowerQuartile", summary.lower_quartile},
                         {"median", summary.median},
                         {"upperQuartile", summary.upper_quartile},
                         {"upperWhisker", summary.upper_whisker}});
  }
  const RangeAxis axis = evaluation.compute_axis(metric.name);
  const RangeAxis extent = compute_range_axis(values);
  const bool is_integer = std::ranges::all_of(values, [](double value) {
    return is_missing(value) || (value == std::floor(value) && std::abs(value) < kMaxExactInteger);
  });
  return {{"name", metric.name},
          {"extent", {extent.min, extent.max}},
          {"isInteger", is_integer},
          {"suite", metric.suite},
          {"meaning", metric.meaning},
          {"unit", metric.unit},
          {"min", axis.min},
          {"max", axis.max},
          {"direction", metric.direction},
          {"summaries", summaries},
          {"values", pack_numbers(values)}};
}

Json serialize_ranking(const PairRanking& ranking, const PairOptions& options) {
  const TopPairs top = find_top_pairs(ranking);
  return {{"bins", options.bins},
          {"fitness", ranking.fitness ? Json(*ranking.fitness) : Json()},
          {"cellFitness", options.cell_fitness == CellFitness::best ? "best" : "mean"},
          {"pairs", serialize_table(ranking.table())},
          {"byMetric", serialize_table(top.by_metric)},
          {"byMix", serialize_table(top.by_mix)}};
}

/// Columns by row that are no metrics. What is never set is missing.
class FactColumns {
 public:
  explicit FactColumns(std::size_t rows) : rows_(rows) {}

  void set(const std::string& name, std::size_t row, double value) {
    columns_.try_emplace(name, rows_, kMissing).first->second[row] = value;
  }

  [[nodiscard]] Json json() const {
    Json packed = Json::object();
    for (const auto& [name, values] : columns_) packed[name] = pack_numbers(values);
    return packed;
  }

 private:
  std::size_t rows_;
  std::map<std::string, Numbers> columns_;
};

/// Returns the distinct outcomes, into which the fact `outcome` points.
Json add_outcomes(const Evaluation& evaluation, FactColumns& facts) {
  Json outcomes = Json::array();
  std::map<std::tuple<Verdict, std::string_view, std::string_view>, std::size_t> known;
  for (std::size_t row = 0; row < evaluation.results.size(); ++row) {
    const std::optional<CachedResult>& level = evaluation.results[row];
    if (!level) continue;
    const auto [entry, is_new] =
        known.try_emplace({level->verdict, level->obstacle, level->reason}, known.size());
    if (is_new) {
      outcomes.push_back({{"verdict", to_string(level->verdict)},
                          {"obstacle", level->obstacle},
                          {"reason", strip_absolute_directories(level->reason)}});
    }
    facts.set("outcome", row, entry->second);
  }
  return outcomes;
}

void add_map_and_duplicates(const Evaluation& evaluation, FactColumns& facts) {
  const SimilarityMap& map = evaluation.get_map();
  for (std::size_t index = 0; index < map.rows.size(); ++index) {
    // Single precision is ample for an image, and its zeros pack well.
    facts.set("map_x", map.rows[index], static_cast<float>(map.points[index].x));
    facts.set("map_y", map.rows[index], static_cast<float>(map.points[index].y));
  }
  for (const SetComparison& set : evaluation.get_comparison().sets) {
    for (const DuplicateGroup& group : set.groups) {
      for (const std::size_t row : group.rows) facts.set("duplicate_group", row, group.rows.front());
    }
  }
}

void add_copying(const Evaluation& evaluation, FactColumns& facts) {
  for (const EvaluatedSet& set : evaluation.sets) {
    if (set.is_reference || evaluation.reference_rows.empty()) continue;
    for (std::size_t row = set.first_row; row < set.first_row + set.size(); ++row) {
      const LevelCopying& copying = evaluation.get_comparison().copying[row];
      facts.set("nearest_reference", row, evaluation.reference_rows[copying.nearest.index]);
      facts.set("reference_similarity", row, static_cast<float>(copying.nearest.similarity));
      facts.set("is_exact_copy", row, copying.is_exact);
      facts.set("is_near_copy", row, copying.source.has_value());
      facts.set("is_copying", row, copying.is_copying);
      const CommonSubstring& substring = copying.substring;
      if (substring.length == 0) continue;
      facts.set("copy_length", row, substring.length);
      facts.set("copy_span", row, substring.span);
      facts.set("copy_start", row, substring.start);
      facts.set("copy_source", row, evaluation.reference_rows[substring.reference]);
      facts.set("copy_source_start", row, substring.reference_start);
      facts.set("copy_of_rows", row, substring.of_rows);
      facts.set("copy_of_source_rows", row, substring.of_reference_rows);
      facts.set("copy_symmetry", row,
                substring.symmetry.empty()         ? 0
                : substring.symmetry == "mirrored" ? 1
                                                   : 2);
    }
  }
}

/// An encoder is named by its directory, whose path is no business of the page's readers.
std::string strip_directories(const std::string& similarity) {
  return (std::filesystem::path(similarity) / "").parent_path().filename().string();
}

/// The mapped sample, `failed_rows`, and the examples of duplicates and copies.
std::vector<std::size_t> list_drawn_rows(const Evaluation& evaluation,
                                         std::span<const std::size_t> failed_rows) {
  std::set<std::size_t> rows(std::from_range, evaluation.get_map().rows);
  rows.insert_range(failed_rows);
  for (const SetComparison& set : evaluation.get_comparison().sets) {
    for (const DuplicateGroup& group : list_largest_groups(set)) rows.insert(group.rows.front());
    if (const std::optional<std::size_t> row = set.longest_copy_row) {
      rows.insert(*row);
      rows.insert(evaluation.reference_rows[evaluation.get_comparison().copying[*row].substring.reference]);
    }
  }
  return {rows.begin(), rows.end()};
}

IntegerList make_neighbour_list(const SimilarityMap& map, std::size_t row) {
  IntegerList list;
  const auto mapped = std::ranges::lower_bound(map.rows, row);
  if (mapped == map.rows.end() || *mapped != row) return list;
  for (const Neighbour& neighbour : map.neighbours[mapped - map.rows.begin()]) {
    list.add(static_cast<std::int32_t>(neighbour.index));
    list.add(static_cast<std::int32_t>(std::lround(neighbour.similarity * 1e6)));
  }
  return list;
}

IntegerList make_defect_list(const LevelRef& level, const std::vector<std::string>& names) {
  IntegerList list;
  for (const Defect& defect : find_defects(*level.level, level.game())) {
    const auto name = std::ranges::find(names, defect.name);
    if (name == names.end()) continue;
    const Cell cell = defect.cell.value_or(Cell{-1, -1});
    for (const int item : {static_cast<int>(name - names.begin()), cell.column, cell.row}) list.add(item);
  }
  return list;
}

IntegerList make_failure_list(const PlayerSample& players, std::size_t row) {
  IntegerList list;
  const auto result = players.results.find(row);
  if (result == players.results.end()) return list;
  for (const auto& [cell, share] : result->second.failure_cells) {
    for (const int item : {cell.column, cell.row, static_cast<int>(std::lround(share * 1e6))}) list.add(item);
  }
  return list;
}

Json serialize_drawn_levels(const Evaluation& evaluation, const std::vector<std::size_t>& rows,
                            const PlayerSample& players) {
  const Context& context = evaluation.get_context();
  std::vector<LevelRef> levels;
  levels.reserve(rows.size());
  for (const std::size_t row : rows) levels.push_back(evaluation.levels[row]);
  std::vector<GamePtr> games;
  games.reserve(evaluation.sets.size());
  for (const EvaluatedSet& set : evaluation.sets) games.push_back(set.source->game);
  std::vector<std::string> defect_names;
  for (const Metric& metric : list_all_metrics(games)) {
    if (metric.suite == "defects") defect_names.push_back(metric.name);
  }

  const SpriteKindTable sprite_kinds(evaluation);
  const auto route = [&](std::size_t index) {
    const std::optional<CachedResult>& result = evaluation.results[rows[index]];
    return result ? make_route_list(*result, levels[index].game()) : IntegerList();
  };
  const auto replay_row = [&](std::size_t row) {
    return make_motion_list(evaluation, row, sprite_kinds, kMaxDrawnBodies / rows.size());
  };
  // Identical levels have one run, which is replayed once.
  std::map<std::size_t, IntegerList> shared_motions;
  for (const std::size_t row : rows) {
    if (evaluation.measured_rows[row] != row) shared_motions[evaluation.measured_rows[row]];
  }
  const std::vector shared_rows(std::from_range, shared_motions | std::views::keys);
  parallel_for(context, shared_rows.size(), [&](std::size_t index) {
    shared_motions.at(shared_rows[index]) = replay_row(shared_rows[index]);
  });
  const auto motion = [&](std::size_t index) {
    const auto shared = shared_motions.find(evaluation.measured_rows[rows[index]]);
    return shared != shared_motions.end() ? shared->second : replay_row(rows[index]);
  };
  const auto defects = [&](std::size_t index) { return make_defect_list(levels[index], defect_names); };
  const auto neighbours = [&](std::size_t index) {
    return make_neighbour_list(evaluation.get_map(), rows[index]);
  };
  const auto failures = [&](std::size_t index) { return make_failure_list(players, rows[index]); };
  return {{"rows", rows},
          {"failures", pack_lists(rows.size(), failures, context)},
          {"levels", pack_levels(levels, context)},
          {"routes", pack_lists(rows.size(), route, context)},
          {"routeScale", CachedResult::kPositionScale},
          {"motions", pack_lists(rows.size(), motion, context)},
          {"motionScale", kMotionScale},
          {"spriteKinds", sprite_kinds.serialize_kinds()},
          {"defects", pack_lists(rows.size(), defects, context)},
          {"defectNames", defect_names},
          {"neighbours", pack_lists(rows.size(), neighbours, context)}};
}

}  // namespace

std::string strip_absolute_directories(std::string message) {
  for (std::size_t start = message.find('/'); start != std::string::npos;
       start = message.find('/', start + 1)) {
    if (start > 0 && message[start - 1] != ' ') continue;
    const std::size_t end = std::min(message.find(':', start), message.find(" /", start));
    const std::size_t last_separator = message.rfind('/', end);
    if (message[start + 1] != ' ') message.erase(start, last_separator + 1 - start);
  }
  return message;
}

Json serialize_evaluation(const Evaluation& evaluation, const std::vector<Method>& methods,
                          std::span<const std::size_t> failed_rows, const PlayerSample& players) {
  const Context& context = evaluation.get_context();
  const EvaluationOptions& options = evaluation.get_options();
  std::vector<Json> metrics(evaluation.metrics.size());
  parallel_for(context, metrics.size(), [&](std::size_t index) {
    metrics[index] = serialize_metric(evaluation, evaluation.metrics[index]);
  });
  FactColumns facts(evaluation.levels.size());
  const Json outcomes = add_outcomes(evaluation, facts);
  add_map_and_duplicates(evaluation, facts);
  add_copying(evaluation, facts);
  for (const auto& [row, result] : players.results) facts.set("failure_rate", row, result.failure_rate);
  std::set<std::string> games;
  for (const EvaluatedSet& set : evaluation.sets) games.insert(set.source->game->name);

  const Comparison& comparison = evaluation.get_comparison();
  return {{"games", games},
          {"notes", comparison.notes},
          {"sets", serialize_sets(evaluation)},
          {"methods", serialize_methods(evaluation, methods)},
          {"levelNames", std::get<Texts>(evaluation.table.column("level").values)},
          {"metrics", metrics},
          {"facts", facts.json()},
          {"outcomes", outcomes},
          {"hasExternalVerdicts", options.measure.play.external_model != nullptr},
          {"caveats", list_caveats(evaluation) | std::views::transform(strip_absolute_directories) |
                          std::ranges::to<Texts>()},
          {"ranking", serialize_ranking(evaluation.get_ranking(), options.pairs)},
          {"comparison",
           {{"similarity", strip_directories(comparison.similarity)},
            {"sampleSize", comparison.sample_size},
            {"x", comparison.axes.x},
            {"y", comparison.axes.y},
            {"windowSize", comparison.window_size
                               ? Json{comparison.window_size->height, comparison.window_size->width}
                               : Json()},
            {"minCopy", options.compare.min_copy}}},
          {"drawn", serialize_drawn_levels(evaluation, list_drawn_rows(evaluation, failed_rows), players)}};
}

}  // namespace levelscope
