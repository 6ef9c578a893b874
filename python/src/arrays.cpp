#include <bit>

#include "levels.hpp"
#include "levelscope/core/error.hpp"

namespace levelscope::python {
namespace {

/// `format` is in the notation of Python's struct module, such as "<q" or "3w".
ElementType get_element_type(std::string_view format, int size, const std::string& name) {
  const bool big_endian = format.starts_with('>') || format.starts_with('!') ||
                          (std::endian::native == std::endian::big && !format.starts_with('<'));
  constexpr std::pair<std::string_view, char> kKinds[] = {{"bhilqn", 'i'}, {"BHILQN", 'u'}, {"?", 'b'},
                                                          {"efd", 'f'},    {"sc", 'S'},     {"w", 'U'}};
  for (const auto& [codes, kind] : kKinds) {
    if (codes.contains(format.back()) && !format.contains('Z')) {
      return {kind, size, big_endian};
    }
  }
  fail("{}: the array must hold integers or characters; convert it with astype", name);
}

void apply_legend(Level& level, const Legend& legend) {
  std::vector<Symbol> symbols;
  symbols.reserve(level.symbols.size());
  for (const Symbol& id : level.symbols) {
    const auto found = legend.find(id);
    if (found == legend.end())
      fail("{}: the array holds {}, for which `symbols` has no entry", level.name, id);
    symbols.push_back(found->second);
  }
  level = replace_symbols(std::move(level), symbols);
}

/// Reads an array of single characters by their codes, which is several times as quick as by their text.
/// Gives nothing unless all are printable ASCII.
std::optional<std::vector<Level>> ascii_levels(ArrayView view, const std::string& name) {
  if (view.type.size != (view.type.kind == 'U' ? 4 : view.type.kind == 'S' ? 1 : 0)) return std::nullopt;
  view.type.kind = 'u';
  std::vector<Level> levels = make_levels_from_array(view, name);
  for (Level& level : levels) {
    for (Symbol& symbol : level.symbols) {
      const long long code = std::stoll(symbol);
      if (code < ' ' || code > '~') return std::nullopt;
      symbol.assign(1, static_cast<char>(code));
    }
  }
  return levels;
}

}  // namespace

Legend to_legend(const nb::dict& symbols) {
  Legend legend;
  for (const auto [id, symbol] : symbols) legend.emplace(nb::str(id).c_str(), nb::cast<Symbol>(symbol));
  return legend;
}

LentArray::LentArray(nb::handle array) {
  if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_RECORDS_RO) != 0) throw nb::python_error();
}

std::vector<Level> LentArray::levels(const Legend& legend, const std::string& name) const {
  const ArrayView view{.data = buffer_.buf,
                       .type = get_element_type(buffer_.format, static_cast<int>(buffer_.itemsize), name),
                       .shape = {buffer_.shape, buffer_.shape + buffer_.ndim},
                       .strides = {buffer_.strides, buffer_.strides + buffer_.ndim}};
  if (auto levels = ascii_levels(view, name)) return std::move(*levels);
  std::vector<Level> levels = make_levels_from_array(view, name);
  if (!legend.empty()) {
    for (Level& level : levels) apply_legend(level, legend);
  }
  return levels;
}

}  // namespace levelscope::python
