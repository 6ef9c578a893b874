#pragma once

#include <filesystem>
#include <string>

#include "levelscope/study/design.hpp"
#include "levelscope/study/score.hpp"

// The pages of a similarity study: the survey that participants fill in, and the figures of its results.
namespace levelscope {

struct SurveyOptions {
  std::string title = "Which looks more alike?";
  /// Shown before the instructions, as plain text with its line breaks. Consent goes here.
  std::string introduction;
  /// If given, an http(s) address to which the page posts each participant's judgements file.
  std::string submit_url;
};

/// One self-contained page for all participants, who are told apart by `?participant=N`.
std::string make_survey_page(const StudyDesign& design, const SurveyOptions& options = {});

/// Writes `survey.html`, `triplets.csv` and `stimuli/<condition>/<level>.png`. Throws Error unless the
/// directory is new or empty, since answers may be on their way to the study that it holds.
void write_study(const StudyDesign& design, const std::filesystem::path& directory,
                 const SurveyOptions& options = {});

/// The errors, the agreement, the tests, the elbow curve, and the levels laid out along each dimension.
/// `images` is as in ScoreOptions.
std::string make_study_page(const Judgements& judgements, const Corpus& corpus, const Scores& scores,
                            const std::filesystem::path& images = {}, const Context& context = {});

/// The part of that page which needs only a table from join_participant_tables.
std::string make_agreement_page(const Table& participants, const std::string& figure = "kappa");

}  // namespace levelscope
