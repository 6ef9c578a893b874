// A shape for each role. A shape says what paint lies at (x, y) of the unit square, y growing downwards.
#include "render/tiles.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "render/canvas.hpp"

namespace levelscope {
namespace {

enum class Paint { backdrop, body, shade, light };
using Shape = Paint (*)(float x, float y);

constexpr int kMaxTileSize = 256;
constexpr int kSmallestShapedTile = 6;
constexpr int kSamplesPerSide = 3;

bool in_disc(float x, float y, float middle_x, float middle_y, float radius) {
  return (x - middle_x) * (x - middle_x) + (y - middle_y) * (y - middle_y) < radius * radius;
}
bool between(float value, float low, float high) { return value >= low && value < high; }
float from_middle(float value) { return std::abs(value - 0.5F); }
Paint body_if(bool inside) { return inside ? Paint::body : Paint::backdrop; }

Paint make_block_shape(float x, float y) { return x > 0.94F || y > 0.94F ? Paint::shade : Paint::body; }

Paint make_brick_shape(float x, float y) {
  const bool joint = y < 0.5F ? x > 0.94F : between(x, 0.44F, 0.5F);
  return joint || std::fmod(y, 0.5F) > 0.44F ? Paint::shade : Paint::body;
}

Paint make_prize_block_shape(float x, float y) {
  return from_middle(x) + from_middle(y) < 0.26F ? Paint::light : make_block_shape(x, y);
}

Paint make_hidden_shape(float x, float y) {
  const bool on_rim = std::max(from_middle(x), from_middle(y)) > 0.38F;
  return on_rim && std::min(from_middle(x), from_middle(y)) > 0.14F ? Paint::shade : Paint::backdrop;
}

Paint make_pipe_shape(float x, float /*y*/) { return between(x, 0.25F, 0.375F) ? Paint::shade : Paint::body; }

Paint make_platform_shape(float x, float y) {
  return y < 0.375F ? make_block_shape(x, y / 0.375F) : Paint::backdrop;
}

Paint make_ladder_shape(float x, float y) {
  return body_if(between(from_middle(x), 0.25F, 0.375F) ||
                 (from_middle(x) < 0.25F && between(std::fmod(y, 0.5F), 0.19F, 0.31F)));
}

Paint make_rope_shape(float /*x*/, float y) { return body_if(between(y, 0.125F, 0.25F)); }

Paint make_coin_shape(float x, float y) {
  if (!in_disc(x, y, 0.5F, 0.5F, 0.34F)) return Paint::backdrop;
  return in_disc(x, y, 0.5F, 0.5F, 0.26F) ? Paint::body : Paint::shade;
}

Paint make_enemy_shape(float x, float y) {
  if (in_disc(from_middle(x), y, 0.17F, 0.52F, 0.1F)) return Paint::light;
  return body_if(in_disc(x, y, 0.5F, 0.54F, 0.42F) || (from_middle(x) < 0.42F && y > 0.54F));
}

Paint make_spikes_shape(float x, float y) {
  return body_if(y > 0.2F + 1.6F * from_middle(std::fmod(2 * x, 1.0F)));
}

Paint make_armoured_shape(float x, float y) {
  return y < 0.4F ? make_spikes_shape(x, 0.2F + 2 * y) : make_enemy_shape(x, y);
}

Paint make_pool_shape(float x, float y) {
  return std::fmod(x + y, 0.5F) < 0.09F ? Paint::shade : Paint::body;
}

Paint make_key_shape(float x, float y) {
  const bool bow = in_disc(x, y, 0.28F, 0.5F, 0.24F) && !in_disc(x, y, 0.28F, 0.5F, 0.1F);
  const bool shank = between(x, 0.44F, 0.94F) && between(y, 0.44F, x > 0.75F ? 0.75F : 0.57F);
  return body_if(bow || shank);
}

Paint make_door_shape(float x, float y) {
  const bool keyhole =
      in_disc(x, y, 0.5F, 0.4F, 0.14F) || (from_middle(x) < 0.06F && between(y, 0.4F, 0.75F));
  return keyhole ? Paint::light : make_block_shape(x, y);
}

Paint start_shape(float x, float y) {
  if (x > 0.36F && x + 1.6F * from_middle(y) < 0.76F) return Paint::light;
  return body_if(in_disc(x, y, 0.5F, 0.5F, 0.47F));
}

Paint make_goal_shape(float x, float y) {
  if (between(x, 0.125F, 0.25F)) return Paint::shade;
  return body_if(x >= 0.25F && x + 2.2F * std::abs(y - 0.34F) < 0.98F);
}

/// Null for a plain square.
Shape get_shape_for(Roles roles, View view) {
  // The first entry whose roles the tile has all of.
  const std::array<std::pair<Roles, Shape>, 16> shapes = {{
      {role::kStart, start_shape},
      {role::kGoal, make_goal_shape},
      {role::kHidden, make_hidden_shape},
      {role::kPipe, make_pipe_shape},
      {role::kDoor, make_door_shape},
      {role::kSolid | role::kReward, make_prize_block_shape},
      {role::kBreakable, make_brick_shape},
      {role::kSolid, make_block_shape},
      {role::kArmoured, make_armoured_shape},
      {role::kEnemy, make_enemy_shape},
      {role::kHazard, view == View::side ? make_spikes_shape : make_pool_shape},
      {role::kKey, make_key_shape},
      {role::kReward, make_coin_shape},
      {role::kLadder, make_ladder_shape},
      {role::kRope, make_rope_shape},
      {role::kPlatform, make_platform_shape},
  }};
  for (const auto& [needed, shape] : shapes) {
    if ((roles & needed) == needed) return shape;
  }
  return nullptr;
}

Color get_backdrop(const Game& game) {
  const auto empty = std::ranges::find(game.kinds, role::kEmpty, &TileKind::roles);
  return empty == game.kinds.end() ? canvas::kWhite : empty->color;
}

}  // namespace

void check_tile_size(int tile_size) {
  if (tile_size < 1 || tile_size > kMaxTileSize) {
    fail("a tile must be drawn from 1 to {} pixels wide, not {}", kMaxTileSize, tile_size);
  }
}

Image draw_tile(const Symbol& symbol, const Game& game, int size, TileStyle style) {
  const Color body = game.get_color(symbol);
  Image tile = canvas::blank(size, size, body);
  const Shape shape = get_shape_for(game.get_roles(symbol), game.view);
  if (shape == nullptr || style == TileStyle::plain || size < kSmallestShapedTile) return tile;

  const std::array<Color, 4> paints = {get_backdrop(game), body, canvas::mix(body, canvas::kInk, 0.3F),
                                       canvas::mix(body, canvas::kWhite, 0.85F)};
  const auto at = [&](int pixel, int sample) {
    return (static_cast<float>(pixel * kSamplesPerSide + sample) + 0.5F) /
           static_cast<float>(size * kSamplesPerSide);
  };
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      Color mean;
      for (int sample = 0; sample < kSamplesPerSide * kSamplesPerSide; ++sample) {
        const Paint paint = shape(at(x, sample % kSamplesPerSide), at(y, sample / kSamplesPerSide));
        mean = canvas::mix(mean, paints[static_cast<int>(paint)], 1.0F / static_cast<float>(sample + 1));
      }
      canvas::set_pixel(tile, x, y, mean);
    }
  }
  return tile;
}

}  // namespace levelscope
