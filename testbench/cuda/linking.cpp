// The linker only gathers PTX. Names are resolved when its image is loaded.

#include "compiler/ptx/parser.h"
#include "cuda/jit_options.h"
#include "support/error.h"

struct CUlinkState_st {
  warpsim::cudart::JitOptions options;
  std::vector<std::string> texts{};
  /// The program may read it until it destroys the link.
  std::string image{};
};

namespace warpsim::cudart {
namespace {

Handles<CUlinkState_st>& links() {
  // Never destroyed, like the runtime, whose lock guards it.
  static auto& all = *new Handles<CUlinkState_st>;
  return all;
}

void add_input(Runtime& runtime, CUlinkState_st& link, CUjitInputType type, std::string_view image,
               const std::string& origin) {
  require(type >= 0 && type < CU_JIT_NUM_INPUT_TYPES);
  if (type == CU_JIT_INPUT_NVVM)
    throw UnsupportedError("linking NVVM's code is not supported; compile it to PTX");
  for (std::string& text : link.options.read(image, origin, runtime.config()).texts) {
    link.options.report_mistakes(cudaErrorInvalidPtx, [&] { ptx::parse(text, origin); });
    link.texts.push_back(std::move(text));
  }
}

}  // namespace

extern "C" {

CUresult cuLinkCreate_v2(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  return driver_call([&](Runtime& /*runtime*/) {
    require(link != nullptr);
    *link = links().add(CUlinkState_st{{count, options, values}});
  });
}

CUresult cuLinkAddData_v2(CUlinkState link, CUjitInputType type, void* data, size_t bytes,
                          const char* name, unsigned /*count*/, CUjit_option* /*options*/,
                          void** /*values*/) {
  return driver_call([&](Runtime& runtime) {
    require(data != nullptr);
    add_input(runtime, links()[link], type, {static_cast<const char*>(data), bytes},
              name != nullptr ? name : "a linked input");
  });
}

CUresult cuLinkAddFile_v2(CUlinkState link, CUjitInputType type, const char* path,
                          unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/) {
  return driver_call([&](Runtime& runtime) {
    const std::string image = read_image_file(path);
    // What warpsim supports of it comes when the image is loaded.
    if (std::string_view(path).ends_with("libcudadevrt.a")) return;
    add_input(runtime, links()[link], type, image, path);
  });
}

CUresult cuLinkComplete(CUlinkState link, void** image, size_t* bytes) {
  return driver_call([&](Runtime& /*runtime*/) {
    CUlinkState_st& state = links()[link];
    state.image = linked_image(state.texts);
    give(image, state.image.data());
    give_if_wanted(bytes, state.image.size() + 1);
  });
}

CUresult cuLinkDestroy(CUlinkState link) {
  return driver_call([&](Runtime& /*runtime*/) { links().remove(link); });
}
}

}  // namespace warpsim::cudart
