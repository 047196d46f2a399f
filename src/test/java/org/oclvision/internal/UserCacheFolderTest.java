package org.oclvision.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.testng.annotations.Test;

public class UserCacheFolderTest {
  @Test
  public void eachSystemHasItsFolderBelowTheHome() {
    assertThat(UserCacheFolder.find("Linux", "/u", Map.of())).contains(Path.of("/u/.cache"));
    assertThat(UserCacheFolder.find("Mac OS X", "/u", Map.of()))
        .contains(Path.of("/u/Library/Caches"));
    assertThat(UserCacheFolder.find("Windows 11", "/u", Map.of()))
        .contains(Path.of("/u/AppData/Local"));
  }

  @Test
  public void theSystemsOwnVariableComesFirst() {
    Map<String, String> both = Map.of("XDG_CACHE_HOME", "/xdg", "LOCALAPPDATA", "/local");
    assertThat(UserCacheFolder.find("Linux", "/u", both)).contains(Path.of("/xdg"));
    assertThat(UserCacheFolder.find("Windows 11", "/u", both)).contains(Path.of("/local"));
  }

  @Test
  public void relativeFoldersAreNeverUsed() {
    Map<String, String> relative = Map.of("XDG_CACHE_HOME", "cache");
    assertThat(UserCacheFolder.find("Linux", "/u", relative)).contains(Path.of("/u/.cache"));
    assertThat(UserCacheFolder.find("Linux", "?", relative)).isEmpty();
  }
}
