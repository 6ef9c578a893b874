// One level's image.
#include "levelscope/render/render.hpp"

#include <algorithm>
#include <cmath>

#include "levelscope/game/game_rules.hpp"
#include "render/canvas.hpp"
#include "render/tiles.hpp"

namespace levelscope {
namespace {

constexpr Color kRouteColor{0x00, 0x4e, 0xa8};
constexpr Color kStopColor{0xd7, 0x19, 0x1c};
constexpr Color kDefectColor{0xe0, 0x00, 0xd0};

/// Draws marks in the units of cells, each with a white rim so that it shows on any tile.
class OverlayPainter {
 public:
  OverlayPainter(Image& image, int tile_size)
      : image_(image),
        scale_(static_cast<float>(tile_size)),
        thickness_(std::max(scale_ / 7, std::clamp(scale_ / 3, 1.0F, 2.0F))) {}

  /// In a level that wraps, a step between the outer columns leaves at one edge and returns at the other.
  void draw_route(const std::vector<Point>& points, bool wraps) {
    const float width = static_cast<float>(image_.width) / scale_;
    std::vector<Point> pixels;
    for (std::size_t index = 0; index < points.size(); ++index) {
      const Point point = points[index];
      if (wraps && index > 0 && std::abs(point.x - points[index - 1].x) > std::max(width - 1.5F, 1.5F)) {
        const float exit_x = point.x < points[index - 1].x ? width : 0;
        pixels.push_back(to_pixels({exit_x, points[index - 1].y}, 0));
        draw_stroke(pixels, thickness_, kRouteColor);
        pixels = {to_pixels({width - exit_x, point.y}, 0)};
      }
      pixels.push_back(to_pixels(point, 0));
    }
    draw_stroke(pixels, thickness_, kRouteColor);
  }

  void draw_cross(Point middle) {
    const float arm = std::max(0.45F * scale_, 4.0F);
    const auto [x, y] = to_pixels(middle, arm);
    draw_stroke({{x - arm, y - arm}, {x + arm, y + arm}, {x, y}, {x - arm, y + arm}, {x + arm, y - arm}},
                1.6F * thickness_, kStopColor);
  }

  void draw_frame(Cell cell) {
    const float half = std::max(0.6F * scale_, 3.0F);
    const auto [x, y] =
        to_pixels({static_cast<float>(cell.column) + 0.5F, static_cast<float>(cell.row) + 0.5F}, 0);
    draw_stroke({{x - half, y - half},
                 {x + half, y - half},
                 {x + half, y + half},
                 {x - half, y + half},
                 {x - half, y - half}},
                thickness_, kDefectColor);
  }

 private:
  /// A point above the level or in a pit is drawn at the edge, `margin` pixels inside.
  [[nodiscard]] Point to_pixels(Point point, float margin) const {
    const auto inside = [&](float cells, int pixels) {
      const float inset = std::min(std::max(margin, thickness_ / 2), static_cast<float>(pixels) / 2);
      return std::clamp(cells * scale_, inset, static_cast<float>(pixels) - inset);
    };
    return {inside(point.x, image_.width), inside(point.y, image_.height)};
  }

  void draw_stroke(const std::vector<Point>& pixels, float thickness, Color color) {
    const float rim = std::min(thickness_, 2.0F);
    for (const auto& [width, paint] :
         {std::pair(thickness + rim, canvas::kWhite), std::pair(thickness, color)}) {
      for (std::size_t end = 1; end < pixels.size(); ++end) {
        canvas::line(image_, pixels[end - 1], pixels[end], width, paint);
      }
    }
  }

  Image& image_;
  float scale_;
  float thickness_;
};

}  // namespace

Image render(const Level& level, const Game& game, int tile_size, TileStyle style, const Overlay& overlay) {
  check_tile_size(tile_size);
  Image image =
      canvas::blank(std::int64_t{level.width} * tile_size, std::int64_t{level.height} * tile_size, {});
  std::vector<Image> tiles(level.symbols.size());
  for (int row = 0; row < level.height; ++row) {
    for (int column = 0; column < level.width; ++column) {
      Image& tile = tiles[level.cells[level.index(column, row)]];
      if (tile.rgb.empty()) tile = draw_tile(level.at(column, row), game, tile_size, style);
      canvas::paste(image, column * tile_size, row * tile_size, tile);
    }
  }
  OverlayPainter painter(image, tile_size);
  painter.draw_route(overlay.route, game.movement && game.movement->wraps_horizontally);
  for (const Cell cell : overlay.defects) painter.draw_frame(cell);
  if (overlay.stop) painter.draw_cross(*overlay.stop);
  return image;
}

}  // namespace levelscope
