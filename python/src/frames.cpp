#include "binding.hpp"

namespace levelscope::python {
namespace {

nb::list to_list(const Texts& texts) {
  nb::list list;
  nb::object previous;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    // A set's name or a verdict fills long runs of rows, which then share one string.
    if (row == 0 || texts[row] != texts[row - 1])
      previous = texts[row].empty() ? nb::none() : nb::object(to_str(texts[row]));
    list.append(previous);
  }
  return list;
}

}  // namespace

nb::str to_str(std::string_view text) {
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), text.size(), "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::object to_frame(const Table& table) {
  nb::dict columns;
  for (const Column& column : table.columns()) {
    columns[to_str(column.name)] = column.is_numeric() ? to_array(column.numbers())
                                                       : nb::object(to_list(std::get<Texts>(column.values)));
  }
  return nb::module_::import_("levelscope._frames").attr("to_frame")(columns);
}

Table from_frame(nb::handle frame) {
  Table table;
  for (const nb::handle column : nb::module_::import_("levelscope._frames").attr("to_columns")(frame)) {
    auto name = nb::cast<std::string>(column[0]);
    const nb::object values = column[1];
    if (nb::isinstance<nb::list>(values)) {
      table.add(std::move(name), nb::cast<Texts>(values));
    } else {
      table.add(std::move(name), from_array(values));
    }
  }
  return table;
}

Numbers from_array(nb::handle array) {
  const nb::object packed = nb::module_::import_("numpy").attr("ascontiguousarray")(array, "float64");
  const auto view = nb::cast<nb::ndarray<const double>>(packed);
  return {view.data(), view.data() + view.size()};
}

}  // namespace levelscope::python
