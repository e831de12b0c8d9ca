/* What `unit` takes, and what its result leaves as. */
#include "support.h"

GST_START_TEST (test_audio_is_scaled_back_to_its_format)
{
  static const Example examples[] = {
      {AUDIO (S8, 1), "op=unit,add:0.25", "i8 -128 0 127", "i8 -96 32 127",
          AUDIO (S8, 1)},
      {AUDIO (S16LE, 1), "op=unit,add:0.25", "i16 -32768 1 32767",
          "i16 -24576 8193 32767", AUDIO (S16LE, 1)},
      {AUDIO (S32LE, 1), "op=unit,add:0.25", "i32 -2147483648 256 2147483647",
          "i32 -1610612736 536871168 2147483647", AUDIO (S32LE, 1)},
      {AUDIO (F32LE, 1), "op=unit,add:0.25", "f32 -1 2", "f32 -0.75 2.25",
          AUDIO (F32LE, 1)},
      {AUDIO (F64LE, 1), "op=unit,add:0.25", "f64 -1 2", "f64 -0.75 2.25",
          AUDIO (F64LE, 1)},
      {AUDIO (S16LE, 3), "op=unit,mul:0.5", "i16 2 -600 4000",
          "i16 1 -300 2000", AUDIO (S16LE, 3)},
      {AUDIO (S16LE, 1), "op=unit,cast:f32", "i16 -32768 8192", "f32 -1 0.25",
          AUDIO (F32LE, 1)},
      {AUDIO (S16LE, 2), "op=unit,reshape:2:1", "i16 -32768 8192",
          "f32 -1 0.25", "other/tensors,types=float32"},
  };

  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_vectors_and_tensors_stay_float)
{
  static const Example examples[] = {
      {VECTORS (u8, 3), "op=unit", "u8 0 51 255", "f32 0 0.2 1",
          VECTORS (f32, 3)},
      {VECTORS (i8, 2), "op=unit", "i8 -128 64", "f32 -1 0.5",
          VECTORS (f32, 2)},
      {VECTORS (f32, 1), "op=unit", "f32 300", "f32 300", VECTORS (f32, 1)},
      {VECTORS (i32, 1), "op=cast:u8,unit", "i32 51", "f32 0.2",
          VECTORS (f32, 1)},
      {TENSOR (uint16, "2"), "op=unit", "u16 13107 65535", "f32 0.2 1",
          "other/tensors,types=float32"},
      {TENSOR (uint8, "3:1:1"), "op=unit", "u8 0 51 255", "f32 0 0.2 1",
          "other/tensors,types=float32"},
      {TENSOR (int16, "2"), "op=unit", "i16 -32768 8192", "f32 -1 0.25",
          "other/tensors,types=float32"},
  };

  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_video_is_scaled_back_if_it_stays_video)
{
  static const Example examples[] = {
      {VIDEO (BGRA, 1, 1), "op=unit,expr:1-x", "u8 0 51 255 7",
          "u8 255 204 0 7", VIDEO (BGRA, 1, 1)},
      {VIDEO (GRAY16_LE, 2, 1), "op=unit,expr:1-x", "u16 0 13107",
          "u16 65535 52428", VIDEO (GRAY16_LE, 2, 1)},
      {VIDEO (GRAY16_LE, 4, 1), "op=unit,expr:x[0];0;1", "u16 13107 0 0 65535",
          "u8 51 0 255 0 0 255 0 0 255 255 0 255", VIDEO (RGB, 4, 1)},
      {VIDEO (BGRA, 1, 1), "op=unit,planar", "u8 0 51 255 7", "f32 1 0.2 0",
          "other/tensors,types=float32"},
  };

  check_examples (examples);
}
GST_END_TEST

void
add_unit_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "unit");

  tcase_add_test (tests, test_audio_is_scaled_back_to_its_format);
  tcase_add_test (tests, test_vectors_and_tensors_stay_float);
  tcase_add_test (tests, test_video_is_scaled_back_if_it_stays_video);
}
