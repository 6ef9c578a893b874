#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "levelscope/generate/generator.hpp"

// A Markov chain over whole columns or rows (Dahlskog, Togelius and Nelson 2014).
namespace levelscope {

enum class Slices { columns, rows };

struct MarkovOptions {
  /// How many slices before it a slice depends on. 1 is the bigram, Schaa and Barriga's "n-level 2".
  int order = 1;
  Slices by = Slices::columns;
  /// Along the chain, the default is the training levels' median. Across it, only their largest size will do.
  std::optional<int> width;
  std::optional<int> height;
};

/// Starts as a training level does, and goes on as often as the training levels did, never from one of them
/// into the next. It avoids steps that lead to a dead end before the level is whole. Only where every path
/// ends too soon does it start again.
class MarkovGenerator : public Generator {
 public:
  explicit MarkovGenerator(const Corpus& training, const MarkovOptions& options = {},
                           const Context& context = {});

  [[nodiscard]] std::string name() const override { return "markov"; }
  [[nodiscard]] GamePtr game() const override;
  [[nodiscard]] Shape shape() const override;
  [[nodiscard]] std::vector<Level> make(std::size_t first, std::size_t count,
                                        const Context& context) const override;

 private:
  class Model;
  std::shared_ptr<const Model> model_;
};

}  // namespace levelscope
