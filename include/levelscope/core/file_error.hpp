#pragma once

#include <cstddef>
#include <format>
#include <new>
#include <string>
#include <string_view>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

// Parsers do not know their file's name. They throw what is wrong, and prefix_errors_with_file adds where.
namespace levelscope {

/// A sound file that holds something else, which a directory may have among its levels.
/// The message says what it is: "a tile set".
class NotALevel : public Error {
 public:
  using Error::Error;
};

class LineError : public Error {
 public:
  LineError(std::size_t line, const std::string& message) : Error(message), line_(line) {}
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  std::size_t line_;
};

template <typename... Args>
[[noreturn]] void fail_at(std::size_t line, std::format_string<Args...> message, Args&&... args) {
  throw LineError(line, format_text(message, std::forward<Args>(args)...));
}

/// Calls `work`, and puts the file's name before the message of any Error but NotALevel.
template <typename Work>
decltype(auto) prefix_errors_with_file(std::string_view file, Work&& work) {
  try {
    return work();
  } catch (const NotALevel&) {
    throw;
  } catch (const LineError& error) {
    fail("{}:{}: {}", file, error.line(), error.what());
  } catch (const Error& error) {
    fail("{}: {}", file, error.what());
  } catch (const std::bad_alloc&) {
    fail("{}: there is not enough memory to read it", file);
  }
}

}  // namespace levelscope
