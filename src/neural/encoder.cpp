#include "levelscope/neural/encoder.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/neural/models.hpp"
#include "levelscope/render/render.hpp"
#include "levelscope/similarity/level_images.hpp"
#include "levelscope/stats/matrix_column.hpp"
#include "neural/embedding_cache.hpp"
#include "neural/preprocess.hpp"
#include "neural/session.hpp"

namespace levelscope {
namespace {

/// The number of images whose inputs are in memory at once.
constexpr std::size_t kImagesPerChunk = 16;

/// Where our export and Hugging Face's ONNX repositories keep it, or else the directory's only model.
std::filesystem::path find_onnx_file(const std::filesystem::path& directory) {
  for (const char* name : {"vision_model.onnx", "onnx/vision_model.onnx", "model.onnx", "onnx/model.onnx"}) {
    if (exists(directory / name)) return directory / name;
  }
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (entry.path().extension() == ".onnx") files.push_back(entry.path());
  }
  if (files.size() != 1) {
    fail("{}: it holds {}; call the image encoder model.onnx, or export one with `levelscope model fetch`",
         directory.string(), format_count(files.size(), "ONNX model"));
  }
  return files.front();
}

class ImageEncoder {
 public:
  ImageEncoder(EncoderOptions options, const std::filesystem::path& directory)
      : options_(std::move(options)),
        model_(find_onnx_file(directory)),
        steps_(read_preprocessing(directory / kPreprocessorFile)),
        cache_(model_) {
    if (options_.images.empty()) {
      steps_ = steps_.without_crop();
    } else {
      images_.emplace(options_.images);
    }
  }

  Matrix embed(std::span<const LevelRef> levels, const Context& context) {
    const auto files = images_ ? images_->find(levels) : std::vector<std::filesystem::path>();
    Matrix result{.rows = levels.size()};
    Progress progress(context, "Embedding images", levels.size());
    for (std::size_t first = 0; first < levels.size(); first += kImagesPerChunk) {
      std::vector<std::vector<Segment>> images(std::min(kImagesPerChunk, levels.size() - first));
      parallel_for(context, images.size(), [&](std::size_t index) {
        images[index] =
            prepare(images_ ? read_image(files[first + index]) : pattern_of(levels[first + index]));
      });
      encode_new_segments(images, context, [&](std::size_t done) { progress.update(first + done); });
      for (const std::vector<Segment>& segments : images) {
        result.columns = known_.at(segments.front().key).size();
        Numbers mean(result.columns);
        for (const Segment& segment : segments) {
          for (auto [sum, value] : std::views::zip(mean, known_.at(segment.key)))
            sum += static_cast<double>(value) / segments.size();
        }
        result.values.append_range(mean);
      }
    }
    progress.update(levels.size());
    session_.reset();
    return result;
  }

 private:
  struct Segment {
    std::vector<float> input;
    std::string key;
  };

  [[nodiscard]] Image pattern_of(const LevelRef& level) const {
    // Enough pixels that tiles keep their edges, and for a long, thin level no more than a few million.
    const auto [shorter, longer] = std::minmax(level.level->width, level.level->height);
    const int tile_size = std::max(std::min(steps_.input.width / shorter + 1, 8192 / longer), 1);
    return render(*level.level, level.game(), tile_size, TileStyle::plain);
  }

  [[nodiscard]] std::vector<Segment> prepare(const Image& image) const {
    std::vector<Segment> segments;
    for (std::vector<float>& input :
         preprocess_segments(options_.greyscale ? to_greyscale(image) : image, steps_)) {
      std::string key = compute_content_key(input);
      segments.push_back({std::move(input), std::move(key)});
    }
    return segments;
  }

  /// Adds every segment's vector to `known_`. Equal segments are encoded once, so their vectors are
  /// identical.
  void encode_new_segments(std::vector<std::vector<Segment>>& images, const Context& context,
                           const std::function<void(std::size_t)>& report_progress) {
    Texts keys;
    std::vector<std::vector<float>> batch;
    const auto flush_batch = [&] {
      std::vector<std::vector<float>> vectors = session(context).run_batch(std::exchange(batch, {}));
      for (auto [key, vector] : std::views::zip(keys, vectors)) remember(key, std::move(vector), context);
      keys.clear();
    };
    for (auto [index, segments] : std::views::enumerate(images)) {
      for (Segment& segment : segments) {
        const auto [entry, is_new] = known_.try_emplace(segment.key);
        if (is_new) entry->second = cache_.find(segment.key);
        if (!is_new || !entry->second.empty()) continue;
        keys.push_back(segment.key);
        batch.push_back(std::move(segment.input));
        if (batch.size() == session(context).get_batch_size()) flush_batch();
      }
      report_progress(index);
    }
    if (!batch.empty()) flush_batch();
  }

  void remember(const std::string& key, std::vector<float> vector, const Context& context) {
    try {
      if (can_store_) cache_.store(key, vector);
    } catch (const Error& error) {
      can_store_ = false;
      context.log_message(
          format_text("embeddings are not kept ({}); LEVELSCOPE_CACHE moves the cache", error.what()));
    }
    known_[key] = std::move(vector);
  }

  const OnnxSession& session(const Context& context) {
    if (!session_) {
      session_.emplace(model_, options_.runtime, steps_.input.height, steps_.input.width,
                       get_thread_count(context));
      context.log_message(
          format_text("running {} on the {}", options_.model, session_->is_on_gpu() ? "GPU" : "CPU"));
    }
    return *session_;
  }

  EncoderOptions options_;
  std::filesystem::path model_;
  Preprocessing steps_;
  EmbeddingCache cache_;
  std::optional<ImageDirectory> images_;
  std::optional<OnnxSession> session_;
  std::map<std::string, std::vector<float>> known_;
  bool can_store_ = true;
};

}  // namespace

Embedder make_image_embedder(const EncoderOptions& options) {
  return [encoder = std::make_shared<ImageEncoder>(options, get_model_directory(options.model))](
             std::span<const LevelRef> levels, const Context& context) {
    return encoder->embed(levels, context);
  };
}

Table make_embedding_table(const Corpus& corpus, const EncoderOptions& options, const Context& context) {
  const Matrix vectors = make_image_embedder(options)(corpus.levels(), context);
  Table table = make_level_table(corpus);
  for (std::size_t axis = 0; axis < vectors.columns; ++axis)
    table.add(format_text("d{}", axis + 1), copy_matrix_column(vectors, axis));
  return table;
}

}  // namespace levelscope
