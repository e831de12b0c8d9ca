/* The values that CBLAS and CLBlast both use for their enums. */
#pragma once

enum {
  BLAS_ROW_MAJOR = 101,
  BLAS_AS_IS = 111,
  BLAS_TRANSPOSED = 112,
};
