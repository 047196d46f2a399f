package org.oclvision.architecture;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

/** Enforces the rules of docs/architecture.md. */
public class ArchitectureTest {
  private static final String ROOT = "org.oclvision";
  private static final String BINDINGS = ROOT + ".internal.bindings";
  private static final String RUNTIME = "runtime";

  /** Every part, and what it may use besides itself and the runtime. */
  private static final Map<String, Set<String>> MAY_USE =
      Map.ofEntries(
          Map.entry(RUNTIME, Set.of()),
          Map.entry("hog", Set.of()),
          Map.entry("warp", Set.of()),
          Map.entry("depth", Set.of()),
          Map.entry("tensor", Set.of()),
          Map.entry("net", Set.of("tensor")),
          Map.entry("pose", Set.of("net", "warp")),
          Map.entry("opencv", Set.of()),
          Map.entry("javacv", Set.of()));

  /** The runtime's other names, in Java and in kernels/. */
  private static final Set<String> OF_RUNTIME = Set.of("", "internal", "common", "yuv");

  /** Network's methods take this enum, so whoever may use the networks must name it. */
  private static final String PRECISION = ROOT + ".tensor.Precision";

  /** The runtime's public classes and what stands behind them, which know each other. */
  private static final Set<String> CORE =
      Set.of(ROOT, ROOT + ".internal", ROOT + ".internal.launch");

  /** It lets pose reach the engine behind a network without making that public. */
  private static final Use ENGINE_ACCESSOR =
      new Use(ROOT + ".net.plan.Engine", ROOT + ".net.Network");

  private static final String OWN_INCLUDE = "^\\s*#\\s*include\\s*\"(.+)\"";
  private static final String SYSTEM_INCLUDE = "^\\s*#\\s*include\\s*<(.+)>";

  /** On a line that is not a comment. */
  private static final String OPENCL_C =
      "^(?!\\s*(?://|/?\\*)).*(\\b_*kernel\\s+(?:void|__attribute__)|\\bget_(?:global|local|group)_id\\b)";

  private List<Use> classUses = List.of();

  @BeforeClass
  void readClasses() throws URISyntaxException {
    classUses = Tree.classUses();
  }

  @Test
  public void javaPartsUseOnlyWhatTheyMay() {
    assertThat(usesWithin(ROOT))
        .filteredOn(use -> !(use.used().equals(PRECISION) && mayUse(partOf(use.user()), "net")))
        .filteredOn(use -> !mayUse(partOf(use.user()), partOf(use.used())))
        .isEmpty();
  }

  /** The bindings share a package, so a bound class belongs where its header lies. */
  @Test
  public void boundClassesBelongToTheirParts() throws IOException {
    Map<String, String> owners =
        Tree.find("native", "^class (\\w+) [:{]").stream()
            .filter(it -> it.user().endsWith(".h"))
            .collect(toMap(it -> BINDINGS + "." + it.used(), it -> partOfFile(it.user())));

    assertThat(owners).containsEntry(BINDINGS + ".HogKernels", "hog");
    assertThat(usesWithin(BINDINGS))
        .filteredOn(use -> !mayUse(partOf(use.user()), owners.getOrDefault(use.used(), RUNTIME)))
        .isEmpty();
  }

  @Test
  public void bindingsKnowNothingOfTheLayerAbove() {
    assertThat(usesWithin(ROOT))
        .filteredOn(use -> use.user().startsWith(BINDINGS))
        .extracting(Use::used)
        .containsOnly(ROOT + ".internal.presets.Preset");
  }

  @Test
  public void onlyThePartsOwnPackagesAreExported() throws IOException {
    assertThat(Tree.find("src/main/java", "^\\s*exports ([\\w.]+)"))
        .extracting(Use::used)
        .containsExactlyInAnyOrderElementsOf(
            MAY_USE.keySet().stream()
                .map(part -> part.equals(RUNTIME) ? ROOT : ROOT + "." + part)
                .toList());
  }

  @DataProvider
  Object[][] optionalLibraries() {
    return new Object[][] {
      {"org.bytedeco.opencv", "opencv"},
      {"org.bytedeco.javacv", "javacv"},
      {"org.bytedeco.ffmpeg", "javacv"}
    };
  }

  @Test(dataProvider = "optionalLibraries")
  public void anOptionalLibraryStaysInItsPart(String library, String part) {
    assertThat(usesWithin(library)).filteredOn(use -> !partOf(use.user()).equals(part)).isEmpty();
  }

  @Test
  public void packagesFormNoCycle() {
    List<Use> uses =
        usesWithin(ROOT).stream().filter(Predicate.not(ENGINE_ACCESSOR::equals)).toList();

    assertThat(cycles(uses, name -> CORE.contains(packageOf(name)) ? ROOT : packageOf(name)))
        .isEmpty();
  }

  @Test
  public void aCycleIsFoundWithoutWhatMerelyTouchesIt() {
    List<Use> uses =
        List.of(
            new Use("above", "a"),
            new Use("a", "b"),
            new Use("b", "c"),
            new Use("c", "a"),
            new Use("c", "below"));

    assertThat(cycles(uses, name -> name)).containsOnlyKeys("a", "b", "c");
  }

  @DataProvider
  Object[] foldersWithIncludes() {
    return new Object[] {"native", "kernels"};
  }

  @Test(dataProvider = "foldersWithIncludes")
  public void includesKeepToTheirPartsAndFormNoCycle(String folder) throws IOException {
    List<Use> includes = Tree.find(folder, OWN_INCLUDE);

    assertThat(includes)
        .isNotEmpty()
        .filteredOn(it -> it.used().contains("..") || !mayUseFile(partOfFile(it.user()), it.used()))
        .isEmpty();
    assertThat(cycles(includes, file -> file)).isEmpty();
  }

  @Test
  public void javaBuildsOnlyTheKernelsOfPartsThatItMayUse() throws IOException {
    assertThat(Tree.find("src/main/java", "\"(\\w+/[\\w/]+\\.(?:cl|h))\""))
        .isNotEmpty()
        // The networks name their files from kernels/net/.
        .filteredOn(it -> !it.used().startsWith("convolution/"))
        .filteredOn(
            it -> !mayUseFile(partOf(it.user().replace(".java", "").replace('/', '.')), it.used()))
        .isEmpty();
  }

  @Test
  public void cppNeitherPrintsNorReadsFiles() throws IOException {
    assertThat(Tree.find("native", SYSTEM_INCLUDE))
        .isNotEmpty()
        .filteredOn(
            it -> it.used().matches("iostream|fstream|filesystem|cstdio|stdio\\.h|fcntl\\.h"))
        .isEmpty();
  }

  @Test
  public void cppFeaturesIncludeNoLibraryButTheStandardOne() throws IOException {
    List<Use> includes = Tree.find("native", SYSTEM_INCLUDE);

    assertThat(includes)
        .filteredOn(it -> !partOfFile(it.user()).equals(RUNTIME) && !it.used().matches("\\w+"))
        .isEmpty();
    assertThat(includes)
        .filteredOn(it -> it.used().matches("(Open)?CL/.*"))
        .containsExactly(new Use("runtime/opencl.h", "CL/cl2.hpp"));
  }

  @DataProvider
  Object[] hostCode() {
    return new Object[] {
      "native",
      "src/main/java",
      "cli/src/main/java",
      "benchmarks/src/main/java",
      "spark/src/main/java",
      "examples/java/src/main/java"
    };
  }

  @Test(dataProvider = "hostCode")
  public void kernelsAreNeverStrings(String folder) throws IOException {
    assertThat(Tree.find(folder, OPENCL_C)).isEmpty();
  }

  @Test
  public void kernelsAreRecognised() throws IOException {
    assertThat(Tree.find("kernels", OPENCL_C)).extracting(Use::user).contains("common/stamp.cl");
  }

  private List<Use> usesWithin(String usedPackage) {
    List<Use> uses =
        classUses.stream().filter(it -> it.used().startsWith(usedPackage + ".")).toList();
    assertThat(uses).as("the uses of %s", usedPackage).isNotEmpty();
    return uses;
  }

  private static boolean mayUse(String user, String used) {
    assertThat(MAY_USE).as("the parts").containsKeys(user, used);
    return used.equals(user) || used.equals(RUNTIME) || MAY_USE.get(user).contains(used);
  }

  private static boolean mayUseFile(String user, String file) {
    return mayUse(user, partOfFile(file));
  }

  private static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('.'));
  }

  private static String partOf(String className) {
    return partNamed(packageOf(className).replaceFirst("^org\\.oclvision\\.?(\\w*).*", "$1"));
  }

  private static String partOfFile(String path) {
    return partNamed(path.replaceFirst("/.*", ""));
  }

  private static String partNamed(String name) {
    return OF_RUNTIME.contains(name) ? RUNTIME : name;
  }

  /** What each node uses, once all that lies on no cycle, nor between two, is peeled away. */
  private static Map<String, Set<String>> cycles(List<Use> uses, UnaryOperator<String> nodeOf) {
    Map<String, Set<String>> graph =
        uses.stream()
            .map(use -> new Use(nodeOf.apply(use.user()), nodeOf.apply(use.used())))
            .filter(use -> !use.user().equals(use.used()))
            .collect(groupingBy(Use::user, HashMap::new, mapping(Use::used, toSet())));
    Predicate<String> isEnd =
        node ->
            graph.get(node).stream().noneMatch(graph::containsKey)
                || graph.values().stream().noneMatch(used -> used.contains(node));
    boolean peeled = true;
    while (peeled) {
      peeled = graph.keySet().removeIf(isEnd);
    }
    return graph;
  }
}
