package org.oclvision.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.testng.IDataProviderInterceptor;
import org.testng.IDataProviderMethod;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

/** {@code CLASS SHARE SHARES} runs a share of a class's tests, for build/gpu-suite.sh. */
public final class OneTestClass implements IMethodInterceptor, IDataProviderInterceptor {
  private final int share;
  private final int shares;

  private OneTestClass(int share, int shares) {
    this.share = share;
    this.shares = shares;
  }

  public static void main(String[] arguments) throws ClassNotFoundException {
    TestListenerAdapter results = new TestListenerAdapter();
    TestNG run = new TestNG(false);
    run.setVerbose(0);
    run.setTestClasses(new Class<?>[] {Class.forName(arguments[0])});
    run.addListener(results);
    run.addListener(
        new OneTestClass(Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2])));
    run.run();
    print("PASS", results.getPassedTests());
    // A method with no rows in this share is skipped without a reason.
    print(
        "SKIP",
        results.getSkippedTests().stream().filter(it -> it.getThrowable() != null).toList());
    print("FAIL", results.getConfigurationFailures());
    print("FAIL", results.getFailedTests());
    System.exit(run.hasFailure() ? 1 : 0);
  }

  @Override
  public List<IMethodInstance> intercept(List<IMethodInstance> methods, ITestContext context) {
    return methods.stream()
        .filter(each -> each.getMethod().isDataDriven() || isOurs(each.getMethod(), 0))
        .toList();
  }

  @Override
  public Iterator<Object[]> intercept(
      Iterator<Object[]> rows,
      IDataProviderMethod provider,
      ITestNGMethod method,
      ITestContext context) {
    List<Object[]> ours = new ArrayList<>();
    for (int row = 0; rows.hasNext(); row++) {
      Object[] arguments = rows.next();
      if (isOurs(method, row)) {
        ours.add(arguments);
      }
    }
    return ours.iterator();
  }

  private boolean isOurs(ITestNGMethod method, int row) {
    return Math.floorMod(method.getMethodName().hashCode() + row, shares) == share;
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
