#pragma once

#include <algorithm>
#include <exception>
#include <new>
#include <string_view>

#include "levelscope/core/corpus.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/game/game.hpp"
#include "levelscope/levelscope.h"
#include "levelscope/play/external.hpp"

struct LevelscopeGame {
  levelscope::GamePtr game;
  levelscope::GameModelPtr simulator;  ///< The caller's; usually null.
};

struct LevelscopeLevel {
  levelscope::GamePtr game;
  levelscope::Level level;
  levelscope::GameModelPtr simulator;
};

// What every function of the C interface does at the boundary.
namespace levelscope::c {

/// Copies as many whole characters as fit. `target` may be null.
inline void write_text(LevelscopeText* target, std::string_view text) noexcept {
  if (target == nullptr) return;
  std::size_t size = std::min(text.size(), sizeof(target->text) - 1);
  const auto continues_character = [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
  };
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  target->text[text.copy(target->text, size)] = '\0';
}

/// Runs the work, and turns what it throws into a status and a message.
template <typename Work>
std::int32_t guarded(LevelscopeText* error, const Work& work) noexcept {
  const auto report = [error](std::int32_t status, std::string_view message) {
    write_text(error, message);
    return status;
  };
  try {
    work();
    return report(LEVELSCOPE_OK, "");
  } catch (const Error& thrown) {
    return report(LEVELSCOPE_BAD_INPUT, spell_parameters_as_keywords(thrown.what()));
  } catch (const std::bad_alloc&) {
    return report(LEVELSCOPE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& thrown) {
    return report(LEVELSCOPE_INTERNAL_ERROR, thrown.what());
  } catch (...) {
    return report(LEVELSCOPE_INTERNAL_ERROR, "an unknown exception");
  }
}

template <typename Value>
Value* required(Value* pointer, std::string_view name) {
  if (pointer == nullptr) fail("{} is NULL", name);
  return pointer;
}

/// The same as guarded for work that makes an object, which the caller then owns.
template <typename Object, typename Make>
std::int32_t create(Object** result, LevelscopeText* error, const Make& make) noexcept {
  return guarded(error, [&] {
    *required(result, "the place for the result") = nullptr;
    *result = new Object(make());  // NOLINT(bugprone-unhandled-exception-at-new): `guarded` handles it.
  });
}

}  // namespace levelscope::c
