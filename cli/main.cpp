#include <filesystem>
#include <iostream>
#include <new>

#include "command.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "terminal.hpp"

namespace {

constexpr int kBadInput = 2;
constexpr int kOurFault = 3;

int report_failure(std::string_view message, int status) {
  levelscope::cli::clear_progress();
  std::println(std::cerr, "levelscope: {}", levelscope::cli::spell_as_options(message));
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return levelscope::cli::run_command_line(argc, argv);
  } catch (const levelscope::Error& error) {
    return report_failure(error.what(), kBadInput);
  } catch (const std::filesystem::filesystem_error& error) {
    return report_failure(error.path1().string() + ": " + error.code().message(), kBadInput);
  } catch (const std::bad_alloc&) {
    return report_failure("out of memory; give fewer levels at a time", kBadInput);
  } catch (const std::exception& error) {
    return report_failure(levelscope::format_text("internal error, please report it: {}", error.what()),
                          kOurFault);
  }
}
