// Exact nearest neighbours by a k-d tree (Friedman, Bentley and Finkel 1977). The queries are divided into
// leaves too, and those of one leaf descend the tree together, so that both the bounds and the distances are
// computed a panel at a time.

#include "similarity/index/term_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <ranges>
#include <string_view>
#include <unordered_map>

#include "levelscope/core/parallel.hpp"
#include "similarity/index/term_kernel.hpp"

namespace levelscope {
namespace {

using term_kernel::kPanelSize;
using PanelDistances = std::array<float, kPanelSize>;

/// TermPoints as 16-bit integers, which halves the memory and the instructions of a distance.
struct IntegerPoints {
  std::vector<term_kernel::Term> terms;
  std::vector<std::int16_t> coordinates;
  float tolerance = 0;  ///< An upper bound on the error of a distance, in the units of `coordinates`.
};

/// Rounds any of some sets of points to one grid.
class Quantizer {
 public:
  Quantizer(const TermPoints& points, const TermPoints& queries) : mins_(points.term_ends.back(), HUGE_VALF) {
    std::vector<float> maxes(mins_.size(), -HUGE_VALF);
    for (const TermPoints* each : {&points, &queries}) {
      for (std::size_t first = 0; first < each->coordinates.size(); first += mins_.size()) {
        for (std::size_t dimension = 0; dimension < mins_.size(); ++dimension) {
          mins_[dimension] = std::min(mins_[dimension], each->coordinates[first + dimension]);
          maxes[dimension] = std::max(maxes[dimension], each->coordinates[first + dimension]);
        }
      }
    }
    // A finer grid than this would only resolve the error of single precision.
    double max_diagonal = 1e-3;
    for (std::size_t dimension = 0; const std::size_t end : points.term_ends) {
      double diagonal = 0;
      for (; dimension < end; ++dimension)
        diagonal = std::hypot(diagonal, maxes[dimension] - mins_[dimension]);
      max_diagonal = std::max(max_diagonal, diagonal);
    }
    scale_ = term_kernel::kMaxTermDistance / max_diagonal;
  }

  [[nodiscard]] IntegerPoints round_points(const TermPoints& points) const {
    // The error of a single-precision distance, which is at most 1.
    constexpr double kFloatTolerance = 4e-6;
    IntegerPoints result{.tolerance = static_cast<float>(1 + kFloatTolerance * scale_)};
    std::vector<std::size_t> positions;
    for (std::uint32_t position = 0; const std::size_t end : points.term_ends) {
      const std::size_t size = end - positions.size();
      while (positions.size() < end) positions.push_back(position++);
      position += position % 2;
      result.terms.push_back({position, size == 1});
      // Rounding changes a difference by at most 1.
      result.tolerance += std::sqrt(static_cast<float>(size));
    }
    const std::size_t count = points.coordinates.size() / mins_.size();
    const std::size_t stride = result.terms.back().end;
    result.coordinates.resize(count * stride);
    for (std::size_t point = 0; point < count; ++point) {
      for (std::size_t dimension = 0; dimension < mins_.size(); ++dimension) {
        const double offset = double{points.coordinates[point * mins_.size() + dimension]} - mins_[dimension];
        result.coordinates[point * stride + positions[dimension]] =
            static_cast<std::int16_t>((static_cast<int>(2 * offset * scale_) + 1) / 2);
      }
    }
    return result;
  }

 private:
  std::vector<float> mins_;
  double scale_ = 0;
};

class TermTree {
 public:
  /// Nodes are in depth-first order, so a node's first child follows it.
  struct Node {
    std::uint32_t begin = 0;  ///< Its part of `order`.
    std::uint32_t end = 0;
    std::uint32_t second_child = 0;  ///< 0 for a leaf.
  };

  TermTree(IntegerPoints points, std::vector<std::uint32_t> indices)
      : order(std::move(indices)), points_(std::move(points)), dimensions_(points_.terms.back().end) {
    build_node(0, order.size());
    // The last panel is padded with copies of the last point.
    panels_.resize(count_leaves() * kPanelSize * dimensions_);
    for (std::size_t position = 0; position < count_leaves() * kPanelSize; ++position) {
      const std::int16_t* point = get_point(std::min(position, order.size() - 1));
      std::int16_t* out = &panels_[position / kPanelSize * kPanelSize * dimensions_];
      for (std::size_t dimension = 0; dimension < dimensions_; ++dimension)
        out[term_kernel::get_panel_index(dimension, position % kPanelSize)] = point[dimension];
    }
  }

  [[nodiscard]] std::size_t count_leaves() const { return (order.size() + kPanelSize - 1) / kPanelSize; }
  [[nodiscard]] std::span<const term_kernel::Term> get_terms() const { return points_.terms; }
  [[nodiscard]] float get_tolerance() const { return points_.tolerance; }
  [[nodiscard]] const std::int16_t* get_point(std::size_t position) const {
    return &points_.coordinates[order[position] * dimensions_];
  }
  /// The panel that starts at this position of `order`.
  [[nodiscard]] const std::int16_t* get_panel(std::size_t position) const {
    return &panels_[position * dimensions_];
  }
  [[nodiscard]] const std::int16_t* get_min(std::size_t node) const {
    return &boxes_[2 * node * dimensions_];
  }
  [[nodiscard]] const std::int16_t* get_max(std::size_t node) const { return get_min(node) + dimensions_; }

  std::vector<std::uint32_t> order;
  std::vector<Node> nodes;

 private:
  void build_node(std::uint32_t begin, std::uint32_t end) {
    const std::size_t node = nodes.size();
    nodes.push_back({begin, end});
    boxes_.resize(boxes_.size() + dimensions_, std::numeric_limits<std::int16_t>::max());
    boxes_.resize(boxes_.size() + dimensions_, 0);
    if (end - begin <= kPanelSize) {
      for (std::size_t position = begin; position < end; ++position) extend_box(node, get_point(position));
      return;
    }
    const std::size_t dimension = find_widest_dimension(begin, end);
    std::vector<std::pair<std::int16_t, std::uint32_t>> keys;
    keys.reserve(end - begin);
    for (std::size_t position = begin; position < end; ++position)
      keys.emplace_back(get_point(position)[dimension], order[position]);
    const std::uint32_t half = ((end - begin - 1) / kPanelSize + 1) / 2 * kPanelSize;
    std::ranges::nth_element(keys, keys.begin() + half);
    std::ranges::copy(keys | std::views::values, order.begin() + begin);

    build_node(begin, begin + half);
    nodes[node].second_child = nodes.size();
    build_node(begin + half, end);
    for (const std::size_t child : {node + 1, std::size_t{nodes[node].second_child}}) {
      extend_box(node, get_min(child));
      extend_box(node, get_max(child));
    }
  }

  void extend_box(std::size_t node, const std::int16_t* point) {
    std::int16_t* min = &boxes_[2 * node * dimensions_];
    std::int16_t* max = min + dimensions_;
    for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
      min[dimension] = std::min(min[dimension], point[dimension]);
      max[dimension] = std::max(max[dimension], point[dimension]);
    }
  }

  /// The dimension that adds most to the distances in a sample of the points: its variance, over the root of
  /// its term's.
  [[nodiscard]] std::size_t find_widest_dimension(std::size_t begin, std::size_t end) const {
    constexpr std::size_t kSampleSize = 128;
    std::vector<float> sums(dimensions_);
    std::vector<float> squares(dimensions_);
    const std::int16_t* origin = get_point(begin);
    float count = 0;
    for (std::size_t position = begin; position < end; position += (end - begin) / kSampleSize + 1, ++count) {
      const std::int16_t* point = get_point(position);
      for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
        const auto offset = static_cast<float>(point[dimension] - origin[dimension]);
        sums[dimension] += offset;
        squares[dimension] += offset * offset;
      }
    }
    std::pair<float, std::size_t> widest{0, 0};
    for (std::size_t first = 0; const auto [term_end, is_scalar] : points_.terms) {
      float term_variance = 0;
      for (std::size_t dimension = first; dimension < term_end; ++dimension)
        term_variance += squares[dimension] -= sums[dimension] * sums[dimension] / count;
      for (; first < term_end; ++first) {
        if (term_variance > 0) widest = std::max(widest, {squares[first] / std::sqrt(term_variance), first});
      }
    }
    return widest.second;
  }

  IntegerPoints points_;
  std::size_t dimensions_;
  std::vector<std::int16_t> boxes_;
  std::vector<std::int16_t> panels_;
};

/// The search for the queries of one leaf.
class PanelSearch {
 public:
  PanelSearch(const TermTree& tree, const TermTree& queries, std::size_t first_query, std::size_t count)
      : tree_(tree),
        queries_(queries),
        first_query_(first_query),
        query_count_(std::min(kPanelSize, queries.order.size() - first_query)),
        count_(count) {
    limits_.fill(-1);
    std::fill_n(limits_.begin(), query_count_, HUGE_VALF);
  }

  void run(const CandidateVisitor& visit) {
    search_node(0, {});
    std::vector<std::uint32_t> indices;
    for (std::size_t lane = 0; lane < query_count_; ++lane) {
      indices.clear();
      for (const auto& [distance, index] : candidates_[lane]) {
        if (distance <= limits_[lane]) indices.push_back(index);
      }
      visit(queries_.order[first_query_ + lane], indices);
    }
  }

 private:
  /// `bounds` are the queries' distances to the node's box.
  void search_node(std::size_t node, const PanelDistances& bounds) {
    // With the bits in a table, the loop vectorises.
    static constexpr auto kLaneBits = [] {
      std::array<std::uint32_t, kPanelSize> bits{};
      for (std::size_t lane = 0; lane < kPanelSize; ++lane) bits[lane] = 1U << lane;
      return bits;
    }();
    std::uint32_t active_lanes = 0;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kPanelSize; ++lane)
      active_lanes |= kLaneBits[lane] & (bounds[lane] <= limits_[lane] ? ~0U : 0U);
    if (active_lanes == 0) return;
    if (tree_.nodes[node].second_child == 0) {
      for (; active_lanes != 0; active_lanes &= active_lanes - 1)
        scan_leaf(tree_.nodes[node], std::countr_zero(active_lanes));
      return;
    }
    const std::array<std::size_t, 2> children{node + 1, tree_.nodes[node].second_child};
    std::array<PanelDistances, 2> child_bounds;
    for (const std::size_t side : {0, 1}) {
      term_kernel::compute_distances(tree_.get_terms(), tree_.get_min(children[side]),
                                     tree_.get_max(children[side]), queries_.get_panel(first_query_),
                                     child_bounds[side].data());
    }
    int votes = 0;
    for (std::size_t lane = 0; lane < kPanelSize; ++lane)
      votes += child_bounds[1][lane] < child_bounds[0][lane] ? 1 : -1;
    const std::size_t nearer = votes > 0 ? 1 : 0;
    search_node(children[nearer], child_bounds[nearer]);
    search_node(children[1 - nearer], child_bounds[1 - nearer]);
  }

  void scan_leaf(const TermTree::Node& leaf, std::size_t lane) {
    PanelDistances distances;
    if (term_kernel::compute_distances(tree_.get_terms(), queries_.get_point(first_query_ + lane),
                                       tree_.get_panel(leaf.begin), distances.data()) > limits_[lane]) {
      return;
    }
    std::vector<float>& heap = heaps_[lane];
    for (std::size_t position = leaf.begin; position < leaf.end; ++position) {
      const float distance = distances[position - leaf.begin];
      if (distance > limits_[lane]) continue;
      candidates_[lane].emplace_back(distance, tree_.order[position]);
      heap.push_back(distance);
      std::ranges::push_heap(heap);
      if (heap.size() > count_) {
        std::ranges::pop_heap(heap);
        heap.pop_back();
      }
      if (heap.size() == count_) limits_[lane] = heap.front() + 2 * tree_.get_tolerance();
    }
  }

  const TermTree& tree_;
  const TermTree& queries_;
  std::size_t first_query_;
  std::size_t query_count_;
  std::size_t count_;
  PanelDistances limits_{};                           ///< The distance within which a point is a candidate.
  std::array<std::vector<float>, kPanelSize> heaps_;  ///< The `count_` least distances.
  std::array<std::vector<std::pair<float, std::uint32_t>>, kPanelSize> candidates_;
};

/// The indices of the points, with at most `max_repeats` of each group of equal ones.
std::vector<std::uint32_t> list_indexed_points(const TermPoints& points, std::size_t max_repeats) {
  const std::size_t dimensions = points.term_ends.back();
  const std::size_t count = points.coordinates.size() / dimensions;
  std::unordered_map<std::string_view, std::size_t> repeats(count);
  std::vector<std::uint32_t> indices;
  for (std::uint32_t index = 0; index < count; ++index) {
    const auto* bytes = reinterpret_cast<const char*>(&points.coordinates[index * dimensions]);
    if (++repeats[{bytes, dimensions * sizeof(float)}] <= max_repeats) indices.push_back(index);
  }
  return indices;
}

}  // namespace

void find_nearest_candidates(const TermPoints& points, const std::optional<TermPoints>& queries,
                             std::size_t count, const Context& context, const CandidateVisitor& visit) {
  const TermPoints& query_points = queries ? *queries : points;
  const Quantizer quantizer(points, query_points);
  const TermTree tree(quantizer.round_points(points), list_indexed_points(points, count));
  const std::uint32_t query_count = query_points.coordinates.size() / query_points.term_ends.back();
  std::optional<TermTree> own_tree;
  if (queries || tree.order.size() < query_count)
    own_tree.emplace(quantizer.round_points(query_points),
                     std::vector(std::from_range, std::views::iota(0U, query_count)));
  const TermTree& query_tree = own_tree ? *own_tree : tree;
  const auto search_leaf = [&](std::size_t leaf) {
    PanelSearch(tree, query_tree, leaf * kPanelSize, count).run(visit);
  };
  parallel_for(context, query_tree.count_leaves(), search_leaf, "Comparing levels");
}

}  // namespace levelscope
