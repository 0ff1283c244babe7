"""Runs its argument as Python, with the functions below. It needs nothing but the driver API."""
import atexit
import ctypes
import functools
import os
import sys
import time

PTX = """.version 7.0
.target sm_50
.address_size 64
.visible .entry work(.param .u64 data) {
  .reg .u32 %r<2>;
  .reg .u64 %rd<2>;
  ld.param.u64 %rd1, [data];
  mov.u32 %r1, %tid.x;
again:
  BODY
  st.global.u32 [%rd1], %r1;
  ret;
}"""
ADD = "add.u32 %r1, %r1, 1;"
SQUARE = "mul.lo.u32 %r1, %r1, %r1;"
SPIN = "ld.volatile.global.u32 %r1, [%rd1]; add.u32 %r1, %r1, 1; st.volatile.global.u32 [%rd1], %r1; bra again;"


def call(name, *arguments):
    result = getattr(ctypes.CDLL("libcuda.so.1"), name)(*arguments)
    assert result == 0, (name, result)


def make(name, *arguments):
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle), *arguments)
    return handle


@functools.cache
def buffer():
    call("cuInit", 0)
    call("cuCtxSetCurrent", make("cuDevicePrimaryCtxRetain", 0))
    return make("cuMemAlloc_v2", ctypes.c_size_t(256))


@functools.cache
def kernel(body):
    return make("cuModuleGetFunction", make("cuModuleLoadData", PTX.replace("BODY", body).encode()), b"work")


def submit(blocks, body=ADD, own_stream=False):
    """The number of blocks tells launches apart."""
    parameters = (ctypes.c_void_p * 1)(ctypes.addressof(buffer()))
    stream = make("cuStreamCreate", 1) if own_stream else None
    call("cuLaunchKernel", kernel(body), blocks, 1, 1, 32, 1, 1, 0, stream, parameters, None)


def launch(blocks, body=ADD, own_stream=False):
    submit(blocks, body, own_stream)
    call("cuCtxSynchronize")


def copy():
    call("cuMemcpyHtoD_v2", buffer(), bytes(256), ctypes.c_size_t(256))
    call("cuCtxSynchronize")


def start(code):
    import subprocess  # It closes every other descriptor in the child.
    child = subprocess.Popen([sys.executable, "-IS", __file__, code])
    atexit.register(child.wait)
    return child


def run(code):
    start(code).wait()


def fork(code):
    child = os.fork()
    if child == 0:
        exec(code, globals())
        sys.exit()
    os.waitpid(child, 0)


def tell(name):
    open(name, "w").close()


def hear(name):
    while not os.path.exists(name):
        time.sleep(0.01)


exec(sys.argv[1])
