#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/game/game.hpp"

// Levels in the form in which copies are searched for.
namespace levelscope::copying {

/// One of the 8 symmetries of a rectangle, as bits. Transposing comes before the flips.
using Orientation = std::uint8_t;
inline constexpr Orientation kFlipsX = 1;
inline constexpr Orientation kFlipsY = 2;
inline constexpr Orientation kTransposes = 4;
inline constexpr Orientation kOrientationCount = 8;

/// The values of CommonSubstring::symmetry.
std::string_view get_symmetry_name(Orientation orientation);

/// A point where cells meet: (0, 0) is the top left corner of the level.
struct Vertex {
  int x = 0;
  int y = 0;
  bool operator==(const Vertex&) const = default;
};

constexpr Vertex orient_vertex(Vertex vertex, int width, int height, Orientation orientation) {
  if ((orientation & kTransposes) != 0) {
    std::swap(vertex.x, vertex.y);
    std::swap(width, height);
  }
  return {(orientation & kFlipsX) != 0 ? width - vertex.x : vertex.x,
          (orientation & kFlipsY) != 0 ? height - vertex.y : vertex.y};
}

/// A level as classes of tiles, column by column from the top.
struct ClassGrid {
  /// `cells` has this many spare bytes, so that a vector can be loaded at any cell.
  static constexpr std::size_t kPadding = 16;

  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> cells;
  /// The orientations below this are symmetries of the game: 2 under gravity, else 8.
  Orientation orientation_count = 1;
  int sky_class = -1;  ///< In a side view, the class that fills the top.

  [[nodiscard]] std::size_t count_cells() const { return static_cast<std::size_t>(width) * height; }
  [[nodiscard]] const std::uint8_t* get_column(int x) const {
    return &cells[static_cast<std::size_t>(x) * height];
  }
};

ClassGrid orient_grid(const ClassGrid& grid, Orientation orientation);

/// The cells other than those of the commonest class.
std::size_t count_content(const ClassGrid& grid);

/// Stops early, with a result above `limit`, once that is exceeded. Both ranges lie in the cells of a
/// ClassGrid.
inline std::size_t count_differences(const std::uint8_t* a, const std::uint8_t* b, std::size_t size,
                                     std::size_t limit = SIZE_MAX) {
  using Bytes [[gnu::vector_size(ClassGrid::kPadding)]] = std::uint8_t;
  static constexpr std::array<std::uint8_t, 2 * sizeof(Bytes)> kMasks{1, 1, 1, 1, 1, 1, 1, 1,
                                                                      1, 1, 1, 1, 1, 1, 1, 1};
  const auto load_bytes = [](const std::uint8_t* first) {
    Bytes bytes;
    std::memcpy(&bytes, first, sizeof(bytes));
    return bytes;
  };
  std::size_t count = 0;
  for (std::size_t first = 0; first < size && count <= limit; first += sizeof(Bytes)) {
    const Bytes mask = load_bytes(&kMasks[sizeof(Bytes) - std::min(size - first, sizeof(Bytes))]);
    const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(
        std::bit_cast<Bytes>(load_bytes(a + first) != load_bytes(b + first)) & mask);
    count += (words[0] + words[1]) * 0x0101010101010101 >> 56;
  }
  return count;
}

/// Whether the 2 x 2 cells in rows y - 1 and y of two adjacent columns hold more than a straight edge.
/// Corners measure the structure that two levels share: flat ground and plain walls have none, however long.
inline bool is_corner(const std::uint8_t* left, const std::uint8_t* right, int y) {
  const bool has_equal_columns = ((left[y - 1] ^ right[y - 1]) | (left[y] ^ right[y])) == 0;
  const bool has_equal_rows = ((left[y - 1] ^ left[y]) | (right[y - 1] ^ right[y])) == 0;
  return !has_equal_columns && !has_equal_rows;
}

/// Numbers the classes of tiles. A kind shares the class of its fallback if both serve the same purpose, as
/// all pipe parts or all enemies do, or if one of the games cannot spell it.
class TileClasses {
 public:
  /// Only the games of `levels` are consulted for what cannot be spelled.
  explicit TileClasses(std::span<const LevelRef> levels);

  std::vector<ClassGrid> make_grids(std::span<const LevelRef> levels, const Context& context);

 private:
  const std::vector<std::uint8_t>& get_classes_of_kinds(const GamePtr& game);
  std::uint8_t get_class(const std::string& key);

  std::vector<GamePtr> games_;
  std::map<GamePtr, std::vector<std::uint8_t>> classes_by_game_;
  std::unordered_map<std::string, std::uint8_t> classes_;
};

}  // namespace levelscope::copying
