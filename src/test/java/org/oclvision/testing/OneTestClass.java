package org.oclvision.testing;

import java.util.Arrays;
import java.util.List;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

/** Runs a test class without Maven, for build/gpu-suite.sh. It prints a line for each test. */
public final class OneTestClass {
  private OneTestClass() {}

  public static void main(String[] arguments) {
    TestListenerAdapter results = new TestListenerAdapter();
    String[] options = {
      "-verbose", "0", "-usedefaultlisteners", "false", "-testclass", arguments[0]
    };
    TestNG run = TestNG.privateMain(options, results);
    print("PASS", results.getPassedTests());
    print("SKIP", results.getSkippedTests());
    print("FAIL", results.getConfigurationFailures());
    print("FAIL", results.getFailedTests());
    System.exit(run.hasFailure() ? 1 : 0);
  }

  private static void print(String verdict, List<ITestResult> tests) {
    for (ITestResult test : tests) {
      String name = test.getTestClass().getRealClass().getSimpleName() + "." + test.getName();
      String reason =
          verdict.equals("PASS")
              ? ""
              : Arrays.toString(test.getParameters()) + " " + test.getThrowable();
      System.out.println(verdict + " " + name + " " + reason.replaceAll("\\s+", " "));
      if (verdict.equals("FAIL")) {
        test.getThrowable().printStackTrace(System.out);
      }
    }
  }
}
