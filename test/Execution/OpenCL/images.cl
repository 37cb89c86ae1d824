#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

constant sampler_t wrapped =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

kernel void shapes(read_only image1d_buffer_t row, read_only image3d_t volume,
                   read_only image2d_array_t layers, read_only image1d_t line,
                   global int *out) {
  out[0] = read_imagei(row, 2).x;
  out[1] = read_imageui(volume, (int4)(1, 0, 1, 0)).x;
  out[2] = read_imagef(layers, (int4)(0, 0, 2, 0)).y;
  out[3] = read_imagef(line, wrapped, 1.75f).x * 255;
  out[4] = get_image_width(row);
  out[5] = get_image_depth(volume);
  out[6] = get_image_array_size(layers);
  out[7] = get_image_channel_order(layers) == CLK_RG;
  out[8] = get_image_channel_data_type(line) == CLK_UNORM_INT8;
}

kernel void writes(write_only image1d_buffer_t row, write_only image3d_t volume) {
  int i = get_global_id(0);
  write_imagef(row, i, i + 0.5f);
  write_imagei(volume, (int4)(0, 0, i, 0), -i);
}
