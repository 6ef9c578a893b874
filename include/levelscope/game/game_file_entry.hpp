#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace levelscope {

/// A value in a game file. It knows its line, so every mistake is reported as "file:line: key: cause".
/// This is the only face of toml++, whose header is slow to compile.
class GameFileEntry {
 public:
  /// The file's top table.
  static GameFileEntry parse(std::string_view toml, std::string_view file_name);

  /// The last part of the dotted key.
  [[nodiscard]] const std::string& key() const { return key_; }
  [[noreturn]] void reject(std::string_view cause) const;

  /// A table's entries in the file's order.
  [[nodiscard]] std::vector<GameFileEntry> entries() const;
  [[nodiscard]] std::optional<GameFileEntry> find(std::string_view key) const;
  /// Rejects a table without this key, showing `example` as its value.
  [[nodiscard]] GameFileEntry require(std::string_view key, std::string_view example) const;
  /// Rejects a table with any other key.
  void allow_keys(const std::vector<std::string>& keys) const;

  /// A list's items; any other value counts as a list of one.
  [[nodiscard]] std::vector<GameFileEntry> items() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_table() const;
  [[nodiscard]] bool is_integer() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::int64_t integer(std::int64_t min, std::int64_t max) const;
  [[nodiscard]] bool boolean() const;
  /// The position of this text among `choices`, whatever its letter case. `what` names them in the error.
  [[nodiscard]] std::size_t choice(std::string_view what, const std::vector<std::string>& choices) const;

 private:
  struct Node;
  GameFileEntry(std::shared_ptr<const Node> node, std::string path, std::string key);
  [[noreturn]] void reject_unknown(std::string_view what, std::string_view name,
                                   const std::vector<std::string>& choices) const;

  std::shared_ptr<const Node> node_;
  std::string path_;
  std::string key_;
};

}  // namespace levelscope
