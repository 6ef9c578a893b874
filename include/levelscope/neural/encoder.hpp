#pragma once

#include <filesystem>
#include <string>

#include "levelscope/similarity/embedding.hpp"

// Image encoders on ONNX Runtime, as sources of vectors for make_cosine_scorer.
namespace levelscope {

struct EncoderOptions {
  /// A name from make_models_table(), or a directory with an ONNX model and its preprocessor_config.json.
  std::string model;
  /// Screenshots, as ImageDirectory reads them. Without them, the model sees each level's colour pattern,
  /// stretched over its whole input so that no part is cropped.
  std::filesystem::path images;
  bool greyscale = false;  ///< Discounts palettes, as Berns et al. did to select Zelda's rooms.
  /// ONNX Runtime's shared library. By default LEVELSCOPE_ONNXRUNTIME, or the one found by the build.
  std::filesystem::path runtime;
};

/// Embeddings are cached under get_cache_directory() by the content of model and image, and the model is
/// started only for those that are new. Throws an Error with the remedy if the model or the runtime is
/// missing.
Embedder make_image_embedder(const EncoderOptions& options);

/// `set, level, d1, d2...`, which the metric `embedding` takes.
Table make_embedding_table(const Corpus& corpus, const EncoderOptions& options, const Context& context = {});

}  // namespace levelscope
