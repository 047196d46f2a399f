package org.oclvision.spark;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.sql.SparkSession;
import org.oclvision.BadFileException;

/** Reads whole files, and tells a bad file from a file system that has failed. */
final class HadoopFiles {
  private HadoopFiles() {}

  /** With the session's own settings, as Spark's sources have them. */
  static Configuration settingsOf(SparkSession spark) {
    return spark.sessionState().newHadoopConf();
  }

  /**
   * The name is taken literally: no pattern, and no percent signs decoded.
   *
   * @throws BadFileException for what another attempt would meet again
   * @throws IOException for the rest
   */
  static byte[] read(String name, Configuration settings, int maxBytes) throws IOException {
    Path path = pathOf(name);
    try {
      FileSystem system = path.getFileSystem(settings);
      // Hadoop cannot name the checksum of a local file such as "12:30.jpg", so there is none.
      if (system instanceof ChecksumFileSystem checked && path.getName().contains(":")) {
        system = checked.getRawFileSystem();
      }
      FileStatus status = system.getFileStatus(path);
      if (status.isDirectory()) {
        throw new BadFileException(name, "it is a folder", null);
      }
      requireWithin(name, status.getLen(), maxBytes);
      try (InputStream in = system.open(path)) {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        requireWithin(name, bytes.length, maxBytes);
        return bytes;
      }
    } catch (FileNotFoundException e) {
      // java.io has one exception for both.
      boolean denied = String.valueOf(e.getMessage()).endsWith("(Permission denied)");
      throw new BadFileException(name, denied ? "permission denied" : "no such file", e);
    } catch (AccessControlException | AccessDeniedException e) {
      throw new BadFileException(name, "permission denied", e);
    } catch (ChecksumException e) {
      throw new BadFileException(name, "it does not match its checksum", e);
    } catch (UnsupportedFileSystemException e) {
      throw new BadFileException(name, String.valueOf(e.getMessage()), e);
    }
  }

  static void requireWithin(String name, long bytes, int maxBytes) {
    if (bytes > maxBytes) {
      throw new BadFileException(
          name, "the file is past the limit of " + maxBytes + " bytes", null);
    }
  }

  private static Path pathOf(String name) {
    try {
      return new Path(name);
    } catch (IllegalArgumentException e) {
      throw new BadFileException(name, "it is not a path: " + e.getMessage(), e);
    }
  }
}
