#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"

// Data in the forms that web/src/shared/data.ts and level.ts read.
namespace levelscope {

using Json = nlohmann::json;

/// Bytes that are no UTF-8, as in the name of a file, become U+FFFD. A missing number becomes null.
std::string dump_json(const Json& json);

std::string to_base64(std::string_view bytes);

/// A list of records.
Json serialize_table(const Table& table);

/// For `unpackNumbers`: every bit is kept.
std::string pack_numbers(std::span<const double> values);

/// A list of integers at about a byte each, if they are small.
class IntegerList {
 public:
  void add(std::int32_t value);
  /// Appends the length and then the items.
  void append_to(std::string& bytes) const;

 private:
  std::string bytes_;
  std::int32_t size_ = 0;
};

/// For `Lists`, which unpacks only those that are asked for. `list` is called from several threads.
Json pack_lists(std::size_t count, const std::function<IntegerList(std::size_t)>& list,
                const Context& context);

/// For `Levels`: the cells, with the name, colour and roles of each tile.
Json pack_levels(const std::vector<LevelRef>& levels, const Context& context);

}  // namespace levelscope
