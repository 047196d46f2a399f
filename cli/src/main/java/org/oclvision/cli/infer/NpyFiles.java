package org.oclvision.cli.infer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.oclvision.BadFileException;
import org.oclvision.internal.MappedFiles;
import org.oclvision.internal.UserFiles;
import org.oclvision.net.graph.Constant;
import org.oclvision.net.graph.LayerException;
import org.oclvision.net.graph.Shape;
import org.oclvision.net.graph.Strides;

/** NumPy's .npy files of floats. */
public final class NpyFiles {
  private static final byte[] MAGIC = "\u0093NUMPY".getBytes(ISO_8859_1);
  private static final int MAX_BYTES = 2047 << 20;
  private static final int MAX_HEADER_BYTES = 1 << 16;
  private static final int HEADER_ALIGNMENT = 64;
  private static final int CHUNK = 1 << 16;
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private NpyFiles() {}

  /** Takes float32 and float64, in either byte order and in C's or Fortran's layout. */
  public static Constant read(Path file) {
    return MappedFiles.read(file, () -> parse(file, UserFiles.view(file, MAX_BYTES)));
  }

  private static Constant parse(Path file, ByteBuffer bytes) {
    try {
      String header = header(bytes.order(ByteOrder.LITTLE_ENDIAN));
      String type = field(header, "descr", "['\"]([^'\"]*)");
      LayerException.require(
          type.matches("[<>]f[48]"),
          "its elements are " + type + "; save it after astype(numpy.float32)");
      String sizes = field(header, "shape", "\\(([\\d,L ]*)\\)");
      Shape shape =
          Shape.of(NUMBER.matcher(sizes).results().map(it -> Double.valueOf(it.group())).toList());
      int width = type.endsWith("4") ? Float.BYTES : Double.BYTES;
      LayerException.require(
          bytes.remaining() == (long) shape.count() * width,
          "it is cut off or damaged: its data is not that of " + shape + " elements");
      LayerException.require(shape.count() > 0, "it is empty");
      ByteBuffer data =
          bytes
              .slice()
              .order(type.startsWith("<") ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
      Constant stored =
          Constant.generate(
              shape,
              i -> width == Float.BYTES ? data.getFloat(i * width) : data.getDouble(i * width));
      return field(header, "fortran_order", "(True|False)").equals("True")
          ? fromFortran(stored)
          : stored;
    } catch (LayerException e) {
      throw new BadFileException(file, e.problem(), e);
    }
  }

  private static String header(ByteBuffer bytes) {
    int start = MAGIC.length + 2;
    LayerException.require(
        bytes.limit() >= start + Integer.BYTES
            && bytes.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC)),
        "it is not a .npy file");
    bytes.position(start);
    int length =
        bytes.get(MAGIC.length) == 1 ? Short.toUnsignedInt(bytes.getShort()) : bytes.getInt();
    LayerException.require(
        length >= 0 && length <= Math.min(bytes.remaining(), MAX_HEADER_BYTES),
        "its header is cut off or damaged");
    byte[] text = new byte[length];
    bytes.get(text);
    return new String(text, ISO_8859_1);
  }

  private static String field(String header, String name, String value) {
    Matcher found = Pattern.compile("['\"]" + name + "['\"]\\s*:\\s*" + value).matcher(header);
    LayerException.require(found.find(), "its header has no " + name + " of a plain array");
    return found.group(1);
  }

  private static Constant fromFortran(Constant stored) {
    List<Integer> nesting =
        new ArrayList<>(IntStream.range(0, stored.shape().rank()).boxed().toList());
    Collections.reverse(nesting);
    return stored.take(stored.shape(), Strides.dense(stored.shape(), 0, nesting)::locate);
  }

  /** Writes float32, whole or not at all. */
  public static void write(Path file, List<Integer> shape, float[] values) {
    String sizes = shape.stream().map(size -> size + ", ").collect(Collectors.joining());
    String text = "{'descr': '<f4', 'fortran_order': False, 'shape': (" + sizes + "), }";
    int start = MAGIC.length + 2 + Short.BYTES;
    String header =
        text + " ".repeat(Math.floorMod(-start - text.length() - 1, HEADER_ALIGNMENT)) + "\n";
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    chunk
        .put(MAGIC)
        .put(new byte[] {1, 0})
        .putShort((short) header.length())
        .put(header.getBytes(ISO_8859_1));
    try {
      UserFiles.writeAtomically(
          file,
          out -> {
            out.write(chunk.array(), 0, chunk.position());
            for (int first = 0; first < values.length; first += CHUNK) {
              int count = Math.min(CHUNK, values.length - first);
              chunk.clear().asFloatBuffer().put(values, first, count);
              out.write(chunk.array(), 0, count * Float.BYTES);
            }
          });
    } catch (IOException e) {
      throw new BadFileException(file, e);
    }
  }
}
