package org.oclvision;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.bytedeco.opencv.opencv_core.Mat;
import org.testng.annotations.Test;

public class PublicNamesTest {
  @Test
  public void noPublicClassSharesItsNameWithOpenCvOrAwt() throws Exception {
    ModuleReference library = moduleOf(Accelerator.class);
    List<String> exported = library.descriptor().exports().stream().map(Exports::source).toList();
    List<String> ours =
        classes(library, name -> exported.contains(name.replaceFirst("\\.\\w+$", ""))).stream()
            .filter(PublicNamesTest::isPublic)
            .map(PublicNamesTest::simpleName)
            .toList();
    ModuleReference desktop = ModuleFinder.ofSystem().find("java.desktop").orElseThrow();
    List<String> awt = classes(desktop, name -> name.startsWith("java.awt."));
    List<String> openCv = classes(moduleOf(Mat.class), name -> name.startsWith("org.bytedeco."));

    assertThat(ours).contains("Accelerator", "Mats");
    assertThat(awt)
        .map(PublicNamesTest::simpleName)
        .contains("Image")
        .doesNotContainAnyElementsOf(ours);
    assertThat(openCv)
        .map(PublicNamesTest::simpleName)
        .contains("Device")
        .doesNotContainAnyElementsOf(ours);
  }

  private static ModuleReference moduleOf(Class<?> member) throws URISyntaxException {
    Path location = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    return ModuleFinder.of(location).findAll().iterator().next();
  }

  /** Only top-level classes, because those are what imports with a star make ambiguous. */
  private static List<String> classes(ModuleReference module, Predicate<String> wanted)
      throws IOException {
    try (ModuleReader reader = module.open()) {
      return reader
          .list()
          .filter(file -> file.matches("[\\w/]+\\.class"))
          .map(file -> file.replace(".class", "").replace('/', '.'))
          .filter(wanted)
          .toList();
    }
  }

  private static boolean isPublic(String name) {
    try {
      return Modifier.isPublic(
          Class.forName(name, false, PublicNamesTest.class.getClassLoader()).getModifiers());
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  private static String simpleName(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
