#include "similarity_options.hpp"

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/neural/similarity_inputs.hpp"
#include "levelscope/similarity/embedding.hpp"

namespace levelscope::cli {

void SimilarityArguments::add_to(Command& parent) {
  Command command = parent.under("Similarity");
  command
      .option(
          "--metric,--similarity", metric_,
          format_text("How two levels are compared (see `list similarities`), or a directory with an ONNX "
                      "encoder; by default {}",
                      kDefaultSimilarity))
      .value_name("NAME");
  command
      .option("--embeddings", embeddings_,
              "Vectors for the metric `embedding`: a table with a `level` column, or .npy rows in "
              "`measure`'s order")
      .value_name("FILE");
  command.option("--weights", weights_, "Weights for the metric `perceptual`, from `study fit`")
      .value_name("FILE");
  command
      .option("--images", images_,
              "Screenshots as LEVEL.png or SET/LEVEL.png, for `perceptual` and image encoders")
      .value_name("DIR");
  command.flag("--greyscale", greyscale_, "Show an image encoder the images without colour");
}

SimilarityOptions SimilarityArguments::named_metric() const {
  SimilarityInputs inputs{.images = images_, .greyscale = greyscale_};
  if (!weights_.empty()) inputs.weights = read_weights(weights_);
  const std::string implied(embeddings_.empty() ? kDefaultSimilarity : "embedding");
  return choose_similarity({.metric = metric_.value_or(implied)}, inputs);
}

void SimilarityArguments::check() const {
  const SimilarityOptions options = named_metric();
  if (embeddings_.empty()) {
    make_scorer(options);
  } else if (to_lower_case(options.metric) != "embedding") {
    fail("the metric {} does not read --embeddings; use --metric embedding, or leave the file out",
         options.metric);
  }
}

SimilarityOptions SimilarityArguments::options(const Corpus& corpus, const Corpus& against,
                                               const Context& context) const {
  if (embeddings_.empty()) return named_metric();
  check();
  return {.metric = "embedding",
          .scorer = make_cosine_scorer(read_vectors(embeddings_, corpus, against, context))};
}

Paths SimilarityArguments::inputs() const {
  Paths files{embeddings_, weights_, images_};
  std::erase(files, std::filesystem::path());
  return files;
}

}  // namespace levelscope::cli
