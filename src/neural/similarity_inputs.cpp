#include "levelscope/neural/similarity_inputs.hpp"

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/neural/encoder.hpp"
#include "levelscope/neural/models.hpp"

namespace levelscope {
namespace {

bool is_image_encoder(const SimilarityOptions& metric) {
  return !metric.scorer && is_model_name(metric.metric);
}

}  // namespace

bool takes_weights(const SimilarityOptions& metric) {
  return !metric.scorer && to_lower_case(trim(metric.metric)) == "perceptual";
}

SimilarityOptions attach_inputs(SimilarityOptions metric, const SimilarityInputs& inputs) {
  if (takes_weights(metric)) {
    const PerceptualOptions options{inputs.weights.value_or(get_default_perceptual_weights()), inputs.images};
    metric.scorer = [options] { return make_perceptual_scorer(options); };
  } else if (is_image_encoder(metric)) {
    const EncoderOptions options{metric.metric, inputs.images, inputs.greyscale, inputs.runtime};
    metric.scorer = [options] { return make_cosine_scorer(make_image_embedder(options))(); };
  }
  return metric;
}

SimilarityOptions choose_similarity(SimilarityOptions metric, const SimilarityInputs& inputs) {
  if (inputs.weights && !takes_weights(metric)) {
    fail("{} has no weights; leave them out, or use the metric perceptual", metric.metric);
  }
  if (!inputs.images.empty() && !takes_weights(metric) && !is_image_encoder(metric)) {
    fail("{} does not look at images; leave them out, or use perceptual or an image encoder", metric.metric);
  }
  if (inputs.greyscale && !is_image_encoder(metric)) {
    fail("greyscale is for image encoders such as clip; from tiles alone, {} ignores palettes anyway",
         metric.metric);
  }
  return attach_inputs(std::move(metric), inputs);
}

}  // namespace levelscope
