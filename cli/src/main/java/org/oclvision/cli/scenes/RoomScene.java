package org.oclvision.cli.scenes;

import java.awt.geom.Point2D;
import java.util.List;
import java.util.Random;
import org.oclvision.HostImage;
import org.oclvision.Lens;
import org.oclvision.PixelFormat;
import org.oclvision.depth.Calibration;
import org.oclvision.depth.Extrinsics;
import org.oclvision.depth.FrameSize;

/**
 * A ray-traced room with balls in it, before two cameras like a Kinect v2's, for demos and
 * benchmarks. The same on every run. Lengths are metres in the depth camera's frame.
 */
public final class RoomScene {
  private static final FrameSize DEPTH_SIZE = new FrameSize(512, 424);
  private static final double TILT = Math.toRadians(1.5);

  public static final Calibration CAMERAS =
      Calibration.of(
          Lens.of(366, 366, 256.5, 207.3, 0.09, -0.27, 0.001, -0.001, 0.1),
          DEPTH_SIZE,
          Lens.of(1060, 1060, 957.2, 538.6, 0.05, -0.055, 0.001, 0.0005, 0.01),
          new FrameSize(1920, 1080),
          Extrinsics.of(
              new double[] {
                1, 0, 0, 0, Math.cos(TILT), -Math.sin(TILT), 0, Math.sin(TILT), Math.cos(TILT)
              },
              new double[] {-0.052, 0.001, 0.003}));

  /** The sensor's standard deviation, as a fraction of the depth. */
  private static final double NOISE = 0.001;

  private static final double DROPOUT_RATE = 0.002;
  private static final double TILE = 0.4;

  private record Vector(double x, double y, double z) {
    static Vector of(double[] xyz) {
      return new Vector(xyz[0], xyz[1], xyz[2]);
    }

    Vector plus(double times, Vector other) {
      return new Vector(x + times * other.x, y + times * other.y, z + times * other.z);
    }

    double dot(Vector other) {
      return x * other.x + y * other.y + z * other.z;
    }
  }

  private interface Surface {
    /** How many directions from the eye the ray meets it; not positive if it does not. */
    double hit(Vector eye, Vector direction);

    double brightness(Vector point);

    int rgb();
  }

  private record Wall(Vector normal, double distance, int rgb) implements Surface {
    @Override
    public double hit(Vector eye, Vector direction) {
      return (distance - normal.dot(eye)) / normal.dot(direction);
    }

    @Override
    public double brightness(Vector point) {
      // Half a tile along the normal keeps the wall itself off the pattern's seams.
      Vector inside = point.plus(TILE / 2, normal);
      double tile =
          Math.floor(inside.x / TILE) + Math.floor(inside.y / TILE) + Math.floor(inside.z / TILE);
      return tile % 2 == 0 ? 1 : 0.85;
    }
  }

  private record Ball(Vector centre, double radius, int rgb) implements Surface {
    private static final Vector TO_LIGHT = new Vector(-0.48, -0.64, -0.6);

    @Override
    public double hit(Vector eye, Vector direction) {
      Vector offset = centre.plus(-1, eye);
      double a = direction.dot(direction);
      double b = direction.dot(offset);
      return (b - Math.sqrt(b * b - a * (offset.dot(offset) - radius * radius))) / a;
    }

    @Override
    public double brightness(Vector point) {
      return 0.65 + 0.35 * point.plus(-1, centre).dot(TO_LIGHT) / radius;
    }
  }

  private static final List<Surface> SURFACES =
      List.of(
          new Wall(new Vector(0, 0, 1), 8 * TILE, 0xe0d8c8),
          new Wall(new Vector(0, 1, 0), 3 * TILE, 0xb08c68),
          new Wall(new Vector(-1, 0, 0), 4 * TILE, 0xb8c8d0),
          new Ball(new Vector(-0.55, 0.7, 2.3), 0.5, 0xe04838),
          new Ball(new Vector(0.45, 0.05, 1.4), 0.3, 0x3878e0),
          new Ball(new Vector(-0.15, -0.15, 0.75), 0.1, 0xf0c030));

  private record Hit(double depth, Vector point, Surface surface) {}

  private RoomScene() {}

  /** What the depth camera measures, in millimetres, with noise and a few holes. */
  public static HostImage depth() {
    return depth(CAMERAS.depthLens(), DEPTH_SIZE);
  }

  /** The same for another depth camera in its place. */
  public static HostImage depth(Lens lens, FrameSize size) {
    Random random = new Random(1);
    Extrinsics unmoved = Extrinsics.ofTranslation(0, 0, 0);
    short[] depths = new short[size.width() * size.height()];
    for (int y = 0, at = 0; y < size.height(); y++) {
      for (int x = 0; x < size.width(); x++, at++) {
        double metres = trace(lens, unmoved, x, y).depth();
        double measured = 1000 * metres * (1 + NOISE * random.nextGaussian());
        depths[at] = (short) (random.nextDouble() < DROPOUT_RATE ? 0 : Math.round(measured));
      }
    }
    return HostImage.of(depths, size.width(), size.height(), PixelFormat.GRAY16);
  }

  /** An 8-bit BGR picture, taken through this lens from the colour camera's place. */
  public static HostImage photograph(Lens lens, FrameSize size) {
    return photograph(lens, size, CAMERAS.depthToColor());
  }

  /** The same from another place. */
  public static HostImage photograph(Lens lens, FrameSize size, Extrinsics depthToColor) {
    Extrinsics pose = depthToColor.inverse();
    byte[] pixels = new byte[3 * size.width() * size.height()];
    for (int y = 0, at = 0; y < size.height(); y++) {
      for (int x = 0; x < size.width(); x++) {
        Hit hit = trace(lens, pose, x, y);
        double brightness = hit.surface().brightness(hit.point());
        for (int shift = 0; shift < 24; shift += 8) {
          pixels[at++] = (byte) (int) (brightness * ((hit.surface().rgb() >> shift) & 0xff));
        }
      }
    }
    return HostImage.of(pixels, size.width(), size.height(), PixelFormat.BGR8);
  }

  /** The exact millimetres at one pixel of such a picture. */
  public static double trueDepth(Lens lens, Extrinsics depthToColor, int x, int y) {
    return 1000 * trace(lens, depthToColor.inverse(), x, y).depth();
  }

  private static Hit trace(Lens lens, Extrinsics pose, int x, int y) {
    Point2D ray = lens.unproject(x, y).orElseThrow();
    Vector eye = Vector.of(pose.translation());
    Vector direction = Vector.of(pose.apply(ray.getX(), ray.getY(), 1)).plus(-1, eye);
    double nearest = Double.POSITIVE_INFINITY;
    Surface seen = SURFACES.get(0);
    for (Surface surface : SURFACES) {
      double depth = surface.hit(eye, direction);
      if (depth > 0 && depth < nearest) {
        nearest = depth;
        seen = surface;
      }
    }
    return new Hit(nearest, eye.plus(nearest, direction), seen);
  }
}
