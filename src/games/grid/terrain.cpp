#include "games/grid/terrain.hpp"

#include <algorithm>
#include <utility>

namespace levelscope::grid_model {
namespace {

Terrain::Flags get_strict_flags(std::size_t kind, Roles roles, const Movement& movement) {
  if (movement.avoid.has(kind) || (roles & (role::kHazard | role::kVoid)) != 0) {
    return (roles & (role::kSolid | role::kBreakable | role::kDoor | role::kVoid)) != 0 ? 0 : Terrain::kFlat;
  }
  if (movement.moving_platforms.has(kind)) return Terrain::kOpen | Terrain::kCarries;
  if (std::ranges::any_of(movement.locks, [&](const Lock& lock) { return lock.doors.has(kind); })) {
    return Terrain::kOpen | Terrain::kCarries | Terrain::kLocked;
  }
  if ((roles & role::kBreakable) != 0) return Terrain::kCarries | (movement.dig ? Terrain::kDiggable : 0);
  if ((roles & role::kSolid) != 0) return Terrain::kCarries;
  if ((roles & role::kLadder) != 0) {
    return Terrain::kOpen | Terrain::kCarries | Terrain::kHolds | Terrain::kLadder;
  }
  if ((roles & role::kRope) != 0) return Terrain::kOpen | Terrain::kHolds;
  if ((roles & role::kPlatform) != 0) return Terrain::kOpen | Terrain::kCarries | Terrain::kOneWay;
  return Terrain::kOpen;
}

/// Nothing is known of a symbol that the game lacks, so neither a win nor a loss may rest on it.
bool is_uncertain_kind(std::size_t kind, Roles roles, const Movement& movement) {
  return kind >= movement.known_kinds || movement.uncertain.has(kind) ||
         (roles & (role::kBreakable | role::kHidden)) != 0;
}

std::vector<Terrain::Flags> compute_flags_by_kind(const KindGrid& grid, const Movement& movement,
                                                  Approximation approximation) {
  const auto is_enemy = [&](std::uint16_t kind) { return (grid.roles[kind] & role::kEnemy) != 0; };
  const bool is_relaxed = approximation == Approximation::relaxed;
  const bool is_weightless = is_relaxed && movement.enemies_help && std::ranges::any_of(grid.cells, is_enemy);
  std::vector<Terrain::Flags> by_kind(grid.roles.size());
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    Terrain::Flags flags =
        kind >= movement.known_kinds ? 0 : get_strict_flags(kind, grid.roles[kind], movement);
    if (is_relaxed && is_uncertain_kind(kind, grid.roles[kind], movement)) {
      flags &= ~(Terrain::kOneWay | Terrain::kLocked | Terrain::kDiggable);
      flags |= Terrain::kOpen | Terrain::kCarries;
    }
    if (is_weightless && (flags & Terrain::kOpen) != 0) flags |= Terrain::kHolds | Terrain::kLadder;
    by_kind[kind] = flags;
  }
  return by_kind;
}

int compute_sky_height(const Movement& movement) {
  return movement.open_top ? movement.jump_height * (movement.air_jumps + 1) + movement.player_height : 0;
}

}  // namespace

Terrain::Terrain(const KindGrid& grid, const Movement& movement, Approximation approximation)
    : grid_(grid),
      movement_(movement),
      approximation_(approximation),
      stride_(grid.width + 2),
      sky_height_(compute_sky_height(movement)),
      flags_by_kind_(compute_flags_by_kind(grid, movement, approximation)),
      flags_(static_cast<std::size_t>(stride_) * (grid.height + sky_height_ + 2)) {
  for (int row = -sky_height_; row < 0; ++row) std::fill_n(&flags_[get_index({0, row})], grid.width, kOpen);
  fill_level(flags_, flags_by_kind_);
  if (!movement.open_bottom) std::fill_n(&flags_[get_index({0, grid.height})], grid.width, kCarries);
  if (!movement.enclosed_floor.empty()) open_enclosed_floor();
  if (movement.get_abilities() != 0 || movement.wraps_horizontally || !movement.moving_platforms.empty())
    set_traits();
  if (movement.player_height > 1) apply_player_height();
}

template <typename Value>
void Terrain::fill_level(std::vector<Value>& values, const std::vector<Value>& by_kind) const {
  for (int row = 0; row < grid_.height; ++row) {
    const std::uint16_t* kinds = &grid_.cells[static_cast<std::size_t>(row) * grid_.width];
    std::transform(kinds, kinds + grid_.width, &values[get_index({0, row})],
                   [table = by_kind.data()](std::uint16_t kind) { return table[kind]; });
  }
}

void Terrain::open_enclosed_floor() {
  enum Mark : std::uint8_t { kOutside, kOther, kPending, kVisited };
  std::vector<Mark> by_kind(grid_.roles.size(), kOther);
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    if (movement_.enclosed_floor.has(kind)) by_kind[kind] = kPending;
  }
  std::vector<Mark> marks(flags_.size(), kOutside);
  fill_level(marks, by_kind);
  std::vector<int> area;
  for (auto first = std::ranges::find(marks, kPending); first != marks.end();
       first = std::find(first, marks.end(), kPending)) {
    *first = kVisited;
    area = {static_cast<int>(first - marks.begin())};
    bool adjoins_open_cell = false;
    bool adjoins_edge = false;
    for (std::size_t next = 0; next < area.size(); ++next) {
      for (const int offset : {1, -1, stride_, -stride_}) {
        const int neighbour = area[next] + offset;
        adjoins_edge |= marks[neighbour] == kOutside;
        adjoins_open_cell |= marks[neighbour] == kOther && is_open(neighbour);
        if (marks[neighbour] != kPending) continue;
        marks[neighbour] = kVisited;
        area.push_back(neighbour);
      }
    }
    if (!adjoins_open_cell || adjoins_edge) continue;
    for (const int cell_index : area) flags_[cell_index] = (flags_[cell_index] & ~kFlat) | kOpen;
  }
}

void Terrain::set_traits() {
  constexpr std::uint8_t kBarrier = std::to_underlying(Trait::barrier);
  constexpr std::uint8_t kWall = std::to_underlying(Trait::wall) | kBarrier;
  const bool is_relaxed = approximation_ == Approximation::relaxed;
  std::vector<std::uint8_t> by_kind(flags_by_kind_.size());
  for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
    const Flags flags = flags_by_kind_[kind];
    // A door is a wall only until it is opened.
    if ((flags & kLocked) != 0) by_kind[kind] = is_relaxed ? kWall : kBarrier;
    if ((flags & (kOpen | kCarries)) == kCarries) by_kind[kind] = kWall;
    if (is_relaxed && is_uncertain_kind(kind, grid_.roles[kind], movement_)) by_kind[kind] = kWall;
    if (movement_.moving_platforms.has(kind)) by_kind[kind] |= std::to_underlying(Trait::platform_path);
  }
  traits_.resize(flags_.size());
  fill_level(traits_, by_kind);
  const std::uint8_t edge = movement_.wraps_horizontally ? std::to_underlying(Trait::seam) : kBarrier;
  for (int row_start = 0; row_start < cell_count(); row_start += stride_)
    traits_[row_start] = traits_[row_start + stride_ - 1] = edge;
}

void Terrain::apply_player_height() {
  constexpr std::uint8_t kBodyTraits = std::to_underlying(Trait::wall) | std::to_underlying(Trait::barrier);
  const int tile_count = count_open_cells();
  // Bottom up, so that the cells above still describe single tiles.
  for (int feet = cell_count() - 1; feet >= stride_; --feet) {
    for (int row = 1, body = feet - stride_; row < movement_.player_height && body >= 0;
         ++row, body -= stride_) {
      if (!is_open(body)) flags_[feet] &= ~kOpen;
      flags_[feet] |= flags_[body] & (kHolds | kLadder | kLocked);
      if (!traits_.empty()) traits_[feet] |= traits_[body] & kBodyTraits;
    }
  }
  low_cell_count_ = tile_count - count_open_cells();
}

int Terrain::count_open_cells() const {
  int count = low_cell_count_;
  for (int index = get_index({0, 0}); index < cell_count(); ++index) count += flags_[index] & kOpen;
  return count;
}

std::vector<int> Terrain::find_tiles(const TileSet& tiles) const {
  std::vector<int> found;
  for (std::size_t kind = 0; kind < tiles.kinds.size(); ++kind) {
    if (!tiles.kinds[kind]) continue;
    const std::ptrdiff_t earlier_count = std::ssize(found);
    const auto begin = grid_.cells.begin();
    const auto end = grid_.cells.end();
    const auto requested = static_cast<std::uint16_t>(kind);
    for (auto at = std::find(begin, end, requested); at != end; at = std::find(at + 1, end, requested)) {
      const int number = static_cast<int>(at - begin);
      found.push_back(get_index({number % grid_.width, number / grid_.width}));
    }
    std::ranges::inplace_merge(found, found.begin() + earlier_count);
  }
  return found;
}

}  // namespace levelscope::grid_model
