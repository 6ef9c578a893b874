#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace levelscope {

/// Scrambles 64 bits one to one (the output function of SplitMix64; Steele, Lea and Flood 2014).
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// SplitMix64 with its own distributions, since those of <random> differ between standard libraries.
/// Give each item of a parallel loop its own stream, so that results do not depend on the threads.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix_bits(mix_bits(seed + kStep) + stream)) {}

  std::uint64_t bits() { return mix_bits(state_ += kStep); }
  /// Uniform in [0, count), for count > 0. The bias is below count / 2^64.
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>((static_cast<__uint128_t>(bits()) * count) >> 64);
  }
  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  bool chance(double probability) { return uniform() < probability; }
  /// Standard normal.
  double normal();

  template <typename Items>
  void shuffle(Items& items) {
    for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }
  /// `count` distinct indices below `population`, ascending; all of them if count is not smaller.
  std::vector<std::size_t> sample(std::size_t population, std::size_t count);

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

}  // namespace levelscope
