#pragma once

#include <algorithm>

#include "show.h"

__device__ char table[16];

inline void show_bytes(const char* device, size_t bytes) {
  char text[256] = {};
  cudaMemcpy(text, device, bytes, kOut);
  std::replace(text, text + bytes, '\0', '0');
  printf("%s\n", text);
}

inline void copy_planes() {
  char host[256] = "abcdefghijklmnopqrstuvwxyz";
  char* device = device_bytes(64);
  SHOW_FOR((-1, 5), cudaMemcpy(device, host, 4, static_cast<cudaMemcpyKind>(each)));
  SHOW(cudaMemcpy(device, host, 0, static_cast<cudaMemcpyKind>(5)));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(nullptr, 0, 4));
  SHOW_FOR((0, 3, 4, 20, 21), cudaMemcpy2D(device, each, host, 4, 4, 4, kIn));
  SHOW_FOR((0, 3, 4), cudaMemcpy2D(device, 4, host, each, 4, 4, kIn));
  SHOW_FOR((0, 3), cudaMemcpy2D(device, each, host, 4, 4, 1, kIn));
  SHOW(cudaMemcpy2D(device, 3, host, 4, 4, 0, kIn));
  SHOW(cudaMemcpy2D(device, size_t{1} << 32, host, 4, 4, 1, kIn));
  SHOW(cudaMemcpy2D(device, size_t{1} << 32, host, 4, 4, 2, kIn));
  SHOW_FOR((0, 3, 4, 20, 21), cudaMemset2D(device, each, '-', 4, 4));
  SHOW_FOR((0, 3), cudaMemset2D(device, each, '-', 4, 1));
  show_bytes(device, 64);
  SHOW_FOR((0, 16, 17), cudaMemcpyToSymbol(table, host, each));
  SHOW_FOR((16, 17), cudaMemcpyToSymbol(table, host, 0, each));
  SHOW_FOR((0, 1, 2, 3, 4, 5),
           cudaMemcpyFromSymbol(device, table, 4, 0, static_cast<cudaMemcpyKind>(each)));
}

/// A box of 4 x 2 x 2 bytes, between volumes of 8 x 4 x 4, after one change to it.
template <class Change>
cudaError_t copy_box(char* device, Change change) {
  static char host[256] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(host, 8, 8, 4);
  box.dstPtr = make_cudaPitchedPtr(device, 8, 8, 4);
  box.extent = make_cudaExtent(4, 2, 2);
  box.kind = kIn;
  change(box);
  return cudaMemcpy3D(&box);
}

#define BOX_WITH(...) copy_box(device, [&](cudaMemcpy3DParms& box) { __VA_ARGS__; })

inline void copy_volumes() {
  char* device = device_bytes(128);
  SHOW(cudaMemcpy3D(nullptr));
  SHOW_FOR((4, 5, 8), BOX_WITH(box.dstPos.x = each));
  SHOW_FOR((4, 5, 8), BOX_WITH(box.srcPos.x = each));
  SHOW_FOR((2, 3, 4), BOX_WITH(box.dstPos.y = each));
  SHOW_FOR((2, 3, 4), BOX_WITH(box.srcPos.y = each));
  SHOW_FOR((2, 3), BOX_WITH(box.dstPos.z = each));
  show_bytes(device, 128);
  SHOW_FOR((0, 8, 9), BOX_WITH(box.extent.width = each));
  SHOW_FOR((0, 4, 5), BOX_WITH(box.extent.height = each));
  SHOW_FOR((0, 4, 5), BOX_WITH(box.extent.depth = each));
  SHOW_FOR((0, 3), BOX_WITH(box.dstPtr.pitch = each));
  SHOW_FOR((0, 1), BOX_WITH(box.dstPtr.ysize = each));
  SHOW_FOR((0, 1), BOX_WITH(box.dstPtr.xsize = each));
  SHOW_FOR((0, 1), BOX_WITH(box.dstPtr.ysize = each, box.extent.depth = 1));
  SHOW_FOR((0, 1), BOX_WITH(box.dstPtr.ysize = each, box.extent.depth = box.dstPos.z = 1));
  SHOW_FOR((3, 4), BOX_WITH(box.dstPos.y = each, box.extent.depth = 1));
  SHOW_FOR((5, 8), BOX_WITH(box.dstPos.x = each, box.extent.depth = 1));
  SHOW_FOR((5, 8), BOX_WITH(box.dstPos.x = each, box.extent = {4, 1, 1}));
  SHOW_FOR((0, 3), BOX_WITH(box.dstPtr.pitch = each, box.extent = {4, 1, 1}));
  SHOW_FOR((2, 3, 4, 5), BOX_WITH(box.kind = static_cast<cudaMemcpyKind>(each)));
  SHOW(BOX_WITH(box.dstPtr.ptr = nullptr));
  SHOW(BOX_WITH(box.dstPtr.ptr = nullptr, box.extent.width = 0));
  show_bytes(device, 128);

  device = device_bytes(128);
  const auto fill = [&](size_t width, size_t height, size_t depth) {
    return cudaMemset3D(make_cudaPitchedPtr(device, 8, 8, 4), '#', {width, height, depth});
  };
  SHOW_FOR((0, 2, 5), fill(2, 2, each));
  SHOW_FOR((0, 8, 9), fill(each, 2, 2));
  SHOW_FOR((0, 4, 5), fill(2, each, 2));
  SHOW_FOR((5, 17), fill(2, each, 1));
  SHOW(fill(9, 1, 1));
}

inline void copy_between_peers() {
  char* device = device_bytes(64);
  cudaMemcpy(device, "abcdefgh", 8, kIn);
  SHOW_FOR((-1, 0, 1), cudaMemcpyPeer(device + 8, each, device, 0, 4));
  SHOW_FOR((0, 1), cudaMemcpyPeerAsync(device + 16, 0, device, each, 4));
  SHOW(cudaMemcpyPeer(device, 1, device, 1, 0));
  SHOW(cudaMemcpyPeer(device + 62, 0, device, 0, 4));
  cudaMemcpy3DPeerParms box = {};
  box.srcPtr = make_cudaPitchedPtr(device, 4, 4, 1);
  box.dstPtr = make_cudaPitchedPtr(device + 32, 8, 8, 1);
  box.extent = make_cudaExtent(2, 1, 2);
  SHOW(cudaMemcpy3DPeer(&box));
  box.dstPos.x = 4;
  SHOW(cudaMemcpy3DPeerAsync(&box));
  box.dstDevice = 1;
  SHOW(cudaMemcpy3DPeer(&box));
  show_bytes(device, 64);
}
