// The data of web/src/study; its types are in data.ts there.

#include <algorithm>
#include <map>

#include "levelscope/report/page.hpp"
#include "levelscope/report/study.hpp"
#include "levelscope/stats/summary.hpp"
#include "report/packing.hpp"

namespace levelscope {
namespace {

/// Each condition's and metric's values, with their box, in the order of the table.
Json serialize_agreement(const Table& participants, const std::string& figure) {
  std::vector<std::pair<std::string, std::string>> order;
  std::map<std::pair<std::string, std::string>, Numbers> groups;
  for (std::size_t row = 0; row < participants.rows(); ++row) {
    const auto [group, is_new] = groups.try_emplace(
        {participants.column("condition").text(row), participants.column("metric").text(row)});
    if (is_new) order.push_back(group->first);
    const double value = participants.column(figure).numbers()[row];
    if (!is_missing(value)) group->second.push_back(value);
  }
  Json json{{"figure", figure},
            {"groups", Json::array()},
            {"tests", serialize_table(run_significance_tests(participants, figure))}};
  for (const auto& key : order) {
    const Summary box = summarize(groups[key]);
    json["groups"].push_back(
        {{"condition", key.first},
         {"metric", key.second},
         {"values", groups[key]},
         {"box",
          {box.lower_whisker, box.lower_quartile, box.median, box.upper_quartile, box.upper_whisker}}});
  }
  return json;
}

Json serialize_stimuli(const Condition& condition, const Corpus& corpus, const Table& embedding,
                       const std::filesystem::path& images) {
  const std::vector<LevelRef> levels = get_levels(condition, corpus);
  const Matrix points = get_points(embedding, condition, levels);
  const std::vector<std::string> source_images =
      make_stimulus_images(levels, require_images_of_condition(images, condition));
  Json json = Json::array();
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const std::span<const double> point = points.row(level);
    json.push_back({{"name", levels[level].level->name},
                    {"point", Numbers(point.begin(), point.end())},
                    {"image", to_base64(source_images[level])}});
  }
  return json;
}

std::string wrap_study_data(const Json& data) {
  return make_page("study", dump_json(data), {.title = "Similarity study"});
}

}  // namespace

std::string make_study_page(const Judgements& judgements, const Corpus& corpus, const Scores& scores,
                            const std::filesystem::path& images, const Context& context) {
  const ElbowOptions elbow_options;
  const bool can_fold = std::ranges::all_of(judgements.conditions, [&](const Condition& condition) {
    return condition.judgements.size() >= elbow_options.folds;
  });
  const Table elbow = can_fold ? compute_elbow_curve(judgements, elbow_options, context) : Table();
  const Table explanations = explain_dimensions(judgements, scores.embedding, corpus, kExplanations, context);

  Json data{{"checks", serialize_table(judgements.checks)}};
  if (scores.participants.rows() > 0) data["agreement"] = serialize_agreement(scores.participants, "kappa");
  for (const Condition& condition : judgements.conditions) {
    const auto rows = [&](const Table& table) {
      return serialize_table(find_rows_of_condition(table, condition.name));
    };
    data["conditions"].push_back(
        {{"name", condition.name},
         {"judgements", condition.judgements.size()},
         {"participants", condition.participants.size()},
         {"scores", rows(scores.metrics)},
         {"elbow", rows(elbow)},
         {"dimensions", list_dimension_names(scores.embedding)},
         {"explanations", rows(explanations)},
         {"stimuli", serialize_stimuli(condition, corpus, scores.embedding, images)}});
  }
  return wrap_study_data(data);
}

std::string make_agreement_page(const Table& participants, const std::string& figure) {
  return wrap_study_data({{"checks", Json::array()},
                          {"conditions", Json::array()},
                          {"agreement", serialize_agreement(participants, figure)}});
}

}  // namespace levelscope
