#!/bin/sh
# build.sh FOLDER: puts the pretend card's two drivers there, for LD_LIBRARY_PATH. An empty file hides the system's
# OpenCL loader, as if there were none.
set -e
here=$(dirname "$0")
cc -shared -fPIC -Wall -Werror "$here/opencl.c" -ldl -o "$1/libnvidia-opencl.so.1"
cc -shared -fPIC -Wall -Werror "$here/cuda.c" -ldl -pthread -o "$1/libcuda.so"
: >"$1/libOpenCL.so.1"
