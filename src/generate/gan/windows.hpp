#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "generate/gan/winograd.hpp"
#include "generate/training_set.hpp"
#include "levelscope/generate/generator.hpp"

namespace levelscope::gan {

/// What the GAN trains on: every window of the training levels.
class Windows {
 public:
  Windows(TrainingSet set, std::optional<int> width, std::optional<int> height);

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] Generator::Shape shape() const { return shape_; }
  /// A symbol for each channel. The first is the background, which pads a window and wins ties.
  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  /// Changes with the windows' contents and order.
  [[nodiscard]] std::uint64_t fingerprint() const;

  /// Writes a window one-hot into the top left of a canvas.
  void paint(std::size_t window, MapShape canvas, float* map) const;

 private:
  struct Place {
    std::size_t level;
    Cell corner;
  };

  void assign_channels();

  TrainingSet set_;  ///< Its cells hold channels.
  Generator::Shape shape_;
  std::vector<Symbol> symbols_;
  std::vector<Place> places_;
};

}  // namespace levelscope::gan
