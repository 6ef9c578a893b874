#include "neural/onnx_runtime.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <mutex>

#include "levelscope/core/error.hpp"

namespace levelscope {
namespace {

constexpr std::uint32_t kApiVersion = 17;  // That of ONNX Runtime 1.17.
constexpr int kLogFatalErrorsOnly = 4;

std::string resolve_runtime_library(const std::filesystem::path& requested) {
  if (!requested.empty()) return requested.string();
  if (const char* variable = std::getenv("LEVELSCOPE_ONNXRUNTIME")) return variable;
  std::error_code ignored;
  return std::filesystem::exists(LEVELSCOPE_ONNXRUNTIME, ignored) ? LEVELSCOPE_ONNXRUNTIME
                                                                  : "libonnxruntime.so.1";
}

[[noreturn]] void fail_to_load_runtime(std::string_view cause) {
  fail(
      "image encoders need ONNX Runtime, which cannot be loaded ({}); run `pip install onnxruntime`, and "
      "outside "
      "Python set LEVELSCOPE_ONNXRUNTIME to its capi/libonnxruntime.so; or use the metric perceptual",
      cause);
}

}  // namespace

const OnnxRuntime& OnnxRuntime::load_library(const std::filesystem::path& library) {
  static std::mutex mutex;
  static std::map<std::string, OnnxRuntime> runtimes;
  const std::string path = resolve_runtime_library(library);
  const std::scoped_lock lock(mutex);
  if (!runtimes.contains(path)) runtimes.emplace(path, OnnxRuntime(path));
  return runtimes.at(path);
}

OnnxRuntime::OnnxRuntime(const std::string& library) {
  struct ApiBase {
    void* const* (*get_api)(std::uint32_t version);
  };
  void* const handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const entry_point = handle != nullptr ? dlsym(handle, "OrtGetApiBase") : nullptr;
  if (entry_point == nullptr) fail_to_load_runtime(dlerror());
  functions_ = reinterpret_cast<const ApiBase* (*)()>(entry_point)()->get_api(kApiVersion);
  if (functions_ == nullptr) fail_to_load_runtime("it is older than version 1.17");
  environment_ = query<void*>(OrtFunction::create_env, kLogFatalErrorsOnly, "levelscope");
  call(OrtFunction::disable_telemetry_events, environment_);
  allocator_ = query<void*>(OrtFunction::get_allocator_with_default_options);
}

void OnnxRuntime::check_status(void* status) const {
  if (status == nullptr) return;
  const OrtHandle owner(status, get_function<void, void*>(OrtFunction::release_status));
  throw Error(get_function<const char*, void*>(OrtFunction::get_error_message)(status));
}

}  // namespace levelscope
