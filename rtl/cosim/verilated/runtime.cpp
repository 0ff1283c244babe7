// Verilator's runtime, with its output and its failures sent to a Transcript.
#include <cstdarg>
#include <cstdio>
#include <stdexcept>

#include "rtl/cosim/verilated/transcript.h"

namespace warpsim::rtl {
namespace {

int print(const char* format, ...) {
  va_list measured;
  va_list arguments;
  va_start(measured, format);
  va_copy(arguments, measured);
  const int length = std::vsnprintf(nullptr, 0, format, measured);
  std::string text(static_cast<size_t>(length), '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  va_end(arguments);
  va_end(measured);
  if (Transcript::current != nullptr) Transcript::current->printed.push_back(text);
  return length;
}

void fail(const char* file, int line, const std::string& what) {
  std::string text = std::string(file) + ":" + std::to_string(line) + ": " + what;
  if (Transcript::current == nullptr) throw std::runtime_error(text);
  auto& [printed, failure] = *Transcript::current;
  // An assertion, $error and $fatal print their message, and then stop.
  const std::string last = printed.empty() ? "" : printed.back();
  if (last.find("%Error") != std::string::npos || last.find("%Fatal") != std::string::npos) {
    text = last.substr(0, last.find_last_not_of('\n') + 1);
    printed.pop_back();
  }
  if (failure.empty()) failure = text;
}

}  // namespace
}  // namespace warpsim::rtl

#define VL_PRINTF warpsim::rtl::print
#define VL_USER_STOP
#define VL_USER_FINISH
#define VL_USER_FATAL
#include <verilated.cpp>
#include <verilated_threads.cpp>

void vl_stop(const char* file, int line, const char* /*scope*/) {
  warpsim::rtl::fail(file, line, "$stop");
}

void vl_finish(const char* file, int line, const char* /*scope*/) {
  warpsim::rtl::fail(file, line, "$finish");
}

void vl_fatal(const char* file, int line, const char* /*scope*/, const char* message) {
  warpsim::rtl::fail(file, line, message);
  throw warpsim::rtl::EvaluationAbandoned{};
}
