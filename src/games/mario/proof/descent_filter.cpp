#include "games/mario/proof/descent_filter.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace levelscope::mario {
namespace {

constexpr std::uint8_t kMaxDepth = 2;

/// By depth, the most columns by which a falling player's box moves within one row.
std::array<int, kMaxDepth + 1> compute_row_reaches() {
  constexpr float kRowWindow = kCell + 1;  // Feet one pixel into a platform still land on it.
  constexpr float kMaxStep = kTopSpeed + 0.05F;
  std::array<int, kMaxDepth + 1> reaches{};
  for (int depth = 0; depth <= kMaxDepth; ++depth) {
    // The fall may have begun at the bottom of its cell. A fall from rest has the least speed at each
    // distance.
    float vy = 0;
    const auto count_ticks = [&](float distance) {
      int tick_count = 0;
      float y = 0;
      while (y + vy <= distance) {
        y += std::exchange(vy, compute_next_fall_speed(vy, kPlayerGravity, false));
        ++tick_count;
      }
      return tick_count;
    };
    count_ticks(get_cell_edge(depth - 1) - 1);
    const int tick_count = 1 + count_ticks(kRowWindow);
    reaches[depth] = 1 + to_cell((kMaxStep * static_cast<float>(tick_count)) + (2 * kHalfWidth));
  }
  return reaches;
}

}  // namespace

bool DescentFilter::reach_cell(Cell cell, std::uint8_t depth) {
  if (!depths_.contains(cell) || depths_[cell] == kOutside || depths_[cell] <= depth) return false;
  depths_[cell] = depth;
  return true;
}

void DescentFilter::mark_ascent(const JumpEnvelope& envelope, std::span<const Spot> launches) {
  ascent_.clear();
  const auto add_cell = [&](Cell cell) {
    if (reach_cell(cell, 0)) ascent_.push_back(cell);
  };
  for (const Spot& launch : launches) {
    for (int row = launch.cell.row; row <= std::max(launch.cell.row, get_row(launch.y)); ++row)
      add_cell({launch.cell.column, row});
  }
  std::size_t first = 0;
  for (int columns = 0; envelope.can_rise(columns); ++columns) {
    for (std::size_t index = first; index < ascent_.size(); ++index)
      add_cell({ascent_[index].column, ascent_[index].row - 1});
    for (const std::size_t end = ascent_.size(); first < end; ++first) {
      for (const int side : {-1, 1}) add_cell({ascent_[first].column + side, ascent_[first].row});
    }
  }
}

void DescentFilter::mark_descent(const RelaxedTileMap& tiles) {
  static const auto kReaches = compute_row_reaches();
  // The cells at which the player may enter a row, or begin to fall in it. Rows are taken from the top.
  std::ranges::sort(ascent_, std::greater(), &Cell::row);
  std::vector<std::pair<Cell, std::uint8_t>> entries;
  std::vector<Cell> reached;
  while (!ascent_.empty() || !entries.empty()) {
    const int row = entries.empty() ? ascent_.back().row : entries.front().first.row;
    for (; !ascent_.empty() && ascent_.back().row == row; ascent_.pop_back())
      entries.emplace_back(ascent_.back(), 0);
    reached.clear();
    for (const auto [entry, depth] : entries) {
      reached.push_back(entry);
      for (const int side : {-1, 1}) {
        Cell cell = entry;
        for (int step = 0; step < kReaches[depth]; ++step) {
          cell.column += side;
          if (!depths_.contains(cell) || depths_[cell] == kOutside) break;
          if (reach_cell(cell, depth)) reached.push_back(cell);
        }
      }
    }
    entries.clear();
    for (const Cell cell : reached) {
      const Cell below{cell.column, row + 1};
      const auto depth = std::min<std::uint8_t>(depths_[cell] + 1, kMaxDepth);
      if (depths_.contains(below) && !tiles.blocks_falls(below) && reach_cell(below, depth))
        entries.emplace_back(below, depth);
    }
  }
}

std::span<const Spot> DescentFilter::filter_spots(std::span<const Spot> traced, const JumpEnvelope& envelope,
                                                  std::span<const Spot> launches,
                                                  const RelaxedTileMap& tiles) {
  for (const Spot& spot : traced) depths_[spot.cell] = kTraced;
  mark_ascent(envelope, launches);
  mark_descent(tiles);
  kept_.assign_range(traced |
                     std::views::filter([&](const Spot& spot) { return depths_[spot.cell] < kTraced; }));
  for (const Spot& spot : traced) depths_[spot.cell] = kOutside;
  return kept_;
}

}  // namespace levelscope::mario
