#include "binding.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/similarity/embedding.hpp"
#include "levelscope/similarity/gameplay.hpp"
#include "levelscope/similarity/similar.hpp"
#include "study.hpp"

namespace levelscope::python {
namespace {

Matrix to_matrix(nb::handle vectors) {
  const auto shape = nb::cast<std::vector<std::size_t>>(nb::module_::import_("numpy").attr("shape")(vectors));
  if (shape.size() != 2)
    fail("embeddings: expected a row for each level, found {}", format_count(shape.size(), "dimension"));
  return {shape[0], shape[1], from_array(vectors)};
}

SimilarityOptions read_metric(Call& call, const Corpus& corpus, const Corpus& against) {
  SimilarityOptions metric;
  call.read(metric, corpus, against);
  PlayOptions play;
  call.read(play);
  attach_play_options({&metric, 1}, play);
  return metric;
}

nb::object call_similar(const Corpus& corpus, const Corpus& against, const nb::dict& keywords) {
  Call call(keywords);
  SimilarOptions options{read_metric(call, corpus, against)};
  call.read("top", options.top);
  return to_frame(
      call.run([&](const Context& context) { return similar(corpus, against, options, context); }));
}

nb::object call_matrix(const Corpus& corpus, const Corpus& against, const nb::dict& keywords) {
  Call call(keywords);
  const SimilarityOptions options = read_metric(call, corpus, against);
  Matrix matrix = call.run(
      [&](const Context& context) { return compute_similarity_matrix(corpus, against, options, context); });
  return to_array(std::move(matrix.values), {matrix.rows, matrix.columns});
}

void bind_similarity(nb::module_& module) {
  module.def("similar", call_similar);
  module.def("matrix", call_matrix);
  module.def("similarities", [] { return to_frame(make_similarities_table()); });
}

const Submodule kSimilarity("similarity", bind_similarity);

}  // namespace

void Call::read(SimilarityOptions& options, const Corpus& corpus, const Corpus& against) {
  const nb::object embeddings = take("embeddings");
  const SimilarityInputs inputs = read_similarity_inputs(*this);
  std::filesystem::path metric = embeddings.is_none() ? kDefaultSimilarity : "embedding";
  read("metric", metric);  // A name, or the directory of an image encoder.
  options = choose_similarity({.metric = metric.string()}, inputs);
  if (embeddings.is_none()) return;
  if (to_lower_case(options.metric) != "embedding") {
    fail("embeddings are for the metric embedding, not {}; leave one of them out", options.metric);
  }
  if (std::filesystem::path file; nb::try_cast(embeddings, file)) {
    options.scorer = make_cosine_scorer(read_vectors(file, corpus, against, context_));
  } else if (nb::hasattr(embeddings, "columns")) {
    options.scorer = make_cosine_scorer(embed_by_name(from_frame(embeddings)));
  } else {
    options.scorer = make_cosine_scorer(embed_in_order(to_matrix(embeddings), corpus, against));
  }
}

}  // namespace levelscope::python
