#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/games/play.hpp"
#include "levelscope/render/image.hpp"

namespace levelscope {

inline constexpr std::size_t kMaxImagePixels = std::size_t{1} << 27;

enum class TileStyle {
  shapes,  ///< A simple shape for each role: round coins, runged ladders.
  plain,   ///< A square of the tile's colour, as in the colour patterns of Berns et al. (2024).
};

/// What is drawn over a level.
struct Overlay {
  std::vector<Point> route;
  std::optional<Point> stop;  ///< Marked with a cross.
  std::vector<Cell> defects;  ///< Marked with frames.
};

/// One level, `tile_size` pixels to a cell. Throws Error past kMaxImagePixels.
Image render(const Level& level, const Game& game, int tile_size = 16, TileStyle style = TileStyle::shapes,
             const Overlay& overlay = {});

struct RenderOptions {
  /// Pixels to a cell. By default 16, or less where the image would be too large.
  std::optional<int> tile_size;
  TileStyle style = TileStyle::shapes;
  bool route = true;    ///< Play each level whose game allows it, and draw the route and where it failed.
  bool defects = true;  ///< Frame the defects.
  /// Of more levels than this, evenly spaced ones are drawn, and a note says so.
  std::size_t limit = 48;
  PlayOptions play;
};

/// The `render` command's image: one level alone, or several on a sheet, each under its name and verdict.
Image render(const Corpus& corpus, const RenderOptions& options = {}, const Context& context = {});

}  // namespace levelscope
