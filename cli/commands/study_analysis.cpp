// The subcommands of `study` that read the answers.

#include "input.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/report/study.hpp"
#include "levelscope/similarity/gameplay.hpp"
#include "levelscope/study/fit.hpp"
#include "study_options.hpp"

namespace levelscope::cli {
namespace {

using Path = std::filesystem::path;

constexpr const char* kStudyImagesHelp = "The images that were shown, as LEVEL.png or CONDITION/LEVEL.png";

void add_embed_options(Command& command, EmbedOptions& options) {
  command.option("--dims", options.dimensions, "Dimensions of the perceptual space")
      .range(1, kMaxEmbeddingDimensions);
  command.option("--starts", options.starts, "Random starts, of which the best is kept").range(1, 1e4);
}

struct EmbedCommand {
  JudgementArguments source;
  EmbedOptions options;
  ElbowOptions elbow_options;
  Path output;
  Path elbow;
  Path stability;
  CommonOptions common;

  [[nodiscard]] int run() const {
    Outputs outputs(source.inputs());
    TableOutput points_table = outputs.main_table(output);
    auto elbow_table = outputs.table(elbow);
    auto stability_table = outputs.table(stability);
    const Context context = common.context();
    const Judgements judgements = source.judgements(context);
    const Embedding embedding = embed(judgements, source.levels(context), options, context);
    if (elbow_table) write_whole(*elbow_table, compute_elbow_curve(judgements, elbow_options, context));
    if (stability_table) write_whole(*stability_table, embedding.stability);
    write_whole(points_table, embedding.points);
    return 0;
  }
};

void define_study_embed(Command command) {
  const auto self = std::make_shared<EmbedCommand>();
  add_table_output(command, self->output);
  add_embed_options(command, self->options);
  command.option("--stability", self->stability, "Write each start's loss, and how like the best it is")
      .value_name("FILE");
  command.option("--elbow", self->elbow, "Write the loss on held-out judgements by number of dimensions")
      .value_name("FILE");
  command.option("--max-dims", self->elbow_options.max_dimensions, "Where the elbow curve ends")
      .range(1, kMaxEmbeddingDimensions);
  command.option("--folds", self->elbow_options.folds, "Parts that it holds out in turn").range(2, 100);
  self->source.add_to(command);
  self->common.add_to(command);
  command.examples({"levelscope study embed judgements.csv --dims 4 -o embedding.csv",
                    "levelscope study embed triplets.npz --elbow elbow.csv --stability starts.csv"});
  command.on_run([self] { return self->run(); });
}

struct ScoreCommand {
  JudgementArguments source;
  std::vector<std::string> metrics;
  ScoreOptions options;
  PlayOptions play_options;
  Path embedding;
  Path weights;
  Path output;
  Path participants;
  Path checks;
  Path page;
  CommonOptions common;

  [[nodiscard]] int run() {
    Outputs outputs(source.inputs(), embedding, weights, options.inputs.images);
    TableOutput metrics_table = outputs.main_table(output);
    auto participants_table = outputs.table(participants);
    auto checks_table = outputs.table(checks);
    auto page_file = outputs.page(page);
    const Context context = common.context();
    for (const std::string& metric : metrics) options.metrics.push_back({.metric = metric});
    attach_play_options(options.metrics, play_options);
    if (!embedding.empty()) options.embedding = read_table(embedding, context);
    if (!weights.empty()) options.inputs.weights = read_weights(weights);

    const Judgements judgements = source.judgements(context);
    if (participants_table) require_participants(judgements);
    const Corpus corpus = source.levels(context);
    const Scores scores = score_metrics(judgements, corpus, options, context);
    if (page_file)
      write_whole(*page_file, make_study_page(judgements, corpus, scores, options.inputs.images, context));
    if (participants_table) write_whole(*participants_table, scores.participants);
    if (checks_table) write_whole(*checks_table, judgements.checks);
    write_whole(metrics_table, scores.metrics);
    return 0;
  }
};

void define_study_score(Command command) {
  const auto self = std::make_shared<ScoreCommand>();
  command
      .option(
          "--metrics", self->metrics,
          "Similarities (see `list similarities`) or directories of ONNX encoders; by default perceptual and "
          "the tile metrics")
      .value_name("LIST")
      .comma_separated();
  command.option("--images", self->options.inputs.images, kStudyImagesHelp).value_name("DIR");
  command.option("--embedding", self->embedding, "The space from `study embed`; by default it is made now")
      .value_name("FILE");
  command.option("--weights", self->weights, "Weights for `perceptual`, from `study fit`").value_name("FILE");
  command.flag("--intervals", self->options.intervals, "Add 95% intervals, by resampling the levels");
  add_table_output(command, self->output);
  command.option("--participants", self->participants, "Write a row for each metric and participant")
      .value_name("FILE");
  command.option("--checks", self->checks, "Write who failed how many check questions").value_name("FILE");
  command.option("--page", self->page, "Write the study's figures as one HTML page").value_name("FILE");
  add_embed_options(command, self->options.embed);
  add_play_options(command, self->play_options);
  self->source.add_to(command).required();
  self->common.add_to(command);
  command.examples(
      {"levelscope study score judgements.csv --levels levels/ --metrics perceptual,tile_frequencies",
       "levelscope study score answers/ --levels levels/ --images study/stimuli --max-failed-checks 0 --page "
       "study.html"});
  command.on_run([self] { return self->run(); });
}

struct TestCommand {
  Paths tables;
  std::string figure = "kappa";
  Path output;
  Path page;
  CommonOptions common;

  [[nodiscard]] int run() const {
    Outputs outputs(tables);
    TableOutput tests_table = outputs.main_table(output);
    auto page_file = outputs.page(page);
    std::vector<std::pair<std::string, Table>> named;
    for (const Path& file : tables) named.emplace_back(file.string(), read_table(file, common.context()));
    const Table participants = join_participant_tables(named, figure);
    if (page_file) write_whole(*page_file, make_agreement_page(participants, figure));
    write_whole(tests_table, run_significance_tests(participants, figure));
    return 0;
  }
};

void define_study_test(Command command) {
  const auto self = std::make_shared<TestCommand>();
  command.option("TABLE", self->tables, "Tables from `study score --participants`").required();
  command.option("--figure", self->figure, "The column to test").value_name("COLUMN");
  add_table_output(command, self->output);
  command.option("--page", self->page, "Write box and raincloud plots as one HTML page").value_name("FILE");
  self->common.add_to(command);
  command.examples({"levelscope study test participants.csv -o significance.csv"});
  command.on_run([self] { return self->run(); });
}

struct FitCommand {
  JudgementArguments source;
  FitOptions options;
  Path output;
  CommonOptions common;

  [[nodiscard]] int run() const {
    TableOutput table = Outputs(source.inputs(), options.images).main_table(output);
    const Context context = common.context();
    const Judgements judgements = source.judgements(context);
    write_whole(table,
                make_weights_table(fit_perceptual(judgements, source.levels(context), options, context)));
    return 0;
  }
};

void define_study_fit(Command command) {
  const auto self = std::make_shared<FitCommand>();
  command.option("--images", self->options.images, kStudyImagesHelp).value_name("DIR");
  command.option("--shrinkage", self->options.shrinkage, "How far terms are drawn towards equal influence")
      .range(0, 1e3);
  add_table_output(command, self->output);
  self->source.add_to(command).required();
  self->common.add_to(command);
  command.examples({"levelscope study fit judgements.csv --levels levels/ -o weights.csv",
                    "levelscope similar levels/ --metric perceptual --weights weights.csv --top 3"});
  command.on_run([self] { return self->run(); });
}

struct ExplainCommand {
  Path a;
  Path b;
  Path weights;
  PerceptualOptions options;
  Path output;
  ReadOptions read;
  CommonOptions common;

  [[nodiscard]] int run() {
    TableOutput table = Outputs(a, b, weights, options.images).main_table(output);
    if (!weights.empty()) options.weights = read_weights(weights);
    const auto [first, second] = read_with_reference({a}, {b}, read, common.context());
    if (first.size() != 1 || second.size() != 1) {
      fail("{}: it holds several levels; give two files of one level each",
           (first.size() != 1 ? a : b).string());
    }
    write_whole(table, explain_difference(first.levels().front(), second.levels().front(), options));
    return 0;
  }
};

void define_study_explain(Command command) {
  const auto self = std::make_shared<ExplainCommand>();
  command.option("A", self->a, "A level").required();
  command.option("B", self->b, "Another").required();
  command.option("--images", self->options.images, "Screenshots, as LEVEL.png").value_name("DIR");
  command.option("--weights", self->weights, "Weights from `study fit`").value_name("FILE");
  add_table_output(command, self->output);
  add_read_options(command, self->read);
  self->common.add_to(command);
  command.examples({"levelscope study explain levels/1.txt levels/2.txt"});
  command.on_run([self] { return self->run(); });
}

}  // namespace

void define_study_analysis(Command& study) {
  define_study_embed(study.subcommand("embed", "Place the levels in a perceptual space, by t-STE"));
  define_study_score(study.subcommand("score", "Say how well each similarity metric matches the judgements"));
  define_study_test(study.subcommand("test", "Test whether metrics and conditions differ in agreement"));
  define_study_fit(study.subcommand("fit", "Fit the weights of the metric `perceptual` to judgements"));
  define_study_explain(study.subcommand("explain", "Say which terms of `perceptual` make two levels differ"));
}

}  // namespace levelscope::cli
