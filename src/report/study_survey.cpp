#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/io/table_io.hpp"
#include "levelscope/report/page.hpp"
#include "levelscope/report/study.hpp"
#include "levelscope/system/atomic_directory.hpp"
#include "levelscope/system/file.hpp"
#include "report/packing.hpp"

namespace levelscope {
namespace {

std::string get_origin_of_url(const std::string& url) {
  if (url.empty()) return "";
  if (!url.starts_with("https://") && !url.starts_with("http://")) {
    fail("'{}' is not an address to send answers to; give one that starts with https://", url);
  }
  return url.substr(0, url.find_first_of("/?#", url.find("//") + 2));
}

Json serialize_survey_condition(const DesignedCondition& condition) {
  Json json{{"name", condition.name}, {"images", Json::array()}, {"trials", Json::array()}};
  for (const std::string& image : condition.images) json["images"].push_back(to_base64(image));
  for (const std::vector<Trial>& trials : condition.trials) {
    Json& own = json["trials"].emplace_back(Json::array());
    for (const Trial& trial : trials) own.push_back({trial.reference, trial.left, trial.right});
  }
  return json;
}

std::filesystem::path get_stimulus_file(const std::string& condition, const std::string& level) {
  const std::filesystem::path name(level + ".png");
  if (name.is_absolute() || std::ranges::count(name, "..") > 0) {
    fail("the image of {} would lie outside the study's directory; give its set a plain name", level);
  }
  return std::filesystem::path("stimuli") / condition / name;
}

}  // namespace

std::string make_survey_page(const StudyDesign& design, const SurveyOptions& options) {
  const std::string origin = get_origin_of_url(options.submit_url);
  Json data{{"title", options.title},
            {"introduction", options.introduction},
            {"submitUrl", options.submit_url},
            {"levels", design.levels}};
  for (const DesignedCondition& condition : design.conditions)
    data["conditions"].push_back(serialize_survey_condition(condition));
  return make_page("survey", dump_json(data), {.title = options.title, .allowed_origin = origin});
}

void write_study(const StudyDesign& design, const std::filesystem::path& directory,
                 const SurveyOptions& options) {
  require_empty_directory(directory, "it may hold a running study, so remove it, or give a new directory");
  const std::string page = make_survey_page(design, options);
  AtomicDirectory output;
  output.add(directory, [&](const std::filesystem::path& staged) {
    for (const DesignedCondition& condition : design.conditions) {
      for (std::size_t level = 0; level < design.levels.size(); ++level) {
        const std::filesystem::path file = staged / get_stimulus_file(condition.name, design.levels[level]);
        create_directories(file.parent_path());
        write_file(file, condition.images[level]);
      }
    }
    write_table(make_triplets_table(design), staged / "triplets.csv");
    write_file(staged / "survey.html", page);
  });
  output.commit();
}

}  // namespace levelscope
