package io.seawall.command;

import io.seawall.monitor.status.Overview;
import io.seawall.monitor.status.Replicas;
import java.io.File;
import java.io.IOException;
import java.util.List;

/** Reads the reports that the status command was given. */
final class ReportFiles {
  private final List<File> files;
  private boolean hasBeenRead;

  ReportFiles(List<File> files) {
    this.files = files;
  }

  /** A mistyped name must not give a partial total, but a watch outlives a replica's file. */
  Overview now() throws IOException {
    Replicas replicas = Replicas.fromFiles();
    for (File file : files) {
      try {
        replicas.addFile(Commands.readReport(file), file.getPath(), file.getCanonicalPath());
      } catch (IOException e) {
        if (!hasBeenRead || files.size() == 1) {
          throw e;
        }
        replicas.addProblem("Left out " + e.getMessage());
      }
    }
    hasBeenRead = true;
    return replicas.overview();
  }
}
