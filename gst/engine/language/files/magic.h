/* How a .npy file starts, which other readers look for too. */
#pragma once

#define GV_NPY_MAGIC "\x93NUMPY"
#define GV_NPY_MAGIC_SIZE (sizeof GV_NPY_MAGIC - 1)
