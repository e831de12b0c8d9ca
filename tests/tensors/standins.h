/* Elements that negotiate as NNStreamer 2's source says, and complain where it
 * does, which fails a test.
 *
 * `converter` is tensor_converter, for RGB or gray video with tight rows, audio
 * of CONVERTER_FRAMES to a buffer, and bytes as with input-dim=3:4 and
 * input-type=float32.
 * `transform` is a tensor_transform that changes nothing. */
#pragma once

#define CONVERTER_FRAMES 160

void register_standins (void);

/* What tensor_filter offers upstream for a model with one input. */
#define FILTER(type, dimensions) \
  "capsfilter caps=\"other/tensor,type=" #type \
  ",dimension=(string)" dimensions ";other/tensors,format=static," \
  "num_tensors=1,types=" #type ",dimensions=(string)" dimensions \
  ";other/tensors,format=flexible\""
