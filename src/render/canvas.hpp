#pragma once

#include <cstdint>
#include <string_view>

#include "levelscope/game/game.hpp"
#include "levelscope/games/play.hpp"
#include "levelscope/render/image.hpp"

// Drawing on an Image, in pixels. What falls outside the image is left out.
namespace levelscope::canvas {

inline constexpr Color kWhite{0xff, 0xff, 0xff};
inline constexpr Color kInk{0x1c, 0x1e, 0x22};
/// The room that a character takes.
inline constexpr int kCharacterWidth = 8;
inline constexpr int kLineHeight = 14;

/// Throws Error past kMaxImagePixels.
Image blank(std::int64_t width, std::int64_t height, Color color);

/// From `a` at share 0 to `b` at share 1.
Color mix(Color a, Color b, float share);
void set_pixel(Image& image, int x, int y, Color color);
void fill(Image& image, int left, int top, int width, int height, Color color);
/// With round ends and smooth edges.
void line(Image& image, Point from, Point to, float thickness, Color color);
/// `part` must fit.
void paste(Image& image, int left, int top, const Image& part);
/// In capitals; a character that the font lacks is a question mark.
void text(Image& image, int left, int top, std::string_view text, Color color);

}  // namespace levelscope::canvas
