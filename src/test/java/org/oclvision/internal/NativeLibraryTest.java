package org.oclvision.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.oclvision.testing.ChildJvm;
import org.oclvision.testing.TempFolder;
import org.testng.annotations.Test;

public class NativeLibraryTest {
  @Test
  public void anotherBuildOfTheSameSizeAndTimeReplacesTheUnpackedOne() {
    try (TempFolder folder = new TempFolder()) {
      String output =
          new ChildJvm(NativeLibraryTest.class)
              .option("-Dorg.bytedeco.javacpp.cachedir=" + folder.resolve("cache"))
              .run(folder.path().toString());

      assertThat(output).containsSubsequence("unpacked old", "unpacked new");
    }
  }

  public static void main(String[] arguments) throws IOException {
    for (String build : new String[] {"old", "new"}) {
      URL library = pack(Path.of(arguments[0], build), build);
      System.out.println("unpacked " + Files.readString(NativeLibrary.unpack(library)));
    }
  }

  private static URL pack(Path folder, String contents) throws IOException {
    Path jar = Files.createDirectory(folder).resolve("natives.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      ZipEntry entry = new ZipEntry("library.so");
      entry.setTime(1_700_000_000_000L);
      out.putNextEntry(entry);
      out.write(contents.getBytes(UTF_8));
    }
    return URI.create("jar:" + jar.toUri() + "!/library.so").toURL();
  }
}
