package io.seawall.command;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a directory laid out like /proc and /sys, since only root can set most of these limits. */
class HeadroomTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "0::/system.slice/shop.service, system.slice/shop.service/",
    "0::/system.slice/shop.service, system.slice/",
    "0::/, ''",
    "8:pids:/docker/0a1b, pids/"
  })
  void aFullControlGroupIsRefusedUnlessTheThreadAlreadyRuns(String line, String group)
      throws IOException {
    write("proc/7/cgroup", "4:memory:/other\n" + line + "\n");
    write("sys/fs/cgroup/" + group + "pids.current", "4915\n");
    write("sys/fs/cgroup/" + group + "pids.max", "max\n");
    isAllowed();
    write("sys/fs/cgroup/" + group + "pids.max", "5000\n");
    isAllowed();
    write("sys/fs/cgroup/" + group + "pids.max", "4915\n");
    isRefused("run out of threads", group + "pids.max");
    write("proc/7/root/tmp/.java_pid7", "");
    isAllowed();
  }

  @Test
  void theLimitOnProcessesCountsAllThreadsOfItsUserAndSparesRoot() throws IOException {
    write("proc/7/limits", "Max processes             100       200       processes\n");
    write("proc/7/status", "Uid:\t1000\t1000\nThreads:\t60\n");
    write("proc/8/status", "Uid:\t1001\t1001\nThreads:\t40\n");
    isAllowed();
    write("proc/8/status", "Uid:\t1000\t1000\nThreads:\t40\n");
    isRefused("run out of threads", "prlimit --pid 7 --nproc");
    write("proc/7/status", "Uid:\t0\t0\nThreads:\t100\n");
    isAllowed();
  }

  @Test
  void aFullMapOfMemoryIsRefused() throws IOException {
    write("proc/sys/vm/max_map_count", "100\n");
    write("proc/7/maps", "a mapping\n".repeat(50));
    isAllowed();
    write("proc/7/maps", "a mapping\n".repeat(100));
    isRefused("vm.max_map_count");
  }

  @Test
  void aLackOfFilesIsNamed() throws IOException {
    write("proc/7/limits", "Max open files            20        20        files\n");
    isAllowed();
    for (int descriptor = 0; descriptor < 20; descriptor++) {
      write("proc/7/fd/" + descriptor, "");
    }
    isRefused("run out of files", "prlimit --pid 7 --nofile");
  }

  private void isAllowed() {
    assertThatNoException().isThrownBy(() -> Headroom.require(root, 7));
  }

  private void isRefused(String... words) {
    assertThatThrownBy(() -> Headroom.require(root, 7)).hasMessageContainingAll(words);
  }

  private void write(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
