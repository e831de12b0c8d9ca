/* The text of each file in kernels/. */
#pragma once

extern const char gv_butterflies_cl[];
extern const char gv_division_cl[];
extern const char gv_fir_cl[];
extern const char gv_fold_cl[];
extern const char gv_fourier_cl[];
extern const char gv_fp64_cl[];
extern const char gv_map_cl[];
extern const char gv_move_cl[];
extern const char gv_numbers_cl[];
extern const char gv_product_cl[];
extern const char gv_product_blocks_cl[];
extern const char gv_product_finish_cl[];
extern const char gv_product_large_tiles_cl[];
extern const char gv_product_reduce_cl[];
extern const char gv_product_strips_cl[];
extern const char gv_product_tiles_cl[];
extern const char gv_scan_cl[];
extern const char gv_surfaces_cl[];
extern const char gv_team_cl[];
extern const char gv_words_cl[];
