#include "study.hpp"

#include <nanobind/stl/pair.h>

#include "levelscope/neural/encoder.hpp"
#include "levelscope/neural/models.hpp"
#include "levelscope/report/study.hpp"
#include "levelscope/similarity/gameplay.hpp"
#include "levelscope/study/fit.hpp"
#include "levelscope/study/select.hpp"

namespace levelscope::python {
namespace {

/// Each is a path, a data frame or an array, with the name that it has unless it is a path.
using NamedSources = std::vector<std::pair<std::string, nb::object>>;

std::optional<Table> optional_table(Call& call, const char* name) {
  const nb::object source = call.take(name);
  return source.is_none() ? std::nullopt : std::optional(call.table(source));
}

Judgements call_collect(const NamedSources& given, const nb::dict& keywords) {
  Call call(keywords);
  JudgementOptions options;
  call.read("condition", options.condition);
  call.read("max_failed_checks", options.max_failed_checks);
  Paths paths;
  std::vector<JudgementSource> sources;
  for (const auto& [name, source] : given) {
    if (std::filesystem::path path; nb::try_cast(source, path)) {
      paths.push_back(path);
    } else if (nb::hasattr(source, "columns")) {
      sources.push_back({name, from_frame(source)});
    } else {
      const auto shape = nb::cast<std::vector<std::size_t>>(source.attr("shape"));
      sources.push_back(make_judgements_from_indices({.shape = shape, .values = from_array(source)}, name));
    }
  }
  return call.run([&](const Context& context) {
    std::ranges::move(read_judgement_files(paths, context), back_inserter(sources));
    return collect_judgements(sources, options, context);
  });
}

nb::object call_select(const Corpus& corpus, const nb::dict& keywords) {
  Call call(keywords);
  SelectOptions options;
  call.read("n", options.count);
  call.read(options.similarity, corpus, {});
  return to_frame(call.run([&](const Context& context) { return select_stimuli(corpus, options, context); }));
}

nb::object call_design(const Corpus& corpus, const std::optional<std::filesystem::path>& directory,
                       const nb::dict& keywords) {
  Call call(keywords);
  DesignOptions options{.stimuli = optional_table(call, "stimuli")};
  call.read("images", options.images);
  call.read("conditions", options.conditions);
  call.read("participants", options.participants);
  call.read("questions", options.questions);
  call.read("checks", options.checks);
  SurveyOptions survey;
  call.read("title", survey.title);
  call.read("introduction", survey.introduction);
  call.read("submit", survey.submit_url);
  return to_frame(call.run([&](const Context& context) {
    const StudyDesign design = design_study(corpus, options, context);
    if (directory) write_study(design, *directory, survey);
    return make_triplets_table(design);
  }));
}

nb::object call_embed(const Judgements& judgements, const Corpus& corpus, const nb::dict& keywords) {
  Call call(keywords);
  EmbedOptions options;
  call.read("dims", options.dimensions);
  call.read("starts", options.starts);
  Table Embedding::* table = &Embedding::points;
  call.read("table", table, {{"points", &Embedding::points}, {"stability", &Embedding::stability}});
  return to_frame(
      call.run([&](const Context& context) { return embed(judgements, corpus, options, context); }).*table);
}

nb::object call_elbow(const Judgements& judgements, const nb::dict& keywords) {
  Call call(keywords);
  ElbowOptions options;
  call.read("max_dims", options.max_dimensions);
  call.read("folds", options.folds);
  return to_frame(
      call.run([&](const Context& context) { return compute_elbow_curve(judgements, options, context); }));
}

nb::object call_dimensions(const Judgements& judgements, const Corpus& corpus, nb::handle source,
                           const nb::dict& keywords) {
  Call call(keywords);
  const Table embedding = call.table(source);
  std::size_t count = kExplanations;
  call.read("top", count);
  return to_frame(call.run([&](const Context& context) {
    return explain_dimensions(judgements, embedding, corpus, count, context);
  }));
}

nb::tuple call_score(const Judgements& judgements, const Corpus& corpus, const Texts& metrics, bool with_page,
                     const nb::dict& keywords) {
  Call call(keywords);
  ScoreOptions options{.inputs = read_similarity_inputs(call),
                       .embedding = optional_table(call, "embedding")};
  for (const std::string& metric : metrics) options.metrics.push_back({.metric = metric});
  PlayOptions play;
  call.read(play);
  attach_play_options(options.metrics, play);
  call.read("dims", options.embed.dimensions);
  call.read("starts", options.embed.starts);
  call.read("intervals", options.intervals);
  Table Scores::* table = &Scores::metrics;
  call.read("table", table, {{"metrics", &Scores::metrics}, {"participants", &Scores::participants}});
  std::string page;
  const Scores scores = call.run([&](const Context& context) {
    if (table == &Scores::participants) require_participants(judgements);
    Scores result = score_metrics(judgements, corpus, options, context);
    if (with_page) page = make_study_page(judgements, corpus, result, options.inputs.images, context);
    return result;
  });
  return nb::make_tuple(to_frame(scores.*table), to_str(page));
}

nb::tuple call_test(const NamedSources& given, const std::string& figure, bool with_page,
                    const nb::dict& keywords) {
  Call call(keywords);
  std::vector<std::pair<std::string, Table>> tables;
  for (const auto& [name, source] : given) tables.emplace_back(name, call.table(source));
  std::string page;
  const Table tests = call.run([&](const Context&) {
    const Table participants = join_participant_tables(tables, figure);
    if (with_page) page = make_agreement_page(participants, figure);
    return run_significance_tests(participants, figure);
  });
  return nb::make_tuple(to_frame(tests), to_str(page));
}

nb::object call_fit(const Judgements& judgements, const Corpus& corpus, const nb::dict& keywords) {
  Call call(keywords);
  FitOptions options;
  call.read("images", options.images);
  call.read("shrinkage", options.shrinkage);
  return to_frame(call.run([&](const Context& context) {
    return make_weights_table(fit_perceptual(judgements, corpus, options, context));
  }));
}

nb::object call_explain(const Corpus& a, const Corpus& b, const nb::dict& keywords) {
  Call call(keywords);
  const SimilarityInputs inputs = read_similarity_inputs(call);
  const PerceptualOptions options{inputs.weights.value_or(get_default_perceptual_weights()), inputs.images};
  return to_frame(call.run(
      [&](const Context&) { return explain_difference(a.levels().at(0), b.levels().at(0), options); }));
}

nb::list call_images(const Corpus& corpus, const Texts& names, const std::string& condition,
                     const std::optional<std::filesystem::path>& images) {
  const std::filesystem::path directory =
      require_images_of_condition(images.value_or(""), {.name = condition});
  nb::list source_images;
  for (const std::string& png : call_without_gil(
           [&] { return make_stimulus_images(find_levels_by_name(names, corpus), directory); })) {
    source_images.append(nb::bytes(png.data(), png.size()));
  }
  return source_images;
}

std::filesystem::path call_fetch_model(const std::string& model,
                                       const std::optional<std::filesystem::path>& directory,
                                       const std::string& python) {
  return call_without_gil([&] { return fetch_model(model, {directory.value_or(""), python}); });
}

nb::object call_model_vectors(const Corpus& corpus, const std::string& model, const nb::dict& keywords) {
  Call call(keywords);
  const SimilarityInputs inputs = read_similarity_inputs(call);
  const EncoderOptions options{model, inputs.images, inputs.greyscale, inputs.runtime};
  return to_frame(
      call.run([&](const Context& context) { return make_embedding_table(corpus, options, context); }));
}

void bind_study(nb::module_& module) {
  nb::class_<Judgements>(module, "Judgements").def("checks", [](const Judgements& self) {
    return to_frame(self.checks);
  });
  module.def("collect", call_collect);
  module.def("select", call_select);
  module.def("design", call_design, nb::arg(), nb::arg().none(), nb::arg());
  module.def("embed", call_embed);
  module.def("elbow", call_elbow);
  module.def("dimensions", call_dimensions);
  module.def("score", call_score);
  module.def("test", call_test);
  module.def("fit", call_fit);
  module.def("explain", call_explain);
  module.def("images", call_images, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("models", [] { return to_frame(make_models_table()); });
  module.def("fetch_model", call_fetch_model, nb::arg(), nb::arg().none(), nb::arg());
  module.def("model_vectors", call_model_vectors);
}

const Submodule kStudy("study", bind_study);

}  // namespace

SimilarityInputs read_similarity_inputs(Call& call) {
  SimilarityInputs inputs;
  if (const auto weights = optional_table(call, "weights"))
    inputs.weights = make_weights_from_table(*weights);
  call.read("images", inputs.images);
  call.read("greyscale", inputs.greyscale);
  inputs.runtime = nb::cast<std::string>(nb::module_::import_("levelscope._study_runtime").attr("library")());
  return inputs;
}

}  // namespace levelscope::python
