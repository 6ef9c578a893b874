#include "render/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/render/render.hpp"

namespace levelscope::canvas {
namespace {

constexpr std::string_view kCharacters = "abcdefghijklmnopqrstuvwxyz0123456789 .,:-_/#()+=@?";
/// Three pixels by five: an octal digit for each row, from the top.
constexpr std::array<std::uint16_t, kCharacters.size()> kGlyphs = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755,
    065555, 025552, 065644, 025573, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247,
    075557, 026227, 061247, 071317, 055711, 074716, 074757, 071122, 075757, 075717, 000000, 000002, 000024,
    002020, 000700, 000007, 011244, 057575, 012221, 042224, 002720, 007070, 025743, 061202};
constexpr int kGlyphScale = 2;

std::uint8_t* get_pixel(Image& image, int x, int y) {
  return &image.rgb[3 * (static_cast<std::size_t>(y) * image.width + x)];
}

}  // namespace

Image blank(std::int64_t width, std::int64_t height, Color color) {
  // libpng refuses a longer side, and so do most viewers.
  constexpr std::int64_t kMaxSide = 1'000'000;
  if (width > kMaxSide || height > kMaxSide || width * height > kMaxImagePixels) {
    fail(
        "an image of {} x {} pixels is past the limit of {}, or {} to a side; draw smaller tiles or fewer "
        "levels",
        width, height, format_count(kMaxImagePixels, "pixel"), format_count(kMaxSide, "pixel"));
  }
  Image image{static_cast<int>(width), static_cast<int>(height),
              std::vector<std::uint8_t>(3 * width * height)};
  if (color != Color{}) fill(image, 0, 0, image.width, image.height, color);
  return image;
}

Color mix(Color a, Color b, float share) {
  const auto channel = [&](std::uint8_t Color::* of) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a.*of, b.*of, share)));
  };
  return {channel(&Color::red), channel(&Color::green), channel(&Color::blue)};
}

void set_pixel(Image& image, int x, int y, Color color) {
  std::uint8_t* pixel = get_pixel(image, x, y);
  pixel[0] = color.red;
  pixel[1] = color.green;
  pixel[2] = color.blue;
}

void fill(Image& image, int left, int top, int width, int height, Color color) {
  const int right = std::min(left + width, image.width);
  const int bottom = std::min(top + height, image.height);
  for (int y = std::max(top, 0); y < bottom; ++y) {
    for (int x = std::max(left, 0); x < right; ++x) set_pixel(image, x, y, color);
  }
}

void line(Image& image, Point from, Point to, float thickness, Color color) {
  const float reach = thickness / 2 + 0.5F;
  const auto span = [&](float a, float b, int size) {
    const auto inside = [&](float at) { return static_cast<int>(std::clamp<float>(at, 0, size)); };
    return std::pair(inside(std::min(a, b) - reach), inside(std::max(a, b) + reach + 1));
  };
  const auto [left, right] = span(from.x, to.x, image.width);
  const auto [top, bottom] = span(from.y, to.y, image.height);
  const Point way{to.x - from.x, to.y - from.y};
  const float squared_length = std::max(way.x * way.x + way.y * way.y, 1e-6F);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const Point offset{static_cast<float>(x) + 0.5F - from.x, static_cast<float>(y) + 0.5F - from.y};
      const float along = std::clamp((offset.x * way.x + offset.y * way.y) / squared_length, 0.0F, 1.0F);
      const float cover = reach - std::hypot(offset.x - along * way.x, offset.y - along * way.y);
      if (cover <= 0) continue;
      const std::uint8_t* old = get_pixel(image, x, y);
      set_pixel(image, x, y, mix({old[0], old[1], old[2]}, color, std::min(cover, 1.0F)));
    }
  }
}

void paste(Image& image, int left, int top, const Image& part) {
  const std::size_t row_bytes = std::size_t{3} * part.width;
  for (int y = 0; y < part.height; ++y) {
    std::copy_n(&part.rgb[y * row_bytes], row_bytes, get_pixel(image, left, top + y));
  }
}

void text(Image& image, int left, int top, std::string_view text, Color color) {
  for (const char character : to_lower_case(text)) {
    const unsigned glyph = kGlyphs[std::min(kCharacters.find(character), kCharacters.find('?'))];
    for (int bit = 0; bit < 15; ++bit) {
      if ((glyph >> (14 - bit) & 1U) == 0) continue;
      fill(image, left + bit % 3 * kGlyphScale, top + bit / 3 * kGlyphScale, kGlyphScale, kGlyphScale, color);
    }
    left += kCharacterWidth;
  }
}

}  // namespace levelscope::canvas
