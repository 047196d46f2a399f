// How an image reaches a kernel: a `global uchar*` buffer, followed by a Layout.
//
// The buffer starts on a 16-byte boundary, and any aligned 16 bytes that overlap the image may be
// read. Nothing but the image's own pixels may be written: the rest belongs to someone else.
#pragma once

typedef struct {
  int offset;  // Of the first pixel, in bytes.
  int stride;  // From one row to the next, in bytes.
  int width;
  int height;
} Layout;

static inline int row_start(Layout layout, int y) { return layout.offset + y * layout.stride; }
