#include "io/maps/tile_colors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

std::string_view get_color_name(int red, int green, int blue) {
  const auto [low, high] = std::minmax({red, green, blue});
  if (high < 48) return "black";
  if (5 * (high - low) < high) return high > 216 ? "white" : "grey";
  const double range = high - low;
  const double sector = high == red     ? (green - blue) / range
                        : high == green ? 2 + (blue - red) / range
                                        : 4 + (red - green) / range;
  const double hue = std::fmod(60 * sector + 360, 360);
  if (hue < 15 || hue >= 335) return "red";
  if (hue < 70) return high < 180 ? "brown" : "yellow";
  return hue < 165 ? "green" : hue < 260 ? "blue" : "purple";
}

}  // namespace

void TileImages::set_hint_color(const std::string& path, TileSheet sheet, std::int64_t tile_index,
                                Source& source, TileHint& hint) {
  const auto [entry, is_new] = images_.try_emplace(path);
  RgbaImage& image = entry->second;
  try {
    if (is_new) image = decode_png(source.open_relative(path, true).rest());
  } catch (const Error&) {
    return;  // The colour is only a hint.
  }
  if (sheet.tile_width <= 0) sheet = {image.width, image.height};
  if (sheet.tile_width <= 0 || sheet.tile_height <= 0 || sheet.margin < 0 || sheet.spacing < 0 ||
      tile_index < 0)
    return;
  const std::int64_t pitch = std::int64_t{sheet.tile_width} + sheet.spacing;
  const std::int64_t column_count =
      std::max<std::int64_t>((std::int64_t{image.width} - sheet.margin + sheet.spacing) / pitch, 1);
  const std::int64_t left = sheet.margin + tile_index % column_count * pitch;
  const std::int64_t top =
      sheet.margin + tile_index / column_count * (std::int64_t{sheet.tile_height} + sheet.spacing);
  std::map<std::string_view, std::array<std::size_t, 4>> sums;  // Pixel count, red, green and blue.
  for (std::int64_t y = top; y < std::min<std::int64_t>(top + sheet.tile_height, image.height); ++y) {
    for (std::int64_t x = left; x < std::min<std::int64_t>(left + sheet.tile_width, image.width); ++x) {
      const std::uint8_t* pixel = &image.pixels[4 * (y * image.width + x)];
      if (pixel[3] < 128) continue;
      auto& sum = sums[get_color_name(pixel[0], pixel[1], pixel[2])];
      sum = {sum[0] + 1, sum[1] + pixel[0], sum[2] + pixel[1], sum[3] + pixel[2]};
    }
  }
  if (sums.empty()) return;
  const auto& [name, sum] =
      *std::ranges::max_element(sums, {}, [](const auto& item) { return item.second[0]; });
  hint.color_name = name;
  hint.color = format_text("#{:02x}{:02x}{:02x}", sum[1] / sum[0], sum[2] / sum[0], sum[3] / sum[0]);
}

}  // namespace levelscope::io
