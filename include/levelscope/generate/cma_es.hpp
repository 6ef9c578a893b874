#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "levelscope/core/random.hpp"

namespace levelscope {

inline constexpr std::size_t kMaxCmaDimensions = 2048;

/// The covariance matrix adaptation evolution strategy, which minimises a function from its values alone. It
/// follows Hansen's tutorial (2016, arXiv:1604.00772), with negative weights and the default population.
class CmaEs {
 public:
  CmaEs(const std::vector<double>& start, double step, Random random);
  CmaEs(const CmaEs&) = delete;
  CmaEs& operator=(const CmaEs&) = delete;
  ~CmaEs();

  [[nodiscard]] std::size_t population() const;
  /// The next generation's points, one after another.
  std::vector<double> ask();
  /// Takes a cost for each of them; lower is better, and none may be NaN.
  void tell(std::span<const double> costs);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace levelscope
