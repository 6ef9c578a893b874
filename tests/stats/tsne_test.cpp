#include "levelscope/stats/tsne.hpp"

#include <cmath>

#include "stats/repulsion.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

/// Point i lies in cluster i % 3, in five dimensions.
Matrix clustered_distances(std::size_t count) {
  Random random(4);
  Matrix points = Matrix::zeros(count, 5);
  for (double& value : points.values) value = random.normal();
  for (std::size_t point = 0; point < count; ++point) points.at(point, point % 3) += 12;
  Matrix distances = Matrix::zeros(count, count);
  for (std::size_t cell = 0; cell < distances.values.size(); ++cell) {
    for (std::size_t axis = 0; axis < points.columns; ++axis) {
      distances.values[cell] =
          std::hypot(distances.values[cell], points.at(cell / count, axis) - points.at(cell % count, axis));
    }
  }
  return distances;
}

TEST(Tsne, KeepsClustersApart) {
  for (const std::size_t count : {9, 90}) {
    const std::vector<MapPoint> map = tsne(clustered_distances(count));
    for (std::size_t a = 0; a < count; ++a) {
      const auto gap = [&](std::size_t b) {
        return a == b ? 1e9 : std::hypot(map[a].x - map[b].x, map[a].y - map[b].y);
      };
      std::size_t nearest = 0;
      for (std::size_t b = 1; b < count; ++b) nearest = gap(b) < gap(nearest) ? b : nearest;
      EXPECT_EQ(nearest % 3, a % 3) << count;
    }
  }
}

TEST(Tsne, StaysFiniteForFewOrIdenticalPoints) {
  for (const std::size_t count : {0, 1, 2, 3, 40}) {
    const std::vector<MapPoint> map = tsne(Matrix::zeros(count, count));
    ASSERT_EQ(map.size(), count);
    for (const MapPoint& point : map) EXPECT_TRUE(std::isfinite(point.x) && std::isfinite(point.y));
  }
  EXPECT_ERROR(tsne(Matrix::zeros(2, 3)), "square");
}

TEST(Tsne, DependsOnTheSeedAndNotOnTheThreads) {
  std::vector<std::vector<TsneNeighbour>> ring(1100);
  for (std::uint32_t point = 0; point < ring.size(); ++point) ring[point] = {{(point + 1) % 1100, 1}};
  const auto map = tsne(ring, {.iterations = 9}, {.threads = 1});
  EXPECT_EQ(map, tsne(ring, {.iterations = 9}, {.threads = 7}));
  EXPECT_NE(map, tsne(ring, {.iterations = 9}, {.seed = 1}));
}

TEST(Repulsion, IsCloseToAPlainLoop) {
  Random random(5);
  std::vector<MapPoint> points(333);
  for (MapPoint& point : points) point = {10 * random.normal(), 10 * random.normal()};
  std::vector<MapPoint> forces(points.size());
  const double total = Repulsion().compute(points, forces, {});

  double plain_total = 0;
  double error = 0;
  double size = 0;
  for (std::size_t at = 0; at < points.size(); ++at) {
    MapPoint force;
    for (const MapPoint& other : points) {
      const MapPoint gap{points[at].x - other.x, points[at].y - other.y};
      const double weight = 1 / (1 + gap.x * gap.x + gap.y * gap.y);
      force = {force.x + weight * weight * gap.x, force.y + weight * weight * gap.y};
      if (&other != &points[at]) plain_total += weight;
    }
    error += std::hypot(force.x - forces[at].x, force.y - forces[at].y);
    size += std::hypot(force.x, force.y);
  }
  EXPECT_NEAR(total / plain_total, 1, 0.02);
  EXPECT_LT(error / size, 0.02);
}

}  // namespace
}  // namespace levelscope
