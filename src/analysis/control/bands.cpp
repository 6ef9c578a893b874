#include "analysis/control/bands.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kMaxBands = 100;
constexpr const char* kBandSyntax =
    "write bands after the column, as in pipes=prompt:no=0,some=1..3,many=4..";

/// Words of quantity whose order needs no explanation, ascending, with the value that some of them denote.
constexpr auto kOrderedWords = std::to_array<std::pair<std::string_view, double>>({{"no", 0},
                                                                                   {"none", 0},
                                                                                   {"zero", 0},
                                                                                   {"one", 1},
                                                                                   {"two", 2},
                                                                                   {"very low", kMissing},
                                                                                   {"very easy", kMissing},
                                                                                   {"little", kMissing},
                                                                                   {"few", kMissing},
                                                                                   {"low", kMissing},
                                                                                   {"easy", kMissing},
                                                                                   {"short", kMissing},
                                                                                   {"small", kMissing},
                                                                                   {"some", kMissing},
                                                                                   {"several", kMissing},
                                                                                   {"medium", kMissing},
                                                                                   {"moderate", kMissing},
                                                                                   {"normal", kMissing},
                                                                                   {"many", kMissing},
                                                                                   {"high", kMissing},
                                                                                   {"hard", kMissing},
                                                                                   {"long", kMissing},
                                                                                   {"large", kMissing},
                                                                                   {"very high", kMissing},
                                                                                   {"very hard", kMissing}});

/// "3", "1..3", "1-3", "..3", "4.." or "4+".
std::optional<Band> parse_range(std::string_view text) {
  text = trim(text);
  const std::string label(text);
  if (const auto number = parse_number(text); number && std::isfinite(*number))
    return Band{label, *number, *number};
  std::size_t separator = text.find("..");
  const std::size_t length = separator == std::string_view::npos ? 1 : 2;
  if (length == 1) separator = text.ends_with('+') ? text.size() - 1 : text.find('-', 1);
  if (separator == std::string_view::npos || text.size() == length) return std::nullopt;
  const auto parse_bound = [](std::string_view bound, double unbounded) {
    return trim(bound).empty() ? std::optional(unbounded) : parse_number(trim(bound));
  };
  const auto min = parse_bound(text.substr(0, separator), -HUGE_VAL);
  const auto max = parse_bound(text.substr(separator + length), HUGE_VAL);
  return min && max && *min <= *max ? std::optional(Band{label, *min, *max}) : std::nullopt;
}

/// Bands may share a bound, which then belongs to the lower one.
void sort_bands(std::vector<Band>& bands) {
  std::ranges::stable_sort(bands, {}, [](const Band& band) { return std::pair(band.min, band.max); });
  for (std::size_t index = 1; index < bands.size(); ++index) {
    if (bands[index].min < bands[index - 1].max || bands[index].max == bands[index - 1].max)
      fail("the bands '{}' and '{}' overlap; give each its own range", bands[index - 1].label,
           bands[index].label);
  }
}

/// In lower case, with a space around every word, and a bar for the punctuation that ends a phrase.
std::string normalize_words(std::string_view text) {
  std::string words = " ";
  for (const char letter : to_lower_case(text)) {
    const bool is_letter =
        std::isalnum(static_cast<unsigned char>(letter)) != 0 || static_cast<unsigned char>(letter) > 127;
    if (!is_letter && !words.ends_with(' ')) words += ' ';
    if (is_letter) words += letter;
    if (std::string_view(",.;").contains(letter)) words += "| ";
  }
  return words.ends_with(' ') ? words : words + ' ';
}

/// Finds a label in cells that hold it alone, or in a prompt such as "many pipes, no enemies".
class LabelFinder {
 public:
  LabelFinder(const std::vector<Band>& bands, const std::string& metric) : bands_(bands) {
    std::string noun = make_singular(to_lower_case(metric.substr(metric.find('.') + 1)));
    noun = noun.substr(0, noun.find('_'));
    stem_ = noun.ends_with('y') ? noun.substr(0, noun.size() - 1) : noun;
  }

  [[nodiscard]] bool mentions_noun(const std::string& cell) const {
    return normalize_words(cell).contains(" " + stem_);
  }

  /// The longest label before the noun. If `needs_noun` is false, also the only label that the cell has.
  [[nodiscard]] std::optional<std::size_t> find_label(const std::string& cell, bool needs_noun) const {
    const std::string words = normalize_words(cell);
    std::optional<std::size_t> longest;
    std::set<std::size_t> ends;
    for (std::size_t band = 0; band < bands_.size(); ++band) {
      if (to_lower_case(trim(cell)) == to_lower_case(bands_[band].label)) return band;
      const std::string label = normalize_words(bands_[band].label);
      const std::size_t position = words.find(needs_noun ? label + stem_ : label);
      if (position == std::string::npos) continue;
      ends.insert(position + label.size());
      if (!longest || bands_[band].label.size() > bands_[*longest].label.size()) longest = band;
    }
    return ends.size() == 1 ? longest : std::nullopt;
  }

 private:
  const std::vector<Band>& bands_;
  std::string stem_;
};

/// The cells as ranges, if all are.
std::vector<Band> list_range_bands(const std::set<std::string>& cells) {
  std::vector<Band> bands;
  for (const std::string& cell : cells) {
    const std::optional<Band> band = parse_range(cell);
    if (!band) return {};
    bands.push_back(*band);
  }
  sort_bands(bands);
  return bands;
}

}  // namespace

std::string make_singular(std::string noun) {
  if (noun.ends_with("ies")) return noun.replace(noun.size() - 3, 3, "y");
  if (noun.ends_with("xes")) noun.pop_back();
  if (noun.ends_with("xe") || (noun.ends_with('s') && !noun.ends_with("ss"))) noun.pop_back();
  return noun;
}

ControlTarget parse_control_target(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::size_t colon = text.find(':', equals);
  if (equals == std::string_view::npos) fail("the target '{}' is not of the form METRIC=COLUMN", text);
  ControlTarget target{std::string(trim(text.substr(0, equals))),
                       std::string(trim(text.substr(equals + 1, colon - equals - 1)))};
  if (target.metric.empty() || target.column.empty())
    fail("the target '{}' is not of the form METRIC=COLUMN", text);
  if (colon == std::string_view::npos) return target;
  const std::string_view list = text.substr(colon + 1);
  for (const std::string_view part : split(list, ',')) {
    const std::size_t sign = part.find('=');
    std::optional<Band> band = list.contains('=') ? parse_range(part.substr(sign + 1)) : Band{};
    if (!band || trim(part.substr(0, sign)).empty()) fail("'{}' is no band; {}", part, kBandSyntax);
    band->label = trim(part.substr(0, sign));
    if (std::ranges::contains(target.bands, band->label, &Band::label))
      fail("the band '{}' is given twice", band->label);
    target.bands.push_back(*band);
  }
  if (list.contains('=')) sort_bands(target.bands);
  return target;
}

BandIndices read_requests(const Column& column, ControlTarget& target, const Context& context) {
  std::set<std::string> cells;
  for (std::size_t row = 0; row < column.size(); ++row) cells.emplace(trim(column.text(row)));
  cells.erase("");
  if (target.bands.empty()) target.bands = list_range_bands(cells);
  const bool uses_known_words = target.bands.empty();
  if (uses_known_words) {
    for (const auto& [word, value] : kOrderedWords) target.bands.push_back({std::string(word)});
  }
  if (target.bands.size() > kMaxBands)
    fail("the column '{}' has {} different values, and the limit is {}; {}", column.name, cells.size(),
         kMaxBands, kBandSyntax);

  const LabelFinder finder(target.bands, target.metric);
  const bool has_prompts =
      std::ranges::any_of(cells, [&](const std::string& cell) { return finder.mentions_noun(cell); });
  std::map<std::string, std::size_t, std::less<>> band_of_cell;
  for (const std::string& cell : cells) {
    std::optional<std::size_t> band = finder.find_label(cell, has_prompts);
    if (const auto number = parse_number(cell); number && !band) band = find_band(target.bands, *number);
    if (band) {
      band_of_cell[cell] = *band;
    } else if (!has_prompts || finder.mentions_noun(cell)) {
      fail("'{}' in the column '{}' does not name exactly one band of {}; {}", cell, column.name,
           target.metric, kBandSyntax);
    }
  }
  if (uses_known_words) {
    std::map<std::size_t, std::size_t> indices;
    for (const auto& [cell, band] : band_of_cell) indices[band] = 0;
    std::vector<Band> used;
    for (auto& [band, index] : indices) {
      index = used.size();
      used.push_back(target.bands[band]);
    }
    for (auto& [cell, band] : band_of_cell) band = indices[band];
    target.bands = std::move(used);
  }

  BandIndices requested(column.size());
  for (std::size_t row = 0; row < column.size(); ++row) {
    const std::string cell = column.text(row);
    if (const auto found = band_of_cell.find(trim(cell)); found != band_of_cell.end())
      requested[row] = found->second;
  }
  const std::size_t unrequested_count = std::ranges::count(requested, std::optional<std::size_t>());
  if (unrequested_count == requested.size())
    fail("no level has a request for {} in the column '{}'", target.metric, column.name);
  if (target.bands.size() == 1 && is_missing(target.bands.front().min))
    fail("every level requests '{}' for {}, so no bounds can be fitted; {}", target.bands.front().label,
         target.metric, kBandSyntax);
  if (unrequested_count > 0)
    context.log_message(format_text("left out {} without a request for {}",
                                    format_count(unrequested_count, "level"), target.metric));
  return requested;
}

void fit_band_bounds(std::vector<Band>& bands, const BandIndices& requested, const Numbers& values) {
  if (!is_missing(bands.front().min)) return;
  Numbers sorted;
  std::vector<std::ptrdiff_t> counts(bands.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!requested[row] || is_missing(values[row])) continue;
    sorted.push_back(values[row]);
    ++counts[*requested[row]];
  }
  std::ranges::sort(sorted);
  double lower = -HUGE_VAL;
  std::ptrdiff_t cumulative_count = 0;
  for (std::size_t band = 0; band < bands.size(); ++band) {
    cumulative_count += counts[band];
    const auto* word = std::ranges::find(kOrderedWords, to_lower_case(bands[band].label),
                                         &std::pair<std::string_view, double>::first);
    if (word != kOrderedWords.end() && !is_missing(word->second)) {
      bands[band].min = bands[band].max = lower = word->second;
      continue;
    }
    double upper = band + 1 == bands.size() ? HUGE_VAL : lower;
    if (band + 1 < bands.size() && cumulative_count > 0) {
      // Equal values stay in one band, so the bound is on the nearer side of the ties.
      const auto ties = std::ranges::equal_range(sorted, sorted[cumulative_count - 1]);
      const auto target = sorted.begin() + cumulative_count;
      const bool ends_before = ties.begin() != sorted.begin() && target - ties.begin() < ties.end() - target;
      upper = std::max(lower, ends_before ? ties.begin()[-1] : ties.front());
    }
    bands[band].min = lower;
    bands[band].max = lower = upper;
  }
}

std::optional<std::size_t> find_band(const std::vector<Band>& bands, double value) {
  const auto band =
      std::ranges::find_if(bands, [&](const Band& each) { return value >= each.min && value <= each.max; });
  return band == bands.end() ? std::nullopt : std::optional<std::size_t>(band - bands.begin());
}

std::string format_bands(const std::vector<Band>& bands) {
  const auto format_bound = [](double bound) {
    return std::isfinite(bound) ? format_text("{:.6g}", bound) : "";
  };
  Texts parts;
  for (const auto& [label, min, max] : bands)
    parts.push_back(
        format_text("{}={}{}", label, format_bound(min), min == max ? "" : ".." + format_bound(max)));
  return join(parts, ",");
}

}  // namespace levelscope
