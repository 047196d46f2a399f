import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.bytedeco.javacpp.tools.Builder;
import org.bytedeco.javacpp.tools.Generator;

/**
 * Runs JavaCPP's generator so that it writes the same code every time. It takes methods in the
 * order of reflection, which changes from run to run, so the JVM's cached lists are sorted first.
 */
public final class GenerateJni {
  private static final String BINDINGS = "org.oclvision.internal.bindings.";

  private GenerateJni() {}

  /** Takes the folder of the compiled classes and the one to write. */
  public static void main(String[] arguments) throws Exception {
    Field baseClasses = Generator.class.getDeclaredField("baseClasses");
    baseClasses.setAccessible(true);
    for (Object type : (List<?>) baseClasses.get(null)) {
      sortMethods((Class<?>) type);
    }
    for (String file : new File(arguments[0], BINDINGS.replace('.', '/')).list()) {
      String name = BINDINGS + file.replace(".class", "");
      sortMethods(Class.forName(name, false, ClassLoader.getSystemClassLoader()));
    }
    new Builder()
        .classPaths(arguments[0])
        .classesOrPackages(BINDINGS + "*")
        .outputDirectory(arguments[1])
        .compile(false)
        .build();
  }

  private static void sortMethods(Class<?> type) throws ReflectiveOperationException {
    Method cached = Class.class.getDeclaredMethod("privateGetDeclaredMethods", boolean.class);
    cached.setAccessible(true);
    Arrays.sort((Method[]) cached.invoke(type, false), Comparator.comparing(Method::toString));
    for (Class<?> nested : type.getDeclaredClasses()) {
      sortMethods(nested);
    }
  }
}
