package io.seawall.jvm.log;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes lines as the key {@code log} says. Only the log's thread calls it, and it may block. */
final class Output implements Consumer<Line> {
  private final boolean json;
  private final @Nullable LogFile file;
  private final Consumer<String> stderr;
  private boolean failing;

  Output(boolean json, @Nullable String path, Consumer<String> stderr) {
    this.json = json;
    this.stderr = stderr;
    file = path == null ? null : new LogFile(path);
  }

  @Override
  public void accept(Line line) {
    String spelt = spell(line);
    if (file == null || !appendTo(file, spelt)) {
      stderr.accept(spelt);
    }
  }

  private boolean appendTo(LogFile target, String spelt) {
    try {
      target.append(spelt);
      failing = false;
    } catch (IOException | SecurityException e) {
      if (!failing) {
        String news = "cannot write the log " + target.path + ", so its lines come here for now: ";
        stderr.accept(spell(Line.warning(news + e.getMessage())));
      }
      failing = true;
    }
    return !failing;
  }

  private String spell(Line line) {
    return json ? Format.json(line) : Format.text(line);
  }
}
