#include "io/formats/one_hot.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/formats/grid_builder.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Of the channels or the rows of a one-hot level that is told from a stack.
constexpr std::size_t kMaxHeldSlices = 4096;

bool is_binary_like(const Level& slice, const Level& first) {
  return slice.width == first.width && slice.height == first.height &&
         std::ranges::all_of(slice.symbols,
                             [](const Symbol& symbol) { return symbol == "0" || symbol == "1"; });
}

std::optional<Level> merge_channels(std::span<const RawLevel> slices, bool channels_first) {
  const Level& first = slices.front().level;
  const std::size_t width = channels_first ? first.width : first.height;
  std::vector<int> ids(width * (channels_first ? first.height : slices.size()), -1);
  for (std::size_t index = 0; index < slices.size(); ++index) {
    const Level& slice = slices[index].level;
    const auto one = std::ranges::find(slice.symbols, "1") - slice.symbols.begin();
    for (std::size_t cell = 0; cell < slice.cells.size(); ++cell) {
      if (slice.cells[cell] != one) continue;
      int& id = ids[channels_first ? cell : index * width + cell / slice.width];
      if (id >= 0) return std::nullopt;
      id = static_cast<int>(channels_first ? index : cell % slice.width);
    }
  }
  if (std::ranges::min(ids) < 0) return std::nullopt;
  Palette palette;
  std::vector<std::uint16_t> cells(ids.size());
  std::ranges::transform(ids, cells.begin(), [&](int id) { return palette.of_id(id); });
  return palette.finish(width, std::move(cells));
}

/// Small checkerboards and diagonals are one-hot by chance, but spell no level in which a tile is repeated.
bool is_likely_level(const Level& level) {
  if (level.width < 3 || level.height < 3 || level.symbols.size() < 2) return false;
  for (int row = 0; row < level.height; ++row) {
    const auto cells = std::span(level.cells).subspan(level.index(0, row), level.width);
    if (std::ranges::adjacent_find(cells) != cells.end()) return true;
  }
  return false;
}

/// MiniGrid encodes a cell as (object 0-10, colour 0-5, state 0-3), where a stack of levels three cells wide
/// has the same ids in every column.
bool is_minigrid_observation(std::span<const RawLevel> slices) {
  if (slices.size() < 4 || slices.front().level.width != 3 || slices.front().level.height < 4) return false;
  std::array<double, 3> max_ids{};
  for (const RawLevel& slice : slices) {
    for (std::size_t cell = 0; cell < slice.level.cells.size(); ++cell) {
      const double id = parse_number(slice.level.symbols[slice.level.cells[cell]]).value_or(HUGE_VAL);
      max_ids[cell % 3] = std::max(max_ids[cell % 3], id);
    }
  }
  return max_ids[0] <= 10 && max_ids[1] <= 5 && max_ids[2] <= 3 &&
         max_ids[2] < std::max(max_ids[0], max_ids[1]) && max_ids[0] > 1;
}

}  // namespace

std::optional<Level> from_one_hot(std::span<const RawLevel> slices) {
  const auto is_binary = [&](const RawLevel& slice) {
    return is_binary_like(slice.level, slices.front().level);
  };
  if (slices.size() < 2 || !std::ranges::all_of(slices, is_binary)) return std::nullopt;
  auto level = merge_channels(slices, true);
  return level ? std::move(level) : merge_channels(slices, false);
}

void OneHotFilter::add(RawLevel&& slice) {
  if (is_stack_) return emit_(std::move(slice));
  const Level& level = held_.emplace_back(std::move(slice)).level;
  const Level& first = held_.front().level;
  const bool may_be_channels = level.width == 3 && first.width == 3 && level.height == first.height;
  is_stack_ = held_.back().is_malformed() || !(may_be_channels || is_binary_like(level, first)) ||
              held_.size() > kMaxHeldSlices || held_.size() * level.cells.size() > kMaxLevelCells;
  if (is_stack_) release();
}

void OneHotFilter::finish(FileDiagnostics& diagnostics) {
  std::optional<Level> level = from_one_hot(held_);
  if (!level && is_minigrid_observation(held_)) {
    fail(
        "its last axis holds MiniGrid's channels (object, colour, state); save the object channel, "
        "array[..., 0].T");
  }
  if (!level || !is_likely_level(*level)) return release();
  if (held_.size() == 2) {
    diagnostics.texts.insert(
        "read as two levels, each the other's opposite; if it is one one-hot level, save its argmax");
    return release();
  }
  diagnostics.texts.insert(kOneHotDiagnostic);
  emit_({.level = std::move(*level)});
}

void OneHotFilter::release() {
  for (RawLevel& slice : std::exchange(held_, {})) emit_(std::move(slice));
}

}  // namespace levelscope::io
