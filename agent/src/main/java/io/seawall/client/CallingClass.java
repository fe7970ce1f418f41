package io.seawall.client;

import io.seawall.jvm.log.Text;
import org.jspecify.annotations.Nullable;

/** Picks from a stack the class that tells a reader who made a call. */
public final class CallingClass {
  private static final int LONGEST_NAME = 300;

  private CallingClass() {}

  /**
   * The innermost class of the application. Without one, it is the innermost of a framework that
   * makes calls of its own, as a gateway does. Failing that, it is the outermost library, which
   * owns the thread, as a pool does. Null if there is only the JDK.
   *
   * @param frames the names of the classes, innermost first
   */
  public static @Nullable String among(Iterable<String> frames) {
    String framework = null;
    String library = null;
    for (String name : frames) {
      switch (Frameworks.kindOf(name)) {
        case APPLICATION:
          return shown(name);
        case FRAMEWORK:
          framework = framework == null ? name : framework;
          break;
        case CARRIER:
          library = name;
          break;
        default:
          break;
      }
    }
    return framework != null ? shown(framework) : library != null ? shown(library) : null;
  }

  /** A nested class or a lambda goes by the class that it is written in. */
  public static String shown(String className) {
    int nested = className.indexOf('$', 1);
    String name = Text.printable(nested < 0 ? className : className.substring(0, nested));
    return name.length() <= LONGEST_NAME ? name : name.substring(0, LONGEST_NAME) + "*";
  }
}
