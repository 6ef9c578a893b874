#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "command.hpp"
#include "levelscope/io/read_levels.hpp"
#include "levelscope/similarity/registry.hpp"

namespace levelscope::cli {

/// --metric and what the metrics need, for every command that compares levels.
class SimilarityArguments {
 public:
  void add_to(Command& parent);
  /// Throws Error for a wrong name or a clash of options. Call it before reading the levels.
  void check() const;
  /// `against` is the other side or the reference, and may have no sets.
  [[nodiscard]] SimilarityOptions options(const Corpus& corpus, const Corpus& against,
                                          const Context& context) const;
  /// The files that these options read, which no output may replace.
  [[nodiscard]] Paths inputs() const;

 private:
  [[nodiscard]] SimilarityOptions named_metric() const;

  std::optional<std::string> metric_;
  std::filesystem::path embeddings_;
  std::filesystem::path weights_;
  std::filesystem::path images_;
  bool greyscale_ = false;
};

}  // namespace levelscope::cli
