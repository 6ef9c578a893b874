// `study`, with the subcommands that come before the survey.

#include "levelscope/report/study.hpp"

#include "input.hpp"
#include "levelscope/core/file_error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/study/select.hpp"
#include "levelscope/system/byte_stream.hpp"
#include "similarity_options.hpp"
#include "study_options.hpp"

namespace levelscope::cli {
namespace {

struct SelectCommand {
  Paths paths;
  std::uint64_t count = SelectOptions().count;
  std::filesystem::path output;
  ReadOptions read;
  SimilarityArguments similarity;
  CommonOptions common;

  [[nodiscard]] int run() const {
    TableOutput table = Outputs(paths, similarity.inputs()).main_table(output);
    similarity.check();
    const Context context = common.context();
    const Corpus corpus = read_levels(paths, read, context);
    write_whole(table, select_stimuli(corpus, {count, similarity.options(corpus, {}, context)}, context));
    return 0;
  }
};

void define_study_select(Command command) {
  const auto self = std::make_shared<SelectCommand>();
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command.option("-n,--count", self->count, "How many levels to pick").range(3, kMaxStimuli);
  add_table_output(command, self->output);
  self->similarity.add_to(command);
  add_read_options(command, self->read);
  self->common.add_to(command);
  command.examples({"levelscope study select levels/ -n 17 -o stimuli.csv",
                    "levelscope study select rooms/ --metric clip --images screenshots/ --greyscale"});
  command.on_run([self] { return self->run(); });
}

/// The text with LF line endings and without a byte-order mark.
std::string read_introduction(const std::filesystem::path& file) {
  return prefix_errors_with_file(file.string(), [&] {
    ByteStream stream = ByteStream::open(file.string());
    stream.begin_text();
    std::string text;
    while (const std::optional<std::string_view> line = stream.line()) text.append(*line).push_back('\n');
    return text;
  });
}

struct DesignCommand {
  Paths paths;
  std::filesystem::path output;
  std::filesystem::path stimuli;
  std::filesystem::path introduction;
  DesignOptions design;
  SurveyOptions survey;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() {
    const Context context = common.context();
    if (!stimuli.empty()) design.stimuli = read_table(stimuli, context);
    if (!introduction.empty()) survey.introduction = read_introduction(introduction);
    write_study(design_study(read_levels(paths, read, context), design, context), output, survey);
    context.log_message(
        format_text("give each participant {}?participant=1, 2, 3...", (output / "survey.html").string()));
    return 0;
  }
};

void define_study_design(Command command) {
  const auto self = std::make_shared<DesignCommand>();
  DesignOptions& design = self->design;
  command.option("PATH", self->paths, "Level files, or directories of them").required();
  command.option("-o,--output", self->output, "A new directory for survey.html, triplets.csv and stimuli/")
      .value_name("DIR")
      .required();
  command.option("--stimuli", self->stimuli, "Show only the levels of this table from `study select`")
      .value_name("FILE");
  command.option("--images", design.images, "Screenshots, as LEVEL.png or SET/LEVEL.png").value_name("DIR");
  command
      .option("--conditions", design.conditions,
              "Show levels as pattern, image or both, in this order; by default image if there are --images")
      .value_name("LIST")
      .comma_separated();
  command.option("--participants", design.participants, "By default enough for five answers to every triplet")
      .range(1, kMaxTrials);
  command
      .option("--questions", design.questions,
              "Triplets for each participant in each condition; by default 25")
      .range(1, kMaxTrials);
  command.option("--checks", design.checks, "Check questions, in addition to those").range(0, kMaxTrials);
  command.option("--title", self->survey.title, "The survey's heading");
  command.option("--introduction", self->introduction, "Text to show first, such as a consent statement")
      .value_name("FILE");
  command.option("--submit", self->survey.submit_url, "Also post each participant's file to this address")
      .value_name("URL");
  add_read_options(command, self->read);
  self->common.add_to(command);
  command.examples(
      {"levelscope study design levels/ --stimuli stimuli.csv --participants 40 -o study",
       "levelscope study design rooms/ --images screenshots/ --conditions pattern,image -o study"});
  command.on_run([self] { return self->run(); });
}

void define_study(Command& command) {
  define_study_select(command.subcommand("select", "Pick levels that represent the rest"));
  define_study_design(command.subcommand("design", "Deal triplets to participants, and write the survey"));
  define_study_analysis(command);
  define_study_difficulty(
      command.subcommand("difficulty", "Score and fit difficulty against ratings or telemetry"));
  command.examples({"levelscope study select levels/ -n 17 -o stimuli.csv",
                    "levelscope study design levels/ --stimuli stimuli.csv -o study",
                    "levelscope study score answers/ --levels levels/ --page study.html"});
}

const Registration kStudy("study", "Ask people which levels look alike, and score metrics against them",
                          define_study);

}  // namespace
}  // namespace levelscope::cli
