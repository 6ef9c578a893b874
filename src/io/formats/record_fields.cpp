#include "io/formats/record_fields.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "levelscope/core/corpus.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

/// Whether `word` is one of `words`, which has a space before and after each.
bool is_listed(std::string_view word, std::string_view words) {
  for (std::size_t start = words.find(word, 1); !word.empty() && start != std::string_view::npos;
       start = words.find(word, start + 1)) {
    if (words[start - 1] == ' ' && words.substr(start + word.size()).starts_with(' ')) return true;
  }
  return false;
}

/// Whether a part of the key, in snake_case or camelCase, is one of `words`.
bool has_key_word(std::string_view key, std::string_view words) {
  std::string word;
  for (std::size_t index = 0; index <= key.size(); ++index) {
    const char byte = index < key.size() ? key[index] : '_';
    const bool is_upper = byte >= 'A' && byte <= 'Z';
    const bool is_lower = byte >= 'a' && byte <= 'z';
    if (!is_lower && (!is_upper || (index > 0 && key[index - 1] >= 'a'))) {
      if (is_listed(word, words)) return true;
      word.clear();
    }
    if (is_upper || is_lower) word += static_cast<char>(byte | 0x20);
  }
  return false;
}

void append_scalar_field(std::string name, Json value, std::vector<LevelField>& fields) {
  constexpr double kMaxExactInteger = 0x1p53;
  if (value.is_bool()) {
    fields.push_back({std::move(name), bool(value) ? 1.0 : 0.0});
  } else if (value.is_double() || (value.is_number() && std::abs(double(value)) < kMaxExactInteger)) {
    fields.push_back({std::move(name), double(value)});
  } else if (std::string text = format_scalar(value); !text.empty()) {
    fields.push_back({std::move(name), std::move(text)});
  }
}

}  // namespace

std::string remove_digits(std::string text) {
  std::erase_if(text, [](char byte) { return byte >= '0' && byte <= '9'; });
  return text;
}

int get_field_rank(std::string_view key) {
  constexpr std::array<std::string_view, 12> kLevelKeys{"scene",  "level",   "grid",   "map",
                                                        "tiles",  "tilemap", "layout", "board",
                                                        "levels", "maps",    "rows",   "cells"};
  const std::string name = remove_digits(to_lower_case(key));
  if (const auto found = std::ranges::find(kLevelKeys, name); found != kLevelKeys.end())
    return static_cast<int>(found - kLevelKeys.begin());
  if (is_listed(name, " colors colours palette legend jumps ")) return field_rank::kNever;
  if (has_key_word(key,
                   " prompt prompts instruction instructions system reasoning thinking request logprobs "))
    return field_rank::kNever;
  if (has_key_word(key, " example examples input inputs reference target original shot expected "))
    return field_rank::kInput;
  if (has_key_word(key,
                   " completion completions response responses output outputs answer reply generation "
                   "generations generated prediction choices candidates "))
    return field_rank::kOutput;
  if (is_listed(name, " message messages conversation conversations content parts data "))
    return field_rank::kContent;
  return name == "text" ? field_rank::kContent + 1 : field_rank::kUnnamed;
}

Speaker get_speaker(Json value) {
  if (!value.is_object()) return Speaker::none;
  const std::string role =
      to_lower_case(trim(read_text_field(value, find_field(value, "role") ? "role" : "from")));
  if (is_listed(role, " assistant gpt model bot ai ")) return Speaker::assistant;
  return is_listed(role, " user human system developer tool function ") ? Speaker::other : Speaker::none;
}

bool is_transcript(Json value) {
  constexpr std::size_t kSampledTurnCount = 3;
  Json turn;
  for (std::size_t index = 0;
       index < kSampledTurnCount && value.at(index).get(turn) == simdjson::SUCCESS && turn.is_object();
       ++index) {
    if (get_speaker(turn) != Speaker::none) return true;
  }
  return false;
}

std::string_view get_turn_text(Json turn) {
  for (const std::string_view key : {"content", "value", "parts"}) {
    if (const std::string_view text = read_text_field(turn, key); !text.empty()) return text;
    for (const Json part : read_optional_list_field(turn, key)) {
      if (const std::string_view text = read_text_field(part, "text"); !text.empty()) return text;
    }
  }
  return {};
}

bool may_hold_grid(std::string_view text) {
  text = trim(text);
  return text.contains('\n') || text.contains("\\n") || text.contains("#|") || text.starts_with('[') ||
         text.starts_with('{') || text.starts_with("```");
}

std::string_view remove_preamble(std::string_view text, const std::vector<LevelField>& fields) {
  for (const LevelField& field : fields) {
    const auto* prompt = std::get_if<std::string>(&field.value);
    if (prompt && get_field_rank(field.name) >= field_rank::kInput && prompt->size() < text.size() &&
        text.starts_with(*prompt))
      text.remove_prefix(prompt->size());
  }
  for (const std::string_view end :
       {"</think>", "</thinking>", "[/INST]", "<|assistant|>", "<|im_start|>assistant",
        "assistant<|end_header_id|>", "### Response:"}) {
    // Looking for two of its bytes first is much quicker than searching rows of tiles for all of them.
    if (text.contains(end.back()) && text.contains(end[3]) && text.contains(end))
      text.remove_prefix(text.rfind(end) + end.size());
  }
  return trim(text).starts_with("<think") ? "" : text;
}

std::optional<FlatGridSize> find_flat_grid_size(Json record, std::size_t cell_count) {
  std::vector<std::uint64_t> widths;
  std::vector<std::uint64_t> heights;
  for (const auto [key, value] : simdjson::dom::object(record)) {
    const bool is_size = has_key_word(key, " size shape dimensions dims ");
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    if (value.get(first) == simdjson::SUCCESS) {
      const bool is_width = has_key_word(key, " width w cols columns ncols x ");
      const bool is_height = has_key_word(key, " height h rows nrows y ");
      if (key == "x" || key == "y") continue;
      if (is_width || (is_size && !is_height)) widths.push_back(first);
      if (is_height || (is_size && !is_width)) heights.push_back(first);
    } else if (is_size && value.is_object()) {
      if (const auto size = find_flat_grid_size(value, cell_count)) return size;
    } else if (is_size && value.at(0).get(first) == simdjson::SUCCESS &&
               value.at(1).get(second) == simdjson::SUCCESS) {
      if (first == 0 || cell_count % first != 0 || cell_count / first != second) continue;
      if (first != second && !has_key_word(key, " shape "))
        fail("'{}' may be width by height or height by width; give the keys `width` and `height`", key);
      return FlatGridSize{second, first};
    }
  }
  for (const std::uint64_t width : widths) {
    if (width > 0 && cell_count % width == 0 && std::ranges::contains(heights, cell_count / width))
      return FlatGridSize{width, cell_count / width};
  }
  return std::nullopt;
}

void append_record_fields(Json record, const std::vector<std::string>& level_keys,
                          std::vector<LevelField>& fields) {
  for (const auto [key, value] : simdjson::dom::object(record)) {
    if (fields.size() >= kMaxFieldColumns) return;
    if (key.empty() || value.is_array() || value.is_null() || std::ranges::contains(level_keys, key))
      continue;
    if (!value.is_object()) {
      append_scalar_field(std::string(key), value, fields);
    } else if (get_field_rank(key) == field_rank::kUnnamed || has_key_word(key, " request prompt target ")) {
      for (const auto [inner_key, inner_value] : simdjson::dom::object(value)) {
        if (fields.size() < kMaxFieldColumns)
          append_scalar_field(format_text("{}.{}", key, inner_key), inner_value, fields);
      }
    }
  }
}

RawLevel attach_fields(const std::vector<LevelField>& fields, RawLevel&& raw) {
  const std::vector<LevelField> own = std::exchange(raw.level.fields, {});
  for (const std::vector<LevelField>* list : {&fields, &own}) {
    for (const LevelField& field : *list) {
      const auto same = std::ranges::find(raw.level.fields, field.name, &LevelField::name);
      same == raw.level.fields.end() ? raw.level.fields.push_back(field) : void(*same = field);
    }
  }
  return std::move(raw);
}

}  // namespace levelscope::io
