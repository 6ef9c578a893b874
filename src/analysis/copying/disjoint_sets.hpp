#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace levelscope::copying {

/// A union-find structure in which the root of a set is its least member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::size_t find_root(std::size_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void merge_sets(std::size_t a, std::size_t b) {
    a = find_root(a);
    b = find_root(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace levelscope::copying
