#include "neural/embedding_cache.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1  // Its forced inlining does not compile under -Og.
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/array.hpp"
#include "levelscope/neural/models.hpp"

namespace levelscope {
namespace {

/// Raise its number when the same model and input come to give another vector.
constexpr const char* kEmbeddingsDirectory = "embeddings-1";

std::string hexadecimal(XXH128_hash_t hash) { return format_text("{:016x}{:016x}", hash.high64, hash.low64); }

std::vector<std::filesystem::path> list_files_of_model(const std::filesystem::path& model) {
  constexpr std::array kUnrelated{".onnx", ".safetensors", ".json", ".md", ".csv", ".png"};
  std::vector<std::filesystem::path> files{model};
  for (const auto& entry : std::filesystem::directory_iterator(model.parent_path())) {
    if (entry.is_regular_file() && std::ranges::count(kUnrelated, entry.path().extension().string()) == 0) {
      files.push_back(entry.path());
    }
  }
  std::sort(files.begin() + 1, files.end());
  return files;
}

std::string compute_model_key(const std::filesystem::path& model) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::vector<char> block(std::size_t{1} << 20);
  for (const std::filesystem::path& file : list_files_of_model(model)) {
    std::ifstream stream(file, std::ios::binary);
    while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
      XXH3_128bits_update(&state, block.data(), stream.gcount());
    }
  }
  return hexadecimal(XXH3_128bits_digest(&state));
}

}  // namespace

std::string compute_content_key(std::span<const float> input) {
  return hexadecimal(XXH3_128bits(input.data(), input.size_bytes()));
}

EmbeddingCache::EmbeddingCache(const std::filesystem::path& model)
    : directory_(get_cache_directory() / kEmbeddingsDirectory / compute_model_key(model)) {}

std::vector<float> EmbeddingCache::find(const std::string& key) const {
  try {
    const Numbers values = read_arrays(directory_ / (key + ".npy")).at(0).values;
    return {values.begin(), values.end()};
  } catch (const Error&) {
    return {};
  }
}

void EmbeddingCache::store(const std::string& key, std::span<const float> embedding) const {
  std::error_code ignored;
  create_directories(directory_, ignored);
  write_npy(directory_ / (key + ".npy"), embedding, {embedding.size()});
}

}  // namespace levelscope
