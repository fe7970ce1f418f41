package io.seawall.it.reach.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.Task;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;

/**
 * Runs each line of stdin on a thread of its own. A line holds an id, a class, one of its static
 * methods, and the words for that method's {@code String[]}, with tabs between them.
 */
public final class Application {
  private Application() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] words = line.split("\t", -1);
      new Thread(
              () -> Task.run(() -> System.out.println(words[0] + "\t" + run(words))),
              "job " + words[0])
          .start();
    }
    System.exit(0);
  }

  private static String run(String[] words) {
    Object arguments = Arrays.copyOfRange(words, 3, words.length);
    StringJoiner types = new StringJoiner(",");
    String text;
    long start = System.nanoTime();
    try {
      text =
          "" + Class.forName(words[1]).getMethod(words[2], String[].class).invoke(null, arguments);
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable thrown = e instanceof InvocationTargetException ? e.getCause() : e;
      for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
        types.add(type.getName());
      }
      StringJoiner causes = new StringJoiner(" <- ");
      for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
        causes.add(cause.toString());
      }
      text = causes.toString();
    }
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    return millis + "\t" + Thread.interrupted() + "\t" + types + "\t" + text.replaceAll("\\s", " ");
  }
}
