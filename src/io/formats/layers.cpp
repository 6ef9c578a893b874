#include "io/formats/layers.hpp"

#include <algorithm>
#include <numeric>

#include "levelscope/core/text.hpp"

namespace levelscope::io {

bool requests_all_layers(const std::vector<std::string>& requested) {
  return requested.size() == 1 && requested[0] == "all";
}

bool is_layer_requested(const std::vector<std::string>& requested, std::string_view name,
                        std::size_t number) {
  return requests_all_layers(requested) || std::ranges::any_of(requested, [&](const std::string& one) {
           return to_lower_case(one) == to_lower_case(name) || one == std::to_string(number);
         });
}

std::vector<std::size_t> choose_layers(const std::vector<std::string>& names,
                                       const std::vector<std::string>& requested, std::string_view noun) {
  std::vector<std::size_t> chosen;
  if (requests_all_layers(requested)) {
    chosen.resize(names.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    return chosen;
  }
  for (const std::string& one : requested) {
    std::size_t index = std::ranges::find(names, one) - names.begin();
    for (std::size_t other = 0; other < names.size() && index == names.size(); ++other) {
      if (is_layer_requested({one}, names[other], other + 1)) index = other;
    }
    if (index == names.size()) fail("it has no {} '{}', only '{}'", noun, one, join(names, "', '"));
    chosen.push_back(index);
  }
  return chosen;
}

std::vector<std::size_t> choose_or_name_layer(const std::vector<std::string>& names, std::size_t usual,
                                              std::string_view noun, Source& source) {
  if (!source.options.layers.empty()) return choose_layers(names, source.options.layers, noun);
  if (names.size() > 1) {
    source.add_diagnostic(
        format_text("read the {} '{}'; `layer=` picks from '{}'", noun, names[usual], join(names, "', '")));
  }
  return {usual};
}

}  // namespace levelscope::io
