// The reach of a jumping player, by the loose jumps of moves.cpp, with a row of cells in each word.
// The level is cut into strips of 32 columns, each seen with 16 more on either side, which no jump outruns.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "games/grid/endpoints.hpp"
#include "games/grid/terrain.hpp"

namespace levelscope::grid_model {
namespace {

using RowBits = std::uint64_t;
constexpr int kStripWidth = 32;
constexpr int kStripMargin = 16;
constexpr RowBits kOwnColumns = RowBits{0xffffffff} << kStripMargin;
static_assert(Movement::kMaxJump < kStripMargin);

RowBits widen_row(RowBits cells) { return cells | cells << 1 | cells >> 1; }

/// One row of one strip.
struct StripRow {
  RowBits open = 0;
  RowBits droppable = 0;  ///< Can be entered from above.
  RowBits standable = 0;
  RowBits touched = 0;
  RowBits stood = 0;    ///< Standable cells that the player has reached.
  RowBits pending = 0;  ///< Those of them that the player has yet to move on from.
};

class JumpFlood {
 public:
  explicit JumpFlood(const Terrain& terrain)
      : terrain_(terrain),
        steps_(terrain.movement().jump_length + 1),
        height_(terrain.cell_count() / terrain.stride()),
        strips_((terrain.grid().width + kStripWidth - 1) / kStripWidth),
        rows_(static_cast<std::size_t>(strips_ + 2) * height_) {
    for (int strip = 0; strip < strips_; ++strip) {
      for (int y = 1; y < height_; ++y) read_row(strip, y);
    }
  }

  int count_reach() {
    for (const int cell_index : list_starts(terrain_))
      start_at(cell_index % terrain_.stride() - 1, cell_index / terrain_.stride());
    while (!queue_.empty()) {
      const auto [strip, y] = queue_.back();
      queue_.pop_back();
      move_on(strip, y);
    }
    int count = 0;
    for (int strip = 0; strip < strips_; ++strip) {
      for (int y = terrain_.sky_height() + 1; y < height_; ++y) {
        const RowBits touched = row(strip, y).touched | row(strip - 1, y).touched >> kStripWidth |
                                row(strip + 1, y).touched << kStripWidth;
        count += std::popcount(touched & kOwnColumns);
      }
    }
    return count;
  }

 private:
  /// The cells in the air, by the sideways steps that they took at most.
  using Front = std::array<RowBits, Movement::kMaxJump + 2>;

  StripRow& row(int strip, int y) { return rows_[(strip + 1) * height_ + y]; }

  /// Sets bits of a strip's own columns, there and in the margins of its neighbours.
  void set_bits(int strip, int y, RowBits StripRow::* field, RowBits bits) {
    row(strip, y).*field |= bits;
    row(strip - 1, y).*field |= bits << kStripWidth;
    row(strip + 1, y).*field |= bits >> kStripWidth;
  }

  void read_row(int strip, int y) {
    static_assert(std::endian::native == std::endian::little);
    std::array<std::uint64_t, kStripWidth / 8> eights{};
    const int first = strip * kStripWidth;
    std::memcpy(eights.data(), terrain_.get_flags_from(y * terrain_.stride() + first + 1),
                std::min(kStripWidth, terrain_.grid().width - first));
    const auto cells_with = [&](Terrain::Flags flag) {
      RowBits bits = 0;
      for (int eight = 0; eight < std::ssize(eights); ++eight) {
        // The product gathers the lowest bit of each byte in its top byte.
        const std::uint64_t ones = (eights[eight] >> std::countr_zero(flag)) & 0x0101010101010101;
        bits |= (ones * 0x0102040810204080 >> 56) << (8 * eight);
      }
      return bits << kStripMargin;
    };
    const RowBits open = cells_with(Terrain::kOpen);
    set_bits(strip, y, &StripRow::open, open);
    set_bits(strip, y, &StripRow::droppable, open & ~cells_with(Terrain::kOneWay));
    set_bits(strip, y - 1, &StripRow::standable, cells_with(Terrain::kCarries));
  }

  void start_at(int column, int y) {
    const int strip = column / kStripWidth;
    const RowBits cell = (RowBits{1} << (column % kStripWidth + kStripMargin)) & row(strip, y).open;
    Front front{};
    drop(front, land(strip, y, cell));
    fall(strip, y, front);
  }

  /// Notes the cells as touched, queues the standable ones, and returns the others.
  RowBits land(int strip, int y, RowBits cells) {
    StripRow& here = row(strip, y);
    here.touched |= cells;
    if (const RowBits fresh = cells & here.standable & ~here.stood; fresh != 0) {
      here.stood |= fresh;
      queue(strip - 1, y, fresh << kStripWidth);
      queue(strip, y, fresh);
      queue(strip + 1, y, fresh >> kStripWidth);
    }
    return cells & ~here.standable;
  }

  void queue(int strip, int y, RowBits cells) {
    if ((cells & kOwnColumns) == 0) return;
    StripRow& here = row(strip, y);
    if (here.pending == 0) queue_.emplace_back(strip, y);
    here.pending |= cells & kOwnColumns;
  }

  /// Stepping off an edge takes the first sideways step.
  void drop(Front& front, RowBits cells) const {
    for (int step = 1; step <= steps_; ++step) front[step] |= cells;
  }

  /// Moves the front into row y where `enterable`, and then sideways.
  void advance(int strip, int y, RowBits enterable, Front& front) {
    const StripRow& here = row(strip, y);
    RowBits cells = 0;
    for (int step = 0; step <= steps_; ++step) {
      front[step] = cells = (front[step] & enterable) | (widen_row(cells) & here.open);
    }
    land(strip, y, cells);
  }

  void fall(int strip, int y, Front& front) {
    for (++y; (front[steps_] & row(strip, y).droppable) != 0; ++y) {
      advance(strip, y, row(strip, y).droppable, front);
    }
  }

  void move_on(int strip, int y) {
    StripRow& here = row(strip, y);
    RowBits stands = std::exchange(here.pending, 0);
    const RowBits walkable = here.open & here.standable & kOwnColumns;
    while ((widen_row(stands) & walkable) != stands) stands = widen_row(stands) & walkable;
    here.stood |= stands;

    std::array<Front, Movement::kMaxJump + 1> rising;
    rising[0].fill(stands);
    int top = 0;
    for (; top < terrain_.movement().jump_height && rising[top][steps_] != 0; ++top) {
      rising[top + 1] = rising[top];
      advance(strip, y - top - 1, row(strip, y - top - 1).open, rising[top + 1]);
    }
    Front falling{};
    for (; top > 0; --top) {
      for (int step = 0; step <= steps_; ++step) falling[step] |= rising[top][step];
      advance(strip, y - top + 1, row(strip, y - top + 1).droppable, falling);
    }
    drop(falling, land(strip, y, widen_row(stands) & here.open));
    fall(strip, y, falling);
  }

  const Terrain& terrain_;
  int steps_;
  int height_;  ///< With sky and border, in which y counts.
  int strips_;
  std::vector<StripRow> rows_;  ///< With an unused strip on either side.
  std::vector<std::pair<int, int>> queue_;
};

}  // namespace

bool has_only_jumps(const Game& game) {
  const Movement& movement = *game.movement;
  return movement.model == Movement::Model::platformer && !movement.dig && movement.locks.empty() &&
         movement.passages.empty() && movement.portals.empty() && movement.get_abilities() == 0 &&
         movement.player_height == 1 && !movement.wraps_horizontally && movement.moving_platforms.empty() &&
         (game.roles() & (role::kLadder | role::kRope)) == 0;
}

int count_jump_reach(const Terrain& terrain) { return JumpFlood(terrain).count_reach(); }

}  // namespace levelscope::grid_model
