#include "generate/gan/windows.hpp"

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/generate/gan.hpp"

namespace levelscope::gan {
namespace {

constexpr int kUsualCanvas = 32;
constexpr int kPaperWindowWidth = 28;

Generator::Shape get_window_shape(const TrainingSet& set, std::optional<int> width,
                                  std::optional<int> height) {
  const Level& narrowest = *std::ranges::min_element(set.levels, {}, &Level::width);
  const Level& lowest = *std::ranges::min_element(set.levels, {}, &Level::height);
  const Generator::Shape shape{
      width.value_or(narrowest.width <= kUsualCanvas ? narrowest.width : kPaperWindowWidth),
      height.value_or(lowest.height <= kMaxGanWindow ? lowest.height : kUsualCanvas)};
  require_within("the window's width", shape.width, 1, kMaxGanWindow);
  require_within("the window's height", shape.height, 1, kMaxGanWindow);
  for (const Level* level : {&narrowest, &lowest}) {
    if (level->width < shape.width || level->height < shape.height) {
      fail("{} is {} wide and {} high, too small for a window of {} by {}; choose a smaller window",
           level->name, level->width, level->height, shape.width, shape.height);
    }
  }
  return shape;
}

}  // namespace

Windows::Windows(TrainingSet set, std::optional<int> width, std::optional<int> height)
    : set_(std::move(set)), shape_(get_window_shape(set_, width, height)) {
  assign_channels();
  for (std::size_t index = 0; index < set_.levels.size(); ++index) {
    const Level& level = set_.levels[index];
    const int bottom = level.height - shape_.height;
    for (int row = set_.game->view == View::side ? bottom : 0; row <= bottom; ++row) {
      for (int column = 0; column + shape_.width <= level.width; ++column) {
        places_.push_back({index, {column, row}});
      }
    }
  }
}

void Windows::assign_channels() {
  symbols_ = {set_.symbols[set_.background]};
  std::vector<std::uint16_t> channels(set_.symbols.size());
  for (std::size_t tile = 0; tile < channels.size(); ++tile) {
    if (tile == set_.background || set_.is_marker(tile)) continue;
    channels[tile] = symbols_.size();
    symbols_.push_back(set_.symbols[tile]);
  }
  if (symbols_.size() > kMaxGanTiles) {
    fail("the training levels have {} different tiles, and the GAN takes at most {}", symbols_.size(),
         kMaxGanTiles);
  }
  for (Level& level : set_.levels) {
    for (std::uint16_t& cell : level.cells) cell = channels[cell];
  }
}

std::uint64_t Windows::fingerprint() const {
  std::uint64_t hash = places_.size();
  for (const Level& level : set_.levels) {
    hash = mix_bits(hash + level.width);
    for (const std::uint16_t cell : level.cells) hash = mix_bits(hash + cell + 1);
  }
  return hash;
}

void Windows::paint(std::size_t window, MapShape canvas, float* map) const {
  const auto& [index, corner] = places_[window];
  const Level& level = set_.levels[index];
  std::fill_n(map, canvas.size(), 0.0F);
  for (int row = 0; row < canvas.side; ++row) {
    for (int column = 0; column < canvas.side; ++column, map += canvas.channels) {
      const bool is_inside = row < shape_.height && column < shape_.width;
      map[is_inside ? level.cells[level.index(corner.column + column, corner.row + row)] : 0] = 1;
    }
  }
}

}  // namespace levelscope::gan
