#include <algorithm>

#include <nanobind/stl/pair.h>

#include "binding.hpp"
#include "levelscope/analysis/pairs.hpp"
#include "levelscope/stats/summary.hpp"

namespace levelscope::python {
namespace {

nb::object call_pairs(nb::handle source, const nb::dict& keywords) {
  Call call(keywords);
  PairOptions options;
  call.read(list_parameters(options));
  const Table table = call.table(source);
  return to_frame(
      call.run([&](const Context& context) { return rank_pairs(table, options, context).table(); }));
}

/// The pairs, with the default one first.
std::vector<std::pair<std::string, std::string>> list_axis_pairs(nb::handle frame, const nb::dict& keywords) {
  Call call(keywords);
  PairOptions options;
  call.read(list_parameters(options));
  const Table table = from_frame(frame);
  const PairRanking ranking =
      call.run([&](const Context& context) { return rank_pairs(table, options, context); });
  std::vector<std::pair<std::string, std::string>> names;
  names.reserve(ranking.pairs.size());
  for (const RankedPair& pair : ranking.pairs) names.emplace_back(pair.x, pair.y);
  if (!names.empty())
    std::rotate(names.begin(), names.begin() + ranking.default_pair,
                names.begin() + ranking.default_pair + 1);
  return names;
}

void make_axis(RangeAxis* axis, nb::handle values, const nb::dict& keywords) {
  Call call(keywords);
  PairOptions options;
  call.read(list_parameters(options));
  new (axis) RangeAxis(compute_range_axis(from_array(values), options.bins, options.grid));
}

/// 0 at the axis's minimum and 1 at its maximum; all of a constant axis is 0.
nb::object scale_to_axis(const RangeAxis& axis, nb::handle array) {
  Numbers values = from_array(array);
  const double span = axis.max > axis.min ? axis.max - axis.min : 1;
  for (double& value : values) value = (value - axis.min) / span;
  return to_array(std::move(values));
}

nb::tuple count_on_grid(nb::handle x, nb::handle y, nb::handle fitness, const RangeAxis& x_axis,
                        const RangeAxis& y_axis) {
  RangeGrid grid = compute_range_grid(from_array(x), from_array(y), from_array(fitness), x_axis, y_axis);
  const std::vector<std::size_t> shape{static_cast<std::size_t>(y_axis.bins),
                                       static_cast<std::size_t>(x_axis.bins)};
  grid.mean_fitness.resize(grid.counts.size(), kMissing);
  return nb::make_tuple(to_array(std::move(grid.counts), shape),
                        to_array(std::move(grid.mean_fitness), shape));
}

void bind_ranges(nb::module_& module) {
  module.def("pairs", call_pairs);
  module.def("list_axis_pairs", list_axis_pairs);
  module.def("column", [](nb::handle frame, const std::string& name) {
    const Table table = from_frame(frame);
    const Column& column = table.column(name);
    return nb::make_tuple(column.name, to_array(column.numbers()));
  });
  module.def("find_fitness", [](nb::handle frame) -> std::optional<std::string> {
    const Table table = from_frame(frame);
    const Column* column = find_fitness_column(table, {});
    return column != nullptr ? std::optional(column->name) : std::nullopt;
  });
  nb::class_<RangeAxis>(module, "Axis")
      .def("__init__", make_axis)
      .def_ro("min", &RangeAxis::min)
      .def_ro("max", &RangeAxis::max)
      .def_ro("bins", &RangeAxis::bins)
      .def("scale", scale_to_axis);
  module.def("grid", count_on_grid);
  module.def("box", [](nb::handle values) {
    const Summary box = summarize(from_array(values));
    return nb::make_tuple(box.lower_whisker, box.lower_quartile, box.median, box.upper_quartile,
                          box.upper_whisker);
  });
}

const Submodule kRanges("ranges", bind_ranges);

}  // namespace

}  // namespace levelscope::python
