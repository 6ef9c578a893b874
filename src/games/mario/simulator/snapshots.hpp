#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "levelscope/games/mario/world.hpp"

namespace levelscope::mario {

/// The worlds that a search keeps, packed flat: 80 bytes each and 24 for each of its bodies, however many.
/// The tile map is shared, and so is the record of changed tiles until one changes. Events are not kept.
class Snapshots {
 public:
  using Id = std::uint32_t;

  /// Forgets every world and keeps the memory.
  void clear() {
    records_.clear();
    bodies_.clear();
    changed_.clear();
  }

  /// Stores a world that was reached from `earlier`; for the first one, any id will do.
  Id save(const World& world, Id earlier = 0) {
    std::size_t changed = records_.empty() ? 0 : records_[earlier].changed;
    if (records_.empty() ||
        !std::equal(world.changed_.begin(), world.changed_.end(), changed_.data() + changed)) {
      changed = changed_.size();
      changed_.insert(changed_.end(), world.changed_.begin(), world.changed_.end());
    }
    records_.push_back({world.state_, static_cast<std::uint32_t>(bodies_.size()),
                        static_cast<std::uint32_t>(world.bodies_.size()),
                        static_cast<std::uint32_t>(changed)});
    bodies_.insert(bodies_.end(), world.bodies_.begin(), world.bodies_.end());
    return static_cast<Id>(records_.size() - 1);
  }

  /// Overwrites a world of the same tile map.
  void load(Id id, World& world) const {
    const Record& record = records_[id];
    const auto bodies = bodies_.begin() + record.first_body;
    world.state_ = record.state;
    world.bodies_.assign(bodies, bodies + record.body_count);
    std::copy_n(changed_.begin() + record.changed, world.changed_.size(), world.changed_.begin());
  }

  [[nodiscard]] const Player& player(Id id) const { return records_[id].state.player; }
  [[nodiscard]] int tick(Id id) const { return records_[id].state.tick; }

  /// Bytes that are equal only for worlds that go on alike under all buttons.
  static std::string identity(const World& world) {
    static_assert(sizeof(Player) == 28 && sizeof(Body) == 24 && sizeof(World::Window) == 16, "no padding");
    std::string bytes;
    const auto add = [&](auto values) {
      bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    };
    const World::State& state = world.state_;
    const std::array<int, 4> counters{state.tick, state.remaining_time_ms, static_cast<int>(state.status),
                                      state.pause};
    add(std::span(counters));
    add(std::span(&state.player, 1));
    add(std::span(&state.window, 1));
    add(std::span(world.changed_));
    add(std::span(world.bodies_));
    return bytes;
  }

  /// Whether a search should stop adding worlds. The limit also keeps the 32-bit offsets in range.
  [[nodiscard]] bool full() const {
    constexpr std::size_t kMaxBytes = std::size_t{512} << 20U;
    return (records_.size() * sizeof(Record)) + (bodies_.size() * sizeof(Body)) +
               (changed_.size() * sizeof(std::uint64_t)) >
           kMaxBytes;
  }

 private:
  struct Record {
    World::State state;
    std::uint32_t first_body;
    std::uint32_t body_count;
    std::uint32_t changed;
  };
  static_assert(std::is_trivially_copyable_v<Record> && sizeof(Record) <= 80);

  std::vector<Record> records_;
  std::vector<Body> bodies_;
  std::vector<std::uint64_t> changed_;
};

}  // namespace levelscope::mario
