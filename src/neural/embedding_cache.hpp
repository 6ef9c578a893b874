#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace levelscope {

/// 128 bits that stand for a model's input, in hexadecimal.
std::string compute_content_key(std::span<const float> input);

/// One model's embeddings on disk, a file for each. Several processes may share them.
class EmbeddingCache {
 public:
  /// The model is known by the bytes of its file, and of the other files beside it that may hold its weights.
  explicit EmbeddingCache(const std::filesystem::path& model);

  /// Empty if there is none, or it is damaged.
  [[nodiscard]] std::vector<float> find(const std::string& key) const;
  /// Throws Error if the cache cannot be written.
  void store(const std::string& key, std::span<const float> embedding) const;

 private:
  std::filesystem::path directory_;
};

}  // namespace levelscope
