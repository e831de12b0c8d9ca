/* The values that CBLAS and CLBlast both use for their enums, and CBLAS's
 * sgemm. */
#pragma once

enum {
  BLAS_ROW_MAJOR = 101,
  BLAS_AS_IS = 111,
  BLAS_TRANSPOSED = 112,
};

typedef void (*GvSgemm) (int order, int transpose_a, int transpose_b, int m,
    int n, int k, float alpha, const float *a, int lda, const float *b, int ldb,
    float beta, float *c, int ldc);
