package org.oclvision.cli;

import org.oclvision.testing.TempFolder;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeMethod;

/** Gives each test an empty folder. */
public abstract class FolderTest {
  protected TempFolder folder;

  @BeforeMethod(alwaysRun = true)
  public void createFolder() {
    folder = new TempFolder();
  }

  @AfterMethod(alwaysRun = true)
  public void deleteFolder() {
    folder.close();
  }
}
