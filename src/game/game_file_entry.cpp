#include "levelscope/game/game_file_entry.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {

namespace {

/// toml++ limits the nesting of brackets but not of dotted keys, whose tables it walks by recursion. A key
/// lies on one line, so few dots to a line keep that walk shallow.
void refuse_deep_keys(std::string_view toml, std::string_view file_name) {
  constexpr int kMaxDotsPerLine = 1000;
  int number = 0;
  for (const std::string_view line : split(toml, '\n')) {
    ++number;
    if (std::ranges::count(line, '.') <= kMaxDotsPerLine) continue;
    fail("{}:{}: over {} dots, the limit for a line; is this a game file?", file_name, number,
         kMaxDotsPerLine);
  }
}

}  // namespace

struct GameFileEntry::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node* value;
  std::string file_name;

  [[nodiscard]] std::shared_ptr<const Node> beside(const toml::node& other) const {
    return std::make_shared<const Node>(Node{document, &other, file_name});
  }
};

GameFileEntry::GameFileEntry(std::shared_ptr<const Node> node, std::string path, std::string key)
    : node_(std::move(node)), path_(std::move(path)), key_(std::move(key)) {}

GameFileEntry GameFileEntry::parse(std::string_view toml, std::string_view file_name) {
  refuse_deep_keys(toml, file_name);
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(toml));
    return {std::make_shared<const Node>(Node{document, document.get(), std::string(file_name)}), "", ""};
  } catch (const toml::parse_error& error) {
    fail("{}:{}: not valid TOML at column {}: {}", file_name, error.source().begin.line,
         error.source().begin.column, error.description());
  }
}

void GameFileEntry::reject(std::string_view cause) const {
  fail("{}:{}: {}{}{}", node_->file_name, std::max(node_->value->source().begin.line, 1U), path_,
       path_.empty() ? "" : ": ", cause);
}

void GameFileEntry::reject_unknown(std::string_view what, std::string_view name,
                                   const std::vector<std::string>& choices) const {
  try {
    fail_unknown(what, name, choices);
  } catch (const Error& error) {
    reject(error.what());
  }
}

std::vector<GameFileEntry> GameFileEntry::entries() const {
  if (!is_table()) reject("expected a table of keys and values");
  std::vector<GameFileEntry> entries;
  for (const auto& [key, value] : *node_->value->as_table()) {
    const std::string name(key.str());
    entries.push_back({node_->beside(value), path_.empty() ? name : path_ + "." + name, name});
  }
  std::stable_sort(entries.begin(), entries.end(), [](const GameFileEntry& a, const GameFileEntry& b) {
    return a.node_->value->source().begin < b.node_->value->source().begin;
  });
  return entries;
}

std::optional<GameFileEntry> GameFileEntry::find(std::string_view key) const {
  if (!is_table()) reject("expected a table of keys and values");
  const toml::node* value = node_->value->as_table()->get(key);
  if (value == nullptr) return std::nullopt;
  const std::string name(key);
  return GameFileEntry(node_->beside(*value), path_.empty() ? name : path_ + "." + name, name);
}

GameFileEntry GameFileEntry::require(std::string_view key, std::string_view example) const {
  auto entry = find(key);
  if (!entry) reject(format_text("{0} is missing; add it, as in {0} = {1}", key, example));
  return *std::move(entry);
}

void GameFileEntry::allow_keys(const std::vector<std::string>& keys) const {
  for (const GameFileEntry& entry : entries()) {
    if (std::ranges::count(keys, entry.key_) == 0) entry.reject_unknown("key", entry.key_, keys);
  }
}

std::vector<GameFileEntry> GameFileEntry::items() const {
  if (!is_list()) return {*this};
  std::vector<GameFileEntry> items;
  for (const toml::node& item : *node_->value->as_array())
    items.push_back({node_->beside(item), path_, key_});
  return items;
}

bool GameFileEntry::is_list() const { return node_->value->is_array(); }
bool GameFileEntry::is_table() const { return node_->value->is_table(); }
bool GameFileEntry::is_integer() const { return node_->value->is_integer(); }

std::string GameFileEntry::text() const {
  if (!node_->value->is_string()) reject("expected text in quotes");
  return node_->value->as_string()->get();
}

std::int64_t GameFileEntry::integer(std::int64_t min, std::int64_t max) const {
  const auto* number = node_->value->as_integer();
  if (number == nullptr || number->get() < min || number->get() > max) {
    reject(format_text("expected a whole number from {} to {}", min, max));
  }
  return number->get();
}

bool GameFileEntry::boolean() const {
  if (!node_->value->is_boolean()) reject("expected true or false, without quotes");
  return node_->value->as_boolean()->get();
}

std::size_t GameFileEntry::choice(std::string_view what, const std::vector<std::string>& choices) const {
  const std::string name = text();
  auto found = std::ranges::find(choices, name);
  if (found == choices.end()) found = std::ranges::find(choices, to_lower_case(name));
  if (found == choices.end()) reject_unknown(what, name, choices);
  return found - choices.begin();
}

}  // namespace levelscope
